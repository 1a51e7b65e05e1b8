/** The one way to read a capture: who may read which file, in which thread, and within how much memory. */
import { setFlagsFromString } from "node:v8";
import pLimit from "p-limit";
import { archiveKind } from "../../captures/files/open-capture.ts";
import { FileSource } from "../../captures/files/sources.ts";
import { SpecwireError } from "../../model/errors.ts";
import type { Settings } from "../../model/settings.ts";
import { fileToSend } from "../../system/allowed-paths.ts";
import { absolutePath } from "../../system/locations.ts";
import { startThread, TaskWorker, WorkerCrash } from "../../system/worker.ts";
import type { CallControl } from "../runtime.ts";
import { type Job, type JobName, type ResultOf, runJob } from "./jobs.ts";

/** Left to itself, V8 lets a heap grow to four times what is in use. Under so low a ceiling it collects sooner. */
const WORKER_HEAP = { maxOldGenerationSizeMb: 256, maxYoungGenerationSizeMb: 12 };
/** Further jobs wait, so that a server's analyses together take at most so many of those heaps. */
const MAX_WORKERS = 2;
/** It is read sooner than a thread starts. */
const SMALL_FILE_BYTES = 2 ** 20;

/** A caller may read any capture, unless the caller is remote. */
export async function capturePath(given: string, settings: Settings): Promise<string> {
  if (!settings.http) return absolutePath(given);
  const folders = [...settings.folders.map((folder) => folder.path), ...(settings.viewerFolders ?? [])];
  return fileToSend(given, { ...settings, allowPaths: [...settings.allowPaths, ...folders] });
}

export async function readCapture<Name extends JobName>(job: Job<Name>, call: CallControl): Promise<ResultOf<Name>> {
  const report = (share: number): void => call.progress({ share, message: "reading the capture" });
  const read = call.oneShot ? inThisThread : (await isSmall(job.path)) ? runJob : inTurn;
  return read(job, report, call.signal) as Promise<ResultOf<Name>>;
}

/** An archive can unpack to a thousand times its size. */
async function isSmall(path: string): Promise<boolean> {
  const file = await FileSource.open(path);
  try {
    const head = Buffer.alloc(4);
    await file.read(head, 0, head.length);
    return file.size <= SMALL_FILE_BYTES && !archiveKind(head);
  } finally {
    await file.close();
  }
}

/** A command has its process to itself, and saves the 35 ms that a thread takes to start. */
const inThisThread: typeof runJob = (job, report, signal) => {
  setFlagsFromString("--heap-growing-percent=30");
  return runJob(job, report, signal);
};

const workers = pLimit(MAX_WORKERS);

/** A call that is cancelled while it waits starts no thread. */
const inTurn: typeof runJob = (job, report, signal) =>
  workers(() => {
    signal?.throwIfAborted();
    return inWorker(job, report, signal);
  });

/** A server's other calls do not wait for it, and its memory is returned. */
const inWorker: typeof runJob = async (job, report, signal) => {
  const worker = new TaskWorker<Job, unknown, number>(() => startThread("capture-worker", WORKER_HEAP));
  try {
    return await worker.runOnce(job, { signal, onProgress: report });
  } catch (cause) {
    if (!(cause instanceof WorkerCrash && cause.isOutOfMemory)) throw cause;
    const problem = `Following the connections of ${job.path} takes more than ${WORKER_HEAP.maxOldGenerationSizeMb} MB.`;
    throw new SpecwireError("unreadable", problem, "Split it by address, or run `specwire capture` on it.", { cause });
  }
};
