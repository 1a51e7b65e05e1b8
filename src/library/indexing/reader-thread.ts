import { Worker } from "node:worker_threads";
import type { Format } from "../../documents/formats.ts";
import { messageOf } from "../../model/errors.ts";
import { builtFile } from "../../system/build-info.ts";
import type { Summary } from "../store/prepare.ts";
import { type Failure, fromFailure } from "./jobs.ts";

export interface ReadRequest {
  bytes: Uint8Array;
  format: Format;
  /** Without it, the document is only tried. */
  store?: { cacheDir: string; hash: string };
}

export type ReadReply =
  | { kind: "page"; done: number; total: number }
  | { kind: "storing" }
  | { kind: "read"; summary: Summary }
  | { kind: "unreadable"; reason: string }
  | { kind: "store failed"; failure: Failure };

/** `failure` says why the document cannot be read. */
type Reading = { summary: Summary; failure?: undefined } | { failure: string };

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

  async read(request: ReadRequest, onProgress?: (share: number) => void): Promise<Reading> {
    this.worker ??= new Worker(builtFile("read-worker.js"), {
      resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MB, maxYoungGenerationSizeMb: YOUNG_HEAP_MB },
    });
    const { worker } = this;
    let timer: NodeJS.Timeout | undefined;
    const reading = await new Promise<Reading>((resolve, reject) => {
      const allow = (where: string, extraMs = 0): void => {
        clearTimeout(timer);
        const failure = `It hangs the reader, which timed out after ${PAGE_TIMEOUT_S} s ${where}. ${REPAIR}`;
        timer = setTimeout(() => resolve({ failure }), PAGE_TIMEOUT_S * 1000 + extraMs);
      };
      worker.on("error", (error) => resolve({ failure: `It broke the reader (${messageOf(error)}). ${REPAIR}` }));
      worker.on("message", (reply: ReadReply) => {
        if (reply.kind === "page") {
          allow(`after page ${reply.done}`, reply.done === reply.total ? reply.total * LAYOUT_MS_PER_PAGE : 0);
          onProgress?.((0.9 * reply.done) / reply.total);
        } else if (reply.kind === "storing") clearTimeout(timer);
        else if (reply.kind === "store failed") reject(fromFailure(reply.failure));
        else resolve(reply.kind === "unreadable" ? { failure: reply.reason } : reply);
      });
      allow("at its start");
      worker.postMessage(request);
    }).finally(() => clearTimeout(timer));
    worker.removeAllListeners("message").removeAllListeners("error");
    if (reading.failure) await this.stop();
    return reading;
  }

  async stop(): Promise<void> {
    await this.worker?.on("error", () => {}).terminate();
    this.worker = undefined;
  }
}
