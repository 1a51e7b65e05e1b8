import type { Grid } from "./grids.ts";
import { type Line, linesOf } from "./lines.ts";
import type { Word } from "./page-words.ts";

/** Fewer lines of prose side by side are an unruled table, or chance. */
const MIN_LINES = 8;
const MIN_LINE_CHARS = 25;
const HALF_GUTTER = 4;
/** As shares of the page's width. */
const GUTTERS = [0.5, 0.49, 0.51, 0.48, 0.52, 0.47, 0.53, 0.46, 0.54];

/** A page's lines and tables from top to bottom, and where it has two columns, the left before the right. */
export function inReadingOrder(words: Word[], grids: Grid[], width: number, page: number): (Line | Grid)[] {
  const lines = linesOf(words, page);
  const sorted = (items: (Line | Grid)[]): (Line | Grid)[] => items.sort((a, b) => heightOf(a) - heightOf(b));
  const isParted = (line: Line): boolean => line.widestGap > 2 * HALF_GUTTER || line.right < width / 2;
  if (lines.filter(isParted).length < MIN_LINES) return sorted([...lines, ...grids]);

  const baselines = words.map((word) => word.baseline);
  const span: [number, number] = [Math.min(...baselines) - 3, Math.max(...baselines) + 3];
  for (const gutter of GUTTERS.map((share) => share * width)) {
    const crosses = ({ left, right }: Word | Grid): boolean =>
      left < gutter + HALF_GUTTER && right > gutter - HALF_GUTTER;
    const [top, bottom] = longestGap(
      [...words.filter(crosses).map((word) => word.baseline), ...grids.filter(crosses).map(heightOf)],
      span,
    );
    const between = words.filter(({ baseline }) => baseline > top && baseline < bottom);
    const sides = [true, false].map((isLeft) => between.filter((word) => word.left < gutter === isLeft));
    if (sides.some((side) => lengthOf(side) < (MIN_LINES / 2) * MIN_LINE_CHARS)) continue;
    const [left, right] = sides.map((side) => linesOf(side, page));
    const extent = proseExtent(left!, right!, gutter);
    if (!extent) continue;

    const within = (y: number): boolean => y >= extent.top && y <= extent.bottom;
    const others = sorted([
      ...linesOf(
        words.filter((word) => !within(word.baseline)),
        page,
      ),
      ...grids.filter((grid) => !within(grid.top)),
    ]);
    const column = (own: Line[], isLeft: boolean): (Line | Grid)[] => {
      const kept = own.filter((line) => within(line.baseline));
      const margin = Math.max(...kept.map((line) => line.right));
      return sorted([
        ...kept.map((line) => ({ ...line, margin })),
        ...grids.filter((grid) => within(grid.top) && grid.left < gutter === isLeft),
      ]);
    };
    const above = others.filter((item) => heightOf(item) < extent.top);
    return [...above, ...column(left!, true), ...column(right!, false), ...others.slice(above.length)];
  }
  return sorted([...lines, ...grids]);
}

function lengthOf(words: Word[]): number {
  return words.reduce((sum, { text }) => sum + text.length + 1, 0);
}

function heightOf(item: Line | Grid): number {
  return item.kind === "line" ? item.baseline : item.top;
}

/** The tallest stretch of the page, less a little room, in which nothing crosses the gutter. */
function longestGap(crossings: number[], [top, bottom]: [number, number]): [number, number] {
  const stops = [top, ...crossings.sort((a, b) => a - b), bottom];
  const gaps = stops.slice(1).map((stop, index): [number, number] => [stops[index]! + 2, stop - 2]);
  return gaps.reduce((best, gap) => (gap[1] - gap[0] > best[1] - best[0] ? gap : best));
}

/** Where both sides are running text, with the headings and short lines that adjoin it but not a header or footer. */
function proseExtent(left: Line[], right: Line[], gutter: number): { top: number; bottom: number } | undefined {
  const isProse = (line: Line): boolean => line.text.length >= MIN_LINE_CHARS && line.widestGap < 2 * line.size;
  const wraps = (lines: Line[]): Line[] =>
    lines.filter((line, index) => isProse(line) && /^\p{Ll}/u.test(lines[index + 1]?.text ?? ""));
  const [leftProse, rightProse] = [wraps(left).filter((line) => line.right > 0.75 * gutter), wraps(right)];
  if (leftProse.length < MIN_LINES || rightProse.length < MIN_LINES / 2) return undefined;
  const baselines = [...left, ...right].map((line) => line.baseline).sort((a, b) => a - b);
  const reach = 3 * leftProse[0]!.size;
  const prose = [...leftProse, ...rightProse].map((line) => line.baseline);
  let [top, bottom] = [Math.min(...prose), Math.max(...prose)];
  for (const y of baselines.toReversed()) if (y < top && top - y <= reach) top = y;
  for (const y of baselines) if (y > bottom && y - bottom <= reach) bottom = y;
  return { top: top - reach / 6, bottom: bottom + reach / 6 };
}
