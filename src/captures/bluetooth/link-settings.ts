/** Notes the settings of a link from the events and control PDUs that put them in force. */
import { COMMON_FIELD } from "../../protocols/bluetooth/common-fields.ts";
import { EVENT, eventOf, HCI_FIELD } from "../../protocols/bluetooth/hci/codes.ts";
import type { Field } from "../../protocols/field.ts";
import type { Layer } from "../../protocols/layer.ts";
import type { LinkSettings } from "../link-metrics.ts";
import type { Link } from "./link.ts";

/** The setting that each of a run of fields gives, if any. */
export type SettingFields = (keyof LinkSettings | undefined)[];

const TIMING: SettingFields = ["intervalMs", "latency", "timeoutMs"];
export const SUBRATING: SettingFields = ["latency", undefined, "timeoutMs"];
const SNIFF_MODE = 2;

/** The fields that follow the Connection Handle. */
const EVENT_FIELDS: Record<number, SettingFields> = {
  [EVENT.leDataLengthChange]: ["txOctets", undefined, "rxOctets"],
  [EVENT.lePhyUpdateComplete]: ["txPhy", "rxPhy"],
  [EVENT.leSubrateChange]: ["subrateFactor", ...SUBRATING],
  [EVENT.leConnectionRateChange]: ["intervalMs", "subrateFactor", ...SUBRATING],
};

/** @param event one that reports no failure */
export function noteEvent(link: Link, event: Layer): void {
  const handle = event.field(HCI_FIELD.connectionHandle);
  if (!handle || event.ranOut) return;
  const fields = event.fields.slice(event.fields.indexOf(handle) + 1);
  if (eventOf(event) === EVENT.modeChange) {
    const [mode, interval] = fields as [Field, Field];
    link.story.metrics?.set("sniffIntervalMs", mode.value === SNIFF_MODE ? interval.quantity?.value : 0);
  }
  noteFields(link, fields, EVENT_FIELDS[eventOf(event)] ?? []);
  noteTiming(link, event);
}

/** From a packet that opens or updates an LE connection. */
export function noteTiming(link: Link, layer: Layer): void {
  const interval = layer.field(COMMON_FIELD.connectionInterval);
  if (interval) noteFields(link, layer.fields.slice(layer.fields.indexOf(interval)), TIMING);
}

export function noteFields({ story }: Link, fields: Field[], names: SettingFields): void {
  for (const [index, name] of names.entries()) {
    const field = fields[index];
    if (name === "txPhy" || name === "rxPhy") story.metrics?.set(name, field?.meaning);
    else if (name && field) story.metrics?.set(name, field.quantity?.value);
  }
}
