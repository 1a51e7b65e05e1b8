/** How uPlot is to draw, in the present theme. */
import uPlot from "uplot";
import { type Plot, secondsText, tickTexts } from "../../../captures/views/plot.ts";
import { colorOf } from "../theme.ts";

const COLORS = 6;
const FONT = "11px system-ui, sans-serif";
/** In pixels, with some to spare. */
const DIGIT_WIDTH = 7;
const MIN_AXIS_WIDTH = 48;
/** Up to so many points of a line are marked, since it is not known what lay between them. */
const MAX_MARKED = 80;

const FROM_ZERO: uPlot.Scale = { range: (_chart, _least, greatest) => [0, 1.1 * greatest || 1] };

export function seriesColor(index: number): string {
  return `--series-${(index % COLORS) + 1}`;
}

export function clockTime(seconds: number, showsMilliseconds: boolean): string {
  const fractionalSecondDigits = showsMilliseconds ? 3 : undefined;
  const parts = { hour: "2-digit", minute: "2-digit", second: "2-digit", fractionalSecondDigits } as const;
  return new Date(1000 * seconds).toLocaleTimeString("en-GB", parts);
}

export function chartOptions(
  seriesCount: number,
  shape: Plot["shape"],
  clock: boolean,
): Omit<uPlot.Options, "width" | "height"> {
  const axis = {
    stroke: colorOf("--muted"),
    font: FONT,
    ticks: { show: false },
    grid: { stroke: colorOf("--line"), width: 1 },
  };
  const timeTexts = (ticks: number[], step: number): string[] =>
    ticks.map((tick) => (clock ? clockTime(tick, step < 1) : secondsText(tick)));
  const widthOf = (texts: string[] | null): number =>
    Math.max(MIN_AXIS_WIDTH, ...(texts ?? []).map(({ length }) => DIGIT_WIDTH * (length + 1)));
  return {
    legend: { show: false },
    // Half of the last label of time can stand beyond the plot.
    padding: [10, clock ? 44 : 32, 0, 0],
    cursor: { y: false, points: { show: false }, drag: { dist: 4 } },
    scales: { x: { time: clock }, y: shape === "steps" ? FROM_ZERO : {} },
    axes: [
      { ...axis, size: 26, space: 100, values: (_chart, ticks, _axis, _space, step) => timeTexts(ticks, step) },
      { ...axis, space: 28, size: (_, texts) => widthOf(texts), values: (_, ticks) => tickTexts(ticks) },
    ],
    series: [{}, ...Array.from({ length: seriesCount }, (_, index) => lineOf(colorOf(seriesColor(index)), shape))],
  };
}

function lineOf(color: string, shape: Plot["shape"]): uPlot.Series {
  const paths = { line: uPlot.paths.linear!(), steps: uPlot.paths.stepped!({ align: 1 }), points: () => null };
  const show: uPlot.Series.Points.Show = (_chart, _series, first, last) =>
    shape === "points" || first === last || (shape === "line" && last - first < MAX_MARKED);
  return {
    stroke: color,
    width: 1.5,
    spanGaps: true,
    paths: paths[shape],
    points: { show, size: 4, width: 0, fill: color },
  };
}
