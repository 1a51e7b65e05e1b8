/** Cursors hold their own position, so they outlive the server; a digest binds them to what they were made for. */
import { SpecwireError } from "../model/errors.ts";
import { sha256 } from "../system/files.ts";

/** @param binding the document's hash, and every argument that decides what the position counts */
export function makeCursor(position: number[], binding: unknown[]): string {
  return [...position, sha256(JSON.stringify([position, binding])).slice(0, 8)].join("-");
}

export function readCursor(cursor: string, binding: unknown[]): number[] {
  const typed = cursor.trim().replace(/^["']|["']$/g, "");
  const position = typed.split("-").slice(0, -1).map(Number);
  if (makeCursor(position, binding) === typed) return position;
  throw new SpecwireError(
    "bad_input",
    "That cursor is from another document, version, section or set of options, or the document has changed.",
    "Repeat the arguments of the call that gave it, or start again without a cursor.",
  );
}
