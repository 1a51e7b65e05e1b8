/** Pages of a capture's packets. A server keeps an index of each large capture in use, in a thread of its own. */
import { isDeepStrictEqual } from "node:util";
import { LRUCache } from "lru-cache";
import type { Analysis } from "../../captures/analyze.ts";
import type { DecodeOptions } from "../../captures/decoders.ts";
import type { PageAnswer, PageQuery } from "../../captures/index/pages.ts";
import type { ListOptions, PacketPage } from "../../captures/list.ts";
import { startThread, TaskWorker } from "../../system/worker.ts";
import type { IndexRequest } from "./index-worker.ts";
import { QUIET_MS } from "./jobs.ts";
import { KEPT_MS, type ReadingCall, readCapture, readingKey, WORKER_HEAP } from "./read.ts";

const KEPT_INDEXES = 3;
/** A larger file waits for its first page, so that its mere analysis takes no more memory than a small one's. */
const MAX_PREPARED_BYTES = 300e6;
/** Indexing takes twice as long as reading. So while it is not half done, a page that does not come soon is read. */
const EARLY = { share: 0.5, patienceMs: 300 };

/** Starts on the index, so that it is there when the frames of the analysis are asked for. */
export async function prepareForPages(
  { path, bytes }: Pick<Analysis, "path" | "bytes">,
  options: DecodeOptions,
  call: ReadingCall,
): Promise<void> {
  if (bytes <= MAX_PREPARED_BYTES) await indexOf(path, options, call);
}

export async function readPage(
  path: string,
  options: DecodeOptions,
  query: PageQuery & Pick<ListOptions, "onRows">,
  call: ReadingCall,
): Promise<PacketPage> {
  const index = await indexOf(path, options, call);
  const page = await index?.page(query, call);
  // The index points into the file, and in other bytes it would mask the wrong places.
  if (page && index!.key === (await readingKey(path, options))) return page;
  return readCapture({ name: "list", path, options: { ...options, ...query } }, call);
}

async function indexOf(path: string, options: DecodeOptions, call: ReadingCall): Promise<IndexThread | undefined> {
  const key = call.oneShot ? undefined : await readingKey(path, options);
  return key === undefined ? undefined : call.longLived.get(Indexes).of(path, options, key);
}

class Indexes {
  /** By path, so that an index goes when its file or its keys change. */
  private readonly threads = new LRUCache<string, IndexThread>({
    max: KEPT_INDEXES,
    ttl: KEPT_MS,
    ttlAutopurge: true,
    updateAgeOnGet: true,
    dispose: (thread) => void thread.close(),
  });

  of(path: string, options: DecodeOptions, key: string): IndexThread {
    const kept = this.threads.get(path);
    if (kept?.key === key) return kept;
    const thread = new IndexThread(path, options, key, isDeepStrictEqual(kept?.options, options));
    this.threads.set(path, thread);
    return thread;
  }

  async close(): Promise<void> {
    await Promise.all([...this.threads.values()].map((thread) => thread.close()));
    this.threads.clear();
  }
}

class IndexThread {
  private hasStarted = false;
  private isClosed = false;
  private readonly worker = new TaskWorker<IndexRequest, PageAnswer>(() => {
    if (this.hasStarted || this.isClosed) throw new Error("The index is gone.");
    this.hasStarted = true;
    return startThread("capture-index-worker", WORKER_HEAP);
  });

  /** @param mayChangeAgain as a file does that is being written, whose rows must be counted before the next call finds more */
  constructor(
    path: string,
    readonly options: DecodeOptions,
    readonly key: string,
    private readonly mayChangeAgain: boolean,
  ) {
    this.ask({ path, options });
  }

  /** Nothing if the index cannot give it, or a reading would be quicker. */
  async page(query: PageQuery, call: ReadingCall): Promise<PacketPage | undefined> {
    const started = performance.now();
    for (let reported = 0; ; ) {
      // The signal is not the worker's, which would end with the call.
      call.signal.throwIfAborted();
      const answer = await this.ask({ query });
      if ("isBeyond" in answer) return undefined;
      if ("page" in answer) {
        if (this.mayChangeAgain && answer.page.count?.isFinal === false) continue;
        return answer.page;
      }
      const waited = performance.now() - started;
      // To count, a reading would go on to the end each time.
      if (!query.counts && answer.indexed < EARLY.share && waited > EARLY.patienceMs) return undefined;
      if (answer.searched <= reported || waited < QUIET_MS) continue;
      reported = answer.searched;
      call.progress({ share: reported, message: "reading the capture" });
    }
  }

  close(): Promise<void> {
    this.isClosed = true;
    return this.worker.close();
  }

  /** A thread that ran out of memory or was ended leaves the page to a reading of the file, which words its own errors. */
  private ask(request: IndexRequest): Promise<PageAnswer> {
    return this.worker.run(request).catch(() => ({ isBeyond: true }));
  }
}
