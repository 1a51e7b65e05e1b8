import type { Spec } from "../../library/spec.ts";
import { termsOf } from "../../library/terms.ts";
import type { Citation } from "../../model/citation.ts";
import type { Piece } from "../../model/pieces.ts";
import { CUT, excerptOf, withContext } from "../../reading/excerpt.ts";
import type { Hit } from "../rank/hits.ts";

/** What an answer shows of one section. */
export interface Evidence {
  spec: Spec;
  section: number;
  /** One of the `topK` results, as against a related passage after them. */
  main: boolean;
  /** The first from its document. */
  opensDocument: boolean;
  score: number;
  citation: Citation;
  text: string;
  /** Whether `text` is all of the section's own text. */
  whole: boolean;
}

/** A stretch of over 300 characters without an end counts as several sentences. */
const SENTENCE = /\S.{0,300}?[.;:](?=\s)|\S.{0,300}(?=\s|$)|\S.{0,300}/gsu;

/** Cutting it off leaves whole words, and whole characters in a script without spaces. */
const BROKEN_END = /\s+\S{0,40}$|\p{Cs}$/u;

interface SelectedSection {
  evidence: Evidence;
  pieces: Set<number>;
  /** What can change in its heading as it grows. */
  headingKey: string;
  size: number;
}

/** The evidence chosen so far. It grows within a budget, in whole paragraphs, lists and rows. */
export class Selection {
  private readonly entries = new Map<Hit, SelectedSection>();
  private readonly opened = new Set<Spec>();

  /** @param sizeOf the characters that a piece of evidence takes in the answer, with its heading */
  constructor(
    public room: number,
    private readonly sizeOf: (evidence: Evidence) => number,
  ) {}

  get evidence(): Evidence[] {
    return [...this.entries.values()].map((entry) => entry.evidence);
  }

  shownOf(hit: Hit): Set<number> | undefined {
    return this.entries.get(hit)?.pieces;
  }

  /** The likeliest piece with its context if that fits; else alone; else as much of it as there is room for. */
  addLikeliest(hit: Hit, main: boolean, room: number, termValues: Map<string, number>): void {
    const pieces = piecesOf(hit);
    if (pieces.length === 0) return void this.add(hit, main, [], room);
    const best = likeliest(hit, [...hit.probabilities.keys()]);
    if (this.add(hit, main, withContext(pieces, [best]), room) || this.add(hit, main, [best], this.room)) return;

    const piece = pieces[best]!;
    const first = bestSentenceStart(piece.text, termValues);
    const rest = piece.text.slice(first);
    const cutTo = (text: string): Piece[] =>
      pieces.with(best, { ...piece, text: [first > 0 && CUT, text, text !== rest && CUT].filter(Boolean).join(" ") });
    const spare = room - this.entryFor(hit, main, new Set([best]), cutTo("")).size - 1;
    const kept = rest.length <= spare ? rest : rest.slice(0, Math.max(0, spare)).replace(BROKEN_END, "");
    // With no room for any of its text, its heading still says where to read.
    if (!kept || !this.add(hit, main, [best], room, cutTo(kept))) this.add(hit, main, []);
  }

  /** Shows the rest of a section that is shown in part, if the whole takes at most `maxSize`. */
  completeSection(hit: Hit, maxSize: number): void {
    const entry = this.entries.get(hit);
    if (!entry || entry.evidence.whole) return;
    const room = Math.min(this.room, maxSize - entry.size);
    if (hit.spec.size(hit.section) > entry.size + room) return;
    this.add(hit, true, piecesOf(hit).keys(), room);
  }

  /** @returns false if they take more than `room` */
  add(hit: Hit, main: boolean, indices: Iterable<number>, room = this.room, pieces = piecesOf(hit)): boolean {
    const before = this.entries.get(hit);
    const entry = this.entryFor(hit, main, new Set([...(before?.pieces ?? []), ...indices]), pieces);
    const growth = entry.size - (before?.size ?? 0);
    if (growth > room) return false;
    this.entries.set(hit, entry);
    this.opened.add(hit.spec);
    this.room -= growth;
    return true;
  }

  private entryFor(hit: Hit, main: boolean, indices: Set<number>, pieces: Piece[]): SelectedSection {
    const { spec, section, score } = hit;
    const entry = this.entries.get(hit);
    const before = entry?.evidence;
    const excerpt = excerptOf(pieces, indices);
    const linkPage = pieces[likeliest(hit, [...indices])]?.page;
    const whole = indices.size === pieces.length && pieces === piecesOf(hit);
    const text = excerpt?.text ?? "";
    const headingKey = `${excerpt?.page} ${excerpt?.lastPage} ${linkPage} ${whole}`;
    if (before && entry.headingKey === headingKey)
      return {
        evidence: { ...before, text },
        pieces: indices,
        headingKey,
        size: entry.size + text.length - before.text.length,
      };
    const evidence = {
      spec,
      section,
      main: before?.main ?? main,
      opensDocument: before?.opensDocument ?? !this.opened.has(spec),
      score,
      citation: spec.cite(section, excerpt && { page: excerpt.page, lastPage: excerpt.lastPage, linkPage }),
      text,
      whole,
    };
    return { evidence, pieces: indices, headingKey, size: this.sizeOf(evidence) };
  }
}

/** Where the sentence with most of the query begins. */
function bestSentenceStart(text: string, termValues: Map<string, number>): number {
  let best = { start: 0, value: 0 };
  for (const { 0: sentence, index } of text.matchAll(SENTENCE)) {
    const value = [...new Set(termsOf(sentence))].reduce((sum, term) => sum + (termValues.get(term) ?? 0), 0);
    if (value > best.value) best = { start: index, value };
  }
  return best.start;
}

export function likeliest({ probabilities }: Hit, pieces: number[]): number {
  return pieces.reduce(
    (best, piece) => ((probabilities.get(piece) ?? 0) > (probabilities.get(best) ?? 0) ? piece : best),
    pieces[0]!,
  );
}

function piecesOf({ spec, section }: Hit): Piece[] {
  return spec.pieces(section);
}
