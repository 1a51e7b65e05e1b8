/** What a plot holds, and the same in words. The viewer and the HTML page both draw it. */

export interface Series {
  name: string;
  /** Ascending, in seconds. */
  times: number[];
  values: number[];
  /** The frame of each point, where points stand for frames. */
  frames?: number[];
  /** How many values there were, if more than are drawn. The points are then the least and greatest of each step of time. */
  count?: number;
}

export interface Plot {
  kind: keyof typeof PLOT_KINDS;
  title: string;
  /** Whose it is: a device, or a connection. */
  subject: string;
  unit?: string;
  /** A setting holds until it changes. Signal strength scatters too much for a line. */
  shape: "line" | "steps" | "points";
  series: Series[];
}

/** In the order in which they are shown. */
export const PLOT_KINDS = {
  value: "Values",
  throughput: "Throughput",
  rssi: "Signal strength",
  setting: "Connection parameters",
};

/** "120 values from 61 to 88 bpm" */
export function seriesText({ values, count }: Pick<Series, "values" | "count">, unit?: string): string {
  if (values.length === 0) return "no values";
  const least = values.reduce((a, b) => Math.min(a, b));
  const greatest = values.reduce((a, b) => Math.max(a, b));
  const range = least === greatest ? valueText(least, unit) : `${valueText(least)} to ${valueText(greatest, unit)}`;
  return count ? `${range}; the peaks and dips of ${count.toLocaleString("en")} values` : range;
}

export function valueText(value: number, unit?: string): string {
  return `${value.toLocaleString("en", { maximumSignificantDigits: 15 })} ${unit ?? ""}`.trim();
}

const COMPACT_FROM = 100_000;

/** Short enough for an axis, and exact enough to tell its ticks apart. */
export function tickTexts(ticks: number[]): string[] {
  const texts = (notation: "compact" | "standard", maximumSignificantDigits: number): string[] =>
    ticks.map((tick) => (tick + 0).toLocaleString("en", { notation, maximumSignificantDigits }));
  const compact = texts("compact", 4);
  const isLarge = ticks.some((tick) => Math.abs(tick) >= COMPACT_FROM);
  return isLarge && new Set(compact).size === ticks.length ? compact : texts("standard", 12);
}

export function secondsText(tick: number): string {
  return valueText(Number(tick.toPrecision(12)) + 0, "s");
}
