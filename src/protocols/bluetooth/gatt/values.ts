/** The values of characteristics, by UUID. */
import { detailOf, type FieldDetail, fieldsLine, shortfall } from "../../describe.ts";
import { Layer, type Layout } from "../../layer.ts";
import type { Reference } from "../../reference.ts";
import { uuidName } from "../assigned-numbers/lookup.ts";
import { shortUuid } from "../assigned-numbers/uuid.ts";
import type { Uuid } from "../common-fields.ts";
import { GENERAL } from "./general.ts";
import { HEALTH } from "./health.ts";
import { SPORTS } from "./sports.ts";

export const CHARACTERISTICS = new Map<Uuid, { name: string; reference: Reference; layouts: Layout[] }>(
  [...GENERAL, ...HEALTH, ...SPORTS].map(([uuid, reference, ...layouts]) => [
    uuid,
    { name: uuidName(uuid)!, reference, layouts },
  ]),
);

/** Nothing for a characteristic whose format we do not know. */
export function decodeGattValue(uuid: Uuid, data: Buffer, start = 0, end = data.length): Layer | undefined {
  const characteristic = CHARACTERISTICS.get(uuid);
  if (!characteristic) return undefined;
  const [layout, earlierLayout] = characteristic.layouts;
  let layer = new Layer("GATT", data, start, end).run(layout!);
  if (earlierLayout && layer.left > 0) {
    const earlier = new Layer("GATT", data, start, end).run(earlierLayout);
    if (!earlier.ranOut && earlier.left === 0) layer = earlier;
  }
  layer.name = characteristic.name;
  layer.reference = characteristic.reference;
  return layer.finish();
}

interface GattValue {
  name: string;
  /** "Heart Rate: 72 bpm, RR-Interval: 1000 ms" */
  text: string;
  fields: FieldDetail[];
  reference: Reference;
}

/** @param uuid in any usual spelling: "2a37", "0x2A37" or all 128 bits */
export function explainGattValue(uuid: string, value: Uint8Array): GattValue | undefined {
  const layer = decodeGattValue(shortUuid(uuid) ?? uuid, Buffer.from(value));
  if (!layer) return undefined;
  const text = [fieldsLine(layer), shortfall(layer)].filter(Boolean).join(", ");
  return { name: layer.name, text, fields: detailOf(layer).fields, reference: layer.reference! };
}
