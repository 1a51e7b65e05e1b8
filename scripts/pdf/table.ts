import type { Cell, Table } from "./elements.ts";
import type { Strip } from "./flow.ts";
import { wrap } from "./measure.ts";
import { captionStrips, textStrips } from "./prose.ts";
import { BLOCK_GAP, FONTS, type Font, PAGE, TEXT_WIDTH } from "./style.ts";

const PADDING = 4;
const HEADER_FILL = "#dddddd";

interface GridCell {
  row: number;
  rowSpan: number;
  x: number;
  width: number;
  lines: string[];
}

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
const spelledOut = (cell: Cell): Required<Exclude<Cell, string>> => ({
  colSpan: 1,
  rowSpan: 1,
  ...(typeof cell === "string" ? { text: cell } : cell),
});

export function tableStrips({ header, rows, caption, notes = [], widths }: Table): Strip[] {
  const shares = widths ?? header.flatMap((cell) => Array<number>(spelledOut(cell).colSpan).fill(1));
  const columns = shares.map((share) => (share / sum(shares)) * TEXT_WIDTH);
  const head = rowsStrip([header], columns, FONTS.smallBold, HEADER_FILL);
  const body = joinedRows(rows).map((group, index, all) => ({
    ...rowsStrip(group, columns, FONTS.small),
    repeat: head,
    keepWithNext: caption !== undefined && index === all.length - 1,
  }));
  return [
    { ...head, gapBefore: BLOCK_GAP, keepWithNext: true },
    ...body,
    ...(caption === undefined ? [] : captionStrips(caption)),
    ...notes.flatMap((note) => textStrips(note, FONTS.small, BLOCK_GAP / 2)),
  ];
}

/** Rows that share a spanning cell stay on one page. */
function joinedRows(rows: Cell[][]): Cell[][][] {
  const groups: Cell[][][] = [];
  let groupEnd = 0;
  for (const [index, row] of rows.entries()) {
    if (index >= groupEnd) groups.push([]);
    groups.at(-1)!.push(row);
    groupEnd = Math.max(groupEnd, ...row.map((cell) => index + spelledOut(cell).rowSpan));
  }
  return groups;
}

function rowsStrip(rows: Cell[][], columns: number[], font: Font, fill?: string): Strip {
  const cells = gridCells(rows, columns, font);
  const heights = rows.map(() => font.leading + 2 * PADDING);
  const heightOf = (cell: GridCell): number => sum(heights.slice(cell.row, cell.row + cell.rowSpan));
  for (const cell of cells.toSorted((a, b) => a.rowSpan - b.rowSpan)) {
    const missing = cell.lines.length * font.leading + 2 * PADDING - heightOf(cell);
    if (missing > 0) heights[cell.row + cell.rowSpan - 1]! += missing;
  }
  return {
    height: sum(heights),
    draw(pen, y) {
      for (const cell of cells) {
        const top = y + sum(heights.slice(0, cell.row));
        pen.box(cell.x, top, cell.width, heightOf(cell), fill);
        pen.lines(cell.lines, font, cell.x + PADDING, top + PADDING);
      }
    },
  };
}

function gridCells(rows: Cell[][], columns: number[], font: Font): GridCell[] {
  const freeFromRow = columns.map(() => 0);
  return rows.flatMap((cells, row) =>
    cells.map(spelledOut).map(({ text, colSpan, rowSpan }) => {
      const column = freeFromRow.findIndex((free) => free <= row);
      if (column < 0 || column + colSpan > columns.length || row + rowSpan > rows.length) {
        throw new Error(`The cell "${text}" lies outside its table.`);
      }
      freeFromRow.fill(row + rowSpan, column, column + colSpan);
      const x = PAGE.left + sum(columns.slice(0, column));
      const width = sum(columns.slice(column, column + colSpan));
      return { row, rowSpan, x, width, lines: wrap(text, font, width - 2 * PADDING) };
    }),
  );
}
