/** Finds the places that a text points to. A section of another document must never pass for one of this. */
import type { Heading } from "../model/document.ts";
import { groupBy } from "./grouping.ts";

export interface TextReference {
  /** As written, to show beside its target. */
  text: string;
  /** `part` has no number of its own, and `document` is a bare "[2]". */
  kind: "section" | "table" | "figure" | "part" | "document";
  number: string;
  volume?: string;
  part?: string;
  /** The other document that it points into: a label such as "[2]", or a name. */
  source?: string;
  /** Where it stands in the text. In a list, that is its number alone. */
  start: number;
  end: number;
}

const NUMBER = String.raw`(?:[A-Z][.-]?)?\d{1,3}(?:[.\-‑–‐]\d{1,3})*(?:[a-z]\b)?(?![\w%]|\.\d)`;
const LABEL = String.raw`\[(?:\d{1,3}|[A-Z][A-Za-z]*[A-Z\d][A-Z\d]*)\]`;
const NAME = String.raw`(?!Tables?\b|Figures?\b|Sections?\b|Appendix\b|Part\b)(?:3GPP|[A-Z][\w/-]*)(?: (?:[A-Z][\w/-]*|\d+(?:\.\d+)*)){0,7}`;
/** "See 3.1.1", but not "see 2.4 GHz" or "see 27.007". */
const SEE = String.raw`\b[Ss]ee(?= \d+(?:\.[1-9]\d?)+(?:[,;)]|\.(?!\d)|$| (?:for|and|or|in|of|above|below)\b))`;
const REFERENCE = new RegExp(
  String.raw`(?:\[?Vol(?:ume|\.)? ?(?<volume>\d+)\]?,? )?(?:\bPart (?<part>[A-Z])\b(?:,? (?=[Ss]ection|Table|Figure|Appendix|§))?)?` +
    String.raw`(?:(?<word>\b(?:[Ss]ections?|(?:[Ss]ub-?)?[Cc]lauses?|[Cc]hapters?|[Tt]ables?|[Ff]igures?)|§|${SEE}) ?` +
    String.raw`(?<numbers>${NUMBER}(?:(?:,|,? and|,? or| to) (?=\w+[.\-‑]\d)${NUMBER})*)` +
    String.raw`|\b(?:Appendix|Annex) (?<appendix>[A-Z](?:\.\d+)*)\b|(?<=Part [A-Z]))|(?<label>${LABEL})`,
  "y",
);
/** Trying the whole pattern only here makes indexing several times faster. */
const START =
  /\[|§|\b(?:Vol|Part |[Ss]ection|(?:[Ss]ub-?)?[Cc]lause|[Cc]hapter|[Tt]able|[Ff]igure|Appendix|Annex|[Ss]ee \d)/g;
/** What may stand between a number and its source: more places, its title, an aside, or its Volume. */
const FILLER = String.raw`(?:,? (?:and|or) (?:(?:Section|Table|Figure|Appendix) )?[A-Z\d][\d.]*\b)*(?:, [^,;\[]{1,50},| [“(][^;\[]{1,50}[”)],?| Vol\S* \d, Part [A-Z])?`;
const SOURCE_AFTER = new RegExp(
  String.raw`^\)?,? ?(?<near>${LABEL})|^\)?${FILLER},? (?:in|of|from) (?:the )?(?:(?<name>${NAME})(?: [a-z]+)? ?)?(?<label>${LABEL})?`,
);
/** It may or may not be that of the section, which is then better left unresolved. */
const SOURCE_FURTHER_ON = new RegExp(String.raw`^(?:(?!\. )[^;|])*?\b(?:in|of) (?:${NAME} ?)?${LABEL}`);
/** "of the base specification", "in that document": another one, though it has no name. */
const UNNAMED_SOURCE =
  /^\)?,? (?:in|of|from) (?<name>(?:that|its|their|(?:the|an?) (?!present |current )[a-z][\w-]*(?: [\w-]+)?) (?:specification|spec|standard|document|profile|manual))\b/;
