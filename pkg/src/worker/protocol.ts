import type { Simulator } from "../generated/engine.js";
import type { StatementError } from "../types.js";

export type Method = Exclude<keyof Simulator, "free" | symbol>;

/** The worker answers each request before it is sent the next. */
export type Request =
  | { method: "start"; args: [module: WebAssembly.Module, engine: string, now: string] }
  | { method: Method; args: unknown[] };

export type Reply = { value: unknown } | { refusal: StatementError } | { crash: string };
