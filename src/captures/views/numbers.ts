/** The numbers in a value, for a plot or a spreadsheet. */
import type { Layer } from "../../protocols/layer.ts";
import type { Payload } from "../../protocols/mqtt/payloads/describe-payload.ts";
import type { PlainValue } from "../../protocols/mqtt/payloads/plain-value.ts";

export interface NamedNumber {
  /** A field's name, a path such as `sensor.temperature`, or a Sparkplug metric's name. A field may repeat. */
  name: string;
  value: number;
  unit?: string;
}

const MAX_NUMBERS = 100;
const MAX_NAME_CHARS = 200;
const MAX_DECIMAL_BYTES = 40;
/** Devices often send a number as a string. */
const DECIMAL = /^\s*[-+]?(?:0|[1-9]\d{0,14})(?:\.\d+)?(?:e[-+]?\d{1,2})?\s*$/i;

export function numbersInLayer({ fields }: Layer): NamedNumber[] {
  const numbers: NamedNumber[] = [];
  for (const field of fields.slice(0, MAX_NUMBERS)) {
    const quantity = field.type.secret ? undefined : field.quantity;
    if (quantity && Number.isFinite(quantity.value))
      numbers.push({ name: field.type.name, value: quantity.value, unit: quantity.unit || undefined });
  }
  return numbers;
}

export function numbersInPayload({ format, value }: Payload, bytes: Buffer): NamedNumber[] {
  const numbers: NamedNumber[] = [];
  const collect = (name: string, item: PlainValue | undefined): void => {
    if (numbers.length >= MAX_NUMBERS) return;
    if (typeof item === "number" || (typeof item === "string" && DECIMAL.test(item)))
      numbers.push({ name: name.slice(0, MAX_NAME_CHARS) || "value", value: Number(item) });
    else if (item && typeof item === "object")
      for (const [key, inner] of Object.entries(item)) collect(name ? `${name}.${key}` : key, inner);
  };
  if (format === "sparkplug") {
    const { metrics } = value as { metrics: { name?: string; alias?: number; value: PlainValue }[] };
    for (const metric of metrics) collect(metric.name ?? `alias ${metric.alias}`, metric.value);
  } else collect("", format === "text" && bytes.length <= MAX_DECIMAL_BYTES ? bytes.toString() : value);
  return numbers;
}
