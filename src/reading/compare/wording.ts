/** What a text says, apart from its layout and the numbers of what it refers to. */
import { withoutLabels } from "../../documents/statements.ts";

const NUMBER = String.raw`(?:[A-Z][.-]?)?\d+(?:[.\-‑–‐]\d+)*[a-z]?`;
const POINTER = new RegExp(
  String.raw`(?:\b(?:(?:sub)?(?:sections?|clauses?)|chapters?|tables?|figures?)|§) ?${NUMBER}(?:(?:,|,? and|,? or) \d+(?:\.\d+)+)*|(?: (?:in|of) )?\[\d+\]|\b(?:appendix|annex) [A-Z]\b(?:\.\d+)*|(?<=\b(?:see|refer to|(?:defined|described|specified) in) )\d+(?:\.\d+)+|\b(?:C\.? ?|note )\d+\b`,
  "gi",
);
const LIST_MARKER = /^\s*(?:[^\w\s+<[(=]+|\(?\w{1,2}[.)]|o) /;
/** Signs and decimal points change what a sentence says; other punctuation does not. */
const WORD = /[\p{L}\p{N}]+(?:(?<=\d)\.\d+)*|[<>=≤≥≠±%^+×÷]|(?<![\p{L}\p{N}])[-−–](?=\d)/gu;
/** Case tells milli from mega, and bits from bytes. A symbol that could be a word counts only after a number. */
const UNIT =
  /((?<=\d\s?)(?:[mMpP](?:[AaJFHΩsSmg]|Pa)|[kKG]?[bB](?:ps)?)(?![\p{L}\p{N}])|(?<!\p{L})[mM](?:Wh?|V|Ah|Hz|[bB](?:ps|it)?)(?![\p{L}\p{N}]))/u;

export function wordsOf(text: string): string[] {
  const bare = withoutLabels(text).replace(LIST_MARKER, "").replace(POINTER, " ");
  const parts = bare.split(UNIT).map((part, index) => (index % 2 === 1 ? part : part.toLowerCase()));
  return parts.join("").replace(/[−–]/g, "-").match(WORD) ?? [];
}

/** The words, and each pair of neighbours, so that order counts too. */
export function featuresOf(words: string[]): Set<string> {
  return new Set([...words, ...words.slice(1).map((word, index) => `${words[index]} ${word}`)]);
}
