import { stat } from "node:fs/promises";
import { basename } from "node:path";
import { formatOf } from "../../documents/formats.ts";
import { messageOf, SpecwireError } from "../../model/errors.ts";
import { takeLock } from "../../system/sqlite.ts";
import { FileOpener, membersOf } from "../archives.ts";
import { contentKey, type FoundFile, isArchive, MAX_FILE_MB, stampOf } from "../scan.ts";
import type { IndexWriter } from "../store/index-writer.ts";
import { ocrHash } from "../store/schema.ts";
import type { FileToRead, JobProgress, ReadJob } from "./jobs.ts";
import { type Failure, failureOf, type ReaderThread } from "./reader-thread.ts";
import type { SharedReadings } from "./shared-readings.ts";

/** Brings single files into the index, for the threads of one process. */
export class FileIndexer {
  private readonly opener = new FileOpener();
  /** By path, for the files that had to wait. */
  private readonly hashes = new Map<string, string>();

  constructor(
    private readonly job: ReadJob,
    private readonly writer: IndexWriter,
    private readonly readings: SharedReadings,
    private readonly report: (progress: JobProgress) => void,
  ) {}

  /** @returns false if another thread or process is reading the same content */
  async index(file: FileToRead, thread: ReaderThread): Promise<boolean> {
    if (file.size > MAX_FILE_MB * 2 ** 20) {
      return this.record(file, "", { failure: `It is larger than ${MAX_FILE_MB} MB. Split it.`, isLasting: true });
    }
    if (this.isLocked(file)) return false;
    let bytes: Buffer;
    try {
      bytes = await this.opener.read(file);
      // A file that is still being written is found by the next scan.
      if (!file.archive && stampOf(await stat(file.path)) !== file.stamp) return true;
    } catch (error) {
      const failure = `It cannot be opened (${messageOf(error)}). Check its permissions.`;
      return this.record(file, "", error instanceof SpecwireError ? failureOf(error) : { failure, isLasting: false });
    }
    const content = contentKey(bytes, file.path);
    const hash = file.scannedPages ? ocrHash(content) : content;
    this.hashes.set(file.path, hash);
    const release = takeLock(this.job.cacheDir, hash);
    if (!release) return false;
    try {
      return this.record(file, hash, await this.store(file, bytes, hash, thread));
    } finally {
      release();
    }
  }

  private async store(
    file: FileToRead,
    bytes: Buffer,
    hash: string,
    thread: ReaderThread,
  ): Promise<Failure | undefined> {
    const { cacheDir, retryFailed } = this.job;
    if (this.writer.hasDocument(hash)) return undefined;
    const known = retryFailed ? undefined : this.writer.knownFailure(hash);
    if (known) return { failure: known, isLasting: true };
    if (isArchive(file.name)) return this.list(bytes, hash);
    const { path, scannedPages } = file;
    const request = {
      bytes,
      format: formatOf(path)!,
      fileName: basename(path),
      store: { cacheDir, hash },
      scannedPages,
    };
    const reading = await this.readings.read(request, thread, (done) => this.report({ path, done }));
    return reading.failure === undefined ? undefined : reading;
  }

  private list(archive: Buffer, hash: string): Failure | undefined {
    try {
      this.writer.addArchive(hash, membersOf(archive));
      return undefined;
    } catch (error) {
      if (!(error instanceof SpecwireError)) throw error;
      return failureOf(error);
    }
  }

  /** OCR adds to a file that is recorded already, and takes nothing from it by failing. */
  private record({ path, stamp, scannedPages }: FileToRead, hash: string, outcome: Failure | undefined): true {
    if (outcome && (scannedPages || !outcome.isLasting)) this.report({ path, stamp, failure: outcome.failure });
    else if (!scannedPages) this.writer.recordFile({ path, stamp, hash, failure: outcome?.failure ?? null });
    return true;
  }

  private isLocked({ path }: FoundFile): boolean {
    const hash = this.hashes.get(path);
    if (!hash) return false;
    const release = takeLock(this.job.cacheDir, hash);
    release?.();
    return !release;
  }
}
