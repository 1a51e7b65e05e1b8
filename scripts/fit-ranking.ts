/**
 * `npm run fit` fits the ranking and the doubt to bench/questions/fit.jsonl, and writes their weights to src/search/rank/.
 * With `-- --ablate` it writes nothing, and prints what each feature and word list adds; with `-- --ablate-words`,
 * what each line of synonyms adds.
 */
import { writeFileSync } from "node:fs";
import { printTable } from "../bench/measure.ts";
import { CACHE, libraryOf } from "../bench/questions.ts";
import { current, families } from "../src/library/versions.ts";
import type { Vocabulary } from "../src/library/vocabulary.ts";
import { MODES, type Mode } from "../src/search/options.ts";
import { GENERAL_SYNONYMS } from "../src/search/query/general-words.ts";
import { DOUBT_FEATURES } from "../src/search/rank/doubt.ts";
import { FEATURES } from "../src/search/rank/features.ts";
import { closeRuntime, openRuntime } from "../src/services/runtime.ts";
import { resolveSettings } from "../src/tools/settings.ts";
import { readQueries } from "./ranking/asking.ts";
import { fitDoubt } from "./ranking/doubt-fit.ts";
import { rankingExample, titleQueries } from "./ranking/ranking-examples.ts";
import { type Example, fitWeights, meanLoss } from "./ranking/softmax-fit.ts";
import { ablateWords } from "./ranking/word-ablation.ts";

/** With embeddings, and without. */
const DOUBT_MODES = ["hybrid", "bm25"] as const;

const call = {
  ...openRuntime(resolveSettings({ specs: libraryOf("fit"), cacheDir: CACHE })),
  signal: new AbortController().signal,
  progress() {},
  oneShot: true,
  waitsForIndex: true,
};
const { library } = call;
const { specs } = await library.update("embeddings");
if (library.semantic.obstacle) throw library.semantic.obstacle;
rememberEmbeddings();
const queries = await readQueries(call, specs);
const answerable = [
  ...queries.filter(({ facts }) => facts.length > 0),
  ...titleQueries(families(specs).flatMap(current)),
];

if (process.argv.includes("--ablate-words")) {
  const lists = [GENERAL_SYNONYMS, ...library.standards.map(({ synonyms }) => synonyms)];
  await ablateWords(
    call,
    queries.filter(({ facts }) => facts.length > 0),
    lists,
  );
} else await (process.argv.includes("--ablate") ? ablate() : fit());
await closeRuntime(call);

async function fit(): Promise<void> {
  const ranking = {} as Record<Mode, number[]>;
  for (const mode of MODES) {
    const examples = await examplesFor(mode);
    ranking[mode] = fitWeights(examples, FEATURES.length);
    console.log(`${mode}: mean log loss ${meanLoss(examples, ranking[mode]).toFixed(3)}`);
  }
  writeWeights("feature", "Feature", "features", FEATURES, ranking);
  const doubt: Record<string, number[]> = {};
  for (const mode of DOUBT_MODES) doubt[mode] = await fitDoubt(call, specs, queries, mode, ranking);
  writeWeights("doubt", "DoubtFeature", "doubt", DOUBT_FEATURES, doubt);
}

async function ablate(): Promise<void> {
  const examples = await examplesFor("hybrid");
  const from = fitWeights(examples, FEATURES.length);
  const lossOf = (some: Example[], without: number[] = []): number =>
    meanLoss(some, fitWeights(some, FEATURES.length, { from, without }));
  const whole = lossOf(examples);
  const losses = FEATURES.map((name, column): [string, number] => [`\`${name}\``, lossOf(examples, [column])]);
  const keywordExamples = await examplesFor("bm25");
  losses.push(["The embeddings", meanLoss(keywordExamples, fitWeights(keywordExamples, FEATURES.length))]);
  const lists = library.standards.flatMap(({ name, synonyms, topics }): [string, Vocabulary][] => [
    [`${name}'s synonyms`, synonyms],
    [`${name}'s topics`, topics],
  ]);
  for (const [name, vocabulary] of [["Everyday words", GENERAL_SYNONYMS] as const, ...lists]) {
    const { meaningsIn } = vocabulary;
    vocabulary.meaningsIn = () => [];
    losses.push([name, lossOf(await examplesFor("hybrid"))]);
    vocabulary.meaningsIn = meaningsIn;
  }
  const rows = losses.sort((a, b) => b[1] - a[1]).map(([name, loss]) => [name, (loss - whole).toFixed(3)]);
  printTable(`Mean log loss ${whole.toFixed(3)}, and its rise after a refit`, ["Without", "Rise"], rows);
}

async function examplesFor(mode: Mode): Promise<Example[]> {
  const examples: Example[] = [];
  for (const query of answerable) examples.push(await rankingExample(call, query, mode));
  return examples;
}

/** Each query is asked several times. */
function rememberEmbeddings(): void {
  const embed = library.semantic.embedQuery.bind(library.semantic);
  const vectors = new Map<string, ReturnType<typeof embed>>();
  library.semantic.embedQuery = (text) => vectors.get(text) ?? vectors.set(text, embed(text)).get(text)!;
}

function writeWeights(
  name: string,
  type: string,
  module: string,
  features: readonly string[],
  byMode: Record<string, number[]>,
): void {
  const lines = features.map((feature, row) => {
    const weights = Object.values(byMode).map((column) => Number(column[row]!.toFixed(2)));
    return `  ${feature}: [${weights.join(", ")}],`;
  });
  writeFileSync(
    `src/search/rank/${name}-weights.ts`,
    `// Written by \`npm run fit\`.
import type { ${type} } from "./${module}.ts";

/** For the modes ${Object.keys(byMode).join(", ")}. Features overlap, so a weight means little by itself. */
export const ${name.toUpperCase()}_WEIGHTS: Record<${type}, number[]> = {
${lines.join("\n")}
};
`,
  );
}
