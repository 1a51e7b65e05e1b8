import type { Located } from "../../model/document.ts";
import { CELL_BORDER, type FullText, type Span } from "../../model/full-text.ts";
import type { TextRange } from "../marks/letters.ts";

export interface Occurrence extends Located {
  section: number;
  /** The match with the words around it, on one line. */
  context: string;
  /** Where the match is in that. */
  match: TextRange;
}

export interface SectionMatch extends TextRange {
  section: number;
  nth: number;
}

const CONTEXT_CHARS = 60;
/** Cutting these off leaves whole words, and whole characters in a script without spaces. */
const BROKEN = { start: /^\S{0,20}\s|^\p{Cs}/u, end: /\s\S{0,20}$|\p{Cs}$/u };

/** Its context stays within its section and pages, since it is cited with those. */
export function occurrenceAt({ text, spans }: FullText, start: number, end: number): Occurrence {
  const [first, last] = [spanAt(spans, start), spanAt(spans, end - 1)];
  const [from, to] = [spans[first]!.start, spans[last + 1]?.start ?? text.length];
  const before =
    start - from > CONTEXT_CHARS
      ? `…${text.slice(start - CONTEXT_CHARS, start).replace(BROKEN.start, "")}`
      : text.slice(from, start);
  const after =
    to - end > CONTEXT_CHARS ? `${text.slice(end, end + CONTEXT_CHARS).replace(BROKEN.end, "")}…` : text.slice(end, to);
  const onOneLine = (part: string): string => part.replaceAll(CELL_BORDER, " | ").replace(/\s+/g, " ").trimStart();
  const context = onOneLine(before + text.slice(start, end) + after).trimEnd();
  const match = { start: onOneLine(before).length, end: onOneLine(before + text.slice(start, end)).length };
  const { section, page } = spans[first]!;
  return { section, page, lastPage: Math.max(page, spans[last]!.lastPage ?? spans[last]!.page), context, match };
}

/** Each match with its number among those of its section, from 1. */
export function* matchesIn({ text, spans }: FullText, pattern: RegExp): Generator<SectionMatch> {
  let [span, section, nth] = [0, -1, 0];
  for (const { 0: match, index } of text.matchAll(pattern)) {
    while ((spans[span + 1]?.start ?? text.length) <= index) span++;
    nth = spans[span]!.section === section ? nth + 1 : 1;
    section = spans[span]!.section;
    yield { start: index, end: index + match.length, section, nth };
  }
}

export function nthInSection(fullText: FullText, pattern: RegExp, section: number, nth: number): TextRange | undefined {
  for (const match of matchesIn(fullText, pattern)) if (match.section === section && match.nth === nth) return match;
  return undefined;
}

function spanAt(spans: Span[], offset: number): number {
  return spans.findLastIndex(({ start }) => start <= offset);
}
