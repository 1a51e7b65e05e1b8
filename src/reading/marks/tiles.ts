/**
 * Pairs the text of the index with that of a page by greedy string tiling: the longest common stretch first, and each
 * letter once. So words that a page has twice are told apart by what surrounds them, in whatever order it is drawn.
 */
import { groupBy } from "../../documents/grouping.ts";
import type { Letters } from "./letters.ts";

/** A stretch of letters that both have. */
export interface Tile {
  read: number;
  printed: number;
  length: number;
}

/** Shorter stretches agree by chance. */
const MIN_TILE = 8;

export function tilesOf(read: Letters, printed: Letters): Tile[] {
  const taken = { read: new Uint8Array(read.text.length), printed: new Uint8Array(printed.text.length) };
  const byLength = groupBy(commonStretches(read, printed), ({ length }) => [length]);
  const tiles: Tile[] = [];

  /** Those parts of a stretch that no tile covers yet, cut to whole words. */
  const freeParts = (tile: Tile): Tile[] => {
    const parts: Tile[] = [];
    const isFree = (step: number): boolean => !taken.read[tile.read + step] && !taken.printed[tile.printed + step];
    const isBorder = (step: number): boolean =>
      read.opensWord(tile.read + step) || printed.opensWord(tile.printed + step);
    for (let from = 0; from < tile.length; from++) {
      if (!isFree(from) || !isBorder(from)) continue;
      let to = from;
      while (to < tile.length && isFree(to)) to++;
      let end = to;
      while (!isBorder(end)) end--;
      if (end - from >= MIN_TILE)
        parts.push({ read: tile.read + from, printed: tile.printed + from, length: end - from });
      from = to;
    }
    return parts;
  };
  /** What is no longer whole waits for its turn among the shorter ones. */
  const isWhole = (tile: Tile): boolean => {
    const parts = freeParts(tile);
    if (parts[0]?.length === tile.length) return true;
    for (const part of parts) if (!byLength.get(part.length)?.push(part)) byLength.set(part.length, [part]);
    return false;
  };

  for (let length = Math.max(0, ...byLength.keys()); length >= MIN_TILE; length--) {
    const whole = (byLength.get(length) ?? []).filter(isWhole);
    for (const alike of groupBy(whole, (tile) => [read.text.slice(tile.read, tile.read + length)]).values()) {
      for (const tile of pairedInOrder(alike)) {
        if (!isWhole(tile)) continue;
        taken.read.fill(1, tile.read, tile.read + length);
        taken.printed.fill(1, tile.printed, tile.printed + length);
        tiles.push(tile);
      }
    }
  }
  return tiles;
}

/** Equal texts that nothing else tells apart go by their order, but only if both sides have as many. */
function pairedInOrder(alike: Tile[]): Tile[] {
  const startsIn = (side: "read" | "printed"): number[] =>
    [...new Set(alike.map((tile) => tile[side]))].sort((a, b) => a - b);
  const [read, printed] = [startsIn("read"), startsIn("printed")];
  if (read.length !== printed.length) return [];
  return read.map((start, index) => ({ read: start, printed: printed[index]!, length: alike[0]!.length }));
}

/** Each as long as it can be, from the start of a word of the index's. */
function* commonStretches(read: Letters, printed: Letters): Generator<Tile> {
  const seedAt = ({ text }: Letters, at: number): string => text.slice(at, at + MIN_TILE);
  const seeds = groupBy(printed.offsets.keys(), (at) => [seedAt(printed, at)]);
  /** By the shift between the two texts: where its last stretch ended. */
  const reached = new Map<number, number>();
  for (let start = 0; start + MIN_TILE <= read.text.length; start++) {
    if (!read.opensWord(start)) continue;
    for (const at of seeds.get(seedAt(read, start)) ?? []) {
      if (start < (reached.get(at - start) ?? 0)) continue;
      let length = MIN_TILE;
      while (start + length < read.text.length && read.text[start + length] === printed.text[at + length]) length++;
      reached.set(at - start, start + length);
      yield { read: start, printed: at, length };
    }
  }
}
