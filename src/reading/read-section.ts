import type { Spec } from "../library/spec.ts";
import { type Citation, formatPages, headingText } from "../model/citation.ts";
import type { Heading, Located } from "../model/document.ts";
import { markdownHeading, type Piece } from "../model/pieces.ts";
import { CUT, excerptOf } from "./excerpt.ts";
import { makeCursor, readCursor } from "./paging.ts";

export interface SectionReadOptions {
  subsections: boolean;
  /** Of `text`. It may change from page to page. */
  maxChars: number;
  cursor?: string;
  /** What to show of a section, where that is not all of it. */
  piecesOf?: (section: number) => Piece[];
  /** Writes a subsection's heading. */
  heading?: (level: number, text: string) => string;
}

/** What a page shows of one section: its pieces from `from` up to, not including, `to`. */
export interface PieceRange extends Located {
  section: number;
  from: number;
  to: number;
}

export interface SectionPage {
  /** Of the section asked for, with the pages of this text. */
  citation: Citation;
  /** Subsections are headed, pages are marked, and a table that goes on has its header again. */
  text: string;
  ranges: PieceRange[];
  /** Of all pages together, without headings and marks. */
  totalChars: number;
  nextCursor?: string;
}

interface Position {
  section: number;
  piece: number;
  /** Above 0 only within a piece that is larger than a page. */
  offset: number;
}

const SUBSECTION_LEVEL = 3;
const SEPARATOR = "\n\n";
/** A page always moves on by this much, even under a heading and table header that fill it. */
const MIN_SLICE = 100;
const CUT_MARK_CHARS = ` ${CUT}`.length;

/** One page of a section. Pages break between paragraphs, items and rows, and within one only if it fills a page. */
export function readSection(spec: Spec, root: number, options: SectionReadOptions): SectionPage {
  const { subsections, maxChars, cursor, piecesOf = (section: number): Piece[] => spec.pieces(section) } = options;
  const binding = [spec.hash, root, subsections, ...(options.piecesOf ? [piecesOf(root).length] : [])];
  const end = root + 1 + (subsections ? spec.subsectionCount(root) : 0);
  const [section = root, piece = 0, offset = 0] = cursor ? readCursor(cursor, binding) : [];
  let at: Position = { section, piece, offset };
  let room = maxChars;
  const texts: string[] = [];
  const ranges: PieceRange[] = [];
  while (at.section < end) {
    const taken = take(
      spec.heading(at.section),
      piecesOf(at.section),
      at,
      at.section === root ? undefined : (options.heading ?? markdownHeading),
      room,
      texts.length === 0,
    );
    if (!taken) break;
    ranges.push(taken.range);
    if (taken.text) {
      texts.push(taken.text);
      room -= taken.text.length + SEPARATOR.length;
    }
    const isFinished = taken.next.section > at.section;
    at = taken.next;
    if (!isFinished) break;
  }
  const page = Math.min(...ranges.map((range) => range.page));
  const lastPage = Math.max(...ranges.map((range) => range.lastPage ?? range.page));
  return {
    citation: spec.cite(root, { page, lastPage }),
    text: texts.join(SEPARATOR),
    ranges,
    totalChars: subsections ? spec.sizeWithSubsections(root) : spec.size(root),
    ...(at.section < end ? { nextCursor: makeCursor([at.section, at.piece, at.offset], binding) } : {}),
  };
}

interface Taken {
  text: string;
  range: PieceRange;
  next: Position;
}

/** As much of one section as fits. */
function take(
  heading: Heading,
  all: Piece[],
  at: Position,
  headed: SectionReadOptions["heading"],
  room: number,
  mustTake: boolean,
): Taken | undefined {
  const { section, piece: from, offset } = at;
  const rest = all.slice(from);
  const title = headed?.(SUBSECTION_LEVEL, `${headingText(heading)}${from + offset > 0 ? " (continued)" : ""}`) ?? "";
  const show = (pieces: Piece[], next: Position): Taken => {
    const { text = "", page = heading.page, lastPage = page } = excerptOf(pieces, pieces.keys(), false) ?? {};
    const pageMark = headed && text && page > 0 && page === lastPage ? `[${formatPages({ page })}]` : "";
    const range = { section, from, to: from + pieces.length, page, lastPage };
    return { text: [title, pageMark, text].filter(Boolean).join("\n"), range, next };
  };
  const first = rest[0];
  if (first && offset > 0) rest[0] = { ...first, text: `${CUT} ${first.text.slice(offset)}` };
  const showFirst = (amount: number): Taken =>
    show(
      rest.slice(0, amount),
      amount < rest.length
        ? { section, piece: from + amount, offset: 0 }
        : { section: section + 1, piece: 0, offset: 0 },
    );

  // Table headers and page marks add to the pieces' own lengths, so those only bound a binary search.
  let [fitting, tooMany] = [0, 1];
  for (let size = 0; tooMany <= rest.length && size <= room; tooMany++) size += rest[tooMany - 1]!.text.length;
  for (let tried = tooMany - 1; tried > fitting; tried = (fitting + tooMany) >> 1) {
    if (showFirst(tried).text.length <= room) fitting = tried;
    else tooMany = tried;
  }
  if (fitting > 0) return showFirst(fitting);
  if (!first) return mustTake || title.length <= room ? showFirst(0) : undefined;
  if (!mustTake) return undefined;

  const left = first.text.slice(offset);
  const length = sliceLength(
    left,
    Math.max(MIN_SLICE, left.length - (showFirst(1).text.length - room) - CUT_MARK_CHARS),
  );
  if (length >= left.length) return showFirst(1);
  const text = `${offset > 0 ? `${CUT} ` : ""}${left.slice(0, length).trimEnd()} ${CUT}`;
  return show([{ ...first, text }], { ...at, offset: offset + length });
}

/** Ends after a space if there is one in the second half, and never within a character. */
function sliceLength(text: string, limit: number): number {
  if (limit >= text.length) return text.length;
  const afterSpace = text.lastIndexOf(" ", limit - 1) + 1;
  if (afterSpace > limit / 2) return afterSpace;
  return text.codePointAt(limit - 1)! > 0xffff ? limit - 1 : limit;
}
