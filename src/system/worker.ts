/** The owner's side of a worker: a thread or a child process whose entry calls `serveTask`. */
import { fork } from "node:child_process";
import type { EventEmitter } from "node:events";
import { type ResourceLimits, Worker } from "node:worker_threads";
import { messageOf } from "../model/errors.ts";
import { unlessAborted } from "./abort.ts";
import { builtFile } from "./build-info.ts";
import { fromSent, type WorkerMessage } from "./worker-protocol.ts";

/** The worker ended before it answered. */
export class WorkerCrash extends Error {
  constructor(
    message: string,
    readonly isOutOfMemory = false,
  ) {
    super(message);
  }
}

interface RunningWorker {
  /** Emits "message", and "crash" with a WorkerCrash when it ends. */
  events: EventEmitter;
  send(request: unknown): void;
  stop(): Promise<unknown>;
  /** Whether it keeps the process alive. */
  hold?(isHeld: boolean): void;
}

interface RunOptions<Progress> {
  /** Ends the worker, since its task may be stuck where it cannot see a signal. */
  signal?: AbortSignal;
  /** Counted from when the request's turn comes. */
  timeoutMs?: number;
  onProgress?: (progress: Progress) => void;
}

/** Runs requests in turn. It starts with the first, and anew after one that failed. */
export class TaskWorker<Request, Result, Progress = never> {
  private running?: RunningWorker;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly start: () => RunningWorker) {}

  run(request: Request, options: RunOptions<Progress> = {}): Promise<Result> {
    const result = this.queue.then(() => this.runNow(request, options));
    this.queue = result.catch(() => {});
    return result;
  }

  /** For a worker that has only this to do: its memory is returned before the answer is. */
  runOnce(request: Request, options?: RunOptions<Progress>): Promise<Result> {
    return this.run(request, options).finally(() => this.close());
  }

  async close(): Promise<void> {
    const { running } = this;
    this.running = undefined;
    await running?.stop();
  }

  private async runNow(request: Request, { signal, timeoutMs, onProgress }: RunOptions<Progress>): Promise<Result> {
    signal?.throwIfAborted();
    const { events, send, stop, hold } = this.running ?? this.startAnew();
    let stopListening = (): void => {};
    try {
      const answered = new Promise<Result>((resolve, reject) => {
        const onMessage = (message: WorkerMessage<Result, Progress>): void => {
          if ("progress" in message) onProgress?.(message.progress);
          else if ("error" in message) reject(fromSent(message.error));
          else resolve(message.result);
        };
        const timer =
          timeoutMs && setTimeout(() => reject(new Error(`it took more than ${timeoutMs / 1000} s`)), timeoutMs);
        events.on("message", onMessage).on("crash", reject);
        stopListening = () => {
          clearTimeout(timer);
          hold?.(false);
          events.off("message", onMessage).off("crash", reject);
        };
        hold?.(true);
        send(request);
      });
      // It is stopped at once, since the owner's process may exit before a promise's handlers run.
      return await unlessAborted(answered, signal, stop).finally(stopListening);
    } catch (error) {
      await this.close();
      throw error;
    }
  }

  private startAnew(): RunningWorker {
    const running = this.start();
    running.events.once("crash", () => {
      if (this.running === running) this.running = undefined;
    });
    this.running = running;
    return running;
  }
}

/** @param entry one of the build's entry points */
export function startThread(entry: string, resourceLimits?: ResourceLimits): RunningWorker {
  // The flags of a program that uses specwire as a library are not meant for its workers.
  const thread = new Worker(builtFile(`${entry}.mjs`), { resourceLimits, execArgv: [] });
  thread.on("error", (error: NodeJS.ErrnoException) => {
    thread.emit("crash", new WorkerCrash(messageOf(error), error.code === "ERR_WORKER_OUT_OF_MEMORY"));
  });
  thread.on("exit", (status) => thread.emit("crash", new WorkerCrash(`its thread ended with status ${status}`)));
  return {
    events: thread,
    send: (request) => thread.postMessage(request),
    stop: () => thread.terminate(),
    hold: (isHeld) => (isHeld ? thread.ref() : thread.unref()),
  };
}

/** A process gives all of its memory back, and cannot write to the owner's stdout. */
export function startProcess(entry: string): RunningWorker {
  const child = fork(builtFile(`${entry}.mjs`), { stdio: ["ignore", 2, 2, "ipc"], execArgv: [] });
  const ended = new Promise((done) => child.on("close", done));
  child.on("error", (error) => child.emit("crash", new WorkerCrash(messageOf(error))));
  child.on("close", (status, killedBy) => {
    child.emit("crash", new WorkerCrash(`its process ended with ${killedBy ?? `status ${status}`}`));
  });
  const stop = (): Promise<unknown> => {
    child.kill("SIGKILL");
    return ended;
  };
  return { events: child, send: (request) => child.send(request as object), stop };
}
