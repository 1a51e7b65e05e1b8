import { setTimeout as sleep } from "node:timers/promises";
import { newPageShare, pagesLeft } from "../../documents/pdf/shared-pages.ts";
import type { FileRequest, HelpRequest, ReaderThread, ReadOutcome } from "./reader-thread.ts";

/** With fewer, the reader is done before a helper has opened the file and its fonts. */
const MIN_PAGES_LEFT = 30;
/** Each helper holds two copies of the file. */
const MAX_SHARED_BYTES = 64 * 2 ** 20;
const POLL_MS = 20;

/** The PDFs that a process is reading, so that a thread without a file of its own can help with their pages. */
export class SharedReadings {
  private readonly open = new Map<HelpRequest, AbortSignal>();
  private started = 0;

  async read(request: FileRequest, thread: ReaderThread, onShare: (share: number) => void): Promise<ReadOutcome> {
    // What OCR makes of a page depends on the pages before it.
    const isShared = request.format === "pdf" && !request.scannedPages && request.bytes.length <= MAX_SHARED_BYTES;
    if (!isShared) return thread.read(request, onShare);
    const help = { bytes: request.bytes, helpWith: newPageShare(`pages-${this.started++}`) };
    const ended = new AbortController();
    this.open.set(help, ended.signal);
    try {
      return await thread.read({ ...request, pageShare: help.helpWith }, onShare);
    } finally {
      this.open.delete(help);
      ended.abort();
    }
  }

  /** Has `thread` help with the longest reading, and then the next, for as long as any thread has a file. */
  async helpWhile(isAnyReading: () => boolean, thread: ReaderThread): Promise<void> {
    const helped = new WeakSet<HelpRequest>();
    while (isAnyReading()) {
      const [longest] = [...this.open.keys()]
        .filter((help) => !helped.has(help) && pagesLeft(help.helpWith) >= MIN_PAGES_LEFT)
        .sort((a, b) => pagesLeft(b.helpWith) - pagesLeft(a.helpWith));
      if (longest) {
        helped.add(longest);
        await thread.help(longest, this.open.get(longest)!);
      } else await sleep(POLL_MS);
    }
  }
}
