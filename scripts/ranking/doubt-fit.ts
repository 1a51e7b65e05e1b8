/** Fits the doubt to questions with and without an answer, each asked of the whole library and of small ones. */
import type { Spec } from "../../src/library/spec.ts";
import { current, families } from "../../src/library/versions.ts";
import type { Mode } from "../../src/search/options.ts";
import { DOUBT_FEATURES, doubtFeatures } from "../../src/search/rank/doubt.ts";
import { featureMatrix } from "../../src/search/rank/feature-matrix.ts";
import { softmax } from "../../src/search/rank/features.ts";
import { TUNING } from "../../src/search/tuning.ts";
import type { Call } from "../../src/services/runtime.ts";
import { type Query, retrieveFor } from "./asking.ts";
import { fitWeights } from "./softmax-fit.ts";

/** Of the questions that have an answer. A false doubt costs more than a missing one, since it shortens the answer. */
const FALSE_DOUBTS = 0.028;
const SMALL_LIBRARIES = 8;
/** For one in this many of the questions with an answer, the small library is their own document alone. */
const ASKED_OF_ONE = 3;
/** One in this many of the questions without an answer is also asked of MQTT. */
const ASKED_OF_MQTT = 3;

interface Case {
  hasAnswer: boolean;
  /** Of each part of the query. */
  rows: number[][];
}

export async function fitDoubt(
  call: Call,
  specs: Spec[],
  queries: Query[],
  mode: Mode,
  rankingWeights: Record<Mode, number[]>,
): Promise<number[]> {
  const cases: Case[] = [];
  for (const [query, filter] of askings(specs, queries)) {
    const { plan, retrievals } = await retrieveFor(call, query, mode, filter);
    if (retrievals.some(({ candidates, isFoundExactly }) => candidates.length === 0 || isFoundExactly)) continue;
    const rows = retrievals.map((retrieval) => {
      const matrix = featureMatrix(retrieval);
      const weights = rankingWeights[retrieval.mode].map((weight) => weight * TUNING.inverseTemperature);
      const features = doubtFeatures(retrieval, matrix, softmax(matrix, weights), plan.missing);
      return DOUBT_FEATURES.map((name) => features[name]);
    });
    cases.push({ hasAnswer: query.facts.length > 0, rows });
  }
  // A logistic model is a softmax over two rows, of which one is all zeros.
  const examples = cases.map(({ hasAnswer, rows: [row = []] }) => ({
    matrices: [Float32Array.from([...row, ...row.map(() => 0)])],
    facts: [[[Number(hasAnswer)]]],
  }));
  return calibrated(fitWeights(examples, DOUBT_FEATURES.length), cases, mode);
}

function askings(specs: Spec[], queries: Query[]): [Query, string?][] {
  const files = families(specs)
    .flatMap(current)
    .map(({ file }) => file);
  const smallLibrary = (index: number): string =>
    files.filter((_, other) => other % SMALL_LIBRARIES === index % SMALL_LIBRARIES).join();
  const asked = queries.flatMap((query, index): [Query, string?][] => {
    if (query.version) return [[query]];
    const own = query.doc ? files.indexOf(query.doc) : index % files.length;
    if (query.doc) return [[query], [query, index % ASKED_OF_ONE === 0 ? query.doc : smallLibrary(own)]];
    const ofMqtt: [Query][] = index % ASKED_OF_MQTT === 0 ? [[{ ...query, version: "5.0" }]] : [];
    return [[query], [query, smallLibrary(index)], [query, files[own]], ...ofMqtt];
  });
  // The engine keeps only a few sets of documents ready.
  return asked.sort(([, a = ""], [, b = ""]) => a.localeCompare(b));
}

/** Moves the bias until FALSE_DOUBTS of the answerable are doubted. A query is doubted if all of its parts are. */
function calibrated(weights: number[], cases: Case[], mode: Mode): number[] {
  const scoreOf = ({ rows }: Case): number =>
    Math.min(...rows.map((row) => row.reduce((sum, value, column) => sum + value * weights[column]!, 0)));
  const [answerable, others] = [true, false].map((wanted) =>
    cases
      .filter(({ hasAnswer }) => hasAnswer === wanted)
      .map(scoreOf)
      .sort((a, b) => b - a),
  );
  const threshold = answerable![Math.floor(FALSE_DOUBTS * answerable!.length)]!;
  const doubted = others!.filter((score) => score > threshold).length;
  console.log(`${mode}: doubts ${doubted} of ${others!.length} queries without an answer`);
  return weights.map((weight, column) => (DOUBT_FEATURES[column] === "bias" ? weight - threshold : weight));
}
