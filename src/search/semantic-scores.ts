import { VECTOR_SCALE } from "../embedding/embedder.ts";
import type { SemanticIndex } from "../library/semantic-index.ts";
import type { Corpus } from "./corpus.ts";

/** The cosine of each passage with the query, by exact search; 0 where a passage has no vector. */
export function semanticScores(corpus: Corpus, index: SemanticIndex, query: Int8Array): Float32Array {
  const scores = new Float32Array(corpus.passageCount);
  const width = query.length;
  for (const { spec, firstPassage } of corpus.members) {
    const { values, present } = index.matrix(spec, width);
    for (let passage = 0; passage < present.length; passage++) {
      if (present[passage]) scores[firstPassage + passage] = dot(query, values, passage * width) / VECTOR_SCALE ** 2;
    }
  }
  return scores;
}

function dot(query: Int8Array, values: Int8Array, start: number): number {
  let sum = 0;
  for (let index = 0; index < query.length; index++) sum = (sum + query[index]! * values[start + index]!) | 0;
  return sum;
}
