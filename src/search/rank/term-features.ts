import { firstPieceOf } from "../../library/store/layout.ts";
import { FIELD, FIELD_MASK, FIELD_SHIFT, firstOccurrenceFrom, PIECE_SHIFT } from "../../library/store/postings.ts";
import type { QueryPart } from "../query/parse.ts";
import { lengthNorm, saturated } from "../retrieve/bm25.ts";
import type { Candidate } from "../retrieve/candidates.ts";
import type { CorpusMember } from "../retrieve/corpus.ts";
import type { WeightedTerm } from "../retrieve/keyword-scores.ts";
import { TUNING } from "../tuning.ts";
import { COLUMN, FEATURES } from "./features.ts";

/** Bits for where, beside the text itself, a term stands over a section. */
const IN = { heading: 1, outerHeading: 2, hint: 4 } as const;
/** In terms. It stands for BM25's mean length where a piece is scored by itself. */
const USUAL_PIECE_LENGTH = 20;
/** An occurrence elsewhere in the passage, against one in the piece. */
const NEARBY = 0.5;
/** How many of the leading passages tell whether a term is common among them. */
const CROWD_SIZE = 20;
/** Stands in for every term's IDF in `flatMatch`. */
const USUAL_IDF = 5;
/** As a share of a document's passages. Without it, each term of a long document would seem more telling. */
const RAREST = 0.003;
/** A usual score of the best passage. */
const USUAL_SCORE = 30;
const WIDTH = FEATURES.length;
const { matchOfSentence, rawMatch, flatMatch, crowdedMatch, localMatch } = COLUMN;
const { ownMatch, ownTerms, ownPairs, termsWithHeadings, headingTerms } = COLUMN;

/** Measures where a query's terms stand in and around each piece of a passage. */
export class TermFeatures {
  private readonly headings = new Map<number, Uint8Array>();
  private readonly crowding: Float32Array;
  /** For each term, its first occurrence in the passage in hand; -1 if it has none there. */
  private readonly starts: Int32Array;

  /** @param scale the best passage's score */
  constructor(
    private readonly part: QueryPart,
    private readonly terms: WeightedTerm[],
    private readonly scale: number,
    candidates: Candidate[],
  ) {
    this.starts = new Int32Array(terms.length);
    const crowd = candidates.filter(({ keywordRank }) => keywordRank < CROWD_SIZE);
    this.crowding = new Float32Array(terms.length);
    for (const { member, passage } of crowd) {
      const places = this.headingsOver(member, member.layout.passageSection[passage]!);
      this.findStarts(member, passage);
      for (let term = 0; term < terms.length; term++)
        if (this.starts[term]! >= 0 || places[term]! & IN.heading) this.crowding[term]! += 1 / crowd.length;
    }
    this.crowding = this.crowding.map(Math.sqrt);
  }

  /** @param firstCell where the row of the passage's first piece begins */
  measure({ member, passage }: Candidate, matrix: Float32Array, firstCell: number): void {
    const { passageStart, passageSection } = member.layout;
    const places = this.headingsOver(member, passageSection[passage]!);
    this.findStarts(member, passage);
    for (let term = 0; term < this.terms.length; term++)
      if (this.starts[term]! >= 0 || places[term])
        this.addTerm(member, passage, term, places[term]!, matrix, firstCell);
    for (const pair of this.part.pairs)
      if (this.starts[pair[0]]! >= 0 && this.starts[pair[1]]! >= 0)
        this.addPair(member, passage, pair[0], pair[1], matrix, firstCell);
    const endCell = firstCell + WIDTH * (passageStart[passage + 1]! - passageStart[passage]!);
    let titled = 0;
    for (let term = 0; term < places.length; term++) titled += places[term]! & IN.heading;
    const titleShare = Math.min(1, titled / (member.layout.headingLength[passageSection[passage]!] || 1));
    for (let cell = firstCell; cell < endCell; cell += WIDTH) {
      const amount = matrix[cell + rawMatch]!;
      matrix[cell + COLUMN.headingShare] = titleShare * titleShare * matrix[cell + headingTerms]!;
      matrix[cell + matchOfSentence] = this.part.isSentence ? amount : 0;
      matrix[cell + rawMatch] = (amount * this.scale) / USUAL_SCORE;
    }
  }

