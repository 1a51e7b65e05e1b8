import type { FileHandle } from "node:fs/promises";
import { setImmediate as nextTurn } from "node:timers/promises";

/** Also the largest record. Other calls get their turn between chunks. */
export const CHUNK_BYTES = 1 << 20;

/** A file a chunk at a time. The next chunk is read while this one is worked on. */
export class Chunks {
  /** The last call could add nothing. */
  isExhausted = false;
  /** Each has room in front for the unfinished record of the chunk before. */
  private readonly buffers = [Buffer.allocUnsafe(2 * CHUNK_BYTES), Buffer.allocUnsafe(2 * CHUNK_BYTES)];
  private current: Buffer = Buffer.alloc(0);
  /** Where in the file `current` ends. */
  private end = 0;
  private ahead: Promise<number>;

  constructor(
    private readonly file: FileHandle,
    private readonly size: number,
  ) {
    this.ahead = this.read();
  }

  /** The bytes from `position` on, as far as they are at hand. They last until the next call. */
  async from(position: number): Promise<Buffer> {
    await nextTurn();
    if (position > this.end) {
      await this.ahead;
      this.end = position;
      this.ahead = this.read();
    }
    const added = await this.ahead;
    const rest = this.current.subarray(this.current.length - (this.end - position));
    const buffer = this.buffers.reverse()[1]!;
    rest.copy(buffer, CHUNK_BYTES - rest.length);
    this.current = buffer.subarray(CHUNK_BYTES - rest.length, CHUNK_BYTES + added);
    this.end += added;
    this.isExhausted = added === 0;
    this.ahead = this.read();
    return this.current;
  }

  private read(): Promise<number> {
    const length = Math.max(0, Math.min(CHUNK_BYTES, this.size - this.end));
    const reading = this.file.read(this.buffers[0]!, CHUNK_BYTES, length, this.end).then(({ bytesRead }) => bytesRead);
    // A read that is never waited for must not end the process if it fails.
    reading.catch(() => {});
    return reading;
  }
}
