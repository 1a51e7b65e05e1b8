import type { Spec } from "../library/shelf.ts";
import { ROWS_PER_DOCUMENT } from "../library/store/schema.ts";
import { spacedTerms } from "../library/terms.ts";
import type { Citation } from "../model/citation.ts";
import type { Piece } from "../model/pieces.ts";
import { CUT, type Excerpt, excerptOf, withContext } from "./excerpt.ts";
import type { Hit } from "./rank.ts";
import { WEIGHTS } from "./weights.ts";

/** What an answer shows of one section. */
export interface Evidence {
  spec: Spec;
  section: number;
  /** One of the `topK` results, as against a related passage after them. */
  main: boolean;
  score: number;
  citation: Citation;
  text: string;
  whole: boolean;
}

export interface PackOptions {
  topK: number;
  budget: number;
  /** The characters that a piece of evidence takes in the answer, with its heading. */
  sizeOf: (evidence: Evidence) => number;
}

const SMALLEST_USEFUL = 200;
const MAX_FAILED_TRIES = 3;

interface Entry {
  /** The section's best. */
  hit: Hit;
  evidence: Evidence;
  pieces: Set<number>;
  size: number;
}

/** Spends a budget on the hits, best first, in whole paragraphs, lists and rows. */
export function pack(hits: Hit[], options: PackOptions): Evidence[] {
  const answer = new Answer(options);
  const leaders = sectionLeaders(hits);
  const mains = leaders.slice(0, options.topK);
  const reserved = [...mains, ...otherVersions(leaders, mains)];
  reserved.forEach((hit, rank) => {
    const main = rank < mains.length;
    // Room is kept for those still to come, unless that would leave each with next to nothing.
    const share = Math.min(answer.room, Math.max(700, (1.5 * answer.room) / (reserved.length - rank)));
    answer.addShortened(hit, main, share);
  });

  const [best, second] = mains;
  const decides = best && (!second || second.score < WEIGHTS.decides * best.score);
  if (best) answer.completeSection(best, decides ? options.budget : WEIGHTS.wholeShare * options.budget);
  let failures = 0;
  for (const hit of hits) {
    if (hit.score < WEIGHTS.relevanceFloor || answer.room < SMALLEST_USEFUL || failures > MAX_FAILED_TRIES) break;
    if (!answer.addPassage(hit)) failures++;
  }
  for (const hit of mains) answer.completeSection(hit, options.budget);
  return answer.evidence;
}

/** The best hit of each section. */
export function sectionLeaders(hits: Hit[]): Hit[] {
  const leaders = new Map<number, Hit>();
  for (const hit of hits) if (!leaders.has(sectionKey(hit))) leaders.set(sectionKey(hit), hit);
  return [...leaders.values()];
}

/** Where several versions are searched, each answers for itself. */
function otherVersions(leaders: Hit[], mains: Hit[]): Hit[] {
  const shown = new Set(mains.map((hit) => hit.spec));
  return leaders.filter(({ spec }) => spec.family === mains[0]!.spec.family && !shown.has(spec) && shown.add(spec));
}

function sectionKey({ spec, section }: Hit): number {
  return spec.stored.serial * ROWS_PER_DOCUMENT + section;
}

function range(from: number, to: number): number[] {
  return Array.from({ length: to - from }, (_, offset) => from + offset);
}

class Answer {
  room: number;
  private readonly entries = new Map<number, Entry>();

  constructor(private readonly options: PackOptions) {
    this.room = options.budget;
  }

  get evidence(): Evidence[] {
    return [...this.entries.values()].map((entry) => entry.evidence);
  }

  /** Only the paragraphs and rows that bear on the query, so that more passages have room. */
  addPassage(hit: Hit): boolean {
    const pieces = piecesOf(hit);
    const { from, to } = hit.spec.stored.passage(hit.passage);
    const own = range(from, to);
    const bearings = own.map((index) => bearing(hit, termsOfPiece(hit, index)));
    const kept = own.filter((_, offset) => bearings[offset]! >= WEIGHTS.bearing * Math.max(...bearings));
    return from === to || this.add(hit, false, withContext(pieces, kept), this.room);
  }

