import { groupBy } from "../grouping.ts";
import type { Box } from "./geometry.ts";
import type { Word } from "./page-words.ts";

const MAX_THICKNESS = 1.5;

/** Errata and redlines leave deleted text on the page, struck out. It is kept between "~~", never as if it held. */
export function markStruckWords(words: Word[], rules: Box[]): void {
  const thin = rules.filter(({ top, bottom }) => bottom - top <= MAX_THICKNESS);
  const byHeight = groupBy(thin, ({ top, bottom }) => [Math.round((top + bottom) / 2)]);
  const strokes = new Map<Box, Word[]>();
  for (const word of byHeight.size > 0 ? words : []) {
    for (
      let height = Math.ceil(word.baseline - 0.45 * word.size);
      height <= word.baseline - 0.15 * word.size;
      height++
    ) {
      const stroke = byHeight.get(height)?.find((rule) => rule.left < word.left + 1 && rule.right > word.right - 1);
      if (stroke && !word.turned) strokes.set(stroke, [...(strokes.get(stroke) ?? []), word]);
    }
  }
  for (const [stroke, struck] of strokes) {
    // A chart's line may run through a label too, but goes on beyond it. A struck line's indent is struck with it.
    const last = struck.at(-1)!;
    if (stroke.right > last.right + 0.7 * last.size) continue;
    struck[0]!.text = `~~${struck[0]!.text}`;
    last.text += "~~";
  }
}
