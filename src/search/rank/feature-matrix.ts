import type { Spec } from "../../library/spec.ts";
import { firstPieceOf } from "../../library/store/layout.ts";
import { termsOf } from "../../library/terms.ts";
import { TRAIT } from "../../library/traits.ts";
import type { WeightedTerm } from "../retrieve/keyword-scores.ts";
import { documentPrior } from "../retrieve/priors.ts";
import type { Retrieval } from "../retrieve/retrieve.ts";
import { COLUMN, FEATURES } from "./features.ts";
import { TermFeatures } from "./term-features.ts";

const ASKS_FOR_NUMBER =
  /how (?:long|many|much|big|large|often|fast|far|strong|high|low|soon|quick)|\b(?:max|min|limit|(?:long|larg|small|short|high|low)est|size|length|timeout|range|unit|scale|default|value|interval)/i;
/** A cosine further below the best tells nothing more. */
const FARTHEST = 0.3;
/** These bring the logarithms near the range of the other features, so that the fit's penalty treats all alike. */
const LOG_SCALE = { rank: 4, size: 3 };
/** Keeps the logarithm of an empty piece's size finite. */
const MIN_PIECE_CHARS = 20;
const TRAIT_FEATURES = ["figure", "rule", "consequence", "quantity"] as const;
const [TRAIT_BITS, TRAIT_COLUMNS] = [TRAIT, COLUMN].map((table) => TRAIT_FEATURES.map((name) => table[name]));
const WIDTH = FEATURES.length;

/** A row of FEATURES for each piece of each candidate, in their order. */
export function featureMatrix(retrieval: Retrieval): Float32Array {
  const { corpus, part, terms, similarity, candidates, bestKeywordScore: scale } = retrieval;
  const keywords = retrieval.mode === "semantic" ? undefined : retrieval.keywords;
  const bestScores = new Float32Array(corpus.members.length);
  const bestSimilarities = new Float32Array(corpus.members.length);
  const sectionSimilarities = new Map<number, number>();
  let [rows, closest] = [0, 0];
  for (const { member, passage } of candidates) {
    const { layout, position, firstPassage, firstSection } = member;
    rows += layout.passageStart[passage + 1]! - layout.passageStart[passage]!;
    bestScores[position] = Math.max(bestScores[position]!, keywords?.[firstPassage + passage] ?? 0);
    if (!similarity?.[firstPassage + passage]) continue;
    const section = firstSection + layout.passageSection[passage]!;
    sectionSimilarities.set(
      section,
      Math.max(sectionSimilarities.get(section) ?? 0, similarity[firstPassage + passage]!),
    );
    bestSimilarities[position] = Math.max(bestSimilarities[position]!, similarity[firstPassage + passage]!);
    closest = Math.max(closest, similarity[firstPassage + passage]!);
  }
  const priors = corpus.members.map(({ spec }) => Math.log(documentPrior(spec, part)));
  const titleShares = corpus.members.map(({ spec }, position) =>
    bestScores[position] ? valueInTitle(spec, terms) / scale : 0,
  );
  const termFeatures = keywords && new TermFeatures(part, terms, scale, candidates);
  const numberBit = ASKS_FOR_NUMBER.test(part.text) ? TRAIT.number : 0;
  const matrix = new Float32Array(rows * WIDTH);

  let cell = 0;
  for (const candidate of candidates) {
    const { member, passage, keywordRank, semanticRank } = candidate;
    const { layout, position, firstPassage, firstSection } = member;
    const section = layout.passageSection[passage]!;
    const score = (keywords?.[firstPassage + passage] ?? 0) / scale;
    // A section that is not embedded yet is taken to be as near in meaning as in words.
    const nearest = sectionSimilarities.get(firstSection + section);
    const distance = nearest ? Math.min(1, (closest - nearest) / FARTHEST) : 1 - Math.min(1, score);
    const sectionSize = Math.log(firstPieceOf(layout, section + 1) - firstPieceOf(layout, section)) / LOG_SCALE.size;
    const documentScore = bestScores[position]! / scale;
    const documentDistance = bestSimilarities[position]
      ? closest - bestSimilarities[position]
      : FARTHEST * (1 - documentScore);
    const passageSize = Math.log(1 + layout.passageLength[passage]!) / LOG_SCALE.size;
    const byKeywords = -Math.log(1 + keywordRank) / LOG_SCALE.rank;
    const byMeaning = -Math.log(1 + semanticRank) / LOG_SCALE.rank;
    termFeatures?.measure(candidate, matrix, cell);
    for (let piece = layout.passageStart[passage]!; piece < layout.passageStart[passage + 1]!; piece++, cell += WIDTH) {
      matrix[cell + COLUMN.keywordRank] = byKeywords;
      matrix[cell + COLUMN.documentScore] = documentScore;
      matrix[cell + COLUMN.titleTerms] = titleShares[position]!;
      matrix[cell + COLUMN.documentPrior] = priors[position]!;
      matrix[cell + COLUMN.semanticRank] = byMeaning;
      matrix[cell + COLUMN.sectionSimilarity] = similarity ? -distance : 0;
      matrix[cell + COLUMN.documentSimilarity] = similarity ? -documentDistance / FARTHEST : 0;
      matrix[cell + COLUMN.passageSize] = passageSize;
      matrix[cell + COLUMN.sectionSize] = sectionSize;
      matrix[cell + COLUMN.size] = Math.log(MIN_PIECE_CHARS + layout.pieceChars[piece]!) / LOG_SCALE.size;
      const traits = layout.pieceTraits[piece]!;
      for (let index = 0; index < TRAIT_FEATURES.length; index++)
        if (traits & TRAIT_BITS![index]!) matrix[cell + TRAIT_COLUMNS![index]!] = 1;
      if (traits & numberBit) matrix[cell + COLUMN.numberAskedFor] = 1;
    }
  }
  return matrix;
}

function valueInTitle(spec: Spec, terms: WeightedTerm[]): number {
  const title = spec.derived(titleTermsOf);
  return terms.reduce((sum, { spellings, value }) => (title.has(spellings[0]!) ? sum + value : sum), 0);
}

function titleTermsOf({ identity }: Spec): Set<string> {
  return new Set(termsOf(`${identity.title} ${identity.shortName}`));
}
