/** Aligns a table's columns. In a window that is too narrow for them, cells go below each other. */
import { stripVTControlCharacters } from "node:util";
import type { Style } from "./style.ts";
import { padded, widthOf, wrap } from "./wrap.ts";

export interface Table {
  header?: string[];
  /** A string stands between rows, as the mark of a page or a cut does. */
  rows: (string[] | string)[];
}

const GAP = " │ ";
const RULE_GAP = "─┼─";
const INDENT = "    ";
/** A column is no narrower than its words, up to this: an IPv4 address with its port. */
const MAX_WORD = 21;
/** A column with cells wider than `from` holds sentences, and gets at least `least`. */
const PROSE = { from: 32, least: 16 };
/** The last column goes below the others if the table then has at most this share of its lines. */
const WORTH_STACKING = 0.7;

export function tableLines(table: Table, width: number, style: Style): string[] {
  const cells = [table.header ?? [], ...table.rows.filter((row) => typeof row !== "string")];
  const count = cells.reduce((most, row) => Math.max(most, row.length), 0);
  const columns = Array.from({ length: count }, (_, column) => cells.map((row) => row[column] ?? ""));
  const [beside, stacked] = [columns, columns.slice(0, -1)].map((shown) => columnWidths(shown, width));
  const height = (widths: number[]): number => heightOf(cells, widths, width);
  const endsInProse = count > 2 && widest(columns.at(-1)!) > PROSE.from;
  const isStacked = stacked && endsInProse && (!beside || height(stacked) < WORTH_STACKING * height(beside));
  const widths = isStacked ? stacked : beside;
  return widths ? gridLines(table, widths, width, style) : recordLines(table, width, style);
}

/** Each gets what its words need, and the rest goes to the narrowest first. Nothing, if the words do not fit. */
function columnWidths(columns: string[][], width: number): number[] | undefined {
  const natural = columns.map(widest);
  const widths = columns.map((cells, column) => {
    const word = widest(cells.flatMap((cell) => stripVTControlCharacters(cell).split(" ")));
    return Math.min(
      natural[column]!,
      Math.max(Math.min(word, MAX_WORD), natural[column]! > PROSE.from ? PROSE.least : 0),
    );
  });
  let room = width - GAP.length * (columns.length - 1) - widths.reduce((sum, one) => sum + one, 0);
  if (room < 0) return undefined;
  for (; room > 0; room--) {
    const wanting = [...widths.keys()].filter((column) => widths[column]! < natural[column]!);
    if (wanting.length === 0) break;
    widths[wanting.reduce((a, b) => (widths[b]! < widths[a]! ? b : a))]!++;
  }
  return widths;
}

function widest(texts: string[]): number {
  return texts.reduce((most, text) => Math.max(most, widthOf(text)), 1);
}

/** An estimate, in lines. */
function heightOf(rows: string[][], widths: number[], width: number): number {
  const lines = (cell = "", room = width - INDENT.length): number => Math.ceil(widthOf(cell) / room);
  return rows.reduce(
    (sum, row) => sum + Math.max(...widths.map((room, column) => lines(row[column], room))) + lines(row[widths.length]),
    0,
  );
}

/** A cell beyond `widths` stands below its row. */
function gridLines({ header, rows }: Table, widths: number[], width: number, { bold, dim }: Style): string[] {
  const rule = dim(widths.map((one) => "─".repeat(one)).join(RULE_GAP));
  const wrapped = (row: string[]): string[][] => widths.map((room, column) => wrap(row[column] ?? "", room));
  const rowLines = (row: string[] | string): string[] => {
    if (typeof row === "string") return wrap(row, width).map(dim);
    const cells = wrapped(row);
    const lines = Array.from({ length: Math.max(...cells.map(({ length }) => length)) }, (_, line) =>
      cells
        .map((cell, column) => padded(cell[line] ?? "", widths[column]!))
        .join(dim(GAP))
        .trimEnd(),
    );
    const below = row[widths.length];
    return below ? [...lines, ...wrap(below, width - INDENT.length).map((line) => INDENT + line)] : lines;
  };
  const body = rows.map(rowLines);
  // Otherwise the first column shows where each row begins.
  const needsRules = rows.some(
    (row, index) => typeof row !== "string" && body[index]!.length > 1 && (!row[0] || widthOf(row[0]) > widths[0]!),
  );
  const head = header ? [...rowLines(header.map((cell) => cell && bold(cell))), rule] : [];
  return [...head, ...body.flatMap((lines, index) => (needsRules && index > 0 ? [rule, ...lines] : lines))];
}

function recordLines({ header = [], rows }: Table, width: number, { bold, dim }: Style): string[] {
  const cellLines = (cell: string, column: number): string[] => {
    const labelled = header[column] ? `${bold(`${header[column]}:`)} ${cell}` : cell;
    return cell ? wrap(labelled, width - 2).map((line, index) => (index > 0 ? `  ${line}` : line)) : [];
  };
  // A table of no rows still has its header to show.
  if (rows.length === 0) return header.flatMap((cell) => wrap(bold(cell), width));
  return rows.flatMap((row) =>
    typeof row === "string" ? wrap(row, width) : [dim("─".repeat(width)), ...row.flatMap(cellLines)],
  );
}
