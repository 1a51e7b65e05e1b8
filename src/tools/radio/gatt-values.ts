/** Characteristic values, from what the caller typed and for the result. */
import { isUtf8 } from "node:buffer";
import { SpecwireError } from "../../model/errors.ts";
import { explainGattValue } from "../../protocols/bluetooth/gatt/values.ts";
import { parseHex } from "../../protocols/pasted-hex.ts";
import type { Attribute } from "../../radio/bluez/gatt.ts";
import { attributeName, shortForm } from "../../radio/bluez/names.ts";
import { cite } from "../../services/radio/citations.ts";
import type { Runtime } from "../../services/runtime.ts";

export function encodeValue(value: string, type: "hex" | "string" | "int"): Buffer {
  if (type === "string") return Buffer.from(value);
  if (type === "hex") return value.trim() ? parseHex(value) : Buffer.alloc(0);
  if (!/^\s*(?:\d+|0x[\da-f]+)\s*$/i.test(value)) {
    const remedy = "Give a negative number, or one of a fixed width, as hex.";
    throw new SpecwireError(
      "bad_input",
      `${JSON.stringify(value.slice(0, 40))} is not a whole number from 0 up.`,
      remedy,
    );
  }
  const digits = BigInt(value).toString(16);
  return Buffer.from(digits.length % 2 ? `0${digits}` : digits, "hex").reverse();
}

export function attributeView({ kind, state, handle }: Attribute) {
  return { uuid: state.UUID, uuid_short: shortForm(state.UUID), name: attributeName(kind, state.UUID), handle };
}

/** Nothing for bytes that are no plain text. */
export function asText(value: Buffer): string | undefined {
  const text = isUtf8(value) ? value.toString() : undefined;
  return text && !/[^\P{Cc}\t\r\n]/u.test(text.replace(/\0+$/, "")) ? text : undefined;
}

export async function readView(attribute: Attribute, value: Buffer, runtime: Runtime) {
  const meaning = explainGattValue(attribute.state.UUID, value);
  return {
    ...attributeView(attribute),
    ...bytesView(value),
    length: value.length,
    value_string: asText(value),
    value_int: [1, 2, 4].includes(value.length) ? value.readUIntLE(0, value.length) : undefined,
    decoded: meaning?.text,
    citation: await cite(meaning?.reference, runtime),
  };
}

export function bytesView(value: Buffer) {
  return { value_hex: value.toString("hex"), value_bytes: [...value] };
}