  private addTerm(
    member: CorpusMember,
    passage: number,
    term: number,
    place: number,
    matrix: Float32Array,
    firstCell: number,
  ): void {
    const { passageStart, passageLength, pieceLength } = member.layout;
    const { occurrences: byMember, passageFrequencies, weight, value } = this.terms[term]!;
    const occurrences = byMember[member.position]!;
    const end = passageStart[passage + 1]!;
    const start = this.starts[term]! < 0 ? occurrences.length : this.starts[term]!;
    let inPassage = 0;
    let isInHeader = false;
    for (let at = start; at < occurrences.length && occurrences[at]! >>> PIECE_SHIFT < end; at++) {
      const field = (occurrences[at]! >>> FIELD_SHIFT) & FIELD_MASK;
      if (field < FIELD.heading) inPassage++;
      if (field === FIELD.tableHeader) isInHeader = true;
    }
    const outer = (place & IN.outerHeading ? TUNING.outerHeading : 0) + (place & IN.hint ? TUNING.hint : 0);
    const around =
      NEARBY * inPassage * member.lengthNorms[passage]! + (place & IN.heading ? TUNING.ownHeading : 0) + outer;
    const share = value / this.scale;
    const localFrequency = passageFrequencies[member.position]! / passageLength.length;
    const localShare = (weight * Math.log(1 + 1 / (localFrequency + RAREST))) / this.scale;
    let at = start;
    for (let piece = passageStart[passage]!, cell = firstCell; piece < end; piece++, cell += WIDTH) {
      let own = 0;
      for (; at < occurrences.length && occurrences[at]! >>> PIECE_SHIFT === piece; at++)
        if (((occurrences[at]! >>> FIELD_SHIFT) & FIELD_MASK) === FIELD.text) own++;
      own *= lengthNorm(pieceLength[piece]! / USUAL_PIECE_LENGTH);
      const amount = saturated(own + around);
      matrix[cell + rawMatch]! += share * amount;
      matrix[cell + flatMatch]! += (weight * amount * USUAL_IDF) / this.scale;
      matrix[cell + crowdedMatch]! += share * amount * this.crowding[term]!;
      matrix[cell + localMatch]! += localShare * amount;
      if (own > 0 || place || isInHeader) matrix[cell + termsWithHeadings]! += share;
      if (place & IN.heading) matrix[cell + headingTerms]! += share;
      if (own === 0) continue;
      matrix[cell + ownMatch]! += share * saturated(own);
      matrix[cell + ownTerms]! += share;
    }
  }

  private addPair(
    member: CorpusMember,
    passage: number,
    first: number,
    second: number,
    matrix: Float32Array,
    firstCell: number,
  ): void {
    const leading = this.terms[first]!;
    const following = this.terms[second]!;
    const before = leading.occurrences[member.position]!;
    const after = following.occurrences[member.position]!;
    const { passageStart } = member.layout;
    let next = this.starts[second]!;
    let rewarded = -1;
    for (let at = this.starts[first]!; at < before.length; at++) {
      const piece = before[at]! >>> PIECE_SHIFT;
      while (next < after.length && after[next]! <= before[at]!) next++;
      if (piece >= passageStart[passage + 1]! || next === after.length) return;
      const isText = ((before[at]! >>> FIELD_SHIFT) & FIELD_MASK) === FIELD.text;
      if (!isText || piece === rewarded || after[next]! - before[at]! > TUNING.pairDistance) continue;
      rewarded = piece;
      const cell = firstCell + WIDTH * (piece - passageStart[passage]!);
      matrix[cell + ownPairs]! += Math.min(leading.value, following.value) / this.scale;
    }
  }

  private findStarts({ layout, position }: CorpusMember, passage: number): void {
    for (let term = 0; term < this.terms.length; term++) {
      const occurrences = this.terms[term]!.occurrences[position];
      const at = occurrences ? firstOccurrenceFrom(occurrences, layout.passageStart[passage]!) : 0;
      const isWithin =
        occurrences && at < occurrences.length && occurrences[at]! >>> PIECE_SHIFT < layout.passageStart[passage + 1]!;
      this.starts[term] = isWithin ? at : -1;
    }
  }

  /** For each term, the IN bits of the headings over a section that hold it. */
  private headingsOver(member: CorpusMember, section: number): Uint8Array {
    let places = this.headings.get(member.firstSection + section);
    if (places) return places;
    places = new Uint8Array(this.terms.length);
    const parent = member.layout.sectionParent[section]!;
    const outer = parent < 0 ? undefined : this.headingsOver(member, parent);
    const piece = firstPieceOf(member.layout, section);
    for (let term = 0; term < places.length; term++) {
      const occurrences = this.terms[term]!.occurrences[member.position];
      if (!occurrences) continue;
      if (outer && outer[term]! & (IN.heading | IN.outerHeading)) places[term] = IN.outerHeading;
      for (
        let at = firstOccurrenceFrom(occurrences, piece);
        at < occurrences.length && occurrences[at]! >>> PIECE_SHIFT === piece;
        at++
      ) {
        const field = (occurrences[at]! >>> FIELD_SHIFT) & FIELD_MASK;
        if (field >= FIELD.heading) places[term]! |= field === FIELD.heading ? IN.heading : IN.hint;
      }
    }
    this.headings.set(member.firstSection + section, places);
    return places;
  }
}
