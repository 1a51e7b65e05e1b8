import { DEFAULT_MAX_CHARS } from "../options.ts";
import { MAX_PARTS } from "../query/parse.ts";
import type { Hit, Ranking } from "../rank/hits.ts";
import { TUNING } from "../tuning.ts";
import { fillKnapsack } from "./knapsack.ts";
import { type Evidence, Selection } from "./selection.ts";

interface PackOptions {
  topK: number;
  budget: number;
  minDensity?: number;
  /** The characters that a piece of evidence takes in the answer, with its heading. */
  sizeOf: (evidence: Evidence) => number;
}

/** The room in an answer that has notes before its evidence. Sizes are in characters. */
export interface AnswerBudget extends Omit<PackOptions, "budget"> {
  maxChars: number;
  /** What the notes are expected to take. */
  notesSize: number;
  /** For notes that depend on what is shown: the true sizes with this evidence. */
  measure?: (evidence: Evidence[]) => { notesSize: number; totalSize: number };
}

/** An answer that is probably none shows only enough to tell so. */
const DOUBTFUL_CHARS_PER_RESULT = 600;
/** A main result may take this many times an equal share of the room left: most take less, and the earlier matter more. */
const SHARE_FACTOR = 1.5;
/** About a heading and a paragraph. With less, every result would be cut to next to nothing. */
const MIN_SHARE_CHARS = 700;

/** Packs again with less room for as long as the notes turn out too long. */
export function packWithNotes(
  ranking: Ranking,
  { maxChars, notesSize, measure, ...options }: AnswerBudget,
): Evidence[] {
  for (let reserved = notesSize; ; ) {
    const evidence = pack(ranking, { ...options, budget: maxChars - reserved });
    const actual = evidence.length > 0 ? measure?.(evidence) : undefined;
    if (!actual || actual.totalSize <= maxChars) return evidence;
    reserved = Math.max(reserved + 1, actual.notesSize);
  }
}

/** Chooses what an answer shows: the main results, the best section whole if it decides, then the likeliest of the rest. */
export function pack({ hits, termValues, doubtful }: Ranking, options: PackOptions): Evidence[] {
  const budget = doubtful
    ? Math.min(options.budget, DOUBTFUL_CHARS_PER_RESULT * Math.max(options.topK, 2))
    : options.budget;
  const selection = new Selection(budget, options.sizeOf);
  const mains = hits.slice(0, options.topK);
  // The best for each part of the query scores 1.
  const reserved = [
    ...new Set([
      ...mains,
      ...hits.filter(({ score }) => score === 1).slice(0, MAX_PARTS),
      ...otherVersions(hits, mains),
    ]),
  ];
  reserved.forEach((hit, rank) => {
    const share = Math.min(
      selection.room,
      Math.max(MIN_SHARE_CHARS, (SHARE_FACTOR * selection.room) / (reserved.length - rank)),
    );
    selection.addLikeliest(hit, rank < mains.length, share, termValues);
  });

  if (doubtful) return selection.evidence;

  const [best, second] = hits;
  const decides = best && (second?.score ?? 0) < TUNING.decides * best.score;
  if (best) selection.completeSection(best, decides ? TUNING.whole.deciding : Math.min(TUNING.whole.best, budget / 4));
  // A fixed density makes the size follow the doubt. Who asks for a larger answer wants less likely text too.
  const { minDensity = TUNING.minDensity.library } = options;
  fillKnapsack(selection, hits, minDensity * Math.min(1, DEFAULT_MAX_CHARS / budget) ** 2);
  for (const hit of mains) selection.completeSection(hit, TUNING.whole.main);
  return selection.evidence;
}

/** Where several versions are searched, each answers for itself. */
function otherVersions(hits: Hit[], mains: Hit[]): Hit[] {
  const shown = new Set(mains.map((hit) => hit.spec));
  return hits.filter(({ spec }) => spec.family === mains[0]!.spec.family && !shown.has(spec) && shown.add(spec));
}
