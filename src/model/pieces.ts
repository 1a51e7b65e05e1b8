import type { Block, Located, Table } from "./document.ts";

/** The smallest thing that an answer quotes: a paragraph, list item, figure, table row or table note. */
export interface Piece extends Located {
  kind: Exclude<Block["kind"], "table"> | "row" | "note";
  /** Ready to show; a row is a line of a Markdown table. */
  text: string;
  /** The table of a row or note. */
  table?: Table;
  /** Of a row. */
  cells?: string[];
  spanned?: number[];
}

/** Stands in a column that the cell on its left spans, which would otherwise pass for an empty one. */
const SPANNED = "←";

/** A listing can fill a page, so it is quoted some lines at a time. */
const CODE_PIECE = /.+(?:\n+.+){0,11}/g;

export function piecesOf(blocks: Block[]): Piece[] {
  return blocks.flatMap((block): Piece[] => {
    const { page, lastPage } = block;
    switch (block.kind) {
      case "table":
        return tablePieces(block);
      case "figure":
        return [{ kind: "figure", text: [block.caption, block.text && `⟨${block.text}⟩`].join(" ").trim(), page }];
      case "item":
        return [{ kind: "item", text: "  ".repeat(block.depth) + block.text, page, lastPage }];
      case "code":
        return (block.text.match(CODE_PIECE) ?? []).map((text) => ({ kind: "code", text, page, lastPage }));
      default:
        return [{ kind: "paragraph", text: block.text, page, lastPage }];
    }
  });
}

export function markdownHeading(level: number, text: string): string {
  return `${"#".repeat(level)} ${text}`;
}

export function rowText(cells: string[]): string {
  return `| ${cells.map((cell) => (cell.includes("|") ? cell.replaceAll("|", "\\|") : cell)).join(" | ")} |`;
}

export function headerLines(header: string[]): string[] {
  return [rowText(header), `|${"-|".repeat(header.length)}`];
}

function tablePieces(table: Table): Piece[] {
  return [
    ...table.rows.map(({ cells, spanned, page, lastPage }): Piece => {
      const shown = spanned ? cells.map((cell, column) => (spanned.includes(column) ? SPANNED : cell)) : cells;
      return { kind: "row", text: rowText(shown), table, cells, spanned, page, lastPage };
    }),
    ...table.notes.map((note): Piece => ({ ...note, kind: "note", table })),
  ];
}

export function tableText(header: string[], rows: string[][]): string {
  return [...headerLines(header), ...rows.map(rowText)].join("\n");
}
