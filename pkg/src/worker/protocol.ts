import type { Simulator } from "../generated/engine.js";
import type { Outcome, StatementError } from "../types.js";

export type Method = Exclude<keyof Simulator, "free" | "step" | symbol>;

/** The worker answers each request before it is sent the next. */
export type Request =
  | { method: "start"; args: [module: WebAssembly.Module, engine: string, now: string] }
  | { method: "advance"; args: [] }
  | { method: Method; args: unknown[] };

/** An `outcome` comes on the way to the reply to `advance`. */
export type Reply = { outcome: Outcome } | { value: unknown } | { refusal: StatementError } | { crash: string };
