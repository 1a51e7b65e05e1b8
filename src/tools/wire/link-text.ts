/** A connection's settings, throughput and response times in words. */
import {
  type LinkSettings,
  type LinkSummary,
  type ResponseTime,
  SETTING_NAMES,
  type Throughput,
} from "../../captures/link-metrics.ts";
import { joined } from "../../services/wording.ts";

/** How much is worded in an analysis, and in the view of connections. The data has all. */
const SHOWN = { brief: { changes: 4, responseTimes: 2 }, full: { changes: 40, responseTimes: 40 } };

export function linkLines(link: LinkSummary, detail: keyof typeof SHOWN = "brief"): string[] {
  return linkParts(link, detail).map(([title, texts]) => `${title}: ${texts.join("; ")}.`);
}

export function linkParts(link: LinkSummary, detail: keyof typeof SHOWN): [title: string, texts: string[]][] {
  const { series, throughput, responseTimes } = link;
  const shown = SHOWN[detail];
  const settings = Object.entries(SETTING_NAMES).flatMap(([name, [label, unit]]) => {
    const texts = series[name as keyof LinkSettings]?.map(({ value, frame }, index) =>
      joined([`${value}`, unit, index > 0 && `(frame ${frame})`], " "),
    );
    if (texts && texts.length > shown.changes) texts.splice(shown.changes - 1, texts.length - shown.changes, "…");
    return texts ? `${label} ${texts.join(" → ")}` : [];
  });
  const parts = {
    Link: settings,
    Sent: throughput.map(throughputText),
    "Longest pauses": detail === "full" ? throughput.flatMap(pauseText) : [],
    "Slowest answers": responseTimes.slice(0, shown.responseTimes).map(responseText),
  };
  return Object.entries(parts).filter(([, texts]) => texts.length > 0);
}

function throughputText({ sender, bytes, bytesPerSecond, peakBytesPerSecond, overTime }: Throughput): string {
  const rates = overTime.bytes.length > 1 ? ` (${size(bytesPerSecond)}/s, peak ${size(peakBytesPerSecond)}/s)` : "";
  return `${sender} ${size(bytes)}${rates}`;
}

function pauseText({ sender, longestPause: { seconds, frame } }: Throughput): string[] {
  return seconds > 0 ? [`${sender} ${brief(seconds)} s (before frame ${frame})`] : [];
}

function responseText({ packet, by, count, meanMs, maxMs, slowestFrame }: ResponseTime): string {
  const mean = count > 1 ? `, mean of ${count}: ${brief(meanMs)} ms` : "";
  return `${packet} ${brief(maxMs)} ms (${by ? `${by}, ` : ""}frame ${slowestFrame}${mean})`;
}

function size(bytes: number): string {
  return bytes >= 1e6 ? `${brief(bytes / 1e6)} MB` : bytes >= 1e3 ? `${brief(bytes / 1e3)} kB` : `${brief(bytes)} B`;
}

function brief(value: number): number {
  return value >= 100 ? Math.round(value) : Number(value.toPrecision(3));
}
