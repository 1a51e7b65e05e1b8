/** A section as one text, so that a mark in it is a range, whether it is shown as blocks or on the printed page. */
import type { Spec } from "../../library/spec.ts";
import { headingText } from "../../model/citation.ts";
import type { Band, Block, Located, Table } from "../../model/document.ts";
import { piecesOf } from "../../model/pieces.ts";
import type { TextRange } from "./letters.ts";

/** A heading, paragraph, item, caption, cell or note. */
export interface TextUnit extends TextRange, Located {
  /** The pieces that hold it, by their place in the section. A table's caption and header are in none. */
  pieces?: TextRange;
  /** A cell with the text of the one above it, which may span both rows and be printed once. */
  repeats?: boolean;
}

/** A block whose texts are units. */
export type LaidBlock<Text = TextUnit> = Located &
  (
    | { kind: "paragraph" | "code"; text: Text }
    | { kind: "item"; text: Text; depth: number }
    | { kind: "figure"; text: Text; caption: Text; band?: Band }
    | { kind: "table"; caption: Text; header: Text[]; rows: LaidCell<Text>[][]; notes: Text[] }
  );

export interface LaidCell<Text> {
  text: Text;
  /** How many it spans. */
  columns: number;
}

/** Its units are in the order of `fullTextOf`, each on a line of its own. */
export class SectionText {
  text = "";
  readonly units: TextUnit[] = [];
  readonly heading: TextUnit;
  readonly blocks: LaidBlock[];
  private nextPiece = 0;

  constructor(spec: Spec, section: number) {
    const heading = spec.heading(section);
    this.heading = this.add(headingText(heading), heading);
    this.blocks = spec.blocks(section).map((block) => this.lay(block));
  }

  /** A listing is one unit of several pieces, so a piece of it is found by its text. */
  rangeOfPiece(index: number, text: string): TextRange | undefined {
    const units = this.units.filter(({ pieces }) => pieces && pieces.start <= index && index < pieces.end);
    const [first, last] = [units[0], units.at(-1)];
    if (!first || !last) return undefined;
    if (first.pieces!.end - first.pieces!.start === 1) return { start: first.start, end: last.end };
    const start = this.text.indexOf(text, first.start);
    return { start, end: start + text.length };
  }

  isInPiece(range: TextRange): boolean {
    return this.unitsOf(range).some(({ pieces }) => pieces);
  }

  /** The pages that a range stands on. */
  pagesOf(range: TextRange): Required<Located> {
    const units = this.unitsOf(range);
    const pages = (units.length > 0 ? units : [this.heading]).flatMap(({ page, lastPage = page }) => [page, lastPage]);
    return { page: pages.reduce((a, b) => Math.min(a, b)), lastPage: pages.reduce((a, b) => Math.max(a, b)) };
  }

  private unitsOf({ start, end }: TextRange): TextUnit[] {
    return this.units.filter((unit) => unit.start < end && start < unit.end);
  }

  private lay(block: Block): LaidBlock {
    const { page, lastPage } = block;
    if (block.kind === "table") return { kind: "table", page, lastPage, ...this.layTable(block) };
    const pieces = this.takePieces(piecesOf([block]).length);
    const text = this.add(block.text, block, pieces);
    if (block.kind === "item") return { kind: "item", page, lastPage, text, depth: block.depth };
    if (block.kind !== "figure") return { kind: block.kind, page, lastPage, text };
    return { kind: "figure", page, text, caption: this.add(block.caption, block, pieces), band: block.band };
  }

  private layTable(table: Table): Omit<Extract<LaidBlock, { kind: "table" }>, "kind" | "page"> {
    const { page, captionPage = page } = table;
    const caption = this.add(table.caption, { page: captionPage });
    const header = table.header.map((cell) => this.add(cell, { page }));
    const rows = table.rows.map((row, index) => {
      const pieces = this.takePieces(1);
      const cells: LaidCell<TextUnit>[] = [];
      for (const [column, cell] of row.cells.entries()) {
        if (column > 0 && row.spanned?.includes(column)) cells.at(-1)!.columns++;
        else
          cells.push({ text: this.add(cell, row, pieces, table.rows[index - 1]?.cells[column] === cell), columns: 1 });
      }
      return cells;
    });
    return { caption, header, rows, notes: table.notes.map((note) => this.add(note.text, note, this.takePieces(1))) };
  }

  private takePieces(count: number): TextRange {
    this.nextPiece += count;
    return { start: this.nextPiece - count, end: this.nextPiece };
  }

  private add(text: string, { page, lastPage }: Located, pieces?: TextRange, repeats?: boolean): TextUnit {
    const unit = { start: this.text.length, end: this.text.length + text.length, page, lastPage, pieces, repeats };
    this.text += `${text}\n`;
    this.units.push(unit);
    return unit;
  }
}
