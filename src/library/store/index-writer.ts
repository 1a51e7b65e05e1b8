import type { PageScan } from "../../documents/ocr/scan.ts";
import { type Database, inTransaction } from "../../system/sqlite.ts";
import type { Member } from "../scan.ts";
import type { PreparedDocument } from "./prepare.ts";
import { ROWS_PER_DOCUMENT } from "./schema.ts";

/** Long enough for a file to come back after a move or a change of branch, and for other servers to let go of it. */
const KEEP_UNUSED_MS = 7 * 24 * 3600 * 1000;

export interface FileRecord {
  path: string;
  /** Size and times when it was read. */
  stamp: string;
  hash: string;
  failure: string | null;
}

/** Each change is one transaction, so a kill leaves a document wholly there or wholly absent. */
export class IndexWriter {
  constructor(private readonly database: Database) {}

  hasDocument(hash: string): boolean {
    return this.database.prepare("SELECT 1 FROM documents WHERE hash = ?").get(hash) !== undefined;
  }

  knownFailure(hash: string): string | undefined {
    return this.database.prepare("SELECT failure FROM files WHERE hash = ? AND failure NOT NULL").get(hash)?.failure;
  }

  addDocument(hash: string, document: PreparedDocument): void {
    const { database } = this;
    inTransaction(database, () => {
      const added = database.prepare("INSERT INTO documents (hash, summary) VALUES (?, ?)");
      const id = Number(added.run(hash, JSON.stringify(document.summary)).lastInsertRowid);
      const firstRow = id * ROWS_PER_DOCUMENT;

      const addPart = database.prepare("INSERT INTO parts VALUES (?, ?, ?)");
      addPart.run(id, "outline", JSON.stringify(document.outline));
      addPart.run(id, "fullText", JSON.stringify(document.fullText));
      for (const [name, numbers] of Object.entries({ ...document.layout, vectorKeys: document.vectorKeys })) {
        addPart.run(id, name, numbers.length > 0 ? new Uint8Array(numbers.buffer) : "");
      }
      const addSection = database.prepare("INSERT INTO sections VALUES (?, ?)");
      for (const [index, section] of document.sections.entries())
        addSection.run(firstRow + index, JSON.stringify(section));
      const addEntry = database.prepare("INSERT INTO entries VALUES (?, ?, ?, ?)");
      for (const [key, places] of document.entries) {
        const bestRank = places.reduce((best, [, , rank]) => Math.min(best, rank), places[0]![2]);
        addEntry.run(key, id, bestRank, JSON.stringify(places));
      }
      const addPostings = database.prepare("INSERT INTO postings VALUES (?, ?, ?)");
      for (const [term, uses] of document.postings.encode(id)) addPostings.run(term, id, uses);
    });
  }

  addArchive(hash: string, members: Member[]): void {
    this.database.prepare("INSERT OR REPLACE INTO archives VALUES (?, ?)").run(hash, JSON.stringify(members));
  }

  /** By page, what OCR has read so far of a document that is not yet stored. */
  scansOf(hash: string): Map<number, PageScan> {
    const rows: { page: number; content: string }[] = this.database
      .prepare("SELECT * FROM scans WHERE hash = ?")
      .all(hash);
    return new Map(rows.map(({ page, content }) => [page, JSON.parse(content)]));
  }

  addScan(hash: string, page: number, scan: PageScan): void {
    this.database.prepare("INSERT OR REPLACE INTO scans VALUES (?, ?, ?)").run(hash, page, JSON.stringify(scan));
  }

  recordFile({ path, stamp, hash, failure }: FileRecord): void {
    this.database.prepare("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?)").run(path, stamp, hash, failure);
  }

  /**
   * A document goes only when no file of any project has referred to it for a while. None refers to one that was made
   * of chapters, so that is made anew as often.
   */
  forgetFiles(paths: string[]): void {
    const { database } = this;
    inTransaction(database, () => {
      database.prepare("DELETE FROM files WHERE path IN (SELECT value FROM json_each(?))").run(JSON.stringify(paths));
      database
        .prepare(
          `UPDATE documents SET unused_since =
            iif(substr(hash, 1, instr(hash || '+', '+') - 1) IN (SELECT hash FROM files), NULL, ifnull(unused_since, ?))`,
        )
        .run(Date.now());
      database.exec(`DELETE FROM archives WHERE hash NOT IN (SELECT hash FROM files);
        DELETE FROM scans WHERE substr(hash, 1, instr(hash, '+') - 1) NOT IN (SELECT hash FROM files)
          AND hash NOT IN (SELECT hash FROM documents)`);
      const expired = database.prepare("DELETE FROM documents WHERE unused_since < ? RETURNING id");
      for (const { id } of expired.all(Date.now() - KEEP_UNUSED_MS)) {
        for (const table of ["parts", "entries", "postings"])
          database.prepare(`DELETE FROM ${table} WHERE document = ?`).run(id);
        database
          .prepare("DELETE FROM sections WHERE id BETWEEN ? AND ?")
          .run(id * ROWS_PER_DOCUMENT, (id + 1) * ROWS_PER_DOCUMENT - 1);
      }
    });
  }
}
