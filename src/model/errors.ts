type ErrorCode = "bad_input" | "not_found" | "ambiguous" | "unreadable" | "unavailable";

/** A failure that the user can act on. Anything else that is thrown is a defect. */
export class SpecwireError extends Error {
  constructor(
    readonly code: ErrorCode,
    readonly problem: string,
    readonly remedy: string,
    options?: ErrorOptions,
  ) {
    super(`${problem} ${remedy}`, options);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
