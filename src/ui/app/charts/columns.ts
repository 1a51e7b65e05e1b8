/** uPlot wants one axis of times for all series. Its own `join` would keep only one of the values that share a time. */
import type uPlot from "uplot";

export interface PlotSeries {
  name: string;
  /** Ascending, in seconds. */
  times: number[];
  values: number[];
  /** How many values there were, if more than are drawn. */
  count?: number;
}

/** One point of one series. */
export interface Column {
  series: number;
  point: number;
  time: number;
  value: number;
}

/** A column for every point, in the order of time. */
export function columnsOf(all: PlotSeries[]): Column[] {
  return all
    .flatMap(({ times, values }, series) =>
      times.map((time, point) => ({ series, point, time, value: values[point]! })),
    )
    .sort((a, b) => a.time - b.time);
}

export function dataOf(columns: Column[], seriesCount: number): uPlot.AlignedData {
  const valuesOf = (index: number): (number | undefined)[] =>
    columns.map(({ series, value }) => (series === index ? value : undefined));
  return [columns.map(({ time }) => time), ...Array.from({ length: seriesCount }, (_, index) => valuesOf(index))];
}
