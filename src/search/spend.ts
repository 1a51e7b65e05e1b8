import { firstPieceOf } from "../library/store/layout.ts";
import { TRAIT } from "../library/traits.ts";
import { type Answer, piecesOf } from "./answer.ts";
import { withContext } from "./excerpt.ts";
import type { Hit } from "./rank.ts";

/** Usual sizes, in characters. */
const HEADING_SIZE = 90;
const TABLE_HEAD_SIZE = 100;
const MARKS_SIZE = 8;
const SMALLEST_USEFUL = 60;
const NOT_WORDING = /(?:Section|Table|Figure) [\dA-Z][\d.-]*|\[[^\]]*\]|[\s.,;:]+/g;

/** Spends what is left of an answer's room where a character is likeliest to hold what decides. */
export function spend(answer: Answer, hits: Hit[], leastWorth: number): void {
  const bidders = hits.map((hit) => new Bidder(answer, hit, leastWorth)).filter(({ worth }) => worth > 0);
  while (bidders.length > 0 && answer.room >= SMALLEST_USEFUL) {
    const best = bidders.reduce((best, other) => (other.worth > best.worth ? other : best));
    if (best.worth < leastWorth) return;
    if (!best.knowsContext) best.addContext();
    else if (answer.shownOf(best.hit) || !repeats(answer, best)) best.show();
    else best.giveUp();
  }
}

/** Whether another section's evidence says just the same. Equal rows mean different things in different tables. */
function repeats({ evidence }: Answer, { hit, pieces }: Bidder): boolean {
  return pieces.every((index) => {
    const piece = piecesOf(hit)[index];
    if (!piece || piece.table || piece.text.length < SMALLEST_USEFUL) return false;
    const [start, end] = [piece.text.slice(0, 20), piece.text.slice(-20)];
    return evidence.some(
      ({ text }) =>
        (text.includes(start) || text.includes(end)) &&
        text.replace(NOT_WORDING, "").includes(piece.text.replace(NOT_WORDING, "")),
    );
  });
}

/** A section's best offer of pieces that are not shown yet. Sizes come from the layout, so it is read only if it wins. */
class Bidder {
  pieces: number[] = [];
  /** Chance per character. */
  worth = 0;
  knowsContext = false;
  private waiting: number[] = [];
  private readonly firstPiece: number;

  constructor(
    private readonly answer: Answer,
    readonly hit: Hit,
    leastWorth: number,
  ) {
    this.firstPiece = firstPieceOf(hit.spec.stored.layout, hit.section);
    const worthOf = (piece: number): number => hit.chances.get(piece)! / this.sizeOf(piece);
    for (const piece of hit.chances.keys()) if (worthOf(piece) >= leastWorth) this.waiting.push(piece);
    this.waiting.sort((a, b) => worthOf(b) - worthOf(a));
    this.bid();
  }

  addContext(): void {
    const shown = this.answer.shownOf(this.hit);
    const all = piecesOf(this.hit);
    this.pieces = all.length > 0 ? [...withContext(all, this.pieces)].filter((piece) => !shown?.has(piece)) : [];
    this.worth = this.worthOf(this.pieces);
    this.knowsContext = true;
  }

  show(): void {
    if (this.sizeOfAll(this.pieces) <= this.answer.room && this.answer.add(this.hit, false, this.pieces)) this.bid();
    else this.giveUp();
  }

  /** Drops the least of the pieces on offer. */
  giveUp(): void {
    this.waiting.splice(
      this.waiting.findLastIndex((piece) => this.pieces.includes(piece)),
      1,
    );
    this.bid();
  }

  /** A section that is not shown yet spreads the cost of its heading over as many pieces as lowers it. */
  private bid(): void {
    const shown = this.answer.shownOf(this.hit);
    const fits = (piece: number): boolean => this.sizeOfAll([piece]) <= this.answer.room;
    this.waiting = this.waiting.filter((piece) => !shown?.has(piece) && fits(piece));
    [this.pieces, this.worth, this.knowsContext] = [[], 0, false];
    for (const piece of this.waiting) {
      const worth = this.worthOf([...this.pieces, piece]);
      if (worth <= this.worth) break;
      this.pieces.push(piece);
      this.worth = worth;
    }
  }

  private worthOf(pieces: number[]): number {
    const chance = pieces.reduce((sum, piece) => sum + (this.hit.chances.get(piece) ?? 0), 0);
    return chance && chance / this.sizeOfAll(pieces);
  }

  private sizeOfAll(pieces: number[]): number {
    if (this.answer.shownOf(this.hit)) return pieces.reduce((sum, piece) => sum + this.sizeOf(piece), 0);
    const { pieceTraits } = this.hit.spec.stored.layout;
    const hasRow = pieces.some((piece) => pieceTraits[this.firstPiece + piece]! & TRAIT.row);
    return pieces.reduce((sum, piece) => sum + this.sizeOf(piece), HEADING_SIZE + (hasRow ? TABLE_HEAD_SIZE : 0));
  }

  private sizeOf(piece: number): number {
    return this.hit.spec.stored.layout.pieceChars[this.firstPiece + piece]! + MARKS_SIZE;
  }
}
