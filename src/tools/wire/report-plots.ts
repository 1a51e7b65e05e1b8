/** A plot as SVG, for the HTML page. */
import { scaleLinear } from "d3-scale";
import { type Plot, type Series, secondsText, seriesText, tickTexts } from "../../captures/views/plot.ts";
import { html, type Markup } from "./report-markup.ts";

const SIZE = { width: 560, height: 170 };
const MARGIN = { top: 8, right: 32, bottom: 22, least: 40 };
const DIGIT_WIDTH = 7;
const TICKS = { time: 5, value: 4 };
/** Up to so many points of a line are marked. */
const MAX_MARKED = 80;

type Scale = (value: number) => number;

export function plotFigure({ title, subject, unit, shape, series }: Plot): Markup {
  const y = scaleLinear(extentOf([...series.flatMap(({ values }) => values), ...(shape === "steps" ? [0] : [])]), [
    SIZE.height - MARGIN.bottom,
    MARGIN.top,
  ]).nice(TICKS.value);
  const yTicks = y.ticks(TICKS.value);
  const yTexts = tickTexts(yTicks);
  const left = Math.max(MARGIN.least, ...yTexts.map(({ length }) => DIGIT_WIDTH * (length + 1)));
  const right = SIZE.width - MARGIN.right;
  const x = scaleLinear(extentOf(series.flatMap(({ times }) => times)), [left, right]);
  const xTicks = x.ticks(TICKS.time);

  const grid = [
    ...yTicks.map((tick) => `M${left} ${y(tick).toFixed(1)}H${right}`),
    ...xTicks.map((tick) => `M${x(tick).toFixed(1)} ${MARGIN.top}V${SIZE.height - MARGIN.bottom}`),
  ];
  const labels = [
    ...yTexts.map(
      (text, index) =>
        html`<text x="${left - 6}" y="${(y(yTicks[index]!) + 4).toFixed(1)}" text-anchor="end">${text}</text>`,
    ),
    ...xTicks.map(
      (tick) =>
        html`<text x="${x(tick).toFixed(1)}" y="${SIZE.height - 6}" text-anchor="middle">${secondsText(tick)}</text>`,
    ),
  ];
  const lines = series.map((each, index) => html`<g class="series-${index + 1}">${paths(each, shape, x, y)}</g>`);
  const legend = series.map(
    (each, index) =>
      html`<span><i class="series-${index + 1}">●</i> ${each.name}: <span class="quiet">${seriesText(each, unit)}</span></span>`,
  );
  return html`<figure><p><b>${title}${unit && ` (${unit})`}</b> <span class="quiet">${subject}</span></p>
<svg viewBox="0 0 ${SIZE.width} ${SIZE.height}" role="img" aria-label="${title} over time"><path class="grid" d="${grid.join("")}"/>${labels}${lines}</svg>
<figcaption>${legend}</figcaption></figure>`;
}

/** A value that never changes gets some room around it. */
function extentOf(values: number[]): [number, number] {
  const [least, greatest] = [Math.min(...values), Math.max(...values)];
  const room = least === greatest ? Math.abs(least) / 2 || 1 : 0;
  return [least - room, greatest + room];
}

function paths({ times, values }: Series, shape: Plot["shape"], x: Scale, y: Scale): Markup {
  const points = times.map((time, index) => [x(time).toFixed(1), y(values[index]!).toFixed(1)]);
  const line = points.map(([px, py], index) =>
    index === 0 ? `M${px} ${py}` : shape === "steps" ? `H${px}V${py}` : `L${px} ${py}`,
  );
  const dots = points.map(([px, py]) => `M${px} ${py}h0`);
  const isMarked = shape === "points" || points.length === 1 || (shape === "line" && points.length <= MAX_MARKED);
  return html`${shape !== "points" && html`<path d="${line.join("")}"/>`}${isMarked && html`<path class="dots" d="${dots.join("")}"/>`}`;
}
