/** Number formats that characteristics share. */
import { type Check, type Explain, fieldKeys } from "../../field.ts";
import type { Layout } from "../../layer.ts";
import { amount } from "../../layout.ts";
import type { Reference } from "../../reference.ts";

/** Further layouts are those of other editions. One counts where the first does not fit the value's length and it does. */
export type Characteristic = [uuid: number, reference: Reference, ...layouts: Layout[]];

export const GATT_FIELD = fieldKeys({ valueHandle: "Value Handle", uuid: "UUID" });

const SPECIAL_FLOATS = ["+infinity", "not a number", "not at this resolution", "reserved", "-infinity"];

/** The floats of IEEE 11073-20601: a signed power of ten above a signed mantissa. */
export function medicalFloat(bits: number, scale: number, unit: string): Explain {
  const width = bits === 16 ? 12 : 24;
  const firstSpecial = 2 ** (width - 1) - 2;
  return (raw) => {
    const mantissa = (raw << (32 - width)) >> (32 - width);
    const exponent = (raw << (32 - bits)) >> (32 - bits + width);
    return SPECIAL_FLOATS[raw - firstSpecial] ?? amount(mantissa * 10 ** exponent * scale, unit);
  };
}

/** The parts of a Date Time. In the date, a 0 stands for a part that is not known. */
export const DATE_TIME_PARTS = [
  { name: "Year", offset: 0, size: 2, minimum: 1582, maximum: 9999 },
  { name: "Month", offset: 2, size: 1, minimum: 1, maximum: 12 },
  { name: "Day", offset: 3, size: 1, minimum: 1, maximum: 31 },
  { name: "Hours", offset: 4, size: 1, minimum: 0, maximum: 23 },
  { name: "Minutes", offset: 5, size: 1, minimum: 0, maximum: 59 },
  { name: "Seconds", offset: 6, size: 1, minimum: 0, maximum: 59 },
];

export const explainDateTime: Explain = (_, { bytes }) => {
  const values = DATE_TIME_PARTS.map(({ offset, size }) => bytes.readUIntLE(offset, size));
  const digits = values.map((value) => String(value).padStart(2, "0"));
  const time = digits.slice(3).join(":");
  const date = values.slice(0, 3);
  if (date.every((part) => part === 0)) return `date not known, ${time}`;
  return `${date.map((part, at) => (part > 0 ? digits[at] : "?".repeat(at === 0 ? 4 : 2))).join("-")} ${time}`;
};

export const checkDateTime: Check = (_, { source, offset: start }) => {
  for (const { name, offset, size, minimum, maximum } of DATE_TIME_PARTS) {
    const value = source.readUIntLE(start + offset, size);
    if (value !== 0 && (value < minimum || value > maximum))
      return `has ${name} ${value}, a reserved value (the range is ${minimum} to ${maximum})`;
  }
  return undefined;
};