  /** The passage if it fits; else its most telling piece; else as much of that as there is room for. */
  addShortened(hit: Hit, main: boolean, room: number): void {
    const pieces = piecesOf(hit);
    const { from, to } = hit.spec.stored.passage(hit.passage);
    const own = range(from, to);
    if (this.add(hit, main, withContext(pieces, own), room) || own.length === 0) return;
    const telling = tellingPiece(hit, own)!;
    if (this.add(hit, main, withContext(pieces, [telling]), room) || this.add(hit, main, new Set([telling]), this.room))
      return;

    const piece = pieces[telling]!;
    const sentences = piece.text.split(/(?<=[.;:])\s+/);
    const first = mostTelling(hit, sentences.map(spacedTerms));
    const rest = sentences.slice(first).join(" ");
    const cutTo = (text: string): Piece[] =>
      pieces.with(telling, {
        ...piece,
        text: [first > 0 && CUT, text, text !== rest && CUT].filter(Boolean).join(" "),
      });
    const spare = room - this.entryFor(hit, main, new Set([telling]), cutTo("")).size - 1;
    const kept = rest.length <= spare ? rest : rest.slice(0, Math.max(0, rest.lastIndexOf(" ", spare)));
    if (kept) this.add(hit, main, new Set([telling]), room, cutTo(kept));
  }

  completeSection(hit: Hit, maxSize: number): void {
    const entry = this.entries.get(sectionKey(hit));
    if (!entry || entry.evidence.whole) return;
    const room = Math.min(this.room, maxSize - entry.size);
    if (hit.spec.stored.outline.sizes[hit.section]! > entry.size + room) return;
    this.add(hit, true, new Set(piecesOf(hit).keys()), room);
  }

  private add(hit: Hit, main: boolean, indices: Set<number>, room: number, pieces = piecesOf(hit)): boolean {
    const before = this.entries.get(sectionKey(hit));
    const all = new Set([...(before?.pieces ?? []), ...indices]);
    if (before && all.size === before.pieces.size) return true;
    const entry = this.entryFor(before?.hit ?? hit, before?.evidence.main ?? main, all, pieces);
    const growth = entry.size - (before?.size ?? 0);
    if (growth > room) return false;
    this.entries.set(sectionKey(hit), entry);
    this.room -= growth;
    return true;
  }

  private entryFor(hit: Hit, main: boolean, indices: Set<number>, pieces: Piece[]): Entry {
    const { spec, section, score } = hit;
    const excerpt = excerptOf(pieces, indices);
    const whole = indices.size === pieces.length && pieces === piecesOf(hit);
    const evidence = {
      spec,
      section,
      main,
      score,
      citation: spec.cite(section, excerpt && { ...excerpt, linkPage: decidingPage(hit, excerpt, indices) }),
      text: excerpt?.text ?? "",
      whole,
    };
    return { hit, evidence, pieces: indices, size: this.options.sizeOf(evidence) };
  }
}

/** The worth of the query's terms that are among `terms`. */
function bearing({ termValues }: Hit, terms: string): number {
  let sum = 0;
  for (const [term, value] of termValues) if (terms.includes(` ${term} `)) sum += value;
  return sum;
}

function mostTelling(hit: Hit, termLists: string[]): number {
  const bearings = termLists.map((terms) => bearing(hit, terms));
  return bearings.indexOf(Math.max(...bearings));
}

function tellingPiece(hit: Hit, indices: number[]): number | undefined {
  const termLists = indices.map((index) => termsOfPiece(hit, index));
  return indices[mostTelling(hit, termLists)];
}

function decidingPage(hit: Hit, { page, lastPage }: Excerpt, shown: Set<number>): number {
  if (page === lastPage) return page;
  const { from, to } = hit.spec.stored.passage(hit.passage);
  const own = range(from, to).filter((index) => shown.has(index));
  return piecesOf(hit)[tellingPiece(hit, own) ?? -1]?.page ?? page;
}

function termsOfPiece({ spec, section }: Hit, index: number): string {
  return spec.stored.section(section).pieceTerms[index]!;
}

function piecesOf({ spec, section }: Hit): Piece[] {
  return spec.stored.section(section).pieces;
}
