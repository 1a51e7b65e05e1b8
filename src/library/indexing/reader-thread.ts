import type { Format } from "../../documents/formats.ts";
import type { PageShare } from "../../documents/pdf/shared-pages.ts";
import type { Identity } from "../../model/document.ts";
import { messageOf, SpecwireError } from "../../model/errors.ts";
import { startThread, TaskWorker, WorkerCrash } from "../../system/worker.ts";
import type { Summary } from "../store/prepare.ts";
import { cpuMeter } from "./cpu-budget.ts";

export interface FileRequest {
  bytes: Uint8Array;
  format: Format;
  fileName: string;
  /** Without it, the document is only tried. */
  store?: { cacheDir: string; hash: string };
  /** The pages to read by OCR. */
  scannedPages?: number[];
  pageShare?: PageShare;
}

/** Reads pages of a PDF that another thread indexes. */
export interface HelpRequest {
  bytes: Uint8Array;
  helpWith: PageShare;
}

/** Makes one document of several that the index holds. */
export interface JoinRequest {
  chapters: string[];
  identity: Identity;
  store: { cacheDir: string; hash: string };
}

export type ReadRequest = FileRequest | JoinRequest | HelpRequest;
export type ReadProgress = { pagesDone: number; pages: number } | { scansDone: number; scans: number } | "storing";

export interface Failure {
  /** Why the document could not be read. */
  failure: string;
  /** It is the document's own fault, and another try would end alike. */
  isLasting: boolean;
}

export type ReadOutcome = { summary: Summary; failure?: undefined } | Failure;

/** In seconds of CPU time. An ordinary page takes milliseconds, a scanned one seconds. */
const ALLOWANCE = { page: 20, scan: 180, layoutPerPage: 0.02, perMegabyteWithoutPages: 20 };
/** Of the time that a document takes; the rest is layout and storing. */
const PAGES_SHARE = 0.9;
const MAX_HEAP_MB = 3072;
/** Most of what a page allocates is garbage by the next, and need never be copied. */
const YOUNG_HEAP_MB = 96;
const NO_MEMORY = /alloc|out of memory/i;
const REPAIR = "Download it again, or save a repaired copy, such as with `qpdf`.";

/** A thread that reads documents into the index, and is replaced when one hangs or breaks it. */
export class ReaderThread {
  private readonly worker = new TaskWorker<ReadRequest, Summary | undefined, ReadProgress>(() =>
    startThread("read-worker", { maxOldGenerationSizeMb: MAX_HEAP_MB, maxYoungGenerationSizeMb: YOUNG_HEAP_MB }),
  );

  /** @throws if the index cannot be written, which is no fault of the document */
  async read(request: FileRequest, onShare?: (share: number) => void): Promise<ReadOutcome> {
    const hang = new AbortController();
    let endWatch = (): void => {};
    let isStoring = false;
    const allow = (seconds: number, where: string): void => {
      endWatch();
      const problem = `It hangs the reader, which timed out after ${Math.round(seconds)} s of CPU time ${where}.`;
      endWatch = cpuMeter.watch(1000 * seconds, () => hang.abort(new SpecwireError("unreadable", problem, REPAIR)));
    };
    const onProgress = (progress: ReadProgress): void => {
      if (progress === "storing") {
        isStoring = true;
        // It still takes its share of the process's time.
        allow(Number.POSITIVE_INFINITY, "");
      } else if ("scans" in progress) {
        allow(ALLOWANCE.scan, "in OCR");
        onShare?.((PAGES_SHARE * progress.scansDone) / progress.scans);
      } else {
        const { pagesDone, pages } = progress;
        allow(ALLOWANCE.page + (pagesDone === pages ? pages * ALLOWANCE.layoutPerPage : 0), `after page ${pagesDone}`);
        if (!request.scannedPages) onShare?.((PAGES_SHARE * pagesDone) / pages);
      }
    };
    const megabytes = request.format === "pdf" ? 0 : request.bytes.length / 2 ** 20;
    allow(ALLOWANCE.page + megabytes * ALLOWANCE.perMegabyteWithoutPages, "at its start");
    try {
      return { summary: (await this.worker.run(request, { signal: hang.signal, onProgress }))! };
    } catch (error) {
      if (isStoring && !(error instanceof WorkerCrash)) throw error;
      return failureOf(error);
    } finally {
      endWatch();
    }
  }

  /** @param ended by the end of the reading. A page that hangs or breaks a helper is left for the reader to judge. */
  async help(request: HelpRequest, ended: AbortSignal): Promise<void> {
    // Otherwise its time would be charged to the reader.
    const endWatch = cpuMeter.watch(Number.POSITIVE_INFINITY, () => {});
    await this.worker.run(request, { signal: ended }).catch(() => {});
    endWatch();
  }

  async join(request: JoinRequest): Promise<void> {
    await this.worker.run(request);
  }

  stop(): Promise<void> {
    return this.worker.close();
  }
}

/** Only a reader's own verdict lasts. Whatever else ended it may have been a lack of memory. */
export function failureOf(error: unknown): Failure {
  if (error instanceof SpecwireError) return { failure: error.message, isLasting: !NO_MEMORY.test(error.message) };
  const remedy = "If memory was short, call refresh_index. Otherwise: ";
  return { failure: `It broke the reader (${messageOf(error)}). ${remedy}${REPAIR}`, isLasting: false };
}
