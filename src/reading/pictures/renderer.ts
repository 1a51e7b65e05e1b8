import { fileURLToPath } from "node:url";
import pLimit from "p-limit";
import type { PageScan } from "../../documents/ocr/scan.ts";
import type { FoundFile } from "../../library/scan.ts";
import type { Spec } from "../../library/spec.ts";
import type { Located } from "../../model/document.ts";
import { messageOf, SpecwireError } from "../../model/errors.ts";
import { startThread, TaskWorker } from "../../system/worker.ts";
import type { Drawing, Picture } from "./draw.ts";
import type { PageBox, TextInContext } from "./printed-text.ts";

export interface PdfSource extends Pick<FoundFile, "path" | "archive"> {
  /** Of the document that the citation describes. It begins with that of the file as it was indexed. */
  hash: string;
}

export interface ScannedPage {
  page: number;
  /** If OCR has read it. */
  scan?: PageScan;
}

export type PageJob = { source: PdfSource } & (
  | (ScannedPage & { drawing: Drawing })
  | { pages: ScannedPage[]; wanted: string | TextInContext }
);
export type PageResult = Picture | PageBox[][];

const DEADLINE_MS = 15_000;
/** The thread keeps its documents open for the next page, and gives the memory back after this long. */
const IDLE_MS = 300_000;

/** Draws and searches pages on a thread of its own, which is replaced when a page hangs or breaks it. */
export class Renderer {
  private readonly worker = new TaskWorker<PageJob, PageResult>(() => startThread("render-worker"));
  private readonly inTurn = pLimit(1);
  private idleTimer?: NodeJS.Timeout;

  constructor(private readonly deadlineMs = DEADLINE_MS) {}

  /** @param file a document of one file, or a chapter */
  render(file: Spec, page: number, drawing: Drawing, signal: AbortSignal): Promise<Picture> {
    return this.run(
      { source: sourceOf(file), page, scan: file.stored.scan(page), drawing },
      page,
      signal,
    ) as Promise<Picture>;
  }

  /** The boxes of each place where the pages have a text, or of each range of a text in its context. */
  locate(
    file: Spec,
    { page: first, lastPage = first }: Located,
    wanted: string | TextInContext,
    signal: AbortSignal,
  ): Promise<PageBox[][]> {
    const numbers = Array.from({ length: lastPage - first + 1 }, (_, step) => first + step);
    const pages = numbers.map((page) => ({ page, scan: file.stored.scan(page) }));
    return this.run({ source: sourceOf(file), pages, wanted }, first, signal) as Promise<PageBox[][]>;
  }

  close(): Promise<void> {
    clearTimeout(this.idleTimer);
    return this.worker.close();
  }

  /** A job that is cancelled in mid-page runs on: a new thread would cost ten times as much. */
  private run(job: PageJob, page: number, signal: AbortSignal): Promise<PageResult> {
    return this.inTurn(async () => {
      signal.throwIfAborted();
      clearTimeout(this.idleTimer);
      try {
        return await this.worker.run(job, { timeoutMs: this.deadlineMs });
      } catch (cause) {
        signal.throwIfAborted();
        const problem = `Page ${page} could not be drawn: ${messageOf(cause)}.`;
        throw new SpecwireError("unreadable", problem, "get_spec_section gives its text.", { cause });
      } finally {
        this.idleTimer = setTimeout(() => this.close(), IDLE_MS).unref();
      }
    });
  }
}

function sourceOf({ provenance, url, hash }: Spec): PdfSource {
  const { path, archive } = provenance.source ?? { path: fileURLToPath(url) };
  return { path, archive, hash };
}
