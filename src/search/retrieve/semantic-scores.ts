import { VECTOR_SCALE } from "../../embedding/embedder.ts";
import type { SemanticIndex } from "../../library/semantic-index.ts";
import { signsOf } from "../../library/store/vector-store.ts";
import type { Corpus } from "./corpus.ts";

/** Over ten times as many as are ranked, which leaves room for the signs' coarseness and for the priors. */
const COMPARED_IN_FULL = 1500;
/** For a passage that has a vector and is too far off to be compared in full. */
const REMOTE = 1e-6;

/**
 * The cosine of each passage with the query; 0 where a passage has no vector. The signs of the components,
 * which are compared 32 at a time, pick the passages that are worth the multiplications.
 */
export function semanticScores(corpus: Corpus, index: SemanticIndex, query: Int8Array): Float32Array {
  const width = query.length;
  const querySigns = signsOf(query);
  const members = corpus.members.map(({ spec, firstPassage }) => ({ firstPassage, ...index.matrix(spec, width) }));
  const distances = new Uint16Array(corpus.passageCount);
  const atDistance = new Int32Array(width + 1);
  for (const { firstPassage, signs, present } of members) {
    measureDistances(querySigns, signs, present, distances.subarray(firstPassage), atDistance);
  }
  let limit = 0;
  for (let count = 0; limit <= width && count < COMPARED_IN_FULL; limit++) count += atDistance[limit]!;

  const scores = new Float32Array(corpus.passageCount);
  for (const { firstPassage, values, present } of members) {
    for (let passage = 0; passage < present.length; passage++) {
      if (!present[passage]) continue;
      const isNear = distances[firstPassage + passage]! < limit;
      scores[firstPassage + passage] = isNear ? dot(query, values, passage * width) / VECTOR_SCALE ** 2 : REMOTE;
    }
  }
  return scores;
}

/** Apart, and on numbers alone, so that it is compiled early and once. */
function measureDistances(
  query: Int32Array,
  signs: Int32Array,
  present: Uint8Array,
  distances: Uint16Array,
  atDistance: Int32Array,
): void {
  for (let passage = 0; passage < present.length; passage++) {
    if (!present[passage]) continue;
    distances[passage] = differingBits(query, signs, passage * query.length);
    atDistance[distances[passage]!]!++;
  }
}

function differingBits(query: Int32Array, signs: Int32Array, start: number): number {
  let count = 0;
  for (let index = 0; index < query.length; index++) {
    let bits = query[index]! ^ signs[start + index]!;
    bits -= (bits >>> 1) & 0x55555555;
    bits = (bits & 0x33333333) + ((bits >>> 2) & 0x33333333);
    count += Math.imul((bits + (bits >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
  }
  return count;
}

/** Four components a turn take a third less time than one. */
function dot(query: Int8Array, values: Int8Array, start: number): number {
  let sum = 0;
  let index = 0;
  for (let at = start; index + 3 < query.length; index += 4, at += 4) {
    const firstTwo = Math.imul(query[index]!, values[at]!) + Math.imul(query[index + 1]!, values[at + 1]!);
    const lastTwo = Math.imul(query[index + 2]!, values[at + 2]!) + Math.imul(query[index + 3]!, values[at + 3]!);
    sum = (sum + firstTwo + lastTwo) | 0;
  }
  for (; index < query.length; index++) sum += query[index]! * values[start + index]!;
  return sum;
}
