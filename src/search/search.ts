import type { SemanticIndex } from "../library/semantic-index.ts";
import type { Spec } from "../library/shelf.ts";
import { Corpus } from "./corpus.ts";
import type { QueryPart } from "./query.ts";
import { type Hit, type Ranking, rankPart } from "./rank.ts";
import { semanticScores } from "./semantic-scores.ts";

export const MODES = ["hybrid", "bm25", "semantic"] as const;
export type Mode = (typeof MODES)[number];

/** The hits for all parts of a query, best first. Without a model, `hybrid` ranks by keywords alone. */
export async function search(
  specs: Spec[],
  parts: QueryPart[],
  mode: Mode,
  semantic: SemanticIndex,
  depth: number,
): Promise<Ranking> {
  const corpus = Corpus.of(specs);
  const vectors: (Int8Array | undefined)[] = [];
  for (const part of parts) vectors.push(mode === "bm25" ? undefined : await semantic.embedQuery(part.text));
  const rankings = parts.map((part, index) => {
    const similarity = vectors[index] && semanticScores(corpus, semantic, vectors[index]);
    return rankPart(corpus, part, { useKeywords: mode !== "semantic" || !similarity, similarity, depth });
  });
  const hits: Hit[] = rankings.flatMap((ranking) => ranking.hits).sort((a, b) => b.score - a.score);
  return {
    hits,
    unknown: [...new Set(rankings.flatMap((ranking) => ranking.unknown))],
    doubtful: rankings.every((ranking) => ranking.doubtful),
  };
}
