/** Finds sections by the names that people give them, and names each so that it is found again. */
import { cleanLine, fingerprint } from "../documents/clean-text.ts";
import { groupBy } from "../documents/grouping.ts";
import type { Spec } from "../library/spec.ts";
import { documentName } from "../model/citation.ts";
import { SpecwireError } from "../model/errors.ts";
import { placesNamed } from "./captions.ts";
import { testCaseNamed } from "./tests/test-cases.ts";

const MAX_CANDIDATES = 20;
/** Of a name that an error repeats. */
const MAX_ECHOED_CHARS = 120;
/** Shorter words stand in too many titles to suggest one. */
const MIN_TELLING_LETTERS = 5;
const PART = /^\[?(?:Vol(?:ume|\.)?\s*(?<volume>\d+)\b\]?[,:\s]*)?(?:Part\s+(?<part>[A-Z])\b\]?[,:\s]*)?/i;
const NUMBER =
  /^(?:§+\s*|(?:section|sect?\.?|clause|chapter)\s*)?(?:(?:appendix|annex)\s+(?=[A-Z]\b))?(?<number>\d{1,3}(?:\.\d{1,3})*[a-z]?|[A-Z](?:\.\d{1,3})*)\.?(?:$|[\s,:>–-]+)/i;
/** The end of a citation that was pasted whole. */
const PAGES = /,\s*pp?\. ?\d+(?:[–-]\d+)?(?: \(printed [^)]*\))?$/;
/** Tells apart sections that nothing else does. */
const ORDINAL = /\s+#(\d+)$/;

interface HeadingIndex {
  /** The fingerprint of each section's title. */
  titles: string[];
  byNumber: Map<string, number[]>;
  byTitle: Map<string, number[]>;
}

/** @throws unless the name means exactly one section; the message lists what it could mean */
export function findSection(spec: Spec, name: string): number {
  const document = documentName(spec.identity);
  const typed = cleanLine(name);
  const bare = typed.startsWith(`${document},`) ? typed.slice(document.length + 1).trim() : typed;
  const testCase = testCaseNamed(spec, bare);
  if (testCase) return testCase.section;
  const captioned = placesNamed(spec, bare).map(([section]) => section);
  const found = captioned.length > 0 ? [...new Set(captioned)] : sectionsNamed(spec, bare);
  if (found.length === 1) return found[0]!;
  const shown = `"${typed.slice(0, MAX_ECHOED_CHARS)}"`;
  if (found.length > 1) {
    const problem = `${shown} fits ${found.length} sections of ${document}.`;
    throw new SpecwireError("ambiguous", problem, `Name one of: ${listSections(spec, found)}.`);
  }
  const near = nearestSections(spec, bare);
  const remedy = near.length > 0 ? `The nearest: ${listSections(spec, near)}.` : "get_spec_outline lists them.";
  throw new SpecwireError("not_found", `${document} has no section ${shown}.`, remedy);
}

/** Every section that a name can mean. A number with another section's title means none. */
export function sectionsNamed(spec: Spec, name: string): number[] {
  const ordinal = ORDINAL.exec(name);
  if (!ordinal) return sectionsCalled(spec, name);
  // A title may end so itself: "Channel Selection algorithm #2".
  const own = sectionsCalled(spec, name).filter((index) => spec.heading(index).title.endsWith(`#${ordinal[1]}`));
  const position = Number(ordinal[1]);
  return own.length > 0 ? own : sectionsCalled(spec, name.replace(ORDINAL, "")).slice(position - 1, position);
}

function sectionsCalled(spec: Spec, name: string): number[] {
  const text = name.replace(PAGES, "");
  const { inPart, rest, isPart } = splitPart(spec, text);
  const interpretations = [
    () => (isPart && !rest ? partHeadings(spec, inPart) : []),
    () => numbered(spec, rest, inPart),
    () => spec.derived(indexHeadings).byTitle.get(fingerprint(text)) ?? [],
    // "4.2" must not find a title that happens to hold those digits.
    () => (/\p{L}{2}/u.test(rest) && !NUMBER.exec(rest)?.[0].match(/\d\.\d/) ? titled(spec, rest, inPart) : []),
  ];
  for (const interpret of interpretations) {
    const found = interpret();
    if (found.length > 0) return found;
  }
  return [];
}

/** The shortest name that means this section alone: "4.2.1", "Vol 3, Part F, 3.4.1.1", "4.2 > Notes". */
export function sectionName(spec: Spec, index: number): string {
  const { number, title, part, parent } = spec.heading(index);
  const inPart = (name: string): string => [part, name].filter(Boolean).join(", ");
  const around = spec.ancestry(parent).findLast((heading) => heading.number)?.number;
  const names = number
    ? [inPart(number), inPart(`${number} ${title}`)]
    : [
        ...(part && part !== spec.headings[parent]?.part ? [part] : []),
        inPart(around ? `${around} > ${title}` : title),
      ];
  for (const name of names) {
    const found = sectionsNamed(spec, name);
    if (found.length === 1 && found[0] === index) return name;
  }
  return `${names.at(-1)} #${sectionsNamed(spec, names.at(-1)!).indexOf(index) + 1}`;
}

