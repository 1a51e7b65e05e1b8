/** What the value of a defined field means, and what can be wrong with it. */
import type { Explain } from "../../field.ts";
import { amount, type Options, RESERVED } from "../../layout.ts";
import { uuidName } from "../assigned-numbers/lookup.ts";
import { APPEARANCE, COMPANY, uuidIn, uuidText } from "../common-fields.ts";
import { type BitField, type FieldDefinition, widthOf } from "./definition.ts";
import { checkDateTime, explainDateTime, medicalFloat } from "./formats.ts";

const MS_PER_DAY = 86_400_000;
/** A float32 is exact to no more digits. */
const FLOAT_DIGITS = 7;

const SHOWN_AS: Record<NonNullable<FieldDefinition["shownAs"]>, Options> = {
  hex: { form: "hex" },
  uuid: { form: "hex", explain: (value) => uuidName(value) },
  company: COMPANY,
  appearance: APPEARANCE,
  date: { explain: (days) => new Date(days * MS_PER_DAY).toISOString().split("T")[0] },
  "exponential time": { explain: (exponent) => amount(Number((1.1 ** (exponent - 64)).toPrecision(4)), "s") },
};

export function meaningOf(field: FieldDefinition): Options {
  const { type, scale = 1, unit = "" } = field;
  if (type === "utf8s") return { form: "text" };
  if (type === "opaque") return { form: "bytes" };
  if (type === "gatt_uuid") return { form: "bytes", explain: (_, uuid) => uuidText(uuidIn(uuid)) };
  if (type === "date_time") return { form: "bytes", explain: explainDateTime, check: checkDateTime };
  if (type === "float32")
    return { explain: (_, { bytes }) => amount(Number(bytes.readFloatLE().toPrecision(FLOAT_DIGITS)) * scale, unit) };
  if (type.startsWith("medfloat")) return { explain: medicalFloat(widthOf(type)!, scale, unit) };
  return field.bits ? bitsMeaning(field.bits) : integerMeaning(field);
}

/** "0 to 100 %" */
export function rangeText({ allowed = [], scale = 1, unit = "" }: FieldDefinition): string {
  return allowed.map(([first, last]) => `${amount(first * scale, "")} to ${amount(last * scale, unit)}`).join(", ");
}

function integerMeaning(field: FieldDefinition): Options {
  const { type, scale = 1, unit = "", names = {}, allowed, enumerated, reservesOthers, shownAs } = field;
  const shown = shownAs && SHOWN_AS[shownAs];
  const quantity: Explain =
    shown?.explain ?? ((value) => (scale !== 1 || unit ? amount(value * scale, unit) : undefined));
  const isRuledOut = (value: number): boolean =>
    allowed !== undefined && !(value in names) && !allowed.some(([first, last]) => value >= first && value <= last);
  const fault = (value: number): string => {
    if (enumerated) return `${value} is ${reservesOthers ? "a reserved value" : "prohibited"}`;
    if (reservesOthers) return `${value} is a reserved value (the range is ${rangeText(field)})`;
    return `${amount(value * scale, unit)} is outside the range of ${rangeText(field)}`;
  };
  return {
    form: enumerated ? "code" : (shown?.form ?? (type.startsWith("sint") ? "signed" : "number")),
    explain(value, read) {
      if (!isRuledOut(value)) return names[value] ?? quantity(value, read);
      if (reservesOthers) return RESERVED;
      return enumerated ? "prohibited" : amount(value * scale, unit, "out of range");
    },
    check: allowed && ((value) => (isRuledOut(value) ? fault(value) : undefined)),
  };
}

function numberAt(value: number, { bit, width = 1 }: BitField): number {
  return (value >>> bit) & (2 ** width - 1);
}

function bitsMeaning(bits: BitField[]): Options {
  const assigned = bits.reduce((mask, { bit, width = 1 }) => mask | ((2 ** width - 1) << bit), 0);
  const stated = bits.filter(({ states }) => states);
  const reservedBits = (value: number): string => {
    const positions = [...((value & ~assigned) >>> 0).toString(2)]
      .reverse()
      .flatMap((bit, at) => (bit === "1" ? at : []));
    return `reserved ${positions.length > 1 ? "bits" : "bit"} ${positions.join(", ")}`;
  };
  return {
    form: "hex",
    explain(value) {
      const parts = bits.flatMap((part) => {
        const number = numberAt(value, part);
        if (part.states) return `${part.name}: ${part.states[number] ?? RESERVED}`;
        if (part.width) return `${part.name}: ${number}`;
        return number ? part.name : [];
      });
      return [...parts, ...(value & ~assigned ? [reservedBits(value)] : [])].join(", ") || undefined;
    },
    check(value) {
      if (value & ~assigned) return `sets ${reservedBits(value)}`;
      const part = stated.find((found) => !(numberAt(value, found) in found.states!));
      return part && `has ${part.name} 0b${numberAt(value, part).toString(2)}, a reserved value`;
    },
  };
}
