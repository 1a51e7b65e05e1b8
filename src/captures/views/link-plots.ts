/** Plots of what is measured on a connection: its throughput and its parameters. */
import { type LinkSettings, SETTING_NAMES, type SettingChange, type Throughput } from "../link-metrics.ts";
import type { ConnectionSummary } from "../summary.ts";
import type { Plot, Series } from "./plot.ts";

/**
 * @param start the time of the first frame, in seconds since 1970
 * @param end the time of the connection's last packet, in seconds since the first frame
 */
export function linkPlots({ id, label, lastFrame, link }: ConnectionSummary, start: number, end: number): Plot[] {
  if (!link) return [];
  const subject = `Connection ${id}: ${label}`;
  const plots: Plot[] = [];
  if (link.throughput.some(({ overTime }) => overTime.seconds > 1)) {
    const series = link.throughput.flatMap((flow) => throughputSeries(flow, start, end));
    plots.push({ kind: "throughput", title: "Throughput", subject, unit: "B/s", shape: "steps", series });
  }
  for (const [setting, [name, unit]] of Object.entries(SETTING_NAMES)) {
    const changes: SettingChange<unknown>[] = link.series[setting as keyof LinkSettings] ?? [];
    // The interval explains so much that it is drawn even if it never changes.
    const isTelling = changes.length > (setting === "intervalMs" ? 0 : 1);
    if (!isTelling || !changes.every(isNumber)) continue;
    const points = changes.map((change) => ({ ...change, time: change.time - start })).sort((a, b) => a.time - b.time);
    const last = points.at(-1)!;
    if (end > last.time) points.push({ time: end, value: last.value, frame: lastFrame });
    const series = {
      name,
      times: points.map(({ time }) => time),
      values: points.map(({ value }) => value),
      frames: points.map(({ frame }) => frame),
    };
    const title = name[0]!.toUpperCase() + name.slice(1);
    plots.push({ kind: "setting", title, subject, unit, shape: "steps", series: [series] });
  }
  return plots;
}

function isNumber(change: SettingChange<unknown>): change is SettingChange<number> {
  return typeof change.value === "number";
}

/** A last step that the connection's end cuts to less than a second would look like a drop. */
function withoutFalseDrop(overTime: Throughput["overTime"], end: number): Throughput["overTime"] {
  const { start, stepSeconds, bytes, peaks } = overTime;
  const lastStart = (bytes.length - 1) * stepSeconds;
  const isFalseDrop = end - start - lastStart < 1 && peaks.at(-1)! < (peaks.at(-2) ?? 0);
  return isFalseDrop
    ? { ...overTime, seconds: lastStart, bytes: bytes.slice(0, -1), peaks: peaks.slice(0, -1) }
    : overTime;
}

/** Over steps longer than a second a mean hides bursts, so the busiest second of each is drawn too. */
function throughputSeries({ sender, overTime }: Throughput, captureStart: number, end: number): Series[] {
  const { start, seconds, stepSeconds, bytes, peaks } = withoutFalseDrop(overTime, captureStart + end);
  const edge = (step: number): number => Math.min(step * stepSeconds, seconds);
  // One more point gives the last step its width.
  const seriesOf = (name: string, values: number[]): Series => ({
    name,
    times: [...values, 0].map((_, step) => start - captureStart + edge(step)),
    values: [...values, values.at(-1)!],
  });
  if (stepSeconds === 1) return [seriesOf(`from ${sender}`, bytes)];
  const means = bytes.map((sum, step) => Math.round((10 * sum) / (edge(step + 1) - edge(step))) / 10);
  return [
    seriesOf(`from ${sender}, mean of ${stepSeconds} s`, means),
    seriesOf(`from ${sender}, busiest second`, peaks),
  ];
}
