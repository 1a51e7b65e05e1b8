import { cleanLine } from "../../documents/clean-text.ts";
import { type SectionName, sectionNamesIn } from "../../documents/section-names.ts";
import type { Spec, Standard } from "../../library/spec.ts";
import { hexTerm, stem, type Token, termsOf, tokensOf } from "../../library/terms.ts";
import { TUNING } from "../tuning.ts";
import { expand } from "./expand.ts";
import { type Mention, specsMeant } from "./mentions.ts";

export interface QueryTerm {
  /** Spellings that count as this term. */
  spellings: string[];
  weight: number;
  /** As typed, if it names one exact thing. */
  exact?: string;
  /** Not typed, but what a specification may say for it. */
  isExpansion?: boolean;
  /** For a term that counts only in some documents, as a standard's own words do. */
  appliesTo?: (spec: Spec) => boolean;
}

/** One of the parts that ";" separates. */
export interface QueryPart {
  /** What the embedding model reads: without the names of documents, which their passages do not repeat. */
  text: string;
  terms: QueryTerm[];
  /** Terms that stand next to each other in the query, by their places in `terms`. */
  pairs: [number, number][];
  /** Nothing but values, commands or identifiers: passages without them are no answer. */
  onlyExact: boolean;
  /** What stands in quotation marks. */
  phrases: string[];
  sections: SectionName[];
  /** The documents that it names, or else that the other parts do. */
  named: Set<Spec>;
  /** Those whose subject the query speaks of. */
  topical: Set<Spec>;
  /** Written as a sentence, not as keywords. */
  isSentence: boolean;
}

