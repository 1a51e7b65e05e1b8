import { once } from "node:events";
import { Worker } from "node:worker_threads";
import type { Picture, PictureRequest } from "../../documents/pdf/render.ts";
import { messageOf, SpecwireError } from "../../model/errors.ts";
import { builtFile } from "../../system/build-info.ts";

export interface RenderRequest extends PictureRequest {
  path: string;
  /** Of the document that the citation describes. It begins with that of the file as it was indexed. */
  hash: string;
}

export type RenderReply = Picture | { failure: string };

const DEADLINE_MS = 15_000;
/** The thread keeps its document open for the next page, and gives the memory back after this long. */
const IDLE_MS = 60_000;

/** Draws pages on a thread of its own, which is replaced when a page hangs or breaks it. */
export class Renderer {
  private worker?: Worker;
  private idleTimer?: NodeJS.Timeout;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly deadlineMs = DEADLINE_MS) {}

  render(request: RenderRequest, signal: AbortSignal): Promise<Picture> {
    const picture = this.queue.then(() => this.renderNow(request, signal));
    this.queue = picture.catch(() => {});
    return picture;
  }

  async close(): Promise<void> {
    clearTimeout(this.idleTimer);
    const { worker } = this;
    this.worker = undefined;
    await worker?.terminate();
  }

  private async renderNow(request: RenderRequest, signal: AbortSignal): Promise<Picture> {
    signal.throwIfAborted();
    clearTimeout(this.idleTimer);
    this.worker ??= new Worker(builtFile("render-worker.js")).on("error", () => {});
    const deadline = AbortSignal.timeout(this.deadlineMs);
    try {
      this.worker.postMessage(request);
      const [reply] = (await once(this.worker, "message", { signal: AbortSignal.any([signal, deadline]) })) as [
        RenderReply,
      ];
      if ("failure" in reply) throw new Error(reply.failure);
      this.idleTimer = setTimeout(() => this.close(), IDLE_MS).unref();
      return reply;
    } catch (cause) {
      await this.close();
      signal.throwIfAborted();
      const reason = deadline.aborted ? `it took more than ${this.deadlineMs / 1000} s` : messageOf(cause);
      const remedy = "get_spec_section gives its text.";
      throw new SpecwireError("unreadable", `Page ${request.page} could not be drawn: ${reason}.`, remedy, { cause });
    }
  }
}
