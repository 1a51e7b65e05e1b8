import { join } from "node:path";
import { INDEX_FORMAT } from "../../system/build-info.ts";
import { type Database, openShared } from "../../system/sqlite.ts";

/** A document is keyed by its content and never changes; its id is never used again. */
const SCHEMA = `
  CREATE TABLE IF NOT EXISTS files (
    path TEXT PRIMARY KEY, stamp TEXT NOT NULL, hash TEXT NOT NULL, failure TEXT
  ) WITHOUT ROWID;
  CREATE INDEX IF NOT EXISTS files_by_hash ON files (hash);
  CREATE TABLE IF NOT EXISTS documents (
    id INTEGER PRIMARY KEY AUTOINCREMENT, hash TEXT NOT NULL UNIQUE, unused_since INTEGER, summary TEXT NOT NULL
  );
  CREATE TABLE IF NOT EXISTS archives (hash TEXT PRIMARY KEY, members TEXT NOT NULL);
  CREATE TABLE IF NOT EXISTS scans (hash TEXT, page INTEGER, content TEXT NOT NULL, PRIMARY KEY (hash, page));
  CREATE TABLE IF NOT EXISTS parts (document INTEGER, name TEXT, content BLOB NOT NULL, PRIMARY KEY (document, name));
  CREATE TABLE IF NOT EXISTS sections (id INTEGER PRIMARY KEY, content TEXT NOT NULL);
  CREATE TABLE IF NOT EXISTS entries (
    key TEXT, document INTEGER, best_rank INTEGER NOT NULL, places TEXT NOT NULL, PRIMARY KEY (key, document)
  ) WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS postings (
    term TEXT, document INTEGER, uses BLOB NOT NULL, PRIMARY KEY (term, document)
  ) WITHOUT ROWID`;

/** A row id in `sections` is document × ROWS_PER_DOCUMENT + position. */
export const ROWS_PER_DOCUMENT = 2 ** 21;

/** The hash under which the specification at a position in its file is stored: the file's, then with "+1", "+2". */
export function joinedHash(fileHash: string, position: number): string {
  return position > 0 ? `${fileHash}+${position}` : fileHash;
}

/** Undoes `joinedHash`. */
export function firstHash(hash: string): string {
  return hash.replace(/\+\d+$/, "");
}

/** The hash under which a file is stored once OCR has read its scanned pages. */
export function ocrHash(fileHash: string): string {
  return `${fileHash}+ocr`;
}

export function indexPath(cacheDir: string): string {
  return join(cacheDir, `index-${INDEX_FORMAT}.sqlite`);
}

export function openIndex(path: string): Database {
  return openShared(path, SCHEMA);
}
