/** Indexing runs in child processes: the server stays responsive, gets their memory back, and keeps its stdout. */
import { fork } from "node:child_process";
import type { ModelFiles } from "../../embedding/model-files.ts";
import { messageOf, SpecwireError } from "../../model/errors.ts";
import { builtFile } from "../../system/build-info.ts";
import { isDamage } from "../../system/sqlite.ts";
import type { FoundFile } from "../scan.ts";

export interface ReadJob {
  cacheDir: string;
  files: FoundFile[];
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

/** `done` is the share of a file's pages that is read. */
export type JobProgress = { path: string; done: number } | "stored";
type Report = { progress: JobProgress } | { failure: Failure };

export interface Failure {
  message: string;
  /** SQLite's, so that a damaged cache is known as such across processes. */
  errcode?: number;
}

export function toFailure(error: unknown): Failure {
  return { message: messageOf(error), errcode: (error as Failure).errcode };
}

export function fromFailure({ message, errcode }: Failure): Error {
  return Object.assign(new Error(message), { errcode });
}

export function runJob<Name extends keyof Jobs>(
  name: Name,
  job: Jobs[Name],
  signal: AbortSignal,
  onProgress?: (progress: JobProgress) => void,
): Promise<void> {
  return new Promise((resolve, reject) => {
    const child = fork(builtFile(`${name}.js`), {
      stdio: ["ignore", 2, 2, "ipc"],
      execArgv: [],
      signal,
      killSignal: "SIGKILL",
    });
    let failure: Failure | undefined;
    child.on("message", (report: Report) => {
      if ("failure" in report) failure = report.failure;
      else onProgress?.(report.progress);
    });
    child.on("error", reject);
    child.on("close", (code, killedBy) => {
      if (code === 0) return resolve();
      const error = fromFailure(failure ?? { message: `its process ended with ${killedBy ?? `status ${code}`}` });
      const remedy = `Check the free space and rights of ${job.cacheDir}, then call refresh_index or run \`specwire index\`.`;
      reject(isDamage(error) ? error : new SpecwireError("unavailable", `Indexing stopped: ${error.message}.`, remedy));
    });
    child.send(job);
  });
}

/** The child's side. It ends with its parent, however that ends. */
export function serveJob<Job>(work: (job: Job, report: (progress: JobProgress) => void) => Promise<void>): void {
  const send = (report: Report, then = (): void => {}): void => void process.send!(report, undefined, {}, then);
  // An ordinary exit would wait for a worker thread that hangs.
  process.on("disconnect", () => process.kill(process.pid, "SIGKILL"));
  process.once("message", (job: Job) => {
    work(job, (progress) => send({ progress })).then(
      () => send({ progress: "stored" }, () => process.exit(0)),
      (error) => send({ failure: toFailure(error) }, () => process.exit(1)),
    );
  });
}
