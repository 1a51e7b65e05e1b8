/** Every occurrence of a literal text, in one document or in all of the library's. */
import { cleanLine } from "../documents/clean-text.ts";
import type { LibrarySnapshot } from "../library/snapshot.ts";
import { type Spec, WHOLE_DOCUMENT } from "../library/spec.ts";
import { newestFirst } from "../library/versions.ts";
import { type Citation, documentName } from "../model/citation.ts";
import { SpecwireError } from "../model/errors.ts";
import { literalPattern } from "../reading/find/literal-pattern.ts";
import { matchesIn, type Occurrence, occurrenceAt } from "../reading/find/occurrence.ts";
import { mapInTurns } from "../reading/in-turns.ts";
import { type Run, runsOf } from "../reading/marks/runs.ts";
import { type ListPage, makeCursor, type PageRequest, pageByCursor, readCursor } from "../reading/paging.ts";
import { audienceOf } from "./audience.ts";
import { builtInEditions } from "./browse.ts";
import { currentSnapshot, emptyLibrary, incompleteNotes, unreadNotes } from "./library-state.ts";
import { resolveSpec } from "./names.ts";
import { addressOf, hasPictures, type Place, placeOf } from "./places.ts";
import type { Call } from "./runtime.ts";
import { someOf } from "./wording.ts";

export interface FoundText {
  citation: Citation;
  context: string;
}

export interface FindAnswer {
  notes: string[];
  text: string;
  total: number;
  /** How many documents were searched. */
  searched: number;
  /** Those that hold it. */
  documents: { name: string; file: string; count: number }[];
  occurrences: ListPage<FoundText>;
  readingProblems: string[];
}

export interface FindWindow extends Pick<FindAnswer, "notes" | "readingProblems" | "text" | "total" | "searched"> {
  /** The place of the first that is listed, from 0. */
  offset: number;
  documents: { spec: string; name: string; count: number }[];
  occurrences: { place: Place; citation: Citation; hasPictures: boolean; context: Run[] }[];
}

type ListedOccurrence = Occurrence & { spec: Spec; nth: number; citation: Citation };

/** More than fit a page. The others are only counted. */
const MAX_ON_PAGE = 300;
/** The kinds of reading problem that can hide an occurrence. */
const LOSES_TEXT = ["unread-page", "lost-text", "ocr"];
const MAX_NAMED_FILES = 5;

export async function findText(
  call: Call,
  asked: { text: string; spec?: string },
  { cursor, ...request }: PageRequest<FoundText>,
): Promise<FindAnswer> {
  const text = literalOf(asked.text);
  const { specs, notes, readingProblems } = await documentsFor(call, asked.spec);
  const binding = [text, specs.map(({ hash }) => hash)];
  const [first = 0] = cursor ? readCursor(cursor, binding) : [];
  const { counts, total, listed } = await occurrencesIn(call, specs, text, first, audienceOf(call).most(MAX_ON_PAGE));
  const documents = counts.map(({ spec, count }) => ({ name: documentName(spec.identity), file: spec.file, count }));
  const cited = listed.map(({ citation, context }) => ({ citation, context }));
  const { items } = pageByCursor(cited, binding, (found) => found, request);
  const next = first + items.length;
  const occurrences = { items, left: total - next, ...(next < total && { nextCursor: makeCursor([next], binding) }) };
  return { notes, text, total, searched: specs.length, documents, occurrences, readingProblems };
}

/** Any stretch of the list, for a screen that scrolls through all of it. The built-in standards are searched too. */
export async function findWindow(
  call: Call,
  asked: { text: string; spec?: string; offset: number; limit: number },
): Promise<FindWindow> {
  const text = literalOf(asked.text);
  const { specs, notes, readingProblems } = await documentsFor(call, asked.spec, [...builtInEditions(call).values()]);
  const { counts, total, listed } = await occurrencesIn(call, specs, text, asked.offset, asked.limit);
  return {
    notes,
    readingProblems,
    text,
    offset: asked.offset,
    total,
    searched: specs.length,
    documents: counts.map(({ spec, count }) => ({ spec: addressOf(spec), name: documentName(spec.identity), count })),
    occurrences: listed.map(({ spec, section, nth, citation, context, match }) => ({
      place: { ...placeOf(spec, section), page: citation.page || undefined, find: text, nth },
      citation,
      hasPictures: hasPictures(spec, section),
      context: runsOf(context, [match]),
    })),
  };
}

function literalOf(typed: string): string {
  const text = cleanLine(typed).replace(/^["“]([^"“”]+)["”]$/, "$1");
  if (text.trim()) return text;
  throw new SpecwireError("bad_input", "The text has no visible character.", "Give the words to find.");
}

/** All are counted, and `limit` of them listed. */
async function occurrencesIn(
  call: Call,
  specs: Spec[],
  text: string,
  first: number,
  limit: number,
): Promise<{ counts: { spec: Spec; count: number }[]; total: number; listed: ListedOccurrence[] }> {
  const pattern = literalPattern(text);
  const listed: ListedOccurrence[] = [];
  let total = 0;
  const searchIn = (spec: Spec): { spec: Spec; count: number } => {
    const fullText = spec.readFullText();
    const before = total;
    for (const { start, end, nth } of matchesIn(fullText, pattern)) {
      if (total++ < first || listed.length === limit) continue;
      const found = occurrenceAt(fullText, start, end);
      listed.push({ ...found, spec, nth, citation: spec.cite(found.section, found) });
    }
    return { spec, count: total - before };
  };
  const counts = await mapInTurns(specs, searchIn, call.signal);
  return { counts: counts.filter(({ count }) => count > 0), total, listed };
}

async function documentsFor(
  call: Call,
  name: string | undefined,
  builtIn: Spec[] = [],
): Promise<{ specs: Spec[]; notes: string[]; readingProblems: string[] }> {
  if (name) {
    const { spec, notes } = await resolveSpec(call, name);
    return { specs: [spec], notes, readingProblems: spec.problemsUnder(WHOLE_DOCUMENT) };
  }
  const snapshot = await currentSnapshot(call);
  if (snapshot.specs.length + builtIn.length === 0) throw emptyLibrary(call.library, snapshot);
  const notes = [...incompleteNotes(call.library, snapshot), ...unreadNotes(snapshot.unread), ...gapNotes(snapshot)];
  return { specs: [...newestFirst(snapshot.specs), ...builtIn], notes, readingProblems: [] };
}

function gapNotes({ specs }: LibrarySnapshot): string[] {
  const files = specs.filter(({ problems }) => problems.some(({ kind }) => LOSES_TEXT.includes(kind)));
  const names = someOf(
    files.map(({ file }) => file),
    MAX_NAMED_FILES,
  );
  return files.length > 0 ? [`Some text of ${names} may be missing or misread; check_index_status says where.`] : [];
}
