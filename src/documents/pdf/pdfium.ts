import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { init, type WrappedPdfiumModule } from "@embedpdf/pdfium";
import { SpecwireError } from "../../model/errors.ts";

type Api = WrappedPdfiumModule;

interface Heap {
  HEAPU8: Uint8Array;
  HEAPF32: Float32Array;
}

interface Views {
  floats: Float32Array;
  doubles: Float64Array;
  ints: Int32Array;
}

const SCRATCH_BYTES = 4096;
const TAKES_STRING = /LoadMemDocument|GetMetaText/;
const ERROR_PASSWORD = 4;
const ERROR_SECURITY = 5;

let loading: Promise<Api> | undefined;

function loadPdfium(): Promise<Api> {
  loading ??= (async () => {
    const wasmBinary = readFileSync(createRequire(import.meta.url).resolve("@embedpdf/pdfium/pdfium.wasm"));
    const api = await init({ wasmBinary: wasmBinary as unknown as ArrayBuffer });
    api.PDFiumExt_Init();
    // The package's wrappers look each function up by name on every call, a fifth of the reading time.
    // Only those that take a string are needed.
    const direct = Object.entries(api.pdfium.wasmExports).filter(
      ([name]) => /^FPDF/.test(name) && !TAKES_STRING.test(name),
    );
    // V8 keeps so many properties in a slow dictionary, unless they are a prototype's.
    return Object.create({ ...api, ...Object.fromEntries(direct) }) as Api;
  })();
  return loading;
}

/** An open document, with the memory through which PDFium's functions return their results. */
export class Pdf {
  readonly pageCount: number;
  readonly scratch: number;
  private results = viewsOf(new ArrayBuffer(0), 0);

  private constructor(
    readonly api: Api,
    readonly handle: number,
    private readonly content: number,
  ) {
    this.pageCount = api.FPDF_GetPageCount(handle);
    this.scratch = api.pdfium.wasmExports.malloc(SCRATCH_BYTES);
  }

  static async open(bytes: Uint8Array): Promise<Pdf> {
    const api = await loadPdfium();
    const content = api.pdfium.wasmExports.malloc(bytes.length);
    if (!content) throw new Error("out of memory");
    (api.pdfium as unknown as Heap).HEAPU8.set(bytes, content);
    const handle = api.FPDF_LoadMemDocument(content, bytes.length, "");
    if (handle) return new Pdf(api, handle, content);
    api.pdfium.wasmExports.free(content);
    throw whyUnopened(bytes, api.FPDF_GetLastError());
  }

  /** Read it anew after each call: the views are replaced when PDFium's memory grows. */
  get heap(): Heap {
    return this.api.pdfium as unknown as Heap;
  }

  float(index: number): number {
    return this.results.floats[index] ?? this.viewResults().floats[index]!;
  }

  double(index: number): number {
    return this.results.doubles[index] ?? this.viewResults().doubles[index]!;
  }

  int(index: number): number {
    return this.results.ints[index] ?? this.viewResults().ints[index]!;
  }

  /** The views become empty when PDFium's memory grows. */
  private viewResults(): Views {
    this.results = viewsOf(this.heap.HEAPU8.buffer, this.scratch);
    return this.results;
  }

  /** Runs a function that fills a buffer with zero-terminated text and returns the bytes it needs. */
  text(fill: (buffer: number, size: number) => number, encoding: "utf16le" | "utf8" = "utf16le"): string {
    const length = fill(this.scratch, SCRATCH_BYTES);
    if (length > SCRATCH_BYTES) return "";
    return Buffer.from(this.heap.HEAPU8.buffer, this.scratch, length).toString(encoding).replace(/\0+$/, "");
  }

  metadata(key: "Title"): string {
    return this.text((buffer, size) => this.api.FPDF_GetMetaText(this.handle, key, buffer, size));
  }

  close(): void {
    this.api.FPDF_CloseDocument(this.handle);
    this.api.pdfium.wasmExports.free(this.content);
    this.api.pdfium.wasmExports.free(this.scratch);
  }
}

function viewsOf(memory: ArrayBufferLike, start: number): Views {
  return {
    floats: new Float32Array(memory, start),
    doubles: new Float64Array(memory, start),
    ints: new Int32Array(memory, start),
  };
}

/** A download that broke off can still open, with pages silently missing, so this is asked first. */
export function isCutOff(bytes: Uint8Array): boolean {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const lastEnd = file.lastIndexOf("%%EOF");
  return hasPdfHeader(bytes) && (lastEnd < 0 || file.includes(" obj", lastEnd));
}

function hasPdfHeader(bytes: Uint8Array): boolean {
  return Buffer.from(bytes.subarray(0, 1024)).includes("%PDF-");
}

function whyUnopened(bytes: Uint8Array, code: number): SpecwireError {
  if (bytes.length === 0) return new SpecwireError("unreadable", "The file is empty.", "Download it again.");
  if (!hasPdfHeader(bytes)) {
    return new SpecwireError(
      "unreadable",
      "It is not a PDF, whatever its name says.",
      "A download may have saved a web page in its place: fetch it again.",
    );
  }
  if (code === ERROR_PASSWORD || code === ERROR_SECURITY) {
    return new SpecwireError(
      "unreadable",
      "It is password-protected.",
      "Save a copy without the password, such as with `qpdf --decrypt --password=…`.",
    );
  }
  return new SpecwireError("unreadable", "The PDF is damaged.", "Download it again.");
}
