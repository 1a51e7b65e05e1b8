/** Some hundred records of plain values, compressed together. Neighbouring packets are much alike, and take a few bytes each. */
import { deserialize, serialize } from "node:v8";
import { brotliCompressSync, brotliDecompressSync, constants } from "node:zlib";
import { Column } from "./column.ts";

/** A word is a whole number from 0 up, or else the complement of a position in the block's values. */
interface Content {
  words: Int32Array;
  values: unknown[];
  /** Where each record begins in `words`. */
  starts: number[];
}

/** Every block's first values, which are too frequent to look up. */
const USUAL = [undefined, Number.NaN];
const [UNDEFINED, NOT_A_NUMBER] = [~0, ~1];
const QUICKEST = { params: { [constants.BROTLI_PARAM_QUALITY]: 0 } };

export class BlockWriter {
  private readonly words = new Column(Int32Array);
  private values: unknown[] = [...USUAL];
  private starts: number[] = [];
  private readonly wordOf = new Map<unknown, number>();
  private copiedBytes = 0;

  get records(): number {
    return this.starts.length;
  }

  /** Roughly, before compression. */
  get byteLength(): number {
    return Int32Array.BYTES_PER_ELEMENT * this.words.length + this.copiedBytes;
  }

  beginRecord(): void {
    this.starts.push(this.words.length);
  }

  number(value: number): void {
    if ((value | 0) === value && value >= 0) this.words.push(value);
    else if (Number.isNaN(value)) this.words.push(NOT_A_NUMBER);
    else this.value(value);
  }

  /** @param value plain data, which must not change until the block is sealed */
  value(value: unknown): void {
    let word = value === undefined ? UNDEFINED : this.wordOf.get(value);
    if (word === undefined) {
      word = ~(this.values.push(value) - 1);
      this.wordOf.set(value, word);
    }
    this.words.push(word);
  }

  copy(bytes: Buffer): void {
    this.copiedBytes += bytes.length;
    this.value(Buffer.from(bytes));
  }

  /** Gives the block, and begins the next. */
  seal(): Uint8Array {
    const content: Content = { words: this.words.drain(), values: this.values, starts: this.starts };
    [this.values, this.starts, this.copiedBytes] = [[...USUAL], [], 0];
    this.wordOf.clear();
    // A copy, since zlib gives a part of a larger buffer.
    return new Uint8Array(brotliCompressSync(serialize(content), QUICKEST));
  }
}

export class BlockReader {
  private readonly content: Content;
  private position = 0;

  constructor(block: Uint8Array) {
    this.content = deserialize(brotliDecompressSync(block));
  }

  seek(record: number): void {
    this.position = this.content.starts[record]!;
  }

  /** Whatever was written next. */
  next<Value = number>(): Value {
    const word = this.content.words[this.position++]!;
    return (word >= 0 ? word : this.content.values[~word]) as Value;
  }
}
