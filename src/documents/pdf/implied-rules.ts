/** The lines that a table would have if all of them were drawn. */

import { STATUS, TABLE_NOTE } from "../conventions.ts";
import { type Cells, cellBox } from "./cells.ts";
import { type Box, contains } from "./geometry.ts";
import { type Line, wordRows } from "./lines.ts";
import type { Word } from "./page-words.ts";
import { type Ruling, type RulingLine, SNAP } from "./ruling.ts";
import { baselineOf, dividers, GUTTER, rowTops, sizeOf, spansOf } from "./text-columns.ts";

const EDGE_TOLERANCE = 1.6;
const VALUE = /^(?:0[xb][\dA-Fa-f]+|\d+(?: \d{3})*)(?: ?[-–] ?\w+|\.)?$/;

type Rules = Partial<Pick<Ruling, "horizontal" | "vertical">>;

export function impliedColumns(cells: Cells, table: Box): Rules {
  const { xs, owners } = cells;
  const filled = [...cells.filled];
  if (xs.length > 2) {
    const wide = filled.filter(([owner]) => owners[owner + 1] === owner);
    return { vertical: wide.flatMap(([owner, { words }]) => omittedDividers(words, cellBox(cells, owner), xs)) };
  }
  const vertical = spacedDividers(
    filled.flatMap(([, { words }]) => words),
    table,
  );
  if (vertical.length > 0) return { vertical };
  const nested = filled.map(([owner, { words }]) => nestedTableRules(words, cellBox(cells, owner)));
  return {
    horizontal: nested.flatMap((rules) => rules.horizontal ?? []),
    vertical: nested.flatMap((rules) => rules.vertical ?? []),
  };
}

export function impliedRows({ xs, ys, owners, filled }: Cells, table: Box): Rules {
  const [columns, rows] = [xs.length - 1, ys.length - 1];
  const horizontal = ys.slice(1).flatMap((_, row) => {
    if (owners[(row + 1) * columns] === row * columns) return [];
    const cells = xs.slice(1).map((_, column) => filled.get(row * columns + column)?.lines ?? []);
    const isWholeBody = row === rows - 1 && rows <= 2;
    return [...valueListRules(cells, table), ...(isWholeBody ? bodyRules(cells, xs) : [])];
  });
  return { horizontal };
}

/** Striped tables part their rows by tint alone. Tint behind some words only is not as wide as a cell. */
export function stripeEdges(shades: Box[], columnEdges: number[], table: Box): RulingLine[] {
  const onEdge = (x: number): boolean => columnEdges.some((edge) => Math.abs(edge - x) <= EDGE_TOLERANCE);
  const inTable = shades.filter((shade) => contains(table, shade.left + 2, shade.top + 2));
  return inTable
    .filter((shade) => onEdge(shade.left) && onEdge(shade.right))
    .flatMap(({ left, top, right, bottom }) => {
      const isBare = (y: number): boolean => !inTable.some((other) => contains(other, (left + right) / 2, y));
      const edges = [...(isBare(top - 2) ? [top] : []), ...(isBare(bottom + 2) ? [bottom] : [])];
      return edges.filter((at) => at > table.top && at < table.bottom).map((at) => ({ at, from: left, to: right }));
    });
}

/** A list of codes or features is often ruled as one tall row: a value or status on each line, its meaning beside it. */
function valueListRules(row: Line[][], table: Box): RulingLine[] {
  if (row.every((lines) => lines.length < 2)) return [];
  const [first = [], second = []] = row;
  const standsBeside = (lines: Line[], others: Line[]): boolean =>
    lines.every((line) => others.some((other) => isLevel(other, line)));
  const isValueList = first.length >= 3 && first.every(({ text }) => VALUE.test(text)) && standsBeside(first, second);
  const statuses = row.slice(1).filter((lines) => lines.length >= 2 && lines.every(({ text }) => STATUS.test(text)));
  // Two conditions in one cell may both be meant of one feature.
  const areSeveral = statuses.length > 1 || repeats(first) || statuses.flat().some(({ text }) => !text.startsWith("C"));
  const names = row
    .filter((lines) => !statuses.includes(lines))
    .slice(0, 2)
    .flat();
  const isFeatureList =
    statuses.length > 0 &&
    areSeveral &&
    statuses.every((lines) => lines.length === statuses[0]!.length && standsBeside(lines, names));
  const starts = isValueList ? first : isFeatureList ? featureStarts(first, statuses[0]!) : [];
  return starts.slice(1).map((line) => ({ at: line.baseline - 0.85 * line.size, from: table.left, to: table.right }));
}

/** A row that heads others has no status, and shows by the word that each repeats in the first column. */
function featureStarts(first: Line[], statuses: Line[]): Line[] {
  const heads = repeats(first) ? first.filter((line) => !statuses.some((status) => isLevel(status, line))) : [];
  return [...statuses, ...heads].sort((a, b) => a.baseline - b.baseline);
}

