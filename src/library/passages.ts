import type { Heading } from "../model/document.ts";
import type { Piece } from "../model/pieces.ts";

/** The unit of search: the pieces of one section from `from` up to, not including, `to`. */
export interface Passage {
  from: number;
  to: number;
}

/** In the model's tokens, roughly. Well within its window, and about two paragraphs. */
const PROSE_TOKENS = 130;
const TABLE_TOKENS = 110;

export function splitPassages(pieces: Piece[]): Passage[] {
  const passages: Passage[] = [];
  let size = 0;
  pieces.forEach((piece, index) => {
    const tokens = estimateTokens(piece.text);
    const before = pieces[index - 1];
    const limit = piece.table ? TABLE_TOKENS : PROSE_TOKENS;
    // A short lead-in stays with what it introduces.
    const leadsIn = !before?.table && size < 30 && size + tokens < 1.5 * limit;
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

/** A passage's text, with the caption and header that give its rows their meaning. */
export function passageText(pieces: Piece[], { from, to }: Passage): string {
  const own = pieces.slice(from, to);
  const table = own.at(-1)?.table;
  return [table?.caption, table?.header.join(" "), ...own.map((piece) => piece.text)].filter(Boolean).join("\n");
}

/**
 * What the model reads. Numbers of tables and sections are left out, so that a passage is the same in each
 * version that only renumbers it and is embedded once; so are brackets and rules, which cost a token each.
 */
export function embeddingText(section: Heading, text: string): string {
  return `${section.title}: ${text}`
    .replace(/\b(Sections?|Table|Figure) [A-Z]?\d+(?:[.-]\d+)*:?|\[\d+\]/g, "$1")
    .replace(/[^\p{L}\p{N}.,:%+=<>]+|\.{2,}/gu, " ")
    .trim();
}

function estimateTokens(text: string): number {
  return text.match(/\p{L}{1,8}|\d{1,2}|[.,:]/gu)?.length ?? 0;
}
