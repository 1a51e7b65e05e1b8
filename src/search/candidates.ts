import { type Corpus, type Member, topPositions } from "./corpus.ts";
import { WEIGHTS } from "./weights.ts";

/** A passage that is worth a closer look. Ranks count from 0, and are twice the depth if it is not ranked. */
export interface Candidate {
  member: Member;
  passage: number;
  keywordRank: number;
  semanticRank: number;
}

export interface PassageScores {
  /** At least one of the two. */
  keywords?: Float32Array;
  similarity?: Float32Array;
  /** The weight of similarity against 1 for keywords. */
  semanticWeight: number;
}

/**
 * The best passages of each ranking, and the rest of the sections that lead their reciprocal rank fusion: a rule's
 * exception or default seldom has the words that found the rule.
 */
export function chooseCandidates(
  corpus: Corpus,
  { keywords, similarity, semanticWeight }: PassageScores,
  depth: number,
): Candidate[] {
  const candidates = new Map<number, Candidate>();
  const candidateAt = (position: number): Candidate => {
    let candidate = candidates.get(position);
    if (!candidate) {
      const member = corpus.memberOf(position);
      candidate = { member, passage: position - member.firstPassage, keywordRank: 2 * depth, semanticRank: 2 * depth };
      candidates.set(position, candidate);
    }
    return candidate;
  };
  if (keywords) {
    topPositions(keywords, depth).forEach((position, rank) => {
      candidateAt(position).keywordRank = rank;
      // A passage that is not embedded yet is taken to rank alike in both.
      if (similarity?.[position] === 0) candidateAt(position).semanticRank = rank;
    });
  }
  if (similarity) {
    topPositions(similarity, depth).forEach((position, rank) => {
      if (!keywords || rank < depth / 2 || candidates.has(position)) candidateAt(position).semanticRank = rank;
    });
  }
  const fused = ({ keywordRank, semanticRank }: Candidate): number =>
    1 / (WEIGHTS.fusionK + keywordRank) + semanticWeight / (WEIGHTS.fusionK + semanticRank);
  const leaders = [...candidates.values()].sort((a, b) => fused(b) - fused(a)).slice(0, WEIGHTS.widenedLeaders);
  for (const { member, passage } of leaders) {
    const { sectionStart, passageSection } = member.layout;
    const section = passageSection[passage]!;
    const from = Math.max(sectionStart[section]!, passage - WEIGHTS.widening);
    const to = Math.min(sectionStart[section + 1]!, passage + WEIGHTS.widening + 1);
    for (let position = member.firstPassage + from; position < member.firstPassage + to; position++)
      if (keywords?.[position] || similarity?.[position]) candidateAt(position);
  }
  return [...candidates.values()];
}