const SOURCE_BEFORE = new RegExp(
  String.raw`(?:(?<label>${LABEL})|(?<name>\b(?:(?:[A-Z][\w/-]* ){1,6}(?:Specification|Profile|Service|Supplement|Protocol)|RFC ?\d+|\d\d\.\d{2,3})))\)?[,:]? \(?(?:see )?$`,
);
const BARE_END = String.raw`(?=\.?$|[,;)]|\.\s| [|[(]| and \D)`;
const BARE_LIST = String.raw`(?:(?:,|,? and) \d{1,2}(?:\.\d+)*)*`;
/** Test suites cite as "[2] 4.2, 4.33.2". */
const BARE_NUMBERS = new RegExp(String.raw`^,? (?:\d{1,2}|[A-Z])(?:\.\d+)+${BARE_LIST}${BARE_END}`);
/** "[4] 2" is a chapter only where the label opens a line, a cell or a bracket, or follows another such. */
const BARE_CHAPTERS = new RegExp(String.raw`^ \d{1,2}${BARE_LIST}${BARE_END}`);
const OPENS_CITATION = /(?:^\s*|[|(•] ?|\d,? )$/;
/** How far from a number its source is looked for, in characters. */
const LOOKS_AROUND = 100;

export function referencesIn(text: string): TextReference[] {
  const found: TextReference[] = [];
  START.lastIndex = 0;
  for (let start = START.exec(text); start; start = START.exec(text)) {
    REFERENCE.lastIndex = start.index;
    const match = REFERENCE.exec(text);
    if (!match?.[0]) continue;
    const { volume, part, word = "", numbers, appendix, label } = match.groups!;
    START.lastIndex = REFERENCE.lastIndex;
    const whole = { start: start.index, end: REFERENCE.lastIndex };
    if (label) {
      for (const bare of placed(text, bareNumbers(text, start.index, whole.end), whole.end)) {
        found.push({ text: `${label} ${bare.number}`, kind: "section", source: label, ...bare });
      }
      // "boolean[16]" and "buffer[2]" cite nothing.
      if (!/[\w\]]/.test(text[start.index - 1] ?? ""))
        found.push({ text: label, kind: "document", number: "", source: label, ...whole });
      continue;
    }
    const source = sourceAround(text, start.index, REFERENCE.lastIndex);
    const kind = /^t/i.test(word) ? "table" : /^f/i.test(word) ? "figure" : word || appendix ? "section" : "part";
    const rest = text.slice(REFERENCE.lastIndex, REFERENCE.lastIndex + LOOKS_AROUND);
    if (kind === "section" && !source && !volume && SOURCE_FURTHER_ON.test(rest)) continue;
    const listed = numbers?.match(new RegExp(NUMBER, "g")) ?? [appendix ?? ""];
    for (const { number, ...inList } of placed(text, listed, whole.end - (numbers?.length ?? 0))) {
      const own =
        listed.length > 1 ? match[0].replace(`${word} ${numbers}`, `${word.replace(/s$/, "")} ${number}`) : match[0];
      const place = listed.length > 1 ? inList : whole;
      found.push({ text: source ? `${own} in ${source}` : own, kind, number, volume, part, source, ...place });
    }
  }
  return found;
}

/** @param numbers as they follow each other in the text, from `from` on */
function placed(text: string, numbers: string[], from: number): Pick<TextReference, "number" | "start" | "end">[] {
  let end = from;
  return numbers.map((number) => {
    const start = text.indexOf(number, end);
    end = start + number.length;
    return { number, start, end };
  });
}

function bareNumbers(text: string, start: number, end: number): string[] {
  const rest = text.slice(end, end + LOOKS_AROUND);
  const opens = OPENS_CITATION.test(text.slice(Math.max(0, start - LOOKS_AROUND), start));
  const listed = BARE_NUMBERS.exec(rest) ?? (opens ? BARE_CHAPTERS.exec(rest) : null);
  return listed?.[0].match(/[A-Z\d][\d.]*/g) ?? [];
}

/** "Part H" stays in the volume of the text that says it, and "Section 2" in its part. */
export function partReferredTo({ volume, part }: TextReference, from: string): string {
  if (!part) return from;
  return [volume ? `Vol ${volume}` : /^Vol \d+/.exec(from)?.[0], `Part ${part}`].filter(Boolean).join(", ");
}

function sourceAround(text: string, start: number, end: number): string | undefined {
  const rest = text.slice(end, end + LOOKS_AROUND);
  const after = SOURCE_AFTER.exec(rest);
  // What stands past a full stop belongs to the next sentence.
  const { near, label, name } = (/(?<!Vol)\. /.test(after?.[0] ?? "") ? undefined : after?.groups) ?? {};
  const following = near ?? label ?? name ?? UNNAMED_SOURCE.exec(rest)?.groups?.name;
  if (following) return following;
  const before = SOURCE_BEFORE.exec(text.slice(Math.max(0, start - LOOKS_AROUND), start))?.groups;
  return before?.label ?? before?.name?.replace(/^(?:See|Refer|In|The) /, "");
}

/** Gives the sections that a reference to a section or part can mean, from within `part` of the same document. */
export type SectionFinder = (reference: TextReference, part: string) => number[];

export function sectionFinder({ headings }: { headings: Heading[] }): SectionFinder {
  const byPlace = groupBy(headings.keys(), (index) => {
    const { number, title, part, parent } = headings[index]!;
    // An appendix is often a numbered chapter too: "10 Appendix A: …".
    const letter = /^(?:Appendix|Annex) ([A-Z])\b/i.exec(title)?.[1];
    const names = new Set([number, letter].filter(Boolean));
    if (part && part !== headings[parent]?.part) names.add("");
    return [...names].map((name) => `${part}:${name}`);
  });
  return (reference, part) => byPlace.get(`${partReferredTo(reference, part)}:${reference.number}`) ?? [];
}
