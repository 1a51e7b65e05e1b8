import type { Layout } from "../library/store/layout.ts";
import { FIELD, FIELD_MASK, FIELD_SHIFT, PIECE_SHIFT } from "../library/store/postings.ts";
import { saturated } from "./bm25.ts";
import { WEIGHTS } from "./weights.ts";

/** Adds up the keyword scores of one document's passages, in memory that is kept from search to search. */
export class DocumentScorer {
  /** The weighted uses of the term in hand, by passage, and the passages that have any. */
  private passageUses = new Float32Array();
  private touched = new Int32Array();
  private sectionScores = new Float32Array();
  private titleScores = new Float32Array();
  private titleWords = new Uint8Array();
  private layout!: Layout;
  private passageWorth!: Float32Array;
  private scores!: Float32Array;

  begin(layout: Layout, passageWorth: Float32Array, scores: Float32Array): void {
    this.layout = layout;
    this.passageWorth = passageWorth;
    this.scores = scores;
    const length = Math.max(layout.sectionEnd.length, passageWorth.length);
    if (length <= this.touched.length) return;
    this.passageUses = new Float32Array(length);
    this.touched = new Int32Array(length);
    this.sectionScores = new Float32Array(length);
    this.titleScores = new Float32Array(length);
    this.titleWords = new Uint8Array(length);
  }

  addTerm(uses: Uint32Array, value: number): void {
    const { piecePassage, passageSection, passageStart, sectionStart, sectionEnd } = this.layout;
    const { passageUses, passageWorth, touched, scores } = this;
    let count = 0;
    for (let at = 0; at < uses.length; ) {
      const section = passageSection[piecePassage[uses[at]! >>> PIECE_SHIFT]!]!;
      const first = sectionStart[section]!;
      const ownEnd = sectionStart[section + 1]!;
      let inText = 0;
      let fields = 0;
      for (; at < uses.length && uses[at]! >>> PIECE_SHIFT < passageStart[ownEnd]!; at++) {
        const field = (uses[at]! >>> FIELD_SHIFT) & FIELD_MASK;
        fields |= 1 << field;
        if (field >= FIELD.heading) continue;
        const passage = piecePassage[uses[at]! >>> PIECE_SHIFT]!;
        if (passageUses[passage] === 0) touched[count++] = passage;
        passageUses[passage]! += passageWorth[passage]!;
        inText += passageWorth[passage]!;
      }
      const isTitled = (fields >>> FIELD.heading) & 1;
      const own = isTitled * WEIGHTS.ownHeading + ((fields >>> FIELD.hint) & 1) * WEIGHTS.hint;
      const end = isTitled ? sectionStart[sectionEnd[section]!]! : own > 0 ? ownEnd : first;
      for (let passage = first; passage < end; passage++) {
        if (passageUses[passage] === 0) touched[count++] = passage;
        passageUses[passage]! += passage < ownEnd ? own : WEIGHTS.outerHeading;
      }
      this.sectionScores[section]! += value * saturated(own + inText / Math.sqrt(ownEnd - first));
      this.titleScores[section]! += isTitled * value;
      this.titleWords[section]! += isTitled;
    }
    for (let index = 0; index < count; index++) {
      const passage = touched[index]!;
      scores[passage]! += value * saturated(passageUses[passage]!);
      passageUses[passage] = 0;
    }
  }

  /** Once for each passage in which, or in whose heading, one term closely follows the other. */
  addPair(leading: Uint32Array, following: Uint32Array, bonus: number): void {
    const { piecePassage, passageSection, sectionStart } = this.layout;
    let next = 0;
    let rewarded = -1;
    for (let at = 0; at < leading.length; at++) {
      const use = leading[at]!;
      while (next < following.length && following[next]! <= use) next++;
      if (next === following.length) return;
      if (following[next]! - use > WEIGHTS.pairDistance) continue;
      const passage = piecePassage[use >>> PIECE_SHIFT]!;
      const isHeading = ((use >>> FIELD_SHIFT) & FIELD_MASK) === FIELD.heading;
      if (!isHeading && passage === rewarded) continue;
      if (!isHeading) rewarded = passage;
      const end = isHeading ? sectionStart[passageSection[passage]! + 1]! : passage + 1;
      for (let holder = passage; holder < end; holder++) this.scores[holder]! += bonus;
    }
  }

  shareSectionScores(): void {
    const { sectionStart, headingLength } = this.layout;
    const { scores, sectionScores, titleScores, titleWords } = this;
    for (let section = 0; section < headingLength.length; section++) {
      if (sectionScores[section] === 0) continue;
      const titleShare = Math.min(1, titleWords[section]! / (headingLength[section] || 1));
      const shared =
        WEIGHTS.sectionShare * sectionScores[section]! +
        WEIGHTS.titleBonus * titleShare * titleShare * titleScores[section]!;
      for (let passage = sectionStart[section]!; passage < sectionStart[section + 1]!; passage++)
        scores[passage]! += shared;
      sectionScores[section] = titleScores[section] = titleWords[section] = 0;
    }
  }
}
