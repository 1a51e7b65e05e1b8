/** A text as its letters and digits, which stay the same whatever layout, hyphenation or Markdown does to it. */
import { fingerprint } from "../../documents/clean-text.ts";

/** Offsets in a text, from `start` up to, not including, `end`. */
export interface TextRange {
  start: number;
  end: number;
}

export class Letters {
  /** In lower case, with ligatures taken apart. */
  readonly text: string;
  /** Where each letter stands in the source. */
  readonly offsets: number[] = [];

  constructor(readonly source: string) {
    const letters: string[] = [];
    for (let offset = 0; offset < source.length; offset++) {
      for (const letter of lettersOf(source[offset]!)) {
        letters.push(letter);
        this.offsets.push(offset);
      }
    }
    this.text = letters.join("");
  }

  /** Whether a word begins at this letter. True at the text's end, so that it also tells where words end. */
  opensWord(at: number): boolean {
    return at === 0 || at === this.text.length || this.offsets[at]! - this.offsets[at - 1]! > 1;
  }

  /** The letters within a range of the source. */
  within({ start, end }: TextRange): TextRange {
    const from = (offset: number): number => {
      const at = this.offsets.findIndex((own) => own >= offset);
      return at < 0 ? this.text.length : at;
    };
    return { start: from(start), end: from(end) };
  }

  /** Where the source has a text, whatever its case, punctuation and line breaks. */
  find(text: string): TextRange[] {
    const wanted = new Letters(text).text;
    const starts: number[] = [];
    for (let at = wanted ? this.text.indexOf(wanted) : -1; at >= 0; at = this.text.indexOf(wanted, at + 1)) {
      starts.push(at);
    }
    // "AG" is not meant in "flag", unless it stands alone nowhere.
    const whole = starts.filter((at) => this.opensWord(at) && this.opensWord(at + wanted.length));
    return (whole.length > 0 ? whole : starts).map((at) => ({
      start: this.offsets[at]!,
      end: this.offsets[at + wanted.length - 1]! + 1,
    }));
  }
}

const known = new Map<string, string>();

function lettersOf(character: string): string {
  if (!known.has(character)) known.set(character, fingerprint(character.normalize("NFKD")));
  return known.get(character)!;
}
