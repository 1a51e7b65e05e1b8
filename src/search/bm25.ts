import { WEIGHTS } from "./weights.ts";

export function rarity(holders: number, among: number): number {
  return Math.log(1 + Math.max(0.5, among - holders + 0.5) / (holders + 0.5));
}

/** Each further use counts for less. */
export function saturated(uses: number): number {
  return (uses * (WEIGHTS.saturation + 1)) / (uses + WEIGHTS.saturation);
}

/** What one use counts in a text of this many times the usual length. */
export function worthAtLength(ratio: number): number {
  return 1 / (1 - WEIGHTS.lengthEffect + WEIGHTS.lengthEffect * ratio);
}
