import { diffArrays } from "diff";

export interface Stretch {
  text: string;
  isChanged: boolean;
}

/** A word or a number with its decimals, a run of spaces, or any other character. */
const TOKEN = /[\p{L}\p{N}_]+(?:\.\d+)*|\s+|./gsu;
/** Texts that differ by more tokens are marked whole, since the search takes the square of that in time. */
const MAX_EDITS = 400;

/** Each text in stretches, of which those are changed that the other lacks. */
export function changedWords(before: string, after: string): [Stretch[], Stretch[]] {
  const parts = diffArrays([...(before.match(TOKEN) ?? [])], [...(after.match(TOKEN) ?? [])], {
    maxEditLength: MAX_EDITS,
  });
  if (!parts) return [[{ text: before, isChanged: true }], [{ text: after, isChanged: true }]];
  const stretchesWithout = (other: "added" | "removed"): Stretch[] =>
    merged(
      parts
        .filter((part) => !part[other])
        .flatMap(({ value, added, removed }) => value.map((text) => ({ text, isChanged: added || removed }))),
    );
  return [stretchesWithout("added"), stretchesWithout("removed")];
}

/** The space between two changed words belongs to their mark. */
function merged(stretches: Stretch[]): Stretch[] {
  const result: Stretch[] = [];
  for (const [at, { text, isChanged: differs }] of stretches.entries()) {
    const last = result.at(-1);
    const isChanged = text.trim() === "" ? Boolean(last?.isChanged && stretches[at + 1]?.isChanged) : differs;
    if (last?.isChanged === isChanged) last.text += text;
    else result.push({ text, isChanged });
  }
  return result;
}
