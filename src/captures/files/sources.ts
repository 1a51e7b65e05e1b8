/** Where the bytes of a capture come from: the file itself, or what is unpacked from it. */
import { type FileHandle, open, stat } from "node:fs/promises";
import { messageOf, SpecwireError } from "../../model/errors.ts";

export interface ByteSource {
  /** Takes the next `length` bytes. @returns how many there were, which is fewer only at the end */
  read(into: Buffer, at: number, length: number): Promise<number>;
  /** Why the bytes ended early. */
  readonly flaw?: string;
  /** If it is known in advance. */
  readonly size?: number;
}

/** A few megabytes of an archive can unpack to more than could be read in an hour. */
export const MAX_STREAMED_GB = 4;
export const MAX_STREAMED_BYTES = MAX_STREAMED_GB * 2 ** 30;

/** A file as far as it reached when it was opened, so that one which is still being written has an end. */
export class FileSource implements ByteSource {
  isClosed = false;
  private position = 0;

  private constructor(
    private readonly file: FileHandle,
    readonly size: number,
    /** Differs once the file has been written to or replaced. */
    readonly version: string,
  ) {}

  static async open(path: string): Promise<FileSource> {
    try {
      // Opening a pipe would wait for a writer.
      const found = await stat(path);
      const version = [found.dev, found.ino, found.size, found.mtimeMs, found.ctimeMs].join();
      if (found.isFile()) return new FileSource(await open(path), found.size, version);
    } catch (cause) {
      if ((cause as NodeJS.ErrnoException).code === "ENOENT") {
        throw new SpecwireError("not_found", `There is no file ${path}.`, "Check the path.", { cause });
      }
      const problem = `Cannot read ${path}: ${messageOf(cause)}.`;
      throw new SpecwireError("unreadable", problem, "Check the path and its permissions.", { cause });
    }
    throw new SpecwireError("bad_input", `${path} is not a regular file.`, "Give the path of a file.");
  }

  get shareRead(): number {
    return this.position / this.size;
  }

  async read(into: Buffer, at: number, length: number): Promise<number> {
    const { bytesRead } = await this.file.read(into, at, Math.min(length, this.size - this.position), this.position);
    this.position += bytesRead;
    return bytesRead;
  }

  async hasGrown(): Promise<boolean> {
    return (await this.file.stat()).size > this.size;
  }

  close(): Promise<void> {
    this.isClosed = true;
    return this.file.close();
  }
}

/** Pieces of any size, as a decompressor gives them. If it fails, what came before still counts. */
export class UnpackedSource implements ByteSource {
  flaw: string | undefined = undefined;
  private readonly pieces: AsyncIterator<Buffer> | Iterator<Buffer>;
  private piece: Buffer = Buffer.alloc(0);
  private total = 0;

  constructor(pieces: AsyncIterable<Buffer> | Buffer[]) {
    this.pieces = Array.isArray(pieces) ? pieces.values() : pieces[Symbol.asyncIterator]();
  }

  async read(into: Buffer, at: number, length: number): Promise<number> {
    let filled = 0;
    while (filled < length && (this.piece.length > 0 || (await this.advance()))) {
      const copied = this.piece.copy(into, at + filled, 0, length - filled);
      this.piece = this.piece.subarray(copied);
      filled += copied;
    }
    return filled;
  }

  private async advance(): Promise<boolean> {
    if (this.total >= MAX_STREAMED_BYTES) this.flaw = `Only the first ${MAX_STREAMED_GB} GB of an archive are read.`;
    if (this.flaw) return false;
    try {
      const { done, value } = await this.pieces.next();
      if (done) return false;
      this.piece = value;
      this.total += value.length;
      return true;
    } catch (error) {
      this.flaw = `The archive is damaged (${messageOf(error)}).`;
      return false;
    }
  }
}
