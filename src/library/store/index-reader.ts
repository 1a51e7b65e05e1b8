import { dirname } from "node:path";
import type { Place } from "../../documents/keys.ts";
import type { PageScan } from "../../documents/ocr/scan.ts";
import { isReadOnly } from "../../system/files.ts";
import { type Database, openReadOnly, type SqlStatement, stillThere } from "../../system/sqlite.ts";
import type { Member } from "../scan.ts";
import type { FileRecord } from "./index-writer.ts";
import { decodePostings, type Postings } from "./postings.ts";
import type { Summary } from "./prepare.ts";
import { firstHash, joinedHash, openIndex, ROWS_PER_DOCUMENT } from "./schema.ts";
import { type DocumentIndex, StoredDocument } from "./stored-document.ts";

const PAGE_CACHE_KB = 16_384;

/** Reads never wait for a writer. What is read is kept, since a document never changes. */
export class IndexReader implements DocumentIndex {
  /** Prebuilt, as for replicas: nothing can be added to it. */
  readonly isReadOnly: boolean;
  private readonly database: Database;
  readonly isCurrent: () => boolean;
  private readonly statements = new Map<string, SqlStatement>();
  private readonly documents = new Map<string, StoredDocument>();

  /** @param sealed whether it is a finished file, which nothing writes to */
  constructor(
    readonly path: string,
    readonly sealed = false,
  ) {
    this.database = sealed ? openReadOnly(path) : openIndex(path);
    this.database.exec(`PRAGMA cache_size = -${PAGE_CACHE_KB}`);
    this.isReadOnly = isReadOnly(dirname(path));
    this.isCurrent = stillThere(path);
  }

  /** Changes whenever another process writes. */
  get revision(): number {
    return this.statement("PRAGMA data_version").get().data_version;
  }

  /** The records of a file, or of all that is below a folder. */
  filesAt(path: string, separator: string): FileRecord[] {
    const prefix = path.endsWith(separator) ? path : path + separator;
    const below = this.statement("SELECT * FROM files WHERE path = ? OR (path >= ? AND path < ?)");
    return below.all(path, prefix, `${prefix}\u{10ffff}`);
  }

  document(hash: string): StoredDocument | undefined {
    const row = this.statement("SELECT id, summary FROM documents WHERE hash = ?").get(hash);
    if (!row) return undefined;
    if (this.documents.get(hash)?.id !== row.id) {
      this.documents.set(hash, new StoredDocument(this, row.id, hash, JSON.parse(row.summary) as Summary));
    }
    return this.documents.get(hash);
  }

  /** Those of a file, which has several if it joins specifications. */
  documentsIn(fileHash: string): StoredDocument[] {
    const first = this.document(fileHash);
    const length = first?.summary.joinedCount ?? 0;
    const joined = Array.from({ length }, (_, index) => this.document(joinedHash(fileHash, index + 1)) ?? []);
    return first ? [first, ...joined.flat()] : [];
  }

  membersOf(archiveHash: string): Member[] | undefined {
    const row = this.statement("SELECT members FROM archives WHERE hash = ?").get(archiveHash);
    return row && JSON.parse(row.members);
  }

  /** Lets go of documents that the library no longer holds. */
  keepOnly(hashes: Set<string>): void {
    for (const hash of this.documents.keys()) if (!hashes.has(hash)) this.documents.delete(hash);
  }

  part(document: number, name: string): Uint8Array | string {
    return this.statement("SELECT content FROM parts WHERE document = ? AND name = ?").get(document, name).content;
  }

  section(document: number, position: number): string {
    return this.statement("SELECT content FROM sections WHERE id = ?").get(document * ROWS_PER_DOCUMENT + position)
      .content;
  }

  places(document: number, key: string): Place[] {
    const row = this.statement("SELECT places FROM entries WHERE key = ? AND document = ?").get(key, document);
    return row ? JSON.parse(row.places) : [];
  }

  /** @param hash a document's; those that a file joins share the file's scans */
  scan(hash: string, page: number): PageScan | undefined {
    const row = this.statement("SELECT content FROM scans WHERE hash = ? AND page = ?").get(firstHash(hash), page);
    return row && JSON.parse(row.content);
  }

  /** The ids of the documents that have an entry, other projects' included, with the best rank that it has there. */
  documentsWith(key: string): Record<number, number> {
    const query = "SELECT json_group_object(document, best_rank) AS ranks FROM entries WHERE key = ?";
    return JSON.parse(this.statement(query).get(key).ranks);
  }

  /** For those of the terms that occur, in any project's documents. */
  postings(terms: string[]): Map<string, Postings[]> {
    // One blob for each term: a row for each of its documents would cost several times as much.
    const query = `SELECT term, CAST(group_concat(uses, '') AS BLOB) AS uses FROM postings
      WHERE term IN (SELECT value FROM json_each(?)) GROUP BY term`;
    const rows: { term: string; uses: Uint8Array }[] = this.statement(query).all(JSON.stringify(terms));
    return new Map(rows.map(({ term, uses }) => [term, decodePostings(uses)]));
  }

  close(): void {
    this.database.close();
  }

  private statement(sql: string): SqlStatement {
    if (!this.statements.has(sql)) this.statements.set(sql, this.database.prepare(sql));
    return this.statements.get(sql)!;
  }
}
