import { setImmediate as nextTurn } from "node:timers/promises";
import { type ByteSource, UnpackedSource } from "./sources.ts";

/** Also the largest record. Other calls get their turn between chunks. */
export const CHUNK_BYTES = 1 << 20;

/** Nothing for bytes that are not a part of the chunk at hand. */
export type PositionInFile = (bytes: Buffer) => number | undefined;

/** Bytes a chunk at a time, through two buffers. The next chunk is read while this one is worked on. */
export class Chunks {
  /** The last call could add nothing. */
  isExhausted = false;
  /** How many bytes have come. */
  end = 0;
  /** Each has room in front for the unfinished record of the chunk before. */
  private readonly buffers = [Buffer.allocUnsafe(2 * CHUNK_BYTES), Buffer.allocUnsafe(2 * CHUNK_BYTES)];
  private current: Buffer = Buffer.alloc(0);
  private ahead: Promise<number>;

  /** @param onChunk may throw, to end the reading */
  constructor(
    readonly source: ByteSource,
    private readonly onChunk: () => void,
  ) {
    this.ahead = this.read();
  }

  /** The bytes from `position` on, as far as they are at hand. They last until the next call. */
  async from(position: number): Promise<Buffer> {
    do {
      await nextTurn();
      this.onChunk();
      const added = await this.ahead;
      const rest = this.current.subarray(this.current.length - Math.max(0, this.end - position));
      const buffer = this.buffers.reverse()[1]!;
      rest.copy(buffer, CHUNK_BYTES - rest.length);
      this.current = buffer.subarray(CHUNK_BYTES - rest.length, CHUNK_BYTES + added);
      this.end += added;
      this.isExhausted = added === 0;
      this.ahead = this.read();
    } while (position > this.end && !this.isExhausted);
    return this.current.subarray(Math.max(0, this.current.length - (this.end - position)));
  }

  readonly positionOf: PositionInFile = (bytes) => {
    const { current } = this;
    if (bytes.buffer !== current.buffer) return undefined;
    return this.end - current.length + bytes.byteOffset - current.byteOffset;
  };

  /** The chunk at hand and all that follow. Each lasts until the next is asked for. */
  async *remaining(): AsyncIterable<Buffer> {
    for (let chunk = this.current; chunk.length > 0; chunk = await this.from(this.end)) yield chunk;
  }

  /** Chunks of what is unpacked from these. */
  of(pieces: AsyncIterable<Buffer> | Buffer[]): Chunks {
    return new Chunks(new UnpackedSource(pieces), this.onChunk);
  }

  private read(): Promise<number> {
    const reading = this.source.read(this.buffers[0]!, CHUNK_BYTES, CHUNK_BYTES);
    // A read that is never waited for must not end the process if it fails.
    reading.catch(() => {});
    return reading;
  }
}