export const MAX_PARTS = 8;
/** Of each part. It bounds the time that a pasted log takes. */
const MAX_TOKENS = 64;
/** A sentence has at least this many stop words. */
const SENTENCE_STOP_WORDS = 2;
/** What follows the name in a label such as "MQTT-3.1.2-22". */
const LABEL_NUMBERS = /^-\d+(?:\.\d+)+-\d/;
/** An inch mark, as in 3.5", opens none. */
const QUOTED = /(?<![\p{L}\p{N}])["“„«]([^"“”„«»]{1,300})["”“»](?![\p{L}\p{N}])/gu;
const PART = new RegExp(`(?:${QUOTED.source}|[^;])+`, "gu");
/** Words that ask and do not describe. */
const FILLERS = new Set(
  termsOf(
    "happen mean tell want need get go make use say show keep let just still really actually supposed thing way up out off again like all some don doesn didn isn aren won re ve ll",
  ),
);

export function parseQuery(query: string, mentions: Mention[], specs: Spec[]): QueryPart[] {
  const texts = (query.match(PART) ?? []).map(cleanLine).filter((text) => /[\p{L}\p{N}]/u.test(text));
  const merged = [...texts.slice(0, MAX_PARTS - 1), texts.slice(MAX_PARTS - 1).join(" ")].filter(Boolean);
  const parts = merged.map((text) => parsePart(text, mentions, specs));
  // "IV update; maximum": a later part leans on the subject of the first.
  for (const part of parts.slice(1).filter(({ onlyExact, terms }) => !onlyExact && terms.length > 0)) {
    if (part.topical.size === 0) part.topical = parts[0]!.topical;
    const known = new Set(part.terms.flatMap((term) => term.spellings));
    const context = parts[0]!.terms.filter((term) => !known.has(term.spellings[0]!));
    for (const { spellings, weight, appliesTo } of context)
      part.terms.push({ spellings, weight: weight * TUNING.earlierPart, appliesTo });
  }
  return parts;
}

/**
 * For a query that one standard has rewritten in its own words. What the rewriting added counts only in that standard's
 * documents, and what it took away still counts in the others.
 */
export function confineRewriting(rewritten: QueryPart[], typed: QueryPart[], standard: Standard): QueryPart[] {
  return rewritten.map((part, index) => {
    // A part of symbols alone, such as "#", is one only after the rewriting.
    const typedTerms = typed.length === rewritten.length ? typed[index]!.terms : typed.flatMap(({ terms }) => terms);
    const [before, after] = [unconfined(typedTerms), unconfined(part.terms)];
    const confined = (term: QueryTerm, toStandard: boolean): QueryTerm => ({
      ...term,
      appliesTo: (spec) => (spec.standard === standard) === toStandard && (term.appliesTo?.(spec) ?? true),
    });
    // As mere expansions, since a word such as "LWT" that no other document has must not count as unknown.
    const removed = typedTerms
      .filter(({ spellings }) => !after.has(spellings[0]!))
      .map(({ spellings, weight, appliesTo }) => ({
        spellings,
        weight: Math.min(weight, TUNING.expansion),
        appliesTo,
      }));
    const terms = [
      ...part.terms.map((term) => (before.has(term.spellings[0]!) ? term : confined(term, true))),
      ...removed.map((term) => confined(term, false)),
    ];
    return { ...part, terms };
  });
}

function unconfined(terms: QueryTerm[]): Set<string> {
  return new Set(terms.filter(({ appliesTo }) => !appliesTo).map(({ spellings }) => spellings[0]!));
}

function parsePart(source: string, allMentions: Mention[], specs: Spec[]): QueryPart {
  const mentions = allMentions.filter((mention) =>
    new RegExp(`(?<!\\w)${mention.text.replace(/\W/g, ".")}`).test(source),
  );
  const withNames = mentions.reduce((rest, { text, name }) => replaceName(rest, text, name), source);
  let rest = mentions.reduce((text, { name }) => replaceName(text, name, " "), withNames);
  // "7.5" among other words is a quantity; alone, or in three parts, it is a section.
  const sections = sectionNamesIn(rest).filter(
    (name) => name.explicit || name.number.split(".").length > 2 || tokensOf(rest).length === 1,
  );
  for (const { text, number } of sections) rest = rest.replace(text, ` ${number} `);

  const tokens = tokensOf(rest).slice(0, MAX_TOKENS);
  const named = new Set((mentions.length > 0 ? mentions : allMentions).flatMap(specsMeant));
  const expansions = expand(rest, specs, named);
  const wordWeight = (word: string): number =>
    FILLERS.has(word) ? TUNING.filler : named.size === 0 && expansions.topicTerms.has(word) ? TUNING.topicName : 1;
  const terms = new Map<string, QueryTerm>();
  const add = (spellings: string[], weight: number, exact?: string): QueryTerm => {
    const term = terms.get(spellings[0]!) ?? { spellings, weight, exact };
    term.weight = Math.max(term.weight, weight);
    terms.set(spellings[0]!, term);
    return term;
  };
  const sequence = tokens.flatMap((token, index) => {
    const value = bareHex(token);
    if (value) return add([value, ...token.words], 1, /\d.*[a-f]|[a-f].*\d/i.test(token.text) ? token.text : undefined);
    const whole = token.exact ? [add([token.exact], 1, token.text)] : [];
    const next = tokens[index + 1];
    // "op code" is "opcode" in another document, and "play status" is "PlayStatus".
    if (isWord(token) && next && isWord(next)) add([stem(token.text + next.text)], TUNING.joinedWords);
    const words = token.words.map((word) => add([word], token.exact ? TUNING.identifierWord : wordWeight(word)));
    return words.length > 0 ? words : whole;
  });
  const nameWeight = sequence.length > 0 ? TUNING.documentName : 1;
  for (const word of mentions.flatMap(({ name }) => tokensOf(name).flatMap((token) => token.words)))
    add([word], nameWeight);

  const meaningful = tokens.filter((token) => token.exact || token.words.length > 0);
  const onlyExact =
    meaningful.length > 0 && meaningful.every((token) => token.exact || terms.get(bareHex(token) ?? "")?.exact);
  for (const [spelling, { weight, standards }] of onlyExact ? [] : expansions.terms) {
    const isNew = !terms.has(spelling);
    const term = add([spelling], weight);
    term.isExpansion = isNew;
    if (isNew && standards) term.appliesTo = ({ standard }) => standard !== undefined && standards.includes(standard);
  }
  const all = [...terms.values()];
  return {
    text: meaningful.length > 0 ? rest : withNames,
    terms: all,
    pairs: sequence.slice(1).map((term, index) => [all.indexOf(sequence[index]!), all.indexOf(term)]),
    onlyExact,
    phrases: phrasesIn(source, mentions),
    sections,
    named,
    topical: expansions.topical,
    isSentence: tokens.length - meaningful.length >= SENTENCE_STOP_WORDS,
  };
}

/** A value, or a document's name and version, means the same with quotation marks as without. */
function phrasesIn(text: string, mentions: Mention[]): string[] {
  return [...text.matchAll(QUOTED)]
    .map(([, phrase]) => phrase!.trim())
    .filter((phrase) => tokensOf(phrase).length > 0 && !/^0x[\da-f]+$/i.test(phrase))
    .filter((phrase) => !mentions.some((mention) => mention.text === phrase && mention.versions.length > 0));
}

/** Replaces the first occurrence of a document's name that does not begin a label. */
function replaceName(text: string, name: string, replacement: string): string {
  const beginsLabel = (at: number): boolean => LABEL_NUMBERS.test(text.slice(at).replace(/^\p{L}+/u, ""));
  let at = text.indexOf(name);
  while (at >= 0 && beginsLabel(at)) at = text.indexOf(name, at + 1);
  return at < 0 ? text : text.slice(0, at) + replacement + text.slice(at + name.length);
}

/** "180d" and "2902" are UUIDs without their "0x"; "face" and "180" are not. */
function bareHex({ text }: Token): string | undefined {
  const digits = /^(?:[\da-f]{4}|[\da-f]{8}|[\da-f]{32})(?=h?$)|^\d[a-f]$/i.exec(text)?.[0];
  return digits && /\d/.test(digits) ? hexTerm(digits) : undefined;
}

function isWord({ text, exact, words }: Token): boolean {
  return !exact && words.length > 0 && /^\p{L}+$/u.test(text);
}
