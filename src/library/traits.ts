import { type KeywordStyle, keywordsIn } from "../documents/requirements.ts";
import { ancestry } from "../model/citation.ts";
import type { Heading } from "../model/document.ts";
import type { Piece } from "../model/pieces.ts";

/** Bits that say how likely a passage is to decide a question, whatever the question. */
export const TRAIT = { aside: 1, background: 2, figure: 4, rule: 8 } as const;

/** These mention everything and decide nothing. */
const SURVEY =
  /^(?:introduction|scope|overview|purpose|foreword|preface|profile overview|(?:list of )?(?:acronyms|abbreviations).*)$/i;
/** So do these, and all below them. */
const ILLUSTRATION =
  /\bexamples?\b|sample data|scenarios|use cases|\bMSCs?\b|message sequence charts|test case mapping|change history/i;

export function sectionTraits(headings: Heading[], section: number): number {
  const { role, title } = headings[section]!;
  const isBackground =
    SURVEY.test(title) || ancestry(headings, section).some((heading) => ILLUSTRATION.test(heading.title));
  return (role === "body" ? 0 : TRAIT.aside) | (isBackground ? TRAIT.background : 0);
}

export function passageTraits(pieces: Piece[], style: KeywordStyle): number {
  const hasRule = pieces.some(({ text }) => keywordsIn(text, style).length > 0);
  const size = (some: Piece[]): number => some.reduce((sum, { text }) => sum + text.length, 0);
  const isFigure = size(pieces.filter((piece) => piece.kind === "figure")) >= size(pieces) / 2;
  return (hasRule ? TRAIT.rule : 0) | (isFigure ? TRAIT.figure : 0);
}
