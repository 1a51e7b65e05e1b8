import { join } from "node:path";
import { INDEX_FORMAT } from "../../system/build-info.ts";
import { type Database, inTransaction, openShared, stillThere } from "../../system/sqlite.ts";
import type { StoredDocument } from "./stored-document.ts";

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS vectors (key INTEGER PRIMARY KEY, vector BLOB NOT NULL);
  CREATE TABLE IF NOT EXISTS complete (document TEXT PRIMARY KEY) WITHOUT ROWID`;

/** A document's vectors, one row for each passage. */
export interface VectorMatrix {
  values: Int8Array;
  /** `signsOf` each row. */
  signs: Int32Array;
  /** 1 for the passages that have a vector. */
  present: Uint8Array;
}

/** One bit for each component, set if it is negative. */
export function signsOf(vector: Int8Array): Int32Array {
  const signs = new Int32Array(Math.ceil(vector.length / 32));
  for (let index = 0; index < vector.length; index++) signs[index >>> 5]! |= (vector[index]! >>> 31) << (index & 31);
  return signs;
}

export function vectorsPath(cacheDir: string, modelId: string): string {
  return join(cacheDir, `vectors-${modelId}.sqlite`);
}

/** Vectors are keyed by their text and kept apart from the index, so that rebuilding it embeds nothing again. */
export class VectorStore {
  private readonly database: Database;
  readonly isCurrent: () => boolean;
  private readonly complete = new WeakSet<StoredDocument>();
  private readonly matrices = new WeakMap<StoredDocument, VectorMatrix & { whole: boolean }>();

  constructor(readonly path: string) {
    this.database = openShared(path, SCHEMA);
    this.isCurrent = stillThere(path);
  }

  get isSound(): boolean {
    return this.database.prepare("PRAGMA quick_check(1)").get().quick_check === "ok";
  }

  /** The positions in `keys` that want a vector and have none. */
  missing(keys: ArrayLike<number>): number[] {
    const query = `SELECT json_group_array(wanted.key) AS positions FROM json_each(?) AS wanted
      WHERE wanted.value > 0 AND NOT EXISTS (SELECT 1 FROM vectors WHERE vectors.key = wanted.value)`;
    return JSON.parse(this.database.prepare(query).get(JSON.stringify(Array.from(keys))).positions);
  }

  isComplete(document: StoredDocument): boolean {
    if (this.complete.has(document)) return true;
    if (!this.database.prepare("SELECT 1 FROM complete WHERE document = ?").get(nameOf(document))) return false;
    this.complete.add(document);
    return true;
  }

  markComplete(document: StoredDocument): void {
    this.database.prepare("INSERT OR IGNORE INTO complete VALUES (?)").run(nameOf(document));
  }

  add(vectors: Map<number, Int8Array>): void {
    const insert = this.database.prepare("INSERT OR IGNORE INTO vectors VALUES (?, ?)");
    inTransaction(this.database, () => {
      for (const [key, vector] of vectors) insert.run(key, new Uint8Array(vector.buffer));
    });
  }

  matrix(document: StoredDocument, width: number): VectorMatrix {
    const keys = document.vectorKeys;
    const matrix = this.matrices.get(document) ?? {
      values: new Int8Array(keys.length * width),
      signs: new Int32Array(keys.length * Math.ceil(width / 32)),
      present: new Uint8Array(keys.length),
      whole: false,
    };
    if (matrix.whole) return matrix;
    matrix.whole = this.isComplete(document);
    // One blob for all rows: a call into SQLite for each costs ten times as much.
    const query = `SELECT json_group_array(wanted.key) AS positions, CAST(group_concat(vector, '') AS BLOB) AS vectors
      FROM json_each(?) AS wanted CROSS JOIN vectors ON vectors.key = wanted.value`;
    const wanted = Array.from(keys, (key, position) => (matrix.present[position] ? 0 : key));
    const { positions, vectors } = this.database.prepare(query).get(JSON.stringify(wanted));
    (JSON.parse(positions) as number[]).forEach((position, row) => {
      matrix.values.set(vectors.subarray(row * width, (row + 1) * width), position * width);
      const signs = signsOf(matrix.values.subarray(position * width, (position + 1) * width));
      matrix.signs.set(signs, position * signs.length);
      matrix.present[position] = 1;
    });
    this.matrices.set(document, matrix);
    return matrix;
  }

  close(): void {
    this.database.close();
  }
}

function nameOf(document: StoredDocument): string {
  return `${INDEX_FORMAT} ${document.hash}`;
}
