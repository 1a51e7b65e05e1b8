/** The one way to read a capture: who may read which file, in which thread, and within how much memory. */
import { deserialize, serialize, setFlagsFromString } from "node:v8";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import { archiveKind } from "../../captures/files/open-capture.ts";
import { FileSource } from "../../captures/files/sources.ts";
import { SpecwireError } from "../../model/errors.ts";
import type { Settings } from "../../model/settings.ts";
import { fileToSend } from "../../system/allowed-paths.ts";
import { absolutePath } from "../../system/locations.ts";
import { startThread, TaskWorker, WorkerCrash } from "../../system/worker.ts";
import type { CallControl, Runtime } from "../runtime.ts";
import { type Job, type JobName, type ResultOf, runJob } from "./jobs.ts";

/** Left to itself, V8 lets a heap grow to four times what is in use. Under so low a ceiling it collects sooner. */
export const WORKER_HEAP = { maxOldGenerationSizeMb: 256, maxYoungGenerationSizeMb: 12 };
/** Further jobs wait, so that a server's analyses together take at most so many of those heaps. */
const MAX_WORKERS = 2;
/** It is read sooner than a thread starts. */
const SMALL_FILE_BYTES = 2 ** 20;
/** A reading that ends sooner has not made its heap large. */
const SHORT_READING_MS = 400;
/** What was read of a large capture is kept for so long after its last use. */
export const KEPT_MS = 30 * 60_000;
const KEPT_RESULT_BYTES = 32 * 2 ** 20;

export type ReadingCall = CallControl & Pick<Runtime, "longLived">;

/** A caller may read any capture, unless the caller is remote. */
export async function capturePath(given: string, settings: Settings): Promise<string> {
  if (!settings.http) return absolutePath(given);
  const { folders, viewerFolders = [], allowPaths } = settings;
  const aliased = viewerFolders.find(({ alias }) => given.startsWith(alias));
  const named = aliased ? aliased.path + given.slice(aliased.alias.length) : given;
  const shared = [...folders, ...viewerFolders].map(({ path }) => path);
  return fileToSend(named, { ...settings, allowPaths: [...allowPaths, ...shared] });
}

export async function readCapture<Name extends JobName>(job: Job<Name>, call: ReadingCall): Promise<ResultOf<Name>> {
  const report = (share: number): void => call.progress({ share, message: "reading the capture" });
  const read = (how: typeof runJob): Promise<ResultOf<Name>> =>
    how(job, report, call.signal) as Promise<ResultOf<Name>>;
  const key = await readingKey(job.path, job);
  if (key === undefined) return read(runJob);
  if (call.oneShot) return read(inThisThread);
  const { results } = call.longLived.get(Readings);
  const kept = results.get(key);
  if (kept) return deserialize(kept);
  const result = await read(inTurn);
  results.set(key, serialize(result));
  return result;
}

/**
 * The same as long as the file and what is asked of it are. Nothing for a small file, which is simply read again.
 * An archive is never small: it can unpack to a thousand times its size.
 */
export async function readingKey(path: string, asked: object): Promise<string | undefined> {
  const file = await FileSource.open(path);
  try {
    const head = Buffer.alloc(4);
    await file.read(head, 0, head.length);
    if (file.size <= SMALL_FILE_BYTES && !archiveKind(head)) return undefined;
    const { createHash } = await import("node:crypto");
    return createHash("sha256").update(file.version).update(JSON.stringify(asked)).digest("base64");
  } finally {
    await file.close();
  }
}

/** Kept as bytes, which have a size, and of which each caller gets a copy of its own. */
class Readings {
  readonly results = new LRUCache<string, Buffer>({
    maxSize: KEPT_RESULT_BYTES,
    sizeCalculation: ({ length }) => length,
    ttl: KEPT_MS,
    ttlAutopurge: true,
    updateAgeOnGet: true,
  });

  async close(): Promise<void> {
    this.results.clear();
  }
}

/** A command has its process to itself, and saves the 35 ms that a thread takes to start. */
const inThisThread: typeof runJob = (job, report, signal) => {
  // Under other flags V8 refuses compiled code, ours and Node's, so the decoders load first.
  const timer = setTimeout(() => setFlagsFromString("--heap-growing-percent=30"), SHORT_READING_MS);
  return runJob(job, report, signal).finally(() => clearTimeout(timer));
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
