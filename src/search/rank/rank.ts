/** Turns a part's candidates into ranked sections. What the query names outright comes before what the model finds. */
import type { MissingSpecs, Spec } from "../../library/spec.ts";
import { firstPieceOf } from "../../library/store/layout.ts";
import { MODES } from "../options.ts";
import type { QueryPart } from "../query/parse.ts";
import type { Retrieval } from "../retrieve/retrieve.ts";
import { TUNING } from "../tuning.ts";
import { DOUBT_FEATURES, type DoubtFeature, doubtFeatures } from "./doubt.ts";
import { DOUBT_WEIGHTS } from "./doubt-weights.ts";
import { featureMatrix } from "./feature-matrix.ts";
import { FEATURE_WEIGHTS } from "./feature-weights.ts";
import { FEATURES, softmax } from "./features.ts";
import { type Hit, mergeHits, type Ranking, SCORE_ROOT } from "./hits.ts";
import { absentSections, namedSections } from "./named-sections.ts";

/** The model's best score where the query names a section: below that section and its subsections. */
const BELOW_NAMED = 0.5;

const WEIGHTS_BY_MODE = Object.fromEntries(
  MODES.map((mode, column) => [
    mode,
    Float64Array.from(FEATURES, (feature) => FEATURE_WEIGHTS[feature][column]! * TUNING.inverseTemperature),
  ]),
);

export interface RankOptions {
  isSearched?: (section: number, part: QueryPart) => boolean;
  missing?: MissingSpecs;
  /** Whether every passage has its vector, so that none being close means something. */
  isEmbedded: boolean;
}

export function rankPart(retrieval: Retrieval, { isSearched, missing, isEmbedded }: RankOptions): Ranking {
  const { part, terms, candidates, isFoundExactly, absentPhrases } = retrieval;
  const named = namedSections(retrieval).filter(({ section }) => isSearched?.(section, part) ?? true);
  const matrix = featureMatrix(retrieval);
  const probabilities = softmax(matrix, WEIGHTS_BY_MODE[retrieval.mode]!);
  const isDoubtful = (): boolean =>
    candidates.length === 0 ||
    retrieval.isForeign ||
    absentPhrases.length > 0 ||
    isUnanswered(doubtFeatures(retrieval, matrix, probabilities, missing), isEmbedded && retrieval.closest > 0);
  const doubtful = named.length === 0 && !isFoundExactly && isDoubtful();
  const hits = modelHits(retrieval, withFavoured(retrieval, probabilities), named.length > 0 ? BELOW_NAMED : 1);
  return {
    hits: named.length > 0 ? mergeHits([named, hits]) : hits,
    termValues: new Map(terms.map(({ spellings, value }) => [spellings[0]!, value])),
    unknown: [
      ...terms.flatMap(({ exact, passageFrequency }) => (exact && passageFrequency === 0 ? exact : [])),
      ...absentSections(retrieval),
      ...absentPhrases.map((phrase) => `"${phrase}"`),
    ],
    doubtful,
  };
}

/** Puts the statements that carry these labels first. The index cannot find a label that is misprinted. */
export function withLabelledFirst(
  ranking: Ranking,
  specs: Spec[],
  labels: string[],
  isSearched: (section: number) => boolean,
): Ranking {
  const hitsFor = (label: string): Hit[] =>
    specs.flatMap((spec) =>
      (spec.editions?.findLabel(spec, label) ?? []).map(({ section, piece }) => ({
        spec,
        section,
        score: 1,
        probabilities: new Map([[piece, 1]]),
      })),
    );
  const labelled = labels.flatMap(hitsFor).filter(({ section }) => isSearched(section));
  // Another document may quote a label that the standard lacks.
  const isElsewhere = (label: string): boolean =>
    specs.some(({ editions }) => !editions) && !ranking.unknown.includes(label);
  const absent = labels.filter((label) => hitsFor(label).length === 0 && !isElsewhere(label));
  return {
    ...ranking,
    hits: mergeHits([labelled, ranking.hits]),
    unknown: [...new Set([...absent, ...ranking.unknown.filter((text) => !labels.includes(text))])],
    doubtful: ranking.doubtful && labelled.length === 0,
  };
}

function isUnanswered(features: Record<DoubtFeature, number>, byMeaning: boolean): boolean {
  const column = byMeaning ? 0 : 1;
  return DOUBT_FEATURES.reduce((sum, name) => sum + DOUBT_WEIGHTS[name][column]! * features[name], 0) > 0;
}

/** Moves most of the probability to the favoured pieces, and keeps the model's order within both groups. */
function withFavoured({ candidates, favoured }: Retrieval, probabilities: Float64Array): Float64Array {
  if (favoured.size === 0) return probabilities;
  const isFavoured = candidates.flatMap(({ member: { layout, firstPassage }, passage }) => {
    const [first, pieces] = [layout.passageStart[passage]!, favoured.get(firstPassage + passage) ?? []];
    return Array.from({ length: layout.passageStart[passage + 1]! - first }, (_, at) => pieces.includes(first + at));
  });
  const mass = probabilities.reduce((sum, probability, row) => (isFavoured[row] ? sum + probability : sum), 0);
  if (mass === 0 || mass >= TUNING.favouredShare) return probabilities;
  const [up, down] = [TUNING.favouredShare / mass, (1 - TUNING.favouredShare) / (1 - mass)];
  return probabilities.map((probability, row) => probability * (isFavoured[row] ? up : down));
}

/** The candidates' sections, by the probabilities of their pieces. */
function modelHits(retrieval: Retrieval, probabilities: Float64Array, bestScore: number): Hit[] {
  const scale = bestScore ** SCORE_ROOT;
  const hits = new Map<number, Hit>();
  let row = 0;
  for (const { member, passage } of retrieval.candidates) {
    const { spec, layout, firstSection } = member;
    const section = layout.passageSection[passage]!;
    const hit = hits.get(firstSection + section) ?? { spec, section, score: 0, probabilities: new Map() };
    hits.set(firstSection + section, hit);
    const first = firstPieceOf(layout, section);
    for (let piece = layout.passageStart[passage]!; piece < layout.passageStart[passage + 1]!; piece++) {
      const probability = probabilities[row++]!;
      // By squares, so that many unlikely pieces do not put a long section before one that has the answer.
      hit.score += probability * probability;
      hit.probabilities.set(piece - first, probability * scale);
    }
  }
  const ranked = [...hits.values()].sort((a, b) => b.score - a.score);
  const best = ranked[0]?.score ?? 0;
  for (const hit of ranked) hit.score = bestScore * (hit.score / best) ** (1 / SCORE_ROOT);
  return ranked;
}
