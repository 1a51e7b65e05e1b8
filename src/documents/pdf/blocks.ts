import type { Band, Block, Figure, Table } from "../../model/document.ts";
import { parseCaption, TABLE_NOTE } from "../conventions.ts";
import type { Flow } from "./flow.ts";
import { returnFootnotes } from "./footnotes.ts";
import type { Grid } from "./grids.ts";
import type { LineJoiner } from "./hyphenation.ts";
import { bottomOf, type Item, topOf } from "./pages.ts";
import { groupParagraphs, type Paragraph, toListItem, toProse } from "./paragraphs.ts";
import { carriesOn, toTable } from "./tables.ts";

type Element = Paragraph | Table;
type Side = "above" | "below";
type CaptionSides = Record<"table" | "figure", Side>;

/** Turns each stretch of the flow into blocks. All are needed at once, to learn on which side captions stand. */
export function buildBlocks(flow: Flow, stretches: { from: number; to: number }[], joiner: LineJoiner): Block[][] {
  const sections = stretches.map(({ from, to }) => joinGrids(groupParagraphs(flow, from, to, joiner), joiner));
  returnFootnotes(sections);
  const sides = captionSides(flow, sections);
  return sections.map((elements) => assemble(flow, elements, sides));
}

function joinGrids(parts: (Paragraph | Grid)[], joiner: LineJoiner): Element[] {
  const elements: (Paragraph | Grid[])[] = [];
  for (const part of parts) {
    if (part.kind !== "grid") {
      elements.push(part);
      continue;
    }
    // FrameMaker and the Core repeat the caption on each page of a table.
    const between = elements.at(-1);
    const captioned = between && !Array.isArray(between) && between.kind === "caption" ? between : undefined;
    const run = elements.at(captioned ? -2 : -1);
    const repeats = !captioned || isRepeatedCaption(captioned, part, parts);
    if (Array.isArray(run) && repeats && carriesOn(run.at(-1)!, part)) {
      if (captioned) elements.pop();
      run.push(part);
    } else {
      elements.push([part]);
    }
  }
  return elements.flatMap((element): Element[] => {
    if (!Array.isArray(element)) return [element];
    const table = toTable(element, joiner);
    if (table.rows.length > 0) return [table];
    // A lone row is no header of anything.
    return table.header.length > 0 ? [{ ...table, header: [], rows: [{ cells: table.header, page: table.page }] }] : [];
  });
}

