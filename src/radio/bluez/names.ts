/** Addresses and UUIDs as people type them. */
import { SpecwireError } from "../../model/errors.ts";
import { nameOfUuid, uuidName } from "../../protocols/bluetooth/assigned-numbers/lookup.ts";
import { fullUuid, shortUuid } from "../../protocols/bluetooth/assigned-numbers/uuid.ts";

export function asAddress(text: string): string | undefined {
  const digits = text.normalize("NFKC").replace(/[\s:_.\p{Pd}\p{Cf}]/gu, "");
  return /^[\da-f]{12}$/i.test(digits) ? digits.toUpperCase().replace(/..(?!$)/g, "$&:") : undefined;
}

export function parseAddress(text: string): string {
  const address = asAddress(text);
  if (address) return address;
  const problem = `${JSON.stringify(text.slice(0, 40))} is not a Bluetooth address.`;
  throw new SpecwireError("bad_input", problem, "Give six bytes, as in C8:7B:23:55:68:E8.");
}

export type AttributeKind = "GattService1" | "GattCharacteristic1" | "GattDescriptor1";

const USES = { GattService1: "service", GattCharacteristic1: "characteristic", GattDescriptor1: "descriptor" } as const;

export function attributeName(kind: AttributeKind, uuid: string): string | undefined {
  return nameOfUuid(USES[kind], uuid);
}

/** Tests BlueZ's UUIDs against a UUID of 16, 32 or 128 bits, or an assigned name such as "Heart Rate". */
export function uuidMatcher(text: string): (uuid: string) => boolean {
  const short = shortUuid(text);
  const bare = (words: string): string => words.toLowerCase().replace(/^\s*(?:urn:uuid:|0x)|[\s{}:_-]/g, "");
  const wanted = bare(short === undefined ? text : fullUuid(short));
  return (uuid) => bare(uuid) === wanted || bare(uuidName(uuid) ?? uuid) === wanted;
}

/** "0x180D", or all of a UUID that has no short form. */
export function shortForm(uuid: string): string {
  const short = shortUuid(uuid);
  return short === undefined ? uuid : `0x${short.toString(16).toUpperCase().padStart(4, "0")}`;
}
