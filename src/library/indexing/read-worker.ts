import { parentPort } from "node:worker_threads";
import { readDocument } from "../../documents/read-document.ts";
import { SpecwireError } from "../../model/errors.ts";
import { IndexWriter } from "../store/index-writer.ts";
import { type PreparedDocument, prepareDocument } from "../store/prepare.ts";
import { indexPath, joinedHash, openIndex } from "../store/schema.ts";
import { toFailure } from "./jobs.ts";
import type { ReadReply, ReadRequest } from "./reader-thread.ts";

const PROGRESS_INTERVAL_MS = 100;

const reply = (message: ReadReply): void => parentPort!.postMessage(message);
let writer: IndexWriter | undefined;

parentPort!.on("message", async ({ bytes, format, store }: ReadRequest) => {
  let prepared: PreparedDocument[];
  let reportedAt = 0;
  try {
    const document = await readDocument(bytes, format, (done, total) => {
      if (done < total && performance.now() - reportedAt < PROGRESS_INTERVAL_MS) return;
      reportedAt = performance.now();
      reply({ kind: "page", done, total });
    });
    prepared = [document, ...(document.joined ?? [])].map(prepareDocument);
  } catch (error) {
    if (!(error instanceof SpecwireError)) throw error;
    return reply({ kind: "unreadable", reason: error.message });
  }
  try {
    if (store) {
      reply({ kind: "storing" });
      writer ??= new IndexWriter(openIndex(indexPath(store.cacheDir)));
      // The first goes in last, since it says that the file is indexed.
      for (const [position, document] of [...prepared.entries()].reverse()) {
        const hash = joinedHash(store.hash, position);
        if (!writer.hasDocument(hash)) writer.addDocument(hash, document);
      }
    }
    reply({ kind: "read", summary: prepared[0]!.summary });
  } catch (error) {
    reply({ kind: "store failed", failure: toFailure(error) });
  }
});