function isRepeatedCaption(caption: Paragraph, grid: Grid, parts: (Paragraph | Grid)[]): boolean {
  const { label, kind } = parseCaption(caption.text)!;
  const position = parts.indexOf(grid);
  return (
    [parts[position + 1], parts[position - 3]].some((other) => {
      const parsed = other?.kind === "caption" ? parseCaption(other.text) : undefined;
      return parsed?.label === label && parsed.kind === kind;
    }) || /\(cont(?:inued|\.|'d)?\)/i.test(caption.text)
  );
}

function captionSides(flow: Flow, sections: Element[][]): CaptionSides {
  const votes = { table: 0, figure: 0 };
  for (const elements of sections) {
    elements.forEach((element, index) => {
      if (element.kind !== "caption") return;
      const { kind } = parseCaption(element.text)!;
      const shows = (side: Side): boolean =>
        elements[side === "above" ? index - 1 : index + 1]?.kind === "table" ||
        (kind === "figure" && pictureBeside(flow, element, side) !== undefined);
      votes[kind] += Number(shows("above")) - Number(shows("below"));
    });
  }
  return { table: votes.table >= 0 ? "below" : "above", figure: votes.figure >= 0 ? "below" : "above" };
}

const MAX_CAPTION_DISTANCE = 70;

function pictureBeside(flow: Flow, caption: Paragraph, side: Side): Band | undefined {
  const { pictures } = flow.pageOf(caption);
  return side === "above"
    ? pictures.findLast((band) => band.top < caption.top && caption.top - band.bottom < MAX_CAPTION_DISTANCE)
    : pictures.find((band) => band.bottom > caption.bottom && band.top - caption.bottom < MAX_CAPTION_DISTANCE);
}

/** A wide diagram is often set in rows, each a picture of its own, with no text between them. */
function withUpperParts(flow: Flow, caption: Paragraph, drawn: Band): Band {
  const { pictures, items } = flow.pageOf(caption);
  const upper = pictures.findLast(({ bottom }) => bottom <= drawn.top);
  if (!upper || drawn.top - upper.bottom > MAX_CAPTION_DISTANCE) return drawn;
  const between = items.filter((item) => bottomOf(item) > upper.bottom && topOf(item) < drawn.top);
  const isText = (item: Item): boolean =>
    item.kind === "grid" || item.size >= 0.95 * flow.bodySize || parseCaption(item.text) !== undefined;
  return between.some(isText) ? drawn : withUpperParts(flow, caption, { ...drawn, top: upper.top });
}

function assemble(flow: Flow, elements: Element[], sides: CaptionSides): Block[] {
  const figures = new Map<Element, Figure>();
  const absorbed = new Set<Element>();
  elements.forEach((caption, index) => {
    if (caption.kind !== "caption") return;
    const { kind } = parseCaption(caption.text)!;
    const step = sides[kind] === "below" ? -1 : 1;
    const drawn = kind === "figure" ? pictureBeside(flow, caption, step < 0 ? "above" : "below") : undefined;
    const parts = kind === "figure" ? figureParts(elements, index, step, drawn) : [];
    // A packet's layout is often a grid with a figure's caption, and worth keeping in rows.
    const isGrid = !drawn && (step > 0 || parts.length <= 1) && !isSketch(elements[index + step]);
    const table =
      kind === "table" ? captionedTable(elements, index, step) : isGrid && adjacentTable(elements[index + step]);
    if (table) {
      table.caption = caption.text;
      if (caption.page < table.page || caption.page > (table.lastPage ?? table.page)) table.captionPage = caption.page;
      widenBand(table, caption);
      absorbed.add(caption);
    } else if (kind === "figure") {
      for (const part of parts) absorbed.add(part);
      figures.set(caption, toFigure(caption, parts, drawn && step < 0 ? withUpperParts(flow, caption, drawn) : drawn));
    }
  });

  const blocks: Block[] = [];
  const indents: number[] = [];
  for (const element of elements) {
    if (absorbed.has(element)) continue;
    const last = blocks.at(-1);
    if (element.kind !== "item") indents.length = 0;
    if (element.kind === "table") blocks.push(element);
    else if (figures.has(element)) blocks.push(figures.get(element)!);
    else if (isLooseLabels(element))
      blocks.push({ kind: "figure", caption: "", text: element.text, page: element.page });
    else if (last?.kind === "table" && isNote(element, last)) {
      last.notes.push(toProse(element));
      widenBand(last, element);
    } else blocks.push(element.kind === "item" ? toListItem(element, indents) : toProse(element));
  }
  return blocks;
}

/** A picture of a table shows its caption and conditions too, as far as they stand on its pages. */
function widenBand({ bands, page }: Table, paragraph: Paragraph): void {
  const band = bands?.[paragraph.page - page];
  if (!band || paragraph.lastPage) return;
  band.top = Math.min(band.top, paragraph.top);
  band.bottom = Math.max(band.bottom, paragraph.bottom);
}

/** Of a picture without a caption. A framed note also lies in a drawing, but reads as sentences. */
function isLooseLabels({ kind, text }: Paragraph): boolean {
  return kind === "labels" && !/\w\.$/.test(text);
}

/** Boxes and lines that happen to make a grid head few of its columns, and leave many cells empty. */
function isSketch(element: Element | undefined): boolean {
  if (element?.kind !== "table") return false;
  const filled = (cells: string[]): number => cells.filter(Boolean).length / (cells.length || 1);
  return filled(element.header) <= 0.5 && filled(element.rows.flatMap(({ cells }) => cells)) < 0.7;
}

function adjacentTable(element: Element | undefined): Table | undefined {
  return element?.kind === "table" && !element.caption ? element : undefined;
}

/** On the usual side, past any notes; failing that, on the other. */
function captionedTable(elements: Element[], captionIndex: number, step: number): Table | undefined {
  let index = captionIndex + step;
  const isNoteAt = (element: Element | undefined): boolean =>
    (element?.kind === "paragraph" || element?.kind === "item") && TABLE_NOTE.test(element.text);
  while (isNoteAt(elements[index])) index += step;
  // One remark may stand between a table and the caption below it.
  if (step < 0 && elements[index]?.kind === "paragraph" && elements[captionIndex + 1]?.kind !== "table") index--;
  const claimedFromBeyond = elements[captionIndex - 2 * step]?.kind === "caption";
  return (
    adjacentTable(elements[index]) ?? (claimedFromBeyond ? undefined : adjacentTable(elements[captionIndex - step]))
  );
}

function isNote(paragraph: Paragraph, table: Table): boolean {
  if (paragraph.kind === "caption") return false;
  return (
    TABLE_NOTE.test(paragraph.text) ||
    (paragraph.kind === "item" && table.notes.some(({ text }) => /^Notes?:$/.test(text)))
  );
}

/** Above its caption, all back to the last body text; below it, only what lies within the picture. */
function figureParts(elements: Element[], captionIndex: number, step: number, drawn: Band | undefined): Element[] {
  const caption = elements[captionIndex]!;
  const parts: Element[] = [];
  for (let index = captionIndex + step; elements[index]?.page === caption.page; index += step) {
    const element = elements[index]!;
    if (element.kind === "caption" || element.lastPage) break;
    if (element.kind === "table" ? element.caption : element.isBodyText || TABLE_NOTE.test(element.text)) break;
    if (step > 0 && !(drawn && bandOf(element).bottom < drawn.bottom + 4)) break;
    parts.push(element);
  }
  return step < 0 ? parts.reverse() : parts;
}

function bandOf(element: Element): Band {
  return element.kind === "table" ? element.bands![0]! : element;
}

function toFigure(caption: Paragraph, parts: Element[], drawn: Band | undefined): Figure {
  const bands = [caption, ...parts.map(bandOf), ...(drawn ? [drawn] : [])];
  const textOf = (part: Element): string[] =>
    part.kind === "table" ? [...new Set([...part.header, ...part.rows.flatMap((row) => row.cells)])] : [part.text];
  const band = {
    top: Math.min(...bands.map(({ top }) => top)),
    bottom: Math.max(...bands.map(({ bottom }) => bottom)),
  };
  const text = parts.flatMap(textOf).filter(Boolean).join(" ").replace(/\s+/g, " ");
  return { kind: "figure", caption: caption.text, text, page: caption.page, ...(bands.length > 1 ? { band } : {}) };
}
