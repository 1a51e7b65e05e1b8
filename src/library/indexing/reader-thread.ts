import { Worker } from "node:worker_threads";
import type { Format } from "../../documents/formats.ts";
import { messageOf } from "../../model/errors.ts";
import { builtFile } from "../../system/build-info.ts";
import { type Failure, fromFailure } from "./jobs.ts";

export interface ReadRequest {
  cacheDir: string;
  hash: string;
  bytes: Uint8Array;
  format: Format;
}

export type ReadReply =
  | { kind: "page"; done: number; total: number }
  | { kind: "storing" }
  | { kind: "stored" }
  | { kind: "unreadable"; reason: string }
  | { kind: "store failed"; failure: Failure };

/** An ordinary page takes milliseconds. */
const PAGE_TIMEOUT_S = 20;
const LAYOUT_MS_PER_PAGE = 20;
const MAX_HEAP_MB = 3072;
/** Most of what a page allocates is garbage by the next, and need never be copied. */
const YOUNG_HEAP_MB = 96;
const REPAIR = "Download it again, or save a repaired copy, such as with `qpdf`.";

/** A thread that reads documents into the index, and is replaced when one hangs or breaks it. */
export class ReaderThread {
  private worker?: Worker;

  /** @returns why the document cannot be read, or nothing once it is stored */
  async index(request: ReadRequest, onProgress: (share: number) => void): Promise<string | undefined> {
    this.worker ??= new Worker(builtFile("read-worker.js"), {
      resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MB, maxYoungGenerationSizeMb: YOUNG_HEAP_MB },
    });
    const { worker } = this;
    let timer: NodeJS.Timeout | undefined;
    const failure = await new Promise<string | undefined>((resolve, reject) => {
      const allow = (where: string, extraMs = 0): void => {
        clearTimeout(timer);
        const reason = `It hangs the reader, which timed out after ${PAGE_TIMEOUT_S} s ${where}. ${REPAIR}`;
        timer = setTimeout(() => resolve(reason), PAGE_TIMEOUT_S * 1000 + extraMs);
      };
      worker.on("error", (error) => resolve(`It broke the reader (${messageOf(error)}). ${REPAIR}`));
      worker.on("message", (reply: ReadReply) => {
        if (reply.kind === "page") {
          allow(`after page ${reply.done}`, reply.done === reply.total ? reply.total * LAYOUT_MS_PER_PAGE : 0);
          onProgress((0.9 * reply.done) / reply.total);
        } else if (reply.kind === "storing") clearTimeout(timer);
        else if (reply.kind === "store failed") reject(fromFailure(reply.failure));
        else resolve(reply.kind === "unreadable" ? reply.reason : undefined);
      });
      allow("at its start");
      worker.postMessage(request);
    }).finally(() => clearTimeout(timer));
    worker.removeAllListeners("message").removeAllListeners("error");
    if (failure) await this.stop();
    return failure;
  }

  async stop(): Promise<void> {
    await this.worker?.on("error", () => {}).terminate();
    this.worker = undefined;
  }
}
