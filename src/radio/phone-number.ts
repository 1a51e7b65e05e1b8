import { SpecwireError } from "../model/errors.ts";

/** Only what a dial string holds, so that a number can add nothing to an AT line or a vCard. */
export function parsePhoneNumber(text: string): string {
  const number = text.replace(/[ \u00a0\u202f()./\p{Pd}\p{Cf}]/gu, "");
  if (/^\+?[\d*#]{1,32}$/.test(number)) return number;
  const problem = `${JSON.stringify(text.slice(0, 40))} is not a phone number.`;
  throw new SpecwireError("bad_input", problem, "Use up to 32 digits, * and #, after an optional +.");
}
