import { groupBy } from "../grouping.ts";
import { cellCount, edges, isWithin, sortIntoCells } from "./cells.ts";
import { area, type Box, centre, contains } from "./geometry.ts";
import { impliedColumns, impliedRows, stripeEdges, subheadingRules } from "./implied-rules.ts";
import { impliedRulings } from "./open-tables.ts";
import type { Graphics } from "./page-graphics.ts";
import type { Word } from "./page-words.ts";
import { findRulings, type Ruling, type RulingLine, SNAP } from "./ruling.ts";

export interface Cell {
  lines: string[];
  /** Its top left slot. */
  row: number;
  column: number;
  /** Bold or shaded, as headers are. */
  stressed: boolean;
  /** Of its first line. */
  size: number;
}

/** The part of a ruled table that stands on one page. */
export interface Grid extends Box {
  kind: "grid";
  page: number;
  columnEdges: number[];
  /** By row and column. A spanning cell fills several slots. */
  slots: Cell[][];
}

const MIN_RULED_WIDTH = 0.85;
const MAX_ARROWHEAD_AREA = 200;

/** Sorts a page's words into ruled tables and the words outside them. */
export function splitIntoGrids(
  words: Word[],
  graphics: Graphics,
  page: number,
): { grids: Grid[]; free: Word[]; drawings: Box[] } {
  const grids: Grid[] = [];
  const drawings: Box[] = [];
  let free = words;
  const take = (ruling: Ruling): boolean => {
    const [inside, outside]: [Word[], Word[]] = [[], []];
    for (const word of free) (isWithin(ruling, word) ? inside : outside).push(word);
    const grid = toGrid(ruling, inside, graphics.shades, page);
    if (!grid) return false;
    grids.push(grid);
    free = outside;
    return true;
  };
  // Outermost first, so that a table within a cell becomes that cell's text.
  for (const ruling of findRulings(graphics.rules).sort((a, b) => area(b) - area(a))) {
    if (grids.some((grid) => contains(grid, ...centre(ruling)))) continue;
    const columnEdges = edges(ruling.vertical, ruling.left, ruling.right);
    ruling.horizontal.push(...stripeEdges(graphics.shades, columnEdges, ruling));
    ruling.horizontal.push(...subheadingRules(ruling));
    if (hasArrows(ruling, graphics.art) || isRagged(ruling) || !take(ruling)) {
      drawings.push({ left: ruling.left, top: ruling.top, right: ruling.right, bottom: ruling.bottom });
    }
  }
  const taken = [...grids, ...drawings].map(padded);
  const isLoose = ({ left, top, right, bottom }: Box): boolean =>
    !taken.some((box) => contains(box, (left + right) / 2, (top + bottom) / 2));
  for (const ruling of impliedRulings(free, graphics.rules.filter(isLoose))) take(ruling);
  return { grids, free, drawings };
}

/** The lifelines and messages of a sequence chart cross like a table's lines, but end in arrowheads. */
function hasArrows({ horizontal }: Ruling, art: Box[]): boolean {
  const tipsRule = (box: Box): boolean =>
    horizontal.some(({ at, from, to }) =>
      [from, to].some((end) => at > box.top && at < box.bottom && end > box.left - SNAP && end < box.right + SNAP),
    );
  return art.filter((box) => area(box) < MAX_ARROWHEAD_AREA && tipsRule(box)).length >= 2;
}

/** A table has some line across all of it. Boxes that are joined by lines have none. */
function isRagged({ horizontal, left, right }: Ruling): boolean {
  const covered = groupBy(horizontal, ({ at }) => [Math.round(at / SNAP)]);
  const lengthOf = (rules: RulingLine[]): number => rules.reduce((sum, { from, to }) => sum + to - from, 0);
  return [...covered.values()].every((rules) => lengthOf(rules) < MIN_RULED_WIDTH * (right - left));
}

function padded({ left, top, right, bottom }: Box): Box {
  return { left: left - SNAP, top: top - SNAP, right: right + SNAP, bottom: bottom + SNAP };
}

/** Nothing if the words do not keep to its cells. */
export function toGrid(ruling: Ruling, words: Word[], shades: Box[], page: number): Grid | undefined {
  const cells = sortIntoCells(ruling, words, page);
  if (!cells) return undefined;
  // Lines that are not drawn: first those between columns, since rows are told by the columns' text.
  for (const impliedBy of [impliedColumns, impliedRows]) {
    const { horizontal = [], vertical = [] } = impliedBy(cells, ruling);
    if (horizontal.length + vertical.length === 0) continue;
    const finer = {
      ...ruling,
      horizontal: [...ruling.horizontal, ...horizontal],
      vertical: [...ruling.vertical, ...vertical],
    };
    if (cellCount(finer) > new Set(cells.owners).size) return toGrid(finer, words, shades, page);
  }

  const { xs, ys, owners, filled } = cells;
  const columns = xs.length - 1;
  const byOwner = new Map<number, Cell>();
  for (const owner of new Set(owners)) {
    const { words: held = [], lines = [] } = filled.get(owner) ?? {};
    const shaded = held[0] !== undefined && shades.some((shade) => isWithin(shade, held[0]!));
    byOwner.set(owner, {
      lines: lines.map((line) => line.text),
      row: Math.floor(owner / columns),
      column: owner % columns,
      size: lines[0]?.size ?? 0,
      stressed: shaded || (held.length > 0 && held.every((word) => word.font.bold)),
    });
  }
  const slots = ys
    .slice(1)
    .map((_, row) => xs.slice(1).map((_, column) => byOwner.get(owners[row * columns + column]!)!));
  const { left, top, right, bottom } = ruling;
  return { kind: "grid", page, left, top, right, bottom, columnEdges: xs, slots };
}
