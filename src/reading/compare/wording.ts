/** What a text says, apart from its layout and the numbers of what it refers to. */
import { withoutLabels } from "../../documents/statements.ts";
import { withoutFootnoteMarks } from "../../model/marks.ts";

const NUMBER = String.raw`(?:[A-Z][.-]?)?\d+(?:[.\-‑–‐]\d+)*[a-z]?`;
const POINTER = new RegExp(
  [
    String.raw`(?:\b(?:(?:sub)?(?:sections?|clauses?)|chapters?|tables?|figures?)|§) ?${NUMBER}(?:(?:,|,? and|,? or| to| through) \d+(?:[.-]\d+)+)*`,
    String.raw`\b(?:appendix|annex) [A-Z]\b(?:\.\d+)*`,
    String.raw`(?<=\b(?:see|refer to|(?:defined|described|specified) in) )\d+(?:\.\d+)+(?![.\d]* ?(?:[kMG]?Hz|m?[sV]|dB[im]?|%)(?!\w))`,
    String.raw`\b(?:C\. ?|note )\d+\b|^C ?\d+(?=:)`,
  ].join("|"),
  "gi",
);
/** A number in brackets, with the word before it. */
const BRACKETED = /(?<![\w\]])([\w\]]*)( ?)\[\d+\]/g;
const CITES_EVEN_UNSPACED = /^(?:in|of|see|and|Profile|Protocol|Service|[Ss]pecification|Numbers|document)$/;
const INDEXED_EVEN_SPACED = /^(?:octet|byte|bit|word|index|element|entry|array|buffer|char|u?int\d*)s?$/i;
/** A sign before a lone number, as in the cell "- 5 dB", is none. */
const LIST_MARKER = /^\s*(?![-–*/≈] [\d.]+ ?\S{0,3}$)(?:[^\w\s+<>[(=!~≤≥≠±−]+|\(?\w{1,2}[.)]|o) /;
/** These open a remark in one version and not in the next, and say nothing themselves. */
const ASIDE_MARK = /^non[- ]normative (?:comment|example)s?(?:\n|$)|^note(?: ?\d+)?: /i;
const SPELLINGS: Record<string, string> = { "<=": "≤", ">=": "≥", "!=": "≠", "−": " -", "–": "-", "...": "…" };
const SPELLED = /<=|>=|!=|−|–|\.\.\./g;
/** "1..4", "1…4" and "1-4" are one range. */
const RANGE_DOTS = /(?<=\d) ?(?:\.{2,3}|…) ?(?=\d)/g;
const THOUSANDS = /(?<![\d,.])\d{1,3}(?:,\d{3})+(?![\d]|,\d)/g;
/** Not the dots that serve as bullets, nor the arrow that stands for a spanned cell. */
const OPERATOR = String.raw`(?![∙⋅]|^←$)[\p{Sm}%^*/&#$⌊⌋⌈⌉]|(?<=\d):(?=\d)`;
/** A hyphen within a word is not one: it is a sign, a range, or stands between a one-letter name and a number. */
const MINUS = String.raw`(?<![\p{L}]{2})-(?=\d)|^-(?= \d)|(?<=[ [(])-(?=\p{L})|(?<=(?:^|\W)\p{L} ?|[\d)] ?)-(?= ?(?:\p{L}(?![\p{L}\d]| \p{L})|[\d(]))|(?<=\p{L} )-(?= \d+(?!\d| \p{L}{3}))`;
/** Signs, brackets and decimal points change what a sentence says; other punctuation does not. */
const TOKEN = new RegExp(
  String.raw`(?:(?<![\p{L}\p{N}.)\]])\.(?=\d))?[\p{L}\p{N}]+(?:(?<=\d)\.\d+)*|${OPERATOR}|${MINUS}|!(?=[\w(])|[()[\]{}]`,
  "gu",
);
const IS_OPERATOR = new RegExp(`^(?:${OPERATOR}|[-!])$`, "u");
/** What stands before the brackets of "2(n + 1)" or "f(a + b)". */
const FACTOR = /^(?:\d+|[b-z])$/;
const CONNECTIVE = /^(?:and|or|not|xor|mod)$/;
/** Case tells milli from mega, and bits from bytes. A symbol that could be a word counts only after a number. */
const UNIT =
  /((?<=\d\s?)(?:[mMpP](?:[AaJFHΩsSmg]|Pa)|[kKG]?[bB](?:ps)?)(?![\p{L}\p{N}])|(?<!\p{L})[mM](?:Wh?|V|Ah|Hz|[bB](?:ps|it)?)(?![\p{L}\p{N}]))/u;

/** A difference is pointed out only where it is hard to see: in a text this long, and when it is this short. */
const MIN_SHARED_WORDS = 15;
const MAX_DIFFERENCE_CHARS = 120;

export function wordsOf(text: string): string[] {
  const bare = withoutFootnoteMarks(withoutLabels(text)).replace(LIST_MARKER, "").replace(ASIDE_MARK, "");
  return tokensOf(bare.replace(POINTER, " ").replace(BRACKETED, withoutCitation));
}

/** Of a text in which nothing is a list's marker or a citation, such as a listing. */
export function tokensOf(text: string): string[] {
  const plain = text
    .replace(/_\{([^{}]*)\}/g, "$1")
    .replace(RANGE_DOTS, "-")
    .replace(SPELLED, (sign) => SPELLINGS[sign]!)
    .replace(THOUSANDS, (number) => number.replaceAll(",", ""));
  const parts = plain.split(UNIT).map((part, index) => (index % 2 === 1 ? part : part.toLowerCase()));
  return withoutAsideBrackets(parts.join("").match(TOKEN) ?? []);
}

/** Spaces are left out, since typesetting adds and loses them; but "1, 2" is not "12". */
export function keyOf(words: string[]): string {
  return words.map((word, at) => (/^\d/.test(word) && /\d$/.test(words[at - 1] ?? "") ? ` ${word}` : word)).join("");
}

/** "in [2]" cites a document, whose number changes with the list of references. "octet[2]" is an index. */
function withoutCitation(whole: string, word: string, space: string): string {
  const isIndex = space ? INDEXED_EVEN_SPACED.test(word) : word !== "" && !CITES_EVEN_UNSPACED.test(word);
  return isIndex ? whole : `${/^(?:in|of)$/.test(word) ? "" : word} `;
}

/** Round brackets around a remark are punctuation. Those that group an expression or end an interval stay. */
function withoutAsideBrackets(tokens: string[]): string[] {
  const kept = new Set<number>();
  const open: { at: number; hasOperator: boolean; hasConnective: boolean }[] = [];
  for (const [at, token] of tokens.entries()) {
    const inner = open.at(-1);
    if (token === "(" || token === "[") open.push({ at, hasOperator: false, hasConnective: false });
    else if (inner && (token === ")" || token === "]")) {
      open.pop();
      const beside = [tokens[inner.at - 1] ?? "", tokens[at + 1] ?? ""];
      const groups =
        (inner.hasOperator && (FACTOR.test(beside[0]!) || beside.some((other) => IS_OPERATOR.test(other)))) ||
        (inner.hasConnective && beside.some((other) => CONNECTIVE.test(other)));
      if (groups || tokens[inner.at] === "[" || token === "]") kept.add(inner.at).add(at);
    } else if (inner) {
      inner.hasOperator ||= IS_OPERATOR.test(token);
      inner.hasConnective ||= CONNECTIVE.test(token);
    }
  }
  return tokens.filter((token, at) => (token !== "(" && token !== ")") || kept.has(at));
}

/** The words, and each pair of neighbours, so that order counts too. */
export function featuresOf(words: string[]): Set<string> {
  return new Set([...words, ...words.slice(1).map((word, index) => `${words[index]} ${word}`)]);
}

/** The words that went and those that came, where that is a small change in a long text. */
export function smallDifference(before: string, after: string): [gone: string, come: string] | undefined {
  const [a, b] = [before, after].map((text) => withoutLabels(text).split(/\s+/)) as [string[], string[]];
  const isSame = (word: string, other?: string): boolean =>
    word === other || (other !== undefined && wordsOf(word).join() === wordsOf(other).join());
  const sameStart = (x: string[], y: string[]): number => {
    const differing = x.findIndex((word, at) => !isSame(word, y[at]));
    return differing < 0 ? x.length : differing;
  };
  const start = sameStart(a, b);
  const end = sameStart(a.slice(start).reverse(), b.slice(start).reverse());
  const [gone = "", come = ""] = [a, b].map((words) => words.slice(start, words.length - end).join(" "));
  return start + end > MIN_SHARED_WORDS && gone !== come && gone.length + come.length < MAX_DIFFERENCE_CHARS
    ? [gone, come]
    : undefined;
}
