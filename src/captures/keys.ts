/** The user's own keys for LE on the air, as typed. No message repeats one. */
import { SpecwireError } from "../model/errors.ts";

/** Plain data, since it is copied to the worker thread. `position` counts from 1, and is how an answer names a key. */
export type LeKey = { position: number } & ({ ltk: string } | { passkey: number });

export function parseLeKeys(typed: string[]): LeKey[] {
  return typed.map((text, index) => {
    const position = index + 1;
    const digits = text.replace(/^\s*(?:ltk|key|passkey)\s*[:=]|0x|[\s:,{}[\]"'-]/gi, "");
    if (/^[\da-f]{32}$/i.test(digits)) return { position, ltk: digits };
    if (/^\d{1,6}$/.test(digits)) return { position, passkey: Number(digits) };
    const remedy =
      "Give an LTK as 32 hex digits, or a legacy passkey as 6 digits. Keys for TLS go in a file, given as `keylog`.";
    throw new SpecwireError("bad_input", `Key ${position} is neither an LTK nor a passkey.`, remedy);
  });
}
