import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { Embedder } from "../embedding/embedder.ts";
import { fetchModel, findModel, type ModelFiles } from "../embedding/model-files.ts";
import { SpecwireError } from "../model/errors.ts";
import type { Settings } from "../model/settings.ts";
import { isReadOnly } from "../system/files.ts";
import { asStorageError, isDamage, removeDatabase } from "../system/sqlite.ts";
import { runJob } from "./indexing/jobs.ts";
import type { Spec } from "./spec.ts";
import { type VectorMatrix, VectorStore, vectorsPath } from "./store/vector-store.ts";
import { newestFirst } from "./versions.ts";

/** Processes scale better than the runtime's threads, but each holds the model. */
const MAX_PROCESSES = 4;
const MAX_THREADS = 4;
/** Fewer are not worth loading the model again. */
const PASSAGES_PER_PROCESS = 100;

interface Coverage {
  embedded: number;
  total: number;
}

/** The embedding model and the library's vectors. Nothing is loaded before it is needed. */
export class SemanticIndex {
  private model?: ModelFiles;
  private fetching?: Promise<void>;
  private failure?: SpecwireError;
  private store?: VectorStore;
  private embedder?: Promise<Embedder>;
  private readonly apart = new Map<Spec, Promise<void>>();

  constructor(
    private readonly settings: Settings,
    private readonly closed: AbortSignal,
  ) {}

  /** Why there is no semantic search now, if there is none. */
  get obstacle(): SpecwireError | undefined {
    try {
      if (!this.failure) this.model ??= this.usable(findModel(this.settings));
      if (!this.failure && this.model) this.store ??= this.vectors;
    } catch (error) {
      this.fail(asStorageError(error, this.settings.cacheDir));
    }
    if (this.failure || this.model) return this.failure;
    return new SpecwireError("unavailable", "The embedding model is still being fetched.", "Try again shortly.");
  }

  /** Looks for the model anew if the cache was deleted, or on request after a failure. */
  recheck(afterFailure: boolean): void {
    if (this.store?.isCurrent() !== false && !(afterFailure && this.failure)) return;
    this.close();
    [this.failure, this.model, this.fetching, this.embedder] = [undefined, undefined, undefined, undefined];
  }

  async acquireModel(): Promise<void> {
    if (!this.obstacle || this.failure) return;
    this.fetching ??= fetchModel(this.settings, this.closed).then(
      (model) => {
        this.model = model;
      },
      (error) => this.fail(asStorageError(error, this.settings.cacheDir)),
    );
    await this.fetching;
  }

  /** Whether `embed` has work to do, or may have once the model is here. */
  lacks(specs: Spec[]): boolean {
    if (specs.length === 0) return false;
    if (this.obstacle) return !this.failure;
    return specs.some((spec) => !this.vectors.isComplete(spec.stored));
  }

  coverage(specs: Spec[]): Coverage {
    const total = specs.reduce((sum, spec) => sum + spec.summary.passageCount, 0);
    if (this.obstacle) return { embedded: 0, total };
    const open = specs.filter((spec) => !this.vectors.isComplete(spec.stored));
    const missing = open.reduce((sum, spec) => sum + this.vectors.missing(spec.stored.vectorKeys).length, 0);
    return { embedded: total - missing, total };
  }

  async embed(specs: Spec[]): Promise<void> {
    await this.acquireModel();
    if (this.obstacle) return;
    const { embedded, total } = this.coverage(specs);
    const cores = availableParallelism();
    const processes = Math.max(
      1,
      Math.min(MAX_PROCESSES, cores, Math.floor((total - embedded) / PASSAGES_PER_PROCESS)),
    );
    const job = {
      cacheDir: this.settings.cacheDir,
      model: this.model!,
      sealedIndex: specs.find(({ stored }) => stored.index.sealed)?.stored.index.path,
      documents: newestFirst(specs)
        .filter((spec) => !this.vectors.isComplete(spec.stored))
        .map((spec) => spec.hash),
      threads: Math.max(1, Math.min(MAX_THREADS, Math.floor(cores / Math.max(2, processes)))),
    };
    const results = await Promise.allSettled(
      Array.from({ length: processes }, () => runJob("embed-process", job, this.closed)),
    );
    const failed = results.find((result) => result.status === "rejected");
    if (failed) throw failed.reason;
  }

  /** For a document that the library's indexing does not reach. It never fetches the model. */
  embedApart(spec: Spec): Promise<void> | undefined {
    if (this.obstacle || !this.lacks([spec])) return undefined;
    if (!this.apart.has(spec))
      this.apart.set(
        spec,
        this.embed([spec])
          .catch(console.error)
          .finally(() => this.apart.delete(spec)),
      );
    return this.apart.get(spec);
  }

  /** @returns nothing if the model turns out not to load; `obstacle` then says why */
  async embedQuery(text: string): Promise<Int8Array | undefined> {
    if (this.obstacle) return undefined;
    this.embedder ??= Embedder.load(this.model!, this.settings.isBrief ? "a few queries" : "queries");
    const embedder = await this.embedder.catch((error) => this.fail(error));
    return embedder?.embed(text);
  }

  matrix(spec: Spec, width: number): VectorMatrix {
    return this.vectors.matrix(spec.stored, width);
  }

  /** Throws the vectors away if they are what is damaged: they cost minutes to make again. */
  discardIfDamaged(): void {
    if (!this.model) return;
    try {
      if (this.vectors.isSound) return;
    } catch (error) {
      if (!isDamage(error)) throw error;
    }
    this.close();
    removeDatabase(vectorsPath(this.settings.cacheDir, this.model.id));
  }

  close(): void {
    this.store?.close();
    this.store = undefined;
  }

  /** A read-only cache can be given neither a model nor vectors. */
  private usable(model: ModelFiles | undefined): ModelFiles | undefined {
    const { cacheDir } = this.settings;
    if (!isReadOnly(cacheDir) || (model && existsSync(vectorsPath(cacheDir, model.id)))) return model;
    throw new SpecwireError(
      "unavailable",
      "The cache is read-only and holds no embeddings.",
      "Run `specwire index` where it can be written.",
    );
  }

  private get vectors(): VectorStore {
    this.store ??= new VectorStore(vectorsPath(this.settings.cacheDir, this.model!.id));
    return this.store;
  }

  private fail(error: unknown): undefined {
    if (this.closed.aborted) return;
    if (!(error instanceof SpecwireError)) throw error;
    this.failure = error;
  }
}