/** The name with the title, where the name does not hold it: "4.2.1 Initialization". */
export function sectionLabel(spec: Spec, index: number): string {
  const name = sectionName(spec, index);
  const { title } = spec.heading(index);
  return name.includes(title) ? name : `${name} ${title.replace(/^(?:Vol|Part) \w+\b[:\s]*/, "")}`.trim();
}

function listSections(spec: Spec, sections: number[]): string {
  const labels = sections.slice(0, MAX_CANDIDATES).map((index) => sectionLabel(spec, index));
  const more = sections.length - labels.length;
  return labels.join("; ") + (more > 0 ? `; and ${more} more` : "");
}

type Filter = (index: number) => boolean;

function splitPart(spec: Spec, text: string): { inPart: Filter; rest: string; isPart: boolean } {
  const match = PART.exec(text)!;
  const { volume, part } = match.groups!;
  if (!volume && !part) return { inPart: () => true, rest: text, isPart: false };
  const wanted = new RegExp(
    `^${volume ? `Vol ${Number(volume)}\\b` : ""}.*${part ? `Part ${part.toUpperCase()}$` : ""}`,
  );
  return { inPart: (index) => wanted.test(spec.heading(index).part), rest: text.slice(match[0].length), isPart: true };
}

function partHeadings(spec: Spec, inPart: Filter): number[] {
  return [...spec.headings.keys()].filter((index) => {
    const { parent } = spec.heading(index);
    return inPart(index) && (parent < 0 || !inPart(parent));
  });
}

function numbered(spec: Spec, text: string, inPart: Filter): number[] {
  const match = NUMBER.exec(text);
  if (!match) return [];
  const { titles, byNumber } = spec.derived(indexHeadings);
  const number = match.groups!.number!.toUpperCase();
  // Data sheets number chapter 6 as "6.0".
  const found = (byNumber.get(number) ?? byNumber.get(`${number}.0`) ?? []).filter(inPart);
  const title = text.slice(match[0].length);
  if (!title) return found;
  const below: Filter = (index) =>
    !spec.heading(index).number &&
    spec.ancestry(index).some((above) => found.some((at) => spec.headings[at] === above));
  if (match[0].includes(">")) return titled(spec, title, below);
  const agreeing = found.filter((index) => titles[index]!.includes(fingerprint(title)));
  const exact = agreeing.filter((index) => titles[index] === fingerprint(title));
  return [exact, agreeing].find(({ length }) => length > 0) ?? titled(spec, title, below);
}

/** The whole title, else its start, else any of its words in a row, else all the words in any order. */
function titled(spec: Spec, title: string, allowed: Filter): number[] {
  const whole = (spec.derived(indexHeadings).byTitle.get(fingerprint(title)) ?? []).filter(allowed);
  const words = wordsOf(title);
  if (whole.length > 0 || words.length === 0) return whole;
  const phrase = ` ${words.join(" ")} `;
  const { titles } = spec.derived(indexHeadings);
  const holding = [...spec.headings.keys()]
    .filter((index) => words.every((word) => titles[index]!.includes(word)) && allowed(index))
    .map((index) => ({ index, own: ` ${wordsOf(spec.heading(index).title).join(" ")} ` }));
  const tests = [
    (own: string) => /^ (?:appendix|annex) /.test(phrase) && own.startsWith(phrase),
    (own: string) => own.includes(phrase),
    (own: string) => words.every((word) => word.length > 1 && own.includes(` ${word}`)),
  ];
  const found = tests.map((test) => holding.filter(({ own }) => test(own))).find(({ length }) => length > 0);
  return found?.map(({ index }) => index) ?? [];
}

/** What the number alone, the title alone, or a section around that number would have found. */
function nearestSections(spec: Spec, name: string): number[] {
  const { inPart, rest } = splitPart(spec, name);
  const match = NUMBER.exec(rest);
  if (!match)
    return wordsOf(rest).flatMap((word) => (word.length >= MIN_TELLING_LETTERS ? titled(spec, word, inPart) : []));
  const steps = match.groups!.number!.split(".");
  const around = steps.map((_, cut) => numbered(spec, steps.slice(0, steps.length - cut).join("."), inPart));
  const byTitle = titled(spec, rest.slice(match[0].length), inPart);
  return [...new Set([...(around.find(({ length }) => length > 0) ?? []), ...byTitle])];
}

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}

function indexHeadings({ headings }: Spec): HeadingIndex {
  const titles = headings.map(({ title }) => fingerprint(title));
  const by = (keys: string[]): Map<string, number[]> => groupBy(keys.keys(), (index) => [keys[index]!].filter(Boolean));
  return { titles, byNumber: by(headings.map(({ number }) => number.toUpperCase())), byTitle: by(titles) };
}
