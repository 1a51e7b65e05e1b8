import type { Heading } from "../model/document.ts";
import type { Piece } from "../model/pieces.ts";
import { STOP_WORDS } from "./terms.ts";

/** The unit of search: the pieces of one section from `from` up to, not including, `to`. */
export interface Passage {
  from: number;
  to: number;
}

/** In the model's tokens, roughly. Well within its window, and about two paragraphs. */
const PROSE_TOKENS = 130;
const TABLE_TOKENS = 110;
/** A text this short stays with what it introduces, even if the passage then passes its limit by half. */
const LEAD_IN_TOKENS = 30;
const LEAD_IN_STRETCH = 1.5;
/** How often the model reads one word of a passage. Once for prose too would save more time, and lose evidence. */
const MAX_REPEATS = 2;
const REFERENCE_OR_VALUE = /\b(?:Sections?|Table|Figure) [A-Z]?\d[\d.-]*|\b(?:0x)?[A-Fa-f]*\d[\dA-Fa-f]*\b/g;

export function splitPassages(pieces: Piece[]): Passage[] {
  const passages: Passage[] = [];
  let size = 0;
  pieces.forEach((piece, index) => {
    const tokens = estimateTokens(piece.text);
    const before = pieces[index - 1];
    const limit = piece.table ? TABLE_TOKENS : PROSE_TOKENS;
    const leadsIn = !before?.table && size < LEAD_IN_TOKENS && size + tokens < LEAD_IN_STRETCH * limit;
    if (before && (leadsIn || (before.table === piece.table && size + tokens <= limit))) {
      passages.at(-1)!.to++;
      size += tokens;
    } else {
      passages.push({ from: index, to: index + 1 });
      size = tokens;
    }
  });
  return passages;
}

/** The caption and header that give a passage's rows their meaning. */
export function tableContext(pieces: Piece[], { to }: Passage): string {
  const table = pieces[to - 1]?.table;
  return table ? [table.caption, ...table.header].join(" ") : "";
}

/** What the model reads of a passage: its section's title and its words. Rows repeat theirs, so those count once. */
export function embeddingText(section: Heading, pieces: Piece[], passage: Passage): string {
  const texts = pieces.slice(passage.from, passage.to).map((piece) => piece.text);
  const words = meaningfulWords([section.title, tableContext(pieces, passage), ...texts].join(" "));
  return (pieces[passage.to - 1]?.table ? [...new Set(words)] : withFewRepeats(words)).join(" ");
}

/**
 * Time goes by tokens, and half of a specification's are articles, punctuation, digits and references, which
 * tell the model little and which keyword search finds exactly. Without its references a passage is also the same
 * in each version that only renumbers it, and is embedded once.
 */
function meaningfulWords(text: string): string[] {
  const words = text.replace(REFERENCE_OR_VALUE, " ").match(/\p{L}[\p{L}\d]*/gu) ?? [];
  return words.filter((word) => word.length > 1 && !STOP_WORDS.has(word.toLowerCase()));
}

function withFewRepeats(words: string[]): string[] {
  const counts = new Map<string, number>();
  return words.filter((word) => {
    const key = word.toLowerCase();
    const count = (counts.get(key) ?? 0) + 1;
    counts.set(key, count);
    return count <= MAX_REPEATS;
  });
}

function estimateTokens(text: string): number {
  return text.match(/\p{L}{1,8}|\d{1,2}|[.,:]/gu)?.length ?? 0;
}
