/** Checks a live device, a snapshot or a capture. Only the first needs a radio. */
import { SpecwireError } from "../../model/errors.ts";
import type { DeviceTable } from "../../protocols/bluetooth/gatt/device-table.ts";
import { readTable } from "../radio/dump.ts";
import { gattOf } from "../radio/gatt.ts";
import { loadSnapshot } from "../radio/snapshots.ts";
import type { Call } from "../runtime.ts";
import { capturedTable } from "./captured-table.ts";
import { checkTable, type TableCheck } from "./check-table.ts";

interface CheckRequest {
  adapter?: string;
  address?: string;
  snapshot?: string;
  capture?: string;
  keys?: string[];
  /** How long to listen to a live device. */
  seconds: number;
}

export async function checkDevice(request: CheckRequest, call: Call): Promise<TableCheck & { device: string }> {
  // Reading the device and reading the library each report from 0 to 1.
  const half = (start: number): Call => ({
    ...call,
    progress: ({ share, message }) => call.progress({ share: start + share / 2, message }),
  });
  const { table, notes = [] } = await tableFor(request, half(0));
  const check = await checkTable(table, half(0.5));
  const device = table.address ?? request.snapshot!;
  return { device, ...check, notes: [...notes, ...check.notes] };
}

async function tableFor(request: CheckRequest, call: Call): Promise<{ table: DeviceTable; notes?: string[] }> {
  const { adapter, address, snapshot, capture, keys, seconds } = request;
  if (snapshot && capture)
    throw new SpecwireError("bad_input", "Both snapshot and capture are given.", "Give one of them.");
  if (snapshot) return { table: await loadSnapshot(snapshot, call) };
  if (capture) return capturedTable({ filepath: capture, keys }, address, call);
  if (!address)
    throw new SpecwireError("bad_input", "Nothing is named to check.", "Give `address`, `snapshot` or `capture`.");
  const { readOnly } = call.settings;
  const table = await readTable(await gattOf({ adapter, address }, call), readOnly ? 0 : seconds, call);
  return { table, notes: readOnly && seconds > 0 ? ["Under --read-only nothing is subscribed to."] : [] };
}
