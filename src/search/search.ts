/** From a parsed query to ranked sections. `pack/` then chooses what of them an answer shows. */
import { LRUCache } from "lru-cache";
import type { SemanticIndex } from "../library/semantic-index.ts";
import type { MissingSpecs, Spec } from "../library/spec.ts";
import type { Mode } from "./options.ts";
import type { QueryPart } from "./query/parse.ts";
import { type VersionFamily, versionFamilies } from "./query/scope.ts";
import { mergeHits, type Ranking } from "./rank/hits.ts";
import { rankPart, withLabelledFirst } from "./rank/rank.ts";
import { Corpus } from "./retrieve/corpus.ts";
import { type Retrieval, retrieve } from "./retrieve/retrieve.ts";
import { semanticScores } from "./retrieve/semantic-scores.ts";

/** What to search for, where and how. */
export interface SearchPlan {
  specs: Spec[];
  parts: QueryPart[];
  /** The requirement labels in the query. */
  labels: string[];
  /** The specifications that it is about, and that are not searched. */
  missing?: MissingSpecs;
  /** Without a model, any mode goes by keywords. */
  mode: Mode;
  /** How many results were asked for. More results need more candidates. */
  topK?: number;
  /** No further sections are shown, not even as related passages. */
  maxHits?: number;
  /** For a search of one document: which of its sections are searched. */
  isSearched?: (section: number, part: QueryPart) => boolean;
}

/** How many passages each retriever gives: several for each result, since they crowd into few sections. */
const MIN_DEPTH = 60;
const DEPTH_PER_RESULT = 10;
/** Enough for the library, both MQTT standards and a filter, used in turn. */
const MAX_CORPORA = 4;

/** Runs searches, and keeps what one learns of the documents for the next. */
export class SearchEngine {
  private readonly corpora = new LRUCache<string, Corpus>({ max: MAX_CORPORA });
  private readonly families = new WeakMap<Spec[], VersionFamily[]>();

  async rank(plan: SearchPlan, semantic: SemanticIndex): Promise<Ranking> {
    const retrievals = await this.retrieve(plan, semantic);
    const isEmbedded = plan.mode !== "bm25" && !semantic.lacks(plan.specs);
    const rankings = retrievals.map((retrieval) => rankPart(retrieval, { ...plan, isEmbedded }));
    const ranking = {
      hits: rankings.length === 1 ? rankings[0]!.hits : mergeHits(rankings.map(({ hits }) => hits)),
      termValues: new Map(rankings.toReversed().flatMap(({ termValues }) => [...termValues])),
      unknown: [...new Set(rankings.flatMap(({ unknown }) => unknown))],
      doubtful: rankings.every(({ doubtful }) => doubtful),
    };
    const isSearched = (section: number): boolean => plan.isSearched?.(section, plan.parts[0]!) ?? true;
    const all = plan.labels.length > 0 ? withLabelledFirst(ranking, plan.specs, plan.labels, isSearched) : ranking;
    return { ...all, hits: all.hits.slice(0, plan.maxHits) };
  }

  /** The candidates for each part of the query. */
  async retrieve(
    { specs, parts, mode, topK = 0, isSearched }: SearchPlan,
    semantic: SemanticIndex,
  ): Promise<Retrieval[]> {
    const corpus = this.corpusOf(specs);
    const depth = Math.max(MIN_DEPTH, DEPTH_PER_RESULT * topK);
    const vectors: (Int8Array | undefined)[] = [];
    for (const part of parts) vectors.push(mode === "bm25" ? undefined : await semantic.embedQuery(part.text));
    return parts.map((part, index) => {
      const similarity = vectors[index] && semanticScores(corpus, semantic, vectors[index]);
      return retrieve(corpus, part, { mode, depth, isSearched, similarity });
    });
  }

  /** A snapshot keeps its list from search to search, and comparing versions would take a tenth of each. */
  readonly familiesOf = (specs: Spec[]): VersionFamily[] => {
    if (!this.families.has(specs)) this.families.set(specs, versionFamilies(specs));
    return this.families.get(specs)!;
  };

  async close(): Promise<void> {
    this.corpora.clear();
  }

  private corpusOf(specs: Spec[]): Corpus {
    const key = specs.map(({ stored }) => stored.serial).join();
    const corpus = this.corpora.get(key) ?? new Corpus(specs);
    this.corpora.set(key, corpus);
    // The same content may since have moved to another file.
    for (const [index, member] of corpus.members.entries()) member.spec = specs[index]!;
    return corpus;
  }
}
