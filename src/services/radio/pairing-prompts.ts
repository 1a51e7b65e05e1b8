/** What to ask the user at a pairing prompt, and the checks on their answers. */
import { SpecwireError } from "../../model/errors.ts";
import { nameOfUuid } from "../../protocols/bluetooth/assigned-numbers/lookup.ts";
import type { PairingPrompt, PromptType } from "../../radio/bluez/agent.ts";
import type { Question } from "../runtime.ts";

const FIELDS: Partial<Record<PromptType, string>> = { passkey: "Passkey", pin: "PIN" };

export function questionOf({ id, type, device, passkey, pin, uuid = "" }: PairingPrompt): Question {
  const name = `${JSON.stringify(device.state.Alias)} (${device.state.Address})`;
  const digits = String(passkey).padStart(6, "0");
  const messages: Record<PromptType, string> = {
    confirmation: `Does ${name} show ${digits}?`,
    passkey: `Enter the six digits that ${name} shows.`,
    pin: `Enter the PIN of ${name}, often 0000 or 1234.`,
    display_passkey: `Type ${digits} on ${name}, press its Enter key, then accept.`,
    display_pin: `Type ${pin} on ${name}, press its Enter key, then accept.`,
    authorization: `Let ${name} pair with this machine?`,
    service: `Let ${name} use the service ${nameOfUuid("profile", uuid) ?? uuid}?`,
  };
  return { id, message: messages[type], field: FIELDS[type] };
}

/** Accepts a prompt with what was typed for it. What does not fit leaves the prompt waiting. */
export function accept(prompt: PairingPrompt, typed: string | undefined): void {
  if (prompt.type === "passkey") {
    const digits = typed?.replace(/[\s-]/g, "") ?? "";
    if (!/^\d{1,6}$/.test(digits))
      throw new SpecwireError(
        "bad_input",
        "The device wants a passkey of six digits.",
        "Give it to bt_pair_confirm as passkey.",
      );
    prompt.accept(Number(digits));
  } else if (prompt.type === "pin") {
    if (!typed || Buffer.byteLength(typed) > 16 || /\p{Cc}/u.test(typed))
      throw new SpecwireError(
        "bad_input",
        "The device wants a PIN of 1 to 16 characters.",
        'Give it to bt_pair_confirm as pin, as in "0000".',
      );
    prompt.accept(typed);
  } else prompt.accept();
}
