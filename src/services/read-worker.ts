/** The entry of the thread that reads and indexes documents. It is above `library/`, since it brings in the standards. */
import { joinChapters } from "../documents/join-chapters.ts";
import type { PageScan } from "../documents/ocr/scan.ts";
import { readDocument } from "../documents/read-document.ts";
import type { FileRequest, JoinRequest, ReadProgress, ReadRequest } from "../library/indexing/reader-thread.ts";
import { IndexReader } from "../library/store/index-reader.ts";
import { IndexWriter } from "../library/store/index-writer.ts";
import { prepareDocument, type Summary } from "../library/store/prepare.ts";
import { indexPath, joinedHash, openIndex } from "../library/store/schema.ts";
import type { SpecDocument } from "../model/document.ts";
import { annotationsFor } from "../standards/annotations.ts";
import { serveTask } from "../system/worker-protocol.ts";

type Report = (progress: ReadProgress) => void;

const PROGRESS_INTERVAL_MS = 100;

let openWriter: IndexWriter | undefined;

serveTask<ReadRequest, Summary | undefined, ReadProgress>(async (request, report) => {
  if (!("helpWith" in request)) return index(request, report);
  await (await import("../documents/pdf/read-pdf.ts")).helpReadPdf(request.bytes, request.helpWith);
});

async function index(request: FileRequest | JoinRequest, report: Report): Promise<Summary> {
  const document = "chapters" in request ? join(request) : await read(request, report);
  const prepared = [document, ...(document.joined ?? [])].map((one) => prepareDocument(one, annotationsFor(one)));
  const { store } = request;
  if (store) {
    report("storing");
    const writer = writerFor(store.cacheDir);
    // The first goes in last, since it says that the file is indexed.
    for (const [position, document] of [...prepared.entries()].reverse()) {
      const hash = joinedHash(store.hash, position);
      if (!writer.hasDocument(hash)) writer.addDocument(hash, document);
    }
  }
  return prepared[0]!.summary;
}

function writerFor(cacheDir: string): IndexWriter {
  openWriter ??= new IndexWriter(openIndex(indexPath(cacheDir)));
  return openWriter;
}

async function read(request: FileRequest, report: Report): Promise<SpecDocument> {
  const { bytes, format, fileName, pageShare } = request;
  const scans = await recognise(request, report);
  let reportedAt = 0;
  const onPage = (pagesDone: number, pages: number): void => {
    if (pagesDone < pages && performance.now() - reportedAt < PROGRESS_INTERVAL_MS) return;
    reportedAt = performance.now();
    report({ pagesDone, pages });
  };
  return readDocument(bytes, format, { fileName, scans, onPage, pageShare });
}

/** Each page is kept as soon as it is read, since a book takes longer than many a server runs. */
async function recognise(
  { bytes, scannedPages, store }: FileRequest,
  report: Report,
): Promise<Map<number, PageScan> | undefined> {
  if (!scannedPages || !store) return undefined;
  const writer = writerFor(store.cacheDir);
  const scans = writer.scansOf(store.hash);
  const { readScans } = await import("../documents/ocr/read-scan.ts");
  const onward = (): void => report({ scansDone: scans.size, scans: scannedPages.length });
  onward();
  for await (const [page, scan] of readScans(
    bytes,
    scannedPages.filter((page) => !scans.has(page)),
  )) {
    writer.addScan(store.hash, page, scan);
    scans.set(page, scan);
    onward();
  }
  return scans;
}

function join({ chapters, identity, store }: JoinRequest): SpecDocument {
  const index = new IndexReader(indexPath(store.cacheDir));
  try {
    return joinChapters(
      chapters.map((hash) => index.document(hash)!.whole()),
      identity,
    );
  } finally {
    index.close();
  }
}
