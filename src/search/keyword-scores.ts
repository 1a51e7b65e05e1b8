import { POSITIONS_PER_ROW } from "../library/store/index-reader.ts";
import type { Corpus } from "./corpus.ts";
import type { QueryPart, QueryTerm } from "./query.ts";
import type { Impacts } from "./term-impacts.ts";
import { WEIGHTS } from "./weights.ts";

export interface KeywordScores {
  scores: Float32Array;
  /** 1 for passages that hold one of the exact terms, or whose heading does. */
  holdsExact: Uint8Array;
  /** What each term is worth: its weight by its rarity. */
  values: Map<QueryTerm, number>;
  /** The share of the words typed that occur anywhere. */
  knownShare: number;
  /** Exact terms that occur nowhere. */
  unknown: string[];
}

/** BM25 over passages, with their headings as fields, their section as context, and a bonus for word pairs. */
export function keywordScores(corpus: Corpus, part: QueryPart): KeywordScores {
  const { passageCount, sectionCount } = corpus;
  const scores = new Float32Array(passageCount);
  const holdsExact = new Uint8Array(passageCount);
  const sectionScores = new Float32Array(sectionCount);
  const titleScores = new Float32Array(sectionCount);
  const titleWords = new Uint8Array(sectionCount);
  const values = new Map<QueryTerm, number>();
  const unknown: string[] = [];
  const typed = { all: 0, known: 0 };

  for (const term of part.terms) {
    const { passages, sections, titled, holding, holders } = corpus.impactsOf(term.spellings);
    const value = term.weight * Math.log(1 + Math.max(0.5, passageCount - holders + 0.5) / (holders + 0.5));
    values.set(term, value);
    addImpacts(scores, passages, value);
    addImpacts(sectionScores, sections, value);
    for (const section of titled) {
      titleScores[section]! += value;
      titleWords[section]!++;
    }
    if (term.exact) for (const passage of holding) holdsExact[passage] = 1;
    if (term.exact && holders === 0) unknown.push(term.exact);
    if (term.weight === 1) {
      typed.all++;
      typed.known += Number(holders > 0);
    }
  }
  for (const [first, second] of part.pairs) {
    const bonus = WEIGHTS.pairBonus * Math.min(values.get(first)!, values.get(second)!);
    addPairBonus(
      corpus,
      scores,
      corpus.impactsOf(first.spellings).uses,
      corpus.impactsOf(second.spellings).uses,
      bonus,
    );
  }
  shareSectionScores(corpus, scores, sectionScores, titleScores, titleWords);
  return { scores, holdsExact, values, unknown, knownShare: typed.all > 0 ? typed.known / typed.all : 1 };
}

function addImpacts(scores: Float32Array, { positions, amounts }: Impacts, value: number): void {
  for (let index = 0; index < positions.length; index++) scores[positions[index]!]! += value * amounts[index]!;
}

function shareSectionScores(
  { sectionStart, headingLength }: Corpus,
  scores: Float32Array,
  sectionScores: Float32Array,
  titleScores: Float32Array,
  titleWords: Uint8Array,
): void {
  for (let section = 0; section < sectionScores.length; section++) {
    if (sectionScores[section] === 0) continue;
    const titleShare = Math.min(1, titleWords[section]! / (headingLength[section] || 1));
    const shared =
      WEIGHTS.sectionShare * sectionScores[section]! +
      WEIGHTS.titleBonus * titleShare * titleShare * titleScores[section]!;
    for (let passage = sectionStart[section]!; passage < sectionStart[section + 1]!; passage++)
      scores[passage]! += shared;
  }
}

/** Once for each passage in which, or in whose heading, one term closely follows the other. */
function addPairBonus(
  corpus: Corpus,
  scores: Float32Array,
  leading: Float64Array,
  following: Float64Array,
  bonus: number,
): void {
  let next = 0;
  let previousRow = -1;
  for (let at = 0; at < leading.length; at++) {
    while (next < following.length && following[next]! <= leading[at]!) next++;
    if (next === following.length) return;
    if (following[next]! - leading[at]! > 2) continue;
    const row = Math.floor(leading[at]! / POSITIONS_PER_ROW);
    if (row === previousRow) continue;
    previousRow = row;
    const section = row - corpus.passageCount;
    const end = section < 0 ? row + 1 : corpus.sectionStart[section + 1]!;
    for (let passage = section < 0 ? row : corpus.sectionStart[section]!; passage < end; passage++)
      scores[passage]! += bonus;
  }
}
