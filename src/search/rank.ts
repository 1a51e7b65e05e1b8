import { isNamed } from "../documents/section-names.ts";
import type { Spec } from "../library/shelf.ts";
import { type Corpus, topPositions } from "./corpus.ts";
import { keywordScores } from "./keyword-scores.ts";
import { applyPriors, documentPrior } from "./priors.ts";
import type { QueryPart } from "./query.ts";
import { WEIGHTS } from "./weights.ts";

export interface Hit {
  spec: Spec;
  passage: number;
  section: number;
  /** From 0 to 1, where 1 is the best for its part of the query. */
  score: number;
  /** What each term is worth to that part. */
  termValues: Map<string, number>;
}

export interface Ranking {
  hits: Hit[];
  /** Exact things that were asked for and occur nowhere in the documents searched. */
  unknown: string[];
  /** Even the best hit has little to do with the query. */
  doubtful: boolean;
}

export interface RankOptions {
  useKeywords: boolean;
  /** Each passage's similarity to the part, for semantic and hybrid search. */
  similarity?: Float32Array;
  /** How many passages to rank. */
  depth: number;
}

export function rankPart(corpus: Corpus, part: QueryPart, { useKeywords, similarity, depth }: RankOptions): Ranking {
  const { scores, holdsExact, values, unknown, knownShare } = keywordScores(corpus, part);
  const anyExact = holdsExact.includes(1);
  const named = namedSections(corpus, part, scores);
  const absentSections = part.sections
    .filter((name) => named.length === 0 && (name.explicit || part.named.size > 0))
    .map((name) => name.text);
  // An identifier that is not there may be spelt in words. A value that is not there has no likeness.
  const hopeless = part.onlyExact && !anyExact && !scores.some((score) => score > 0);
  const withoutExact = hopeless || (part.onlyExact && anyExact) ? 0 : anyExact ? WEIGHTS.withoutExact : 1;

  const closest = similarity?.[topPositions(similarity, 1)[0] ?? 0] ?? 0;
  const isRemote = closest > 0 && closest < WEIGHTS.remoteSimilarity;
  const isStrange = isRemote || (knownShare <= WEIGHTS.strangeKnownShare && closest < WEIGHTS.closeSimilarity);
  for (const list of similarity ? [scores, similarity] : [scores])
    applyPriors(list, corpus, part, holdsExact, withoutExact);
  // The model cannot tell one identifier from its neighbour.
  const byKeywords = !similarity || (useKeywords && part.onlyExact && anyExact);
  // Where few of the words occur at all, the keyword ranking rests on the least telling ones.
  const weight = (part.isSentence ? WEIGHTS.semantic : WEIGHTS.semanticForKeywords) / Math.max(0.1, knownShare ** 2);
  const ranked = byKeywords
    ? bestOf(scores, depth)
    : useKeywords
      ? fuse(scores, similarity, weight, depth)
      : bestOf(similarity, depth);

  const share = named.length > 0 ? 0.5 : 1;
  const merged = new Map(named);
  for (const [passage, score] of ranked) if (!merged.has(passage)) merged.set(passage, (share * score) / ranked[0]![1]);
  const termValues = new Map(
    [...values].flatMap(([term, value]) => term.spellings.map((spelling) => [spelling, value] as const)),
  );
  const hits = [...merged].map(([position, score]): Hit => {
    const { spec, firstPassage } = corpus.memberOf(position);
    const passage = position - firstPassage;
    return { spec, passage, section: spec.stored.layout.passageSection[passage]!, score, termValues };
  });
  return { hits, unknown: [...unknown, ...absentSections], doubtful: isStrange && !anyExact && named.length === 0 };
}

type Scored = [passage: number, score: number];

function bestOf(scores: Float32Array, depth: number): Scored[] {
  return topPositions(scores, depth).map((passage) => [passage, scores[passage]!]);
}

/** Reciprocal rank fusion. A passage that is not embedded yet is taken to rank alike in both. */
function fuse(keywords: Float32Array, similarity: Float32Array, weight: number, depth: number): Scored[] {
  const fused = new Map<number, number>();
  topPositions(keywords, depth).forEach((passage, rank) => {
    fused.set(passage, (similarity[passage] === 0 ? 1 + weight : 1) / (WEIGHTS.fusionK + rank + 1));
  });
  topPositions(similarity, depth).forEach((passage, rank) => {
    fused.set(passage, (fused.get(passage) ?? 0) + weight / (WEIGHTS.fusionK + rank + 1));
  });
  return [...fused].sort((a, b) => b[1] - a[1]);
}

const MAX_NAMED_PASSAGES = 60;

/** The passages of sections that the query names by number, then those of their subsections. */
function namedSections(corpus: Corpus, part: QueryPart, keywords: Float32Array): Scored[] {
  if (part.sections.length === 0) return [];
  const found = corpus.members.flatMap(({ spec, firstPassage }) => {
    if (part.named.size > 0 && !part.named.has(spec)) return [];
    const { sectionStart, sectionEnd } = spec.stored.layout;
    return spec.stored.outline.headings.flatMap((heading, section) => {
      if (!part.sections.some((name) => isNamed(heading, name))) return [];
      const [start, ownEnd, end] = [section, section + 1, sectionEnd[section]!].map(
        (at) => firstPassage + sectionStart[at]!,
      );
      const fit = keywords.subarray(start, ownEnd).reduce((best, score) => Math.max(best, score), 0);
      return { start: start!, ownEnd: ownEnd!, end: end!, fit: (1 + fit) * documentPrior(spec, part) };
    });
  });
  found.sort((a, b) => b.fit - a.fit);
  const passages = found.flatMap(({ start, ownEnd, end, fit }) =>
    Array.from({ length: Math.min(end - start, MAX_NAMED_PASSAGES) }, (_, offset): Scored => {
      return [start + offset, (0.8 + (0.2 * fit) / found[0]!.fit) * (start + offset < ownEnd ? 1 : 0.75)];
    }),
  );
  return passages.sort((a, b) => b[1] - a[1]);
}
