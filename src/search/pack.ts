import { Answer, type Evidence } from "./answer.ts";
import { MAX_PARTS } from "./query.ts";
import type { Hit, Ranking } from "./rank.ts";
import { spend } from "./spend.ts";
import { WEIGHTS } from "./weights.ts";

export interface PackOptions {
  topK: number;
  budget: number;
  /** The characters that a piece of evidence takes in the answer, with its heading. */
  sizeOf: (evidence: Evidence) => number;
}

/** The main results, the best section whole if it decides, and then whatever is worth its room. */
export function pack({ hits, termValues, doubtful }: Ranking, options: PackOptions): Evidence[] {
  const answer = new Answer(options.budget, options.sizeOf);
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
    // Room is kept for those still to come, unless that would leave each with next to nothing.
    const share = Math.min(answer.room, Math.max(700, (1.5 * answer.room) / (reserved.length - rank)));
    answer.addLikeliest(hit, rank < mains.length, share, termValues);
  });

  if (doubtful) return answer.evidence;

  const [best, second] = hits;
  const decides = best && (second?.score ?? 0) < WEIGHTS.decides * best.score;
  if (best) answer.completeSection(best, decides ? options.budget : WEIGHTS.wholeShare * options.budget);
  spend(answer, hits, WEIGHTS.leastChance / options.budget);
  for (const hit of mains) answer.completeSection(hit, options.budget);
  return answer.evidence;
}

/** Where several versions are searched, each answers for itself. */
function otherVersions(hits: Hit[], mains: Hit[]): Hit[] {
  const shown = new Set(mains.map((hit) => hit.spec));
  return hits.filter(({ spec }) => spec.family === mains[0]!.spec.family && !shown.has(spec) && shown.add(spec));
}
