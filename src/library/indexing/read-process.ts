/** Brings the keyword index up to date with a list of files, reading several at once. */
import { availableParallelism } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { takeLock } from "../../system/sqlite.ts";
import { serveTask } from "../../system/worker-protocol.ts";
import { IndexWriter } from "../store/index-writer.ts";
import { indexPath, openIndex } from "../store/schema.ts";
import { tuneCompiler } from "./compiler-flags.ts";
import { FileIndexer } from "./file-indexer.ts";
import type { FileToRead, JobProgress, ReadJob } from "./jobs.ts";
import { removeOldIndexes } from "./old-indexes.ts";
import { ReaderThread } from "./reader-thread.ts";
import { SharedReadings } from "./shared-readings.ts";

/** Each holds a document's pages in memory. */
const MAX_THREADS = 4;
const LOCK_POLL_MS = 100;

tuneCompiler();

serveTask<ReadJob, void, JobProgress>(async (job, report) => {
  const { cacheDir, files, joins, removed } = job;
  const writer = new IndexWriter(openIndex(indexPath(cacheDir)));
  const readings = new SharedReadings();
  const indexer = new FileIndexer(job, writer, readings, report);
  const queue = files.toSorted(inReadingOrder);
  const deferred = new Set<FileToRead>();
  const threads = Math.min(MAX_THREADS, availableParallelism());
  let threadsReading = threads;

  /** The second thread takes the smallest files, so that most documents can soon be searched. */
  function takeFile(threadNumber: number): FileToRead | undefined {
    const mayGoFirst = (file: FileToRead): boolean => !file.archive && !file.scannedPages && !deferred.has(file);
    return queue.splice(threadNumber === 1 ? Math.max(0, queue.findLastIndex(mayGoFirst)) : 0, 1)[0];
  }

  async function drainQueue(threadNumber: number): Promise<void> {
    const thread = new ReaderThread();
    for (let file = takeFile(threadNumber); file; file = takeFile(threadNumber)) {
      if (await indexer.index(file, thread)) {
        report({ path: file.path, done: 1 });
        report("stored");
      } else {
        queue.push(file);
        deferred.add(file);
        if (deferred.has(queue[0]!)) await sleep(LOCK_POLL_MS);
      }
    }
    threadsReading--;
    await readings.helpWhile(() => threadsReading > 0, thread);
    for (let join = joins.shift(); join; join = joins.shift()) {
      const { hash, ...request } = join;
      let release = takeLock(cacheDir, hash);
      for (; !release; release = takeLock(cacheDir, hash)) await sleep(LOCK_POLL_MS);
      await thread.join({ ...request, store: { cacheDir, hash } }).finally(release);
    }
    await thread.stop();
  }

  await Promise.all(Array.from({ length: threads }, (_, threadNumber) => drainQueue(threadNumber)));
  writer.forgetFiles(removed);
  removeOldIndexes(cacheDir);
});

/** One archive at a time. Largest first, so that no thread is left with a long file at the end; but a short scan before a book. */
function inReadingOrder(a: FileToRead, b: FileToRead): number {
  if (a.scannedPages && b.scannedPages) return a.scannedPages.length - b.scannedPages.length;
  return (a.archive?.path ?? "").localeCompare(b.archive?.path ?? "") || b.size - a.size;
}
