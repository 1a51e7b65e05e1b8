/** Numbers that are only ever added to, outside the heap. */
export class Column<Numbers extends Int32Array | Uint32Array | Float64Array> {
  length = 0;
  private numbers: Numbers;

  constructor(private readonly Kind: new (length: number) => Numbers) {
    this.numbers = new Kind(1024);
  }

  get byteLength(): number {
    return this.numbers.byteLength;
  }

  at(position: number): number {
    return this.numbers[position]!;
  }

  push(value: number): void {
    if (this.length === this.numbers.length) this.grow();
    this.numbers[this.length++] = value;
  }

  /** The position of the first number that is not below `value`, if they never fall. */
  firstFrom(value: number): number {
    let low = 0;
    for (let high = this.length; low < high; ) {
      const middle = (low + high) >>> 1;
      if (this.numbers[middle]! < value) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** Empties it. What it gives lasts until the next `push`. */
  drain(): Numbers {
    const all = this.numbers.subarray(0, this.length) as Numbers;
    this.length = 0;
    return all;
  }

  private grow(): void {
    const larger = new this.Kind(Math.ceil(1.5 * this.length));
    larger.set(this.numbers);
    this.numbers = larger;
  }
}
