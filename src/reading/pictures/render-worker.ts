import { isDeepStrictEqual } from "node:util";
import { LRUCache } from "lru-cache";
import { extractPage, pageToDisplay } from "../../documents/pdf/page-content.ts";
import { WordReader } from "../../documents/pdf/page-words.ts";
import { Pdf } from "../../documents/pdf/pdfium.ts";
import { FileOpener } from "../../library/archives.ts";
import { sha256 } from "../../system/files.ts";
import { serveTask } from "../../system/worker-protocol.ts";
import { drawPicture } from "./draw.ts";
import { scannedGlyphs, typedGlyphs } from "./glyphs.ts";
import { PrintedText } from "./printed-text.ts";
import type { PageJob, PageResult, PdfSource, ScannedPage } from "./renderer.ts";

/** A list of results goes back and forth between a few documents. The largest alone is kept, whatever its size. */
const OPEN = { documents: 6, bytes: 128 * 2 ** 20 };

const documents = new LRUCache<string, Pdf>({ max: OPEN.documents, maxSize: OPEN.bytes, dispose: closeDocument });
/** A page is mostly searched and then drawn, and loading it takes as long as either. */
let loaded: { pdf: Pdf; page: number; handle: number } | undefined;

serveTask<PageJob, PageResult>(async (job) => {
  const pdf = documents.get(job.source.hash) ?? (await openDocument(job.source));
  if ("drawing" in job) {
    const { band } = job.drawing;
    return drawPicture(pdf, loadPage(pdf, job.page), {
      ...job.drawing,
      band: band && isUpright(pdf, job) ? band : undefined,
    });
  }
  const glyphs = job.pages.flatMap(({ page, scan }) => {
    const handle = loadPage(pdf, page);
    return scan?.words.length ? scannedGlyphs(pdf, handle, page, scan) : typedGlyphs(pdf, handle, page);
  });
  const printed = new PrintedText(glyphs);
  return typeof job.wanted === "string" ? printed.findAll(job.wanted) : printed.locate(job.wanted);
});

/** A page that is set sideways was turned to be read, so a band of it would cut through the picture as it is printed. */
function isUpright(pdf: Pdf, { page, scan }: ScannedPage): boolean {
  if (scan) return Math.round(scan.angle / 90) === 0;
  const { toDisplay } = extractPage(pdf, new WordReader(pdf), page - 1);
  return isDeepStrictEqual(toDisplay, pageToDisplay(pdf, loadPage(pdf, page)));
}

async function openDocument(source: PdfSource): Promise<Pdf> {
  const bytes = await new FileOpener().read(source);
  if (!source.hash.startsWith(sha256(bytes))) throw new Error("the file has just changed");
  const pdf = await Pdf.open(bytes);
  documents.set(source.hash, pdf, { size: Math.min(bytes.length, OPEN.bytes) });
  return pdf;
}

function closeDocument(pdf: Pdf): void {
  if (loaded?.pdf === pdf) unloadPage();
  pdf.close();
}

function loadPage(pdf: Pdf, page: number): number {
  if (loaded?.pdf === pdf && loaded.page === page) return loaded.handle;
  unloadPage();
  const handle = pdf.api.FPDF_LoadPage(pdf.handle, page - 1);
  if (!handle) throw new Error("it is damaged");
  loaded = { pdf, page, handle };
  return handle;
}

function unloadPage(): void {
  loaded?.pdf.api.FPDF_ClosePage(loaded.handle);
  loaded = undefined;
}
