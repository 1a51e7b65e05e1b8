/** What the library holds, and how far its index has come. */

import type { Changes } from "../library/change-log.ts";
import type { Library, Progress } from "../library/library.ts";
import type { LibrarySnapshot } from "../library/snapshot.ts";
import type { Identity, ReadingProblem } from "../model/document.ts";
import { pageByOffset } from "../reading/paging.ts";
import { audienceOf } from "./audience.ts";
import { currentSnapshot, emptyLibrary, incompleteNotes, unreadNotes, updateLibrary } from "./library-state.ts";
import type { Call } from "./runtime.ts";

/** Clients commonly give up on a call after a minute. */
const REFRESH_LIMIT_MS = 45_000;
const DOCUMENTS_PER_PAGE = 100;

export interface IndexStatus extends Changes {
  folders: string[];
  documents: number;
  fresh: string[];
  failed: { file: string; reason: string }[];
  unread: string[];
  /** What indexing has taken in since the start or the last refresh. */
  applied: Changes;
  embeddings: { embedded: number; total: number; unavailable?: string };
  /** The scanned pages that OCR has not read, and why. */
  scans: { file: string; pages: number; obstacle?: string }[];
  progress?: Progress;
  problems: string[];
  /** Where the reader's checks of its own work failed. */
  doubtful: { file: string; problems: ReadingProblem[] }[];
}

export interface ListedDocument extends Identity {
  file: string;
  /** Other files with the same content. */
  copies: string[];
  /** For a document of several files, all of them in order. */
  chapters?: string[];
  pages: number;
  sections: number;
  passages: number;
}

export interface DocumentList {
  total: number;
  documents: ListedDocument[];
  notes: string[];
}

export async function listDocuments(call: Call, offset: number): Promise<DocumentList> {
  const snapshot = await currentSnapshot(call);
  const { page, more } = pageByOffset(snapshot.specs, { offset, limit: audienceOf(call).most(DOCUMENTS_PER_PAGE) });
  const documents = page.map(({ file, copies, identity, summary, provenance }) => {
    const { pageCount: pages, sectionCount: sections, passageCount: passages } = summary;
    const chapters = provenance.chapters?.map((chapter) => chapter.file);
    return { file, copies, ...(chapters ? { chapters } : {}), ...identity, pages, sections, passages };
  });
  const notes =
    snapshot.specs.length === 0
      ? [emptyLibrary(call.library, snapshot).message]
      : [...incompleteNotes(call.library, snapshot), ...unreadNotes(snapshot.unread)];
  return { total: snapshot.specs.length, documents, notes: more ? [...notes, more] : notes };
}

/** A server also starts on whatever is out of date; a command only looks. */
export async function indexStatus({ library, waitsForIndex }: Call): Promise<IndexStatus> {
  return statusOf(library, waitsForIndex ? library.snapshot : await library.update("embeddings", { limitMs: 0 }));
}

/** Indexes what is new or changed, and gives what failed another try. */
export async function reindex(call: Call): Promise<IndexStatus> {
  const { library } = call;
  library.retry();
  const limitMs = call.waitsForIndex ? undefined : REFRESH_LIMIT_MS;
  const snapshot = await updateLibrary(call, "embeddings", limitMs, Number.POSITIVE_INFINITY);
  const status = statusOf(library, snapshot);
  call.progress({ share: 1, message: status.progress ? "continuing in the background" : "done" });
  library.changes.clear();
  return status;
}

function statusOf(library: Library, snapshot: LibrarySnapshot): IndexStatus {
  const named = (state: string): string[] =>
    snapshot.files.filter((file) => file.state === state).map((file) => file.name);
  const pending = new Set(snapshot.pending.map((file) => file.name));
  const { new: added, changed, removed } = library.changes.all;
  const settled = (names: string[]): string[] => names.filter((name) => !pending.has(name));
  return {
    folders: library.settings.folders.map((folder) => folder.path),
    documents: snapshot.specs.length,
    fresh: named("fresh"),
    new: named("new"),
    changed: named("changed"),
    removed: snapshot.removed,
    failed: snapshot.files.flatMap(({ name, failure }) => (failure ? { file: name, reason: failure } : [])),
    unread: snapshot.unread,
    applied: { new: settled(added), changed: settled(changed), removed },
    embeddings: { ...library.semantic.coverage(snapshot.specs), unavailable: library.semantic.obstacle?.message },
    scans: snapshot.scans.map((file) => ({
      file: file.name,
      pages: file.scannedPages!.length,
      obstacle: library.ocr.obstacleTo(file),
    })),
    progress: library.progress,
    doubtful: snapshot.specs.flatMap(({ file, problems }) => (problems.length > 0 ? { file, problems } : [])),
    problems: [...snapshot.problems, ...(library.failure ? [library.failure.message] : [])],
  };
}
