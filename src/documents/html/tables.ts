import type { Table } from "../../model/document.ts";
import { SpecwireError } from "../../model/errors.ts";
import { attribute, childrenNamed, type Element, findAll, headingLevel, isHidden } from "./dom.ts";

export interface CellText {
  text: string;
  bold: boolean;
}

interface Slot extends CellText {
  /** The cell that covers it. */
  cell: Element;
  /** False where the cell began in a column to the left. */
  first: boolean;
}

/** A packet diagram has up to 64 columns. Authors write a far larger span for "all of them". */
const MAX_SPAN = 64;
const MAX_COLUMNS = 256;
const MAX_CELLS = 500_000;

/** A table that arranges the page, as against one that holds data. */
export function isLayout(table: Element): boolean {
  if (attribute(table, "role") === "presentation") return true;
  const cells = rowsOf(table).flatMap(cellsOf);
  return cells.length === 1 || findAll(table, (inner) => headingLevel(inner) !== undefined).length > 0;
}

export function toTable(table: Element, textOf: (cell: Element) => CellText): Table | undefined {
  const grid = gridOf(rowsOf(table), textOf).filter((row) => row.some((slot) => slot.text));
  if (grid.length === 0) return undefined;
  // Spans can make columns in which no cell begins.
  const used = [...Array(MAX_COLUMNS).keys()].filter((column) => grid.some((row) => row[column]?.first));
  const columns = (cellAt: (column: number) => string): string[] => used.map(cellAt);
  const head = grid.slice(0, headerDepth(grid));
  // "Code" over "Decimal" and "Hex" names both columns; over nothing else it names only the first.
  const header = columns((column) => {
    const slots = head.flatMap((row) => row[column] ?? []);
    return slots.at(-1)?.first ? [...new Set(slots.map((slot) => slot.text))].join(" ").trim() : "";
  });
  const rows = grid.slice(head.length).map((row) => {
    const spanned = used.flatMap((column, at) => (row[column]?.text && !row[column].first ? at : []));
    const cells = columns((column) => (row[column]?.first ? row[column].text : ""));
    return { cells, ...(spanned.length > 0 ? { spanned } : {}), page: 0 };
  });
  const caption = childrenNamed(table, /^caption$/).map((element) => textOf(element).text);
  return { kind: "table", caption: caption.join(" "), header: head.length > 0 ? header : [], rows, notes: [], page: 0 };
}

function rowsOf(table: Element): Element[] {
  const groups = childrenNamed(table, /^t(?:head|body|foot)$/);
  return groups.flatMap((group) => childrenNamed(group, /^tr$/)).filter((row) => !isHidden(row));
}

function cellsOf(row: Element): Element[] {
  return childrenNamed(row, /^t[dh]$/);
}

function gridOf(rows: Element[], textOf: (cell: Element) => CellText): Slot[][] {
  const grid: Slot[][] = rows.map(() => []);
  let slots = 0;
  rows.forEach((row, top) => {
    let left = 0;
    for (const cell of cellsOf(row)) {
      while (grid[top]![left]) left++;
      if (left >= MAX_COLUMNS || slots > MAX_CELLS) {
        throw new SpecwireError(
          "unreadable",
          `A table has more than ${MAX_COLUMNS} columns or ${MAX_CELLS} cells.`,
          "Split the table.",
        );
      }
      const span = (name: string): number => Math.max(1, Number.parseInt(attribute(cell, name) ?? "", 10) || 1);
      const across = Math.min(span("colspan"), MAX_SPAN, MAX_COLUMNS - left);
      const content = textOf(cell);
      for (const covered of grid.slice(top, top + span("rowspan"))) {
        for (let step = 0; step < across; step++) covered[left + step] = { ...content, cell, first: step === 0 };
        slots += across;
      }
      left += across;
    }
  });
  return grid;
}

/** How many rows are the header: one in bold or in `th`, and a second that divides its merged cells. */
function headerDepth(grid: Slot[][]): number {
  const isHeader = (row: Slot[]): boolean => row.every((slot) => !slot.text || slot.bold || slot.cell.tagName === "th");
  const [first = [], second = []] = grid;
  if (grid.length < 2 || !isHeader(first)) return 0;
  const divides = first.some((slot, column) => !slot.first && second[column]?.first);
  return grid.length > 2 && divides && isHeader(second) ? 2 : 1;
}
