import { diffArrays } from "diff";
import type { TextRange } from "../../../reading/marks/letters.ts";

/** A word or a number with its decimals, or any other character but a space. */
const TOKEN = /[\p{L}\p{N}]+(?:\.\d+)*|\S/gu;
/** Texts that differ by more tokens are marked whole, since the search takes the square of that in time. */
const MAX_EDITS = 400;

/** Where each text has words that the other lacks. */
export function changedWords(before: string, after: string): [TextRange[], TextRange[]] {
  const [olds, news] = [[...before.matchAll(TOKEN)], [...after.matchAll(TOKEN)]];
  const parts = diffArrays(olds, news, { comparator: (a, b) => a[0] === b[0], maxEditLength: MAX_EDITS });
  if (!parts) return [[{ start: 0, end: before.length }], [{ start: 0, end: after.length }]];
  const rangesOf = (side: "removed" | "added"): TextRange[] =>
    parts
      .filter((part) => part[side])
      .map(({ value }) => ({ start: value[0]!.index, end: value.at(-1)!.index + value.at(-1)![0].length }));
  return [rangesOf("removed"), rangesOf("added")];
}
