import type { ErrorKind } from "../types.js";

/** Why a call failed. A statement that fails is no such failure: its outcome has an `error`. */
export class PartlabError extends Error {
  override readonly name = "PartlabError";
  readonly kind: ErrorKind | "stopped" | "crashed" | "misuse";

  constructor(kind: PartlabError["kind"], message: string) {
    super(message);
    this.kind = kind;
  }
}

export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}
