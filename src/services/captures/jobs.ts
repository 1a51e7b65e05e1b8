/** The ways to read a capture. Their arguments are copied between threads, and so hold no functions. */
import { analyzeCapture } from "../../captures/analyze.ts";
import type { CaptureOptions } from "../../captures/dissect.ts";
import { type DumpOptions, dumpPackets } from "../../captures/dump.ts";
import type { Hindsight } from "../../captures/journal.ts";
import { type ListOptions, listPackets } from "../../captures/list.ts";
import { drawnAround, parseFilter } from "../../captures/packet-filter.ts";
import type { PlotOptions } from "../../captures/views/plots.ts";
import type { ViewOptions } from "../../captures/views/subject.ts";

const JOBS = {
  analyze: (path: string, options: CaptureOptions) => analyzeCapture(path, options),
  list: (path: string, options: ListOptions & { filter?: string }) =>
    listPackets(path, { ...parseFilter(options.filter ?? ""), ...options }),
  draw: (path: string, options: CaptureOptions & { marked?: number[]; frameCount?: number; hindsight?: Hindsight }) =>
    listPackets(path, { ...drawnAround(options.marked ?? [], options.frameCount ?? 0), ...options }),
  dump: (path: string, options: DumpOptions) => dumpPackets(path, options),
  gatt: async (path: string, options: ViewOptions) =>
    (await import("../../captures/views/gatt.ts")).listGatt(path, options),
  gattTables: async (path: string, options: CaptureOptions) =>
    (await import("../../captures/views/gatt.ts")).readGattTables(path, options),
  values: async (path: string, options: ViewOptions) =>
    (await import("../../captures/views/values.ts")).listValues(path, options),
  topics: async (path: string, options: ViewOptions) =>
    (await import("../../captures/views/topics.ts")).listTopics(path, options),
  plots: async (path: string, options: PlotOptions) =>
    (await import("../../captures/views/plots.ts")).readPlots(path, options),
  connections: async (path: string, options: ViewOptions) =>
    (await import("../../captures/views/connections.ts")).listConnections(path, options),
};

export type JobName = keyof typeof JOBS;
export type ResultOf<Name extends JobName> = Awaited<ReturnType<(typeof JOBS)[Name]>>;

export interface Job<Name extends JobName = JobName> {
  name: Name;
  path: string;
  options: Parameters<(typeof JOBS)[Name]>[1];
}

/** A quick job needs no progress. */
export const QUIET_MS = 1000;

export function runJob(
  { name, path, options }: Job,
  report: (share: number) => void,
  signal?: AbortSignal,
): Promise<unknown> {
  const started = performance.now();
  const onProgress = (share: number): void => void (performance.now() - started > QUIET_MS && report(share));
  return JOBS[name](path, { ...(options as ListOptions & DumpOptions), onProgress, signal });
}
