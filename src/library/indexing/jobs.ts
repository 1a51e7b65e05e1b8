/** Indexing runs in child processes: the server stays responsive, gets their memory back, and keeps its stdout. */
import type { ModelFiles } from "../../embedding/model-files.ts";
import type { Identity } from "../../model/document.ts";
import { messageOf, SpecwireError } from "../../model/errors.ts";
import { isDamage } from "../../system/sqlite.ts";
import { startProcess, TaskWorker } from "../../system/worker.ts";
import type { FoundFile } from "../scan.ts";

export interface FileToRead extends FoundFile {
  /** Set if it is indexed already, and these pages of it are to be read by OCR. */
  scannedPages?: number[];
}

export interface ReadJob {
  cacheDir: string;
  files: FileToRead[];
  /** Documents to be made of their chapters, which are given by their hashes. */
  joins: { hash: string; identity: Identity; chapters: string[] }[];
  removed: string[];
  retryFailed: boolean;
}

export interface EmbedJob {
  cacheDir: string;
  model: ModelFiles;
  /** A sealed index that holds the documents, in place of the cache's. */
  sealedIndex?: string;
  /** Content hashes, in the order in which to embed them. */
  documents: string[];
  threads: number;
}

interface Jobs {
  "read-process": ReadJob;
  "embed-process": EmbedJob;
}

/** `done` is the share of a file's pages that is read. A `failure` is one that the index does not record. */
export type JobProgress = { path: string; done: number } | { path: string; stamp: string; failure: string } | "stored";

export async function runJob<Name extends keyof Jobs>(
  name: Name,
  job: Jobs[Name],
  signal: AbortSignal,
  onProgress?: (progress: JobProgress) => void,
): Promise<void> {
  try {
    await new TaskWorker<Jobs[Name], void, JobProgress>(() => startProcess(name)).runOnce(job, { signal, onProgress });
  } catch (cause) {
    if (signal.aborted || isDamage(cause)) throw cause;
    const remedy = `Check the free space and rights of ${job.cacheDir}, then call refresh_index.`;
    throw new SpecwireError("unavailable", `Indexing stopped: ${messageOf(cause)}.`, remedy, { cause });
  }
}
