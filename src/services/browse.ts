/** What a person chooses from: the documents, and the results of a search, each with its place. */
import { editionName, editionsAmong } from "../library/editions.ts";
import type { Spec } from "../library/spec.ts";
import { tokensOf } from "../library/terms.ts";
import { type Citation, documentName } from "../model/citation.ts";
import { withContext } from "../reading/excerpt.ts";
import { type Run, runsOf } from "../reading/marks/runs.ts";
import { likeliest } from "../search/pack/selection.ts";
import { completed } from "../search/query/completion.ts";
import type { Hit, Ranking } from "../search/rank/hits.ts";
import { errataNotes } from "./editions.ts";
import { currentSnapshot } from "./library-state.ts";
import { addressOf, hasPictures, type Place, placeOf } from "./places.ts";
import type { Call } from "./runtime.ts";
import { type Ranked, rankLibrary } from "./search.ts";
import type { LibraryPlan } from "./search-plans.ts";

export interface DocumentChoice {
  spec: string;
  name: string;
  title: string;
  /** The same for all versions of one specification. */
  family: string;
  file: string;
  /** Other files with the same content. */
  copies: string[];
  /** For a document of several files, all of them in order. */
  chapters?: string[];
  pages: number;
  sections: number;
  isBuiltIn: boolean;
}

export interface ListedResult {
  place: Place;
  citation: Citation;
  hasPictures: boolean;
  /** Its paragraphs, or its row's cells under their headers, with the query's words marked. */
  quote: { label?: string; runs: Run[] }[];
  errata: string[];
}

/** For so many results the search gathers candidates, which give several times as many sections. */
const RANKED_RESULTS = 8;

export async function documentChoices(call: Call): Promise<{ documents: DocumentChoice[]; isIndexing: boolean }> {
  const { specs, pending } = await currentSnapshot(call);
  const choice = (spec: Spec): DocumentChoice => ({
    spec: addressOf(spec),
    name: documentName(spec.identity),
    title: spec.identity.title,
    family: spec.family,
    file: spec.file,
    copies: spec.copies,
    chapters: spec.provenance.chapters?.map(({ file }) => file),
    pages: spec.summary.pageCount,
    sections: spec.summary.sectionCount,
    isBuiltIn: spec.isSealed,
  });
  const own = specs.map(choice).sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
  return { documents: [...own, ...[...builtInEditions(call).values()].map(choice)], isIndexing: pending.length > 0 };
}

/** The standards' own texts that are on this machine, by name. */
export function builtInEditions({ library }: Call): Map<string, Spec> {
  const named = editionsAmong(library.standards).flatMap((editions) =>
    editions.versions.map((version) => [editionName(editions, version), editions.indexed(version)] as const),
  );
  return new Map(named.filter((entry): entry is [string, Spec] => entry[1] !== undefined));
}

/** The search for what is typed so far, in the library and the built-in standards. */
export async function searchAsTyped(
  call: Call,
  typed: string,
  filter?: string,
): Promise<Ranked<LibraryPlan> & { query: string }> {
  const builtIn = builtInEditions(call);
  const { specs } = await currentSnapshot(call);
  const query = completed(typed, [...specs, ...builtIn.values()]);
  const editions = [...builtIn.keys()];
  return { query, ...(await rankLibrary(call, { query, filter, editions, mode: "hybrid", topK: RANKED_RESULTS })) };
}

/** The likeliest paragraph or row of a hit, and the list that it leads to. */
export function listedResult(hit: Hit, { termValues }: Ranking): ListedResult {
  const { spec, section } = hit;
  const pieces = spec.pieces(section);
  const best = pieces.length > 0 ? [likeliest(hit, [...hit.probabilities.keys()]) ?? 0] : [];
  const leadsIn = best.some((index) => pieces[index]!.text.endsWith(":"));
  const chosen = leadsIn
    ? [...withContext(pieces, best)].filter((index) => index >= best[0]!).sort((a, b) => a - b)
    : best;
  const [first, last] = [pieces[chosen[0]!], pieces[chosen.at(-1)!]];
  const quote = chosen.flatMap((index) => {
    const { text, cells, table } = pieces[index]!;
    const texts = cells?.map((cell, column) => ({ label: table!.header[column], text: cell })) ?? [
      { label: undefined, text },
    ];
    return texts
      .filter((one) => one.text)
      .map((one) => ({ label: one.label, runs: withTermsMarked(one.text.trim(), termValues) }));
  });
  return {
    place: { ...placeOf(spec, section), pieces: chosen.join() || undefined },
    citation: spec.cite(section, first && last && { page: first.page, lastPage: last.lastPage ?? last.page }),
    hasPictures: hasPictures(spec, section),
    quote,
    errata: errataNotes(spec, [section]),
  };
}

function withTermsMarked(text: string, termValues: Map<string, number>): Run[] {
  const marks = [...text.matchAll(/[\p{L}\p{N}]+(?:[+_-][\p{L}\p{N}]+)*/gu)]
    .filter(([word]) =>
      tokensOf(word).some(({ exact = "", words }) => [exact, ...words].some((term) => termValues.has(term))),
    )
    .map(({ 0: word, index }) => ({ start: index, end: index + word.length }));
  return runsOf(text, marks);
}
