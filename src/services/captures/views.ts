/** A capture as a device's engineer thinks of it: attribute tables, values over time, topics and connections. */
import type { ConnectionSummary } from "../../captures/summary.ts";
import type { GattPage, GattTables } from "../../captures/views/gatt.ts";
import type { Plots } from "../../captures/views/plots.ts";
import type { ViewPage } from "../../captures/views/subject.ts";
import type { ValueOptions, ValueRow } from "../../captures/views/values.ts";
import type { TopicNode } from "../../protocols/mqtt/topic-tree.ts";
import type { Call } from "../runtime.ts";
import { capturePath, readCapture } from "./read.ts";
import { type CaptureRequest, decodeOptions } from "./reports.ts";

export type CaptureView =
  | ({ view: "gatt" } & GattPage)
  | ({ view: "values" } & ViewPage<ValueRow>)
  | ({ view: "topics" } & ViewPage<TopicNode>)
  | ({ view: "connections" } & ViewPage<ConnectionSummary>);

export async function viewCapture<View extends CaptureView["view"]>(
  request: CaptureRequest,
  view: View,
  selection: Pick<ValueOptions, "filter" | "offset" | "limit" | "onRows">,
  call: Call,
): Promise<Extract<CaptureView, { view: View }>> {
  const path = await capturePath(request.filepath, call.settings);
  const options = { ...(await decodeOptions(request, call)), ...selection };
  const page = await readCapture<CaptureView["view"]>({ name: view, path, options }, call);
  return { view, ...page } as Extract<CaptureView, { view: View }>;
}

/** Each device's whole table. */
export async function gattTablesOf(request: CaptureRequest, call: Call): Promise<GattTables> {
  const path = await capturePath(request.filepath, call.settings);
  return readCapture({ name: "gattTables", path, options: await decodeOptions(request, call) }, call);
}

export async function plotCapture(request: CaptureRequest, filter: string | undefined, call: Call): Promise<Plots> {
  const path = await capturePath(request.filepath, call.settings);
  return readCapture({ name: "plots", path, options: { ...(await decodeOptions(request, call)), filter } }, call);
}
