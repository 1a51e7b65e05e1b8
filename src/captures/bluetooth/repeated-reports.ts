/** Most of a phone's log is the same advertisements again and again, which tell an analysis nothing new. */
import { LE_META } from "../../protocols/bluetooth/hci/codes.ts";
import { EVENT_TYPE } from "../../protocols/bluetooth/hci/events/le-advertising.ts";

const SUBEVENT = { report: 0x02, extendedReport: 0x0d };
/** Offsets in an event with one report. A plain report's RSSI is its last byte. */
const AT = { subevent: 2, count: 3, eventType: 4, address: 6, extendedAddress: 7, extendedRssi: 17 };
const SHORTEST_EVENT = 14;
const MAX_KEPT = 4000;

export class RepeatedReports {
  /** The latest event, by its type and the low bytes of its address. Devices that share a key only replace each other's. */
  private readonly latest = new Map<number, Uint8Array>();

  /** Whether the event at that offset is a kept one again, but for its RSSI. */
  has(data: Buffer, at: number): boolean {
    const key = keyOf(data, at);
    const kept = key === undefined ? undefined : this.latest.get(key);
    if (kept?.length !== data.length - at) return false;
    const rssi = kept[AT.subevent] === SUBEVENT.report ? kept.length - 1 : AT.extendedRssi;
    for (let index = 0; index < kept.length; index++)
      if (kept[index] !== data[at + index] && index !== rssi) return false;
    return true;
  }

  /** For an event that was read without a fault. */
  keep(data: Buffer, at: number): void {
    const key = keyOf(data, at);
    if (key === undefined) return;
    if (this.latest.size >= MAX_KEPT) this.latest.clear();
    let kept = this.latest.get(key);
    if (kept?.length !== data.length - at) {
      kept = new Uint8Array(data.length - at);
      this.latest.set(key, kept);
    }
    for (let index = 0; index < kept.length; index++) kept[index] = data[at + index]!;
  }
}

/** Nothing unless it is one report of a legacy advertisement, which cannot be part of a chain. */
function keyOf(data: Buffer, at: number): number | undefined {
  if (data[at] !== LE_META || data.length - at < SHORTEST_EVENT || data[at + AT.count] !== 1) return undefined;
  const subevent = data[at + AT.subevent];
  const eventType = data[at + AT.eventType]!;
  const isExtended = subevent === SUBEVENT.extendedReport && (eventType & EVENT_TYPE.legacy) !== 0;
  if (!isExtended && subevent !== SUBEVENT.report) return undefined;
  return (data.readUIntLE(at + (isExtended ? AT.extendedAddress : AT.address), 3) << 5) | (eventType & 0x1f);
}