function repeats(lines: Line[]): boolean {
  return lines.length > 1 && lines.every(({ text }) => text === lines[0]!.text);
}

function isLevel(a: Line, b: Line): boolean {
  return Math.abs(a.baseline - b.baseline) < 0.3 * a.size;
}

/** A heading over several columns may have no line under it: only their dividers begin there. */
export function subheadingRules({ horizontal, vertical, top, right }: Ruling): RulingLine[] {
  const headerEnd = Math.min(...horizontal.filter(({ at }) => at > top + 2 * SNAP).map(({ at }) => at));
  const uprights = vertical
    .filter(({ from, to }) => from < headerEnd - 2 * SNAP && to > headerEnd)
    .sort((a, b) => a.at - b.at);
  const isFull = ({ from }: RulingLine): boolean => from <= top + 2 * SNAP;
  return uprights
    .filter((upright) => !isFull(upright))
    .flatMap(({ at, from }) => {
      const before = uprights.findLast((other) => isFull(other) && other.at < at);
      const after = uprights.find((other) => isFull(other) && other.at > at);
      return before ? { at: from, from: before.at, to: after?.at ?? right } : [];
    });
}

/** Some tables draw the lines between their columns in the header only. The text below keeps to them all the same. */
function omittedDividers(words: Word[], cell: Box, columnEdges: number[]): RulingLine[] {
  const inner = columnEdges.filter((edge) => edge > cell.left && edge < cell.right);
  const spans = spansOf(words);
  const isCrossed = inner.some((edge) => spans.some(({ left, right }) => left < edge - 1 && right > edge + 1));
  const isParted = inner.some((edge) => spans[0]!.right < edge + 1 && spans.at(-1)!.left > edge - 1);
  if (isCrossed || !isParted || TABLE_NOTE.test(words.map(({ text }) => text).join(" "))) return [];
  return inner.map((at) => ({ at, from: cell.top, to: cell.bottom }));
}

/** A frame with lines between its rows, and none between its columns. */
function spacedDividers(words: Word[], { top, bottom }: Box): RulingLine[] {
  const lines = wordRows(words);
  const columns = spansOf(words);
  const parted = lines.filter((line) => spansOf(line).length > 1);
  const isList = columns[0]!.right - columns[0]!.left < 2 * GUTTER * words[0]!.size && columns.length === 2;
  if (
    parted.length < Math.max(2, lines.length / 3) ||
    isList ||
    words.filter(({ font }) => font.mono).length > words.length / 2
  )
    return [];
  return dividers(columns).map((at) => ({ at, from: top, to: bottom }));
}

/** A cell as wide as its table may end in rows that only their spacing sets apart. */
function nestedTableRules(words: Word[], cell: Box): Rules {
  const lines = wordRows(words);
  const body = lines.slice(
    Math.max(
      0,
      lines.findIndex((line) => spansOf(line).length > 1),
    ),
  );
  const edges = spacedDividers(body.flat(), cell).map(({ at }) => at);
  if (edges.length === 0) return {};
  const top = baselineOf(body[0]!) - sizeOf(body[0]!);
  return {
    horizontal: [top, ...rowTops(body, edges)].map((at) => ({ at, from: cell.left, to: cell.right })),
    vertical: edges.map((at) => ({ at, from: top, to: cell.bottom })),
  };
}

/** A body with no lines between its rows: one begins where a line of the first column is level with another, and neither was wrapped. */
function bodyRules(cells: Line[][], columnEdges: number[]): RulingLine[] {
  const beginsCell = (column: number, start: Line): boolean | undefined => {
    const at = cells[column]!.findIndex((line) => isLevel(line, start));
    if (at < 0) return undefined;
    const [above, line] = [cells[column]![at - 1], cells[column]![at]!];
    if (!above || line.baseline - above.baseline > 1.5 * line.size) return true;
    const room = columnEdges[column + 1]! - columnEdges[column]! - (above.right - above.left);
    return (
      room > line.firstWordRight - line.left + 1.5 * line.size ||
      (!/^\p{Ll}/u.test(line.text) && !above.text.includes(" "))
    );
  };
  const starts = (cells[0] ?? []).filter((line) => {
    const verdicts = cells.map((_, column) => beginsCell(column, line));
    return verdicts[0] && verdicts.filter(Boolean).length >= Math.max(2, cells.length / 2);
  });
  if (starts.length < 3 || starts.length < cells[0]!.length / 2) return [];
  const [from, to] = [columnEdges[0]!, columnEdges.at(-1)!];
  return starts.slice(1).map(({ baseline, size }) => ({ at: baseline - 0.85 * size, from, to }));
}
