import { existsSync, readFileSync } from "node:fs";
import { sep } from "node:path";
import { pathToFileURL } from "node:url";
import { familyKey } from "../documents/short-names.ts";
import { type Citation, cite } from "../model/citation.ts";
import type { Identity, Located } from "../model/document.ts";
import { messageOf } from "../model/errors.ts";
import type { LibraryFolder } from "../model/settings.ts";
import { contentKey, type FoundFile, type Scan } from "./scan.ts";
import type { IndexReader } from "./store/index-reader.ts";
import type { FileRecord } from "./store/index-writer.ts";
import type { StoredDocument } from "./store/stored-document.ts";

export interface FileState extends FoundFile {
  state: "fresh" | "new" | "changed" | "failed";
  failure?: string;
}

/** A stored document as this library knows it: by the files that hold it. */
export class Spec {
  readonly identity: Identity;
  /** Shared by the versions of one specification. */
  readonly family: string;
  /** Other files with the same content. */
  readonly copies: string[] = [];

  constructor(
    readonly stored: StoredDocument,
    readonly file: string,
    readonly url: string,
  ) {
    this.identity = stored.summary.identity;
    // Without a version, nothing says that one replaces another; nor do notes on a later version replace the text.
    this.family = this.identity.version
      ? familyKey(this.identity) + (stored.summary.numbered ? "" : " notes")
      : stored.hash;
  }

  cite(section: number, quoted?: Located & { linkPage?: number }): Citation {
    const { identity, file, url } = this;
    return cite({ identity, file, url, ...this.stored.outline }, section, quoted);
  }
}

/** The library at one moment. A changed file's old text is not in it. */
export interface Shelf {
  specs: Spec[];
  files: FileState[];
  /** New and changed files. */
  pending: FileState[];
  /** Paths that the index still lists and that are gone. */
  removed: string[];
  /** Files of a kind that has no reader. */
  unread: string[];
  problems: string[];
}

export function buildShelf(index: IndexReader, folders: LibraryFolder[], scan: Scan): Shelf {
  const records = new Map(
    folders.flatMap(({ path }) => index.filesAt(path, sep)).map((record) => [record.path, record]),
  );
  const specs = new Map<StoredDocument, Spec>();
  const files = scan.files.map((file): FileState => {
    const known = records.get(file.path);
    const record = known?.stamp !== file.stamp && index.isReadOnly ? recordByContent(file) : known;
    records.delete(file.path);
    if (record?.stamp !== file.stamp) return { ...file, state: record ? "changed" : "new" };
    if (record.failure) return { ...file, state: "failed", failure: record.failure };
    const held = index.documentsIn(record.hash);
    if (held.length === 0) return { ...file, state: "new" };
    for (const stored of held) {
      if (specs.has(stored)) specs.get(stored)!.copies.push(file.name);
      else specs.set(stored, new Spec(stored, file.name, pathToFileURL(file.path).href));
    }
    return { ...file, state: "fresh" };
  });
  index.keepOnly(new Set([...specs.keys()].map((stored) => stored.hash)));
  return {
    specs: [...specs.values()],
    files,
    pending: files.filter(({ state }) => state === "new" || state === "changed"),
    // Another project's library may lie in a hidden folder below this one.
    removed: [...records.keys()].filter((path) => !index.isReadOnly && !existsSync(path)),
    unread: scan.unread,
    problems: scan.problems,
  };
}

const hashed = new Map<string, FileRecord>();

/** A prebuilt index was made from copies of these files, with other paths and times, and cannot note ours. */
function recordByContent({ path, stamp }: FoundFile): FileRecord {
  if (hashed.get(path)?.stamp !== stamp) {
    try {
      hashed.set(path, { path, stamp, hash: contentKey(readFileSync(path), path), failure: null });
    } catch (error) {
      hashed.set(path, { path, stamp, hash: "", failure: `It cannot be opened (${messageOf(error)}).` });
    }
  }
  return hashed.get(path)!;
}
