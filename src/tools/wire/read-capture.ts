/** Gives a capture a heap of its own. Left to itself, V8 lets one grow to four times what is in use. */
import { on } from "node:events";
import { stat } from "node:fs/promises";
import { setFlagsFromString } from "node:v8";
import { Worker } from "node:worker_threads";
import { SpecwireError } from "../../model/errors.ts";
import { builtFile } from "../../system/build-info.ts";
import type { Context } from "../tool.ts";
import { type Job, type JobName, type ResultOf, runJob } from "./capture-jobs.ts";
import type { Message } from "./capture-worker.ts";

/** Under so low a ceiling V8 also collects sooner. */
const WORKER_HEAP = { maxOldGenerationSizeMb: 256, maxYoungGenerationSizeMb: 12 };
/** It is read sooner than a thread starts. */
const SMALL_FILE_BYTES = 2 ** 20;

export async function readCapture<Name extends JobName>(job: Job<Name>, context: Context): Promise<ResultOf<Name>> {
  const report = (share: number): void => context.progress({ share, message: "reading the capture" });
  // The job says why a file cannot be read.
  const size = (await stat(job.path).catch(() => undefined))?.size ?? 0;
  const read = context.oneShot ? inThisThread : size <= SMALL_FILE_BYTES ? runJob : inWorker;
  return read(job, report, context.signal) as Promise<ResultOf<Name>>;
}

/** A command has its process to itself, and saves the 35 ms that a thread takes to start. */
const inThisThread: typeof runJob = (job, report, signal) => {
  setFlagsFromString("--heap-growing-percent=30");
  return runJob(job, report, signal);
};

/** A server's other calls do not wait for it, and its memory is returned. */
const inWorker: typeof runJob = async (job, report, signal) => {
  const worker = new Worker(builtFile("capture-worker.js"), { workerData: job, resourceLimits: WORKER_HEAP });
  try {
    for await (const [message] of on(worker, "message", { signal }) as AsyncIterable<[Message]>) {
      if ("result" in message) return message.result;
      if ("code" in message) throw new SpecwireError(message.code, message.problem, message.remedy);
      report(message.share);
    }
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code !== "ERR_WORKER_OUT_OF_MEMORY") throw cause;
    const problem = `Following the connections of ${job.path} takes more than ${WORKER_HEAP.maxOldGenerationSizeMb} MB.`;
    throw new SpecwireError("unreadable", problem, "Split it by address, or run `specwire capture` on it.", { cause });
  } finally {
    await worker.on("error", () => {}).terminate();
  }
};
