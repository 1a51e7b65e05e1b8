/**
 * Embeds the passages that have no vector. Any number of these may run, for one server or several: keys fall
 * into shards, and a process works only on the shard that it has locked.
 */
import { setTimeout as sleep } from "node:timers/promises";
import { Embedder } from "../../embedding/embedder.ts";
import { takeLock } from "../../system/sqlite.ts";
import { serveTask } from "../../system/worker-protocol.ts";
import { embeddingText } from "../passages.ts";
import { IndexReader } from "../store/index-reader.ts";
import { indexPath } from "../store/schema.ts";
import type { StoredDocument } from "../store/stored-document.ts";
import { VectorStore, vectorsPath } from "../store/vector-store.ts";
import type { EmbedJob } from "./jobs.ts";

const SHARDS = 32;
/** The most that a kill can lose. */
const VECTORS_PER_COMMIT = 32;
const LOCK_POLL_MS = 50;

serveTask<EmbedJob, void>(async ({ cacheDir, model, sealedIndex, documents, threads }) => {
  const index = new IndexReader(sealedIndex ?? indexPath(cacheDir), sealedIndex !== undefined);
  const store = new VectorStore(vectorsPath(cacheDir, model.id));
  let embedder: Embedder | undefined;

  async function embedShard(document: StoredDocument, positions: number[]): Promise<void> {
    const keys = positions.map((position) => document.vectorKeys[position]!);
    const wanted = new Map(store.missing(keys).map((at) => [keys[at]!, positions[at]!]));
    const vectors = new Map<number, Int8Array>();
    for (const [key, position] of wanted) {
      embedder ??= await Embedder.load(model, "passages", threads);
      const passage = document.passage(position);
      const heading = document.outline.headings[passage.section]!;
      vectors.set(key, await embedder.embed(embeddingText(heading, document.section(passage.section).pieces, passage)));
      wanted.delete(key);
      if (vectors.size < VECTORS_PER_COMMIT && wanted.size > 0) continue;
      store.add(vectors);
      vectors.clear();
    }
  }

  /** @returns whether the document is complete; if not, other processes hold the rest */
  async function embedFreeShards(document: StoredDocument): Promise<boolean> {
    const shards = Array.from({ length: SHARDS }, (): number[] => []);
    for (const position of store.missing(document.vectorKeys))
      shards[document.vectorKeys[position]! % SHARDS]!.push(position);
    let complete = true;
    for (const [shard, positions] of shards.entries()) {
      if (positions.length === 0) continue;
      const release = takeLock(cacheDir, `vectors-${shard}`);
      if (release) await embedShard(document, positions).finally(release);
      else complete = false;
    }
    if (complete) store.markComplete(document);
    return complete;
  }

  let remaining = documents.flatMap((hash) => index.document(hash) ?? []);
  while (remaining.length > 0) {
    const unfinished: StoredDocument[] = [];
    for (const document of remaining) if (!(await embedFreeShards(document))) unfinished.push(document);
    remaining = unfinished;
    if (remaining.length > 0) await sleep(LOCK_POLL_MS);
  }
});
