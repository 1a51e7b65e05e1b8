import { SIGNALS } from "./signals.ts";

/** Each row's chance to be the one that decides, from its signals. Together they make 1. */
export function chancesOf(matrix: Float32Array, weights: ArrayLike<number>): Float64Array {
  const chances = new Float64Array(matrix.length / SIGNALS.length);
  let best = Number.NEGATIVE_INFINITY;
  for (let row = 0, cell = 0; row < chances.length; row++) {
    let sum = 0;
    for (let column = 0; column < SIGNALS.length; column++) sum += weights[column]! * matrix[cell++]!;
    chances[row] = sum;
    best = Math.max(best, sum);
  }
  let total = 0;
  for (let row = 0; row < chances.length; row++) {
    chances[row] = Math.exp(chances[row]! - best);
    total += chances[row]!;
  }
  for (let row = 0; row < chances.length; row++) chances[row]! /= total;
  return chances;
}
