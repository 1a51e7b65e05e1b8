import { closeSync, openSync, readSync } from "node:fs";

/** Packets are mostly asked for in their order, so one read serves many. */
const READ_AHEAD_BYTES = 1 << 15;

/** Reads a file wherever it is asked to. It opens the file when it must. */
export class FileBytes {
  private file: number | undefined = undefined;
  private window = Buffer.alloc(0);
  private start = 0;

  constructor(private readonly path: string) {}

  at(position: number, length: number): Buffer {
    if (length === 0) return Buffer.alloc(0);
    if (position < this.start || position + length > this.start + this.window.length) {
      this.file ??= openSync(this.path, "r");
      const window = Buffer.allocUnsafe(Math.max(length, READ_AHEAD_BYTES));
      this.window = window.subarray(0, readSync(this.file, window, 0, window.length, position));
      this.start = position;
    }
    return this.window.subarray(position - this.start, position - this.start + length);
  }

  close(): void {
    if (this.file !== undefined) closeSync(this.file);
    this.file = undefined;
  }
}
