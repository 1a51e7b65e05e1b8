/** What each line of a word list adds to the questions that use it, with the weights as they are. */
import { printTable } from "../../bench/measure.ts";
import type { Vocabulary } from "../../src/library/vocabulary.ts";
import { MODES } from "../../src/search/options.ts";
import { FEATURE_WEIGHTS } from "../../src/search/rank/feature-weights.ts";
import { FEATURES } from "../../src/search/rank/features.ts";
import type { Call } from "../../src/services/runtime.ts";
import type { Query } from "./asking.ts";
import { rankingExample } from "./ranking-examples.ts";
import { meanLoss } from "./softmax-fit.ts";

const WEIGHTS = FEATURES.map((name) => FEATURE_WEIGHTS[name][MODES.indexOf("hybrid")]!);
/** A smaller change of a query's loss is neither help nor harm. */
const NOTICEABLE = 0.02;

export async function ablateWords(call: Call, queries: Query[], lists: Vocabulary[]): Promise<void> {
  const used = new Set<string>();
  let leftOut: string | undefined;
  for (const list of lists) {
    const meaningsIn = list.meaningsIn.bind(list);
    list.meaningsIn = (...args) => {
      const meanings = meaningsIn(...args);
      for (const meaning of meanings) used.add(meaning);
      return meanings.filter((meaning) => meaning !== leftOut);
    };
  }
  const lossOf = async (query: Query, without?: string): Promise<number> => {
    leftOut = without;
    return meanLoss([await rankingExample(call, query, "hybrid")], WEIGHTS);
  };
  const rises = new Map<string, number[]>();
  for (const query of queries) {
    used.clear();
    const whole = await lossOf(query);
    for (const meaning of [...used])
      rises.set(meaning, [...(rises.get(meaning) ?? []), (await lossOf(query, meaning)) - whole]);
  }
  const total = (values: number[]): number => values.reduce((sum, value) => sum + value, 0);
  const rows = [...rises]
    .sort(([, a], [, b]) => total(a) - total(b))
    .map(([meaning, own]) => [
      meaning,
      String(own.length),
      String(own.filter((rise) => rise > NOTICEABLE).length),
      String(own.filter((rise) => rise < -NOTICEABLE).length),
      total(own).toFixed(2),
    ]);
  printTable("The rise of the summed log loss", ["Without", "Queries", "Helped", "Harmed", "Rise"], rows);
}
