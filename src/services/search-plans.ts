/** From a caller's arguments to a plan: which documents are searched, and for which terms. */
import { cleanLine } from "../documents/clean-text.ts";
import { editionsAmong, noDefaultVersion } from "../library/editions.ts";
import type { LibrarySnapshot } from "../library/snapshot.ts";
import type { Editions, Spec } from "../library/spec.ts";
import { SpecwireError } from "../model/errors.ts";
import type { MqttVersion } from "../protocols/mqtt/versions.ts";
import type { Mode } from "../search/options.ts";
import { confineRewriting, parseQuery, type QueryPart } from "../search/query/parse.ts";
import { chooseScope, type Scope, strayPins } from "../search/query/scope.ts";
import { SearchEngine, type SearchPlan } from "../search/search.ts";
import { sectionFilter } from "../standards/mqtt/section-filter.ts";
import { withoutOwnVersion } from "../standards/mqtt/words.ts";
import { embedEdition } from "./editions.ts";
import { emptyLibrary } from "./library-state.ts";
import { mqttEditions, refuseOtherVersion, sectionOf, standard } from "./mqtt-standard.ts";
import { snapshotFor } from "./names.ts";
import type { Call } from "./runtime.ts";

export interface LibraryQuery {
  query: string;
  mode: Mode;
  /** Comma-separated names of the documents to search. */
  filter?: string;
  topK?: number;
  /** Official texts, as "mqtt@5.0", that are searched unless the query, the filter or a pin names a version. */
  editions?: string[];
}

export interface LibraryPlan extends SearchPlan {
  snapshot: LibrarySnapshot;
  scope: Scope;
  /** For each standard that was left out for want of a version: how to search it. */
  versionsWanted: string[];
  /** The pins that name no document. */
  strayPins: string[];
}

export interface MqttQuery {
  query: string;
  version: MqttVersion;
  /** Only this section and those below it. */
  chapter?: string;
  normativeOnly?: boolean;
  /** At most this many sections. */
  limit?: number;
}

export async function planLibrarySearch(call: Call, asked: LibraryQuery): Promise<LibraryPlan> {
  const { mode, filter, topK } = asked;
  const isPinned = editionsAmong(call.library.standards).some((one) => one.isNamedIn(call.settings.pins.join()));
  const editions = filter || isPinned ? [] : (asked.editions ?? []);
  const pins = [...call.settings.pins, ...editions];
  const snapshot = await snapshotFor(
    call,
    [filter ?? asked.query, ...editions],
    mode === "bm25" ? "keywords" : "embeddings",
  );
  const query = cleanLine(asked.query);
  const scope = chooseScope(snapshot, query, filter, pins, call.longLived.get(SearchEngine).familiesOf);
  const { specs } = scope;
  const versionsWanted = filter ? [] : editionsLeftOut(snapshot, specs, query).map(howToSearch);
  if (specs.length === 0 && versionsWanted[0])
    throw new SpecwireError("ambiguous", "Nothing was searched.", versionsWanted[0]);
  if (specs.length === 0) throw emptyLibrary(call.library, snapshot);
  for (const spec of specs) if (mode !== "bm25" && spec.isSealed) await embedEdition(call, spec);
  const parsed = parseFor(scope, query, filter);
  const lacking = snapshot.standards.map((one) => one.missingSpecs(query, specs));
  const missing = { named: lacking.flatMap((one) => one.named), bySubject: lacking.flatMap((one) => one.bySubject) };
  return {
    ...parsed,
    specs,
    mode,
    topK,
    missing,
    snapshot,
    scope,
    versionsWanted,
    strayPins: strayPins(snapshot, pins),
  };
}

export async function planMqttSearch(call: Call, asked: MqttQuery): Promise<SearchPlan> {
  const { version, chapter, limit, normativeOnly = false } = asked;
  const editions = mqttEditions(call);
  const { query, ids: labels } = editions.normalizeLabels(cleanLine(asked.query));
  refuseOtherVersion(query, version);
  const spec = await standard(call, version);
  const within = chapter === undefined ? undefined : sectionOf(spec, chapter, version);
  const parts = parseQuery(editions.rewrite(withoutOwnVersion(query, version), version), [], [spec]);
  if (parts.length === 0) throw new SpecwireError("bad_input", "The query has no words.", "Give some key terms.");
  const mode = (await embedEdition(call, spec)) ? "hybrid" : "bm25";
  const isSearched = sectionFilter(spec, { within, normativeOnly });
  return { specs: [spec], parts, labels, mode, topK: limit, maxHits: limit, isSearched };
}

/** Where an official text is searched, the query may hold its labels; if it names the standard, it takes its words too. */
function parseFor(scope: Scope, typed: string, filter: string | undefined): { parts: QueryPart[]; labels: string[] } {
  const { specs, mentions } = scope;
  const parse = (query: string): QueryPart[] => parseQuery(query, mentions, specs);
  const { editions, standard } = specs.find((spec) => spec.editions) ?? {};
  if (!editions || !standard) return { parts: parse(typed), labels: [] };

  const { query, ids: labels } = editions.normalizeLabels(typed);
  const version = editions.versions.find((one) =>
    specs.some((spec) => spec.editions === editions && spec.identity.version === one),
  );
  const rewritten = version && editions.isNamedIn(filter ?? query) ? editions.rewrite(query, version) : query;
  const parts = parse(rewritten);
  if (rewritten === query || specs.every((spec) => spec.standard === standard)) return { parts, labels };
  return { parts: confineRewriting(parts, parse(query), standard), labels };
}

/** Those that the query names or the library holds, and of which no version is searched. */
function editionsLeftOut(snapshot: LibrarySnapshot, searched: Spec[], query: string): Editions[] {
  return editionsAmong(snapshot.standards).filter((editions) => {
    const isAmong = (specs: Spec[]): boolean => specs.some((spec) => spec.editions === editions);
    return !isAmong(searched) && (editions.isNamedIn(query) || isAmong(snapshot.specs));
  });
}

function howToSearch(editions: Editions): string {
  const names = editions.versions.map((version) => `${editions.name} ${version}`);
  return `${noDefaultVersion(editions)} To search it, name ${names.join(" or ")}.`;
}
