import { LRUCache } from "lru-cache";
import type { Place } from "../../documents/keys.ts";
import type { PageScan } from "../../documents/ocr/scan.ts";
import type { SpecDocument } from "../../model/document.ts";
import type { FullText } from "../../model/full-text.ts";
import { type Piece, piecesOf } from "../../model/pieces.ts";
import type { Passage } from "../passages.ts";
import { firstPieceOf, layoutOf, type StoredLayout } from "./layout.ts";
import type { Postings } from "./postings.ts";
import type { Outline, StoredSection, Summary } from "./prepare.ts";

/** What documents, and searches of them, ask of the `IndexReader` that holds them. */
export interface DocumentIndex {
  readonly path: string;
  readonly sealed: boolean;
  part(document: number, name: string): Uint8Array | string;
  section(document: number, position: number): string;
  places(document: number, key: string): Place[];
  scan(hash: string, page: number): PageScan | undefined;
  documentsWith(key: string): Record<number, number>;
  postings(terms: string[]): Map<string, Postings[]>;
}

export interface LoadedSection extends StoredSection {
  pieces: Piece[];
}

const MAX_CACHED_SECTIONS = 200;
let documentsLoaded = 0;

/** A document in the index. Its parts load when first asked for. */
export class StoredDocument {
  /** Tells it from the documents of every index that this process has open. */
  readonly serial = documentsLoaded++;
  /** What `Spec.derived` has computed, by the function that did. */
  readonly derived = new Map<unknown, unknown>();
  private loadedLayout?: StoredLayout;
  private loadedOutline?: Outline;
  private lastFullText?: WeakRef<FullText>;
  private loadedKeys?: Float64Array;
  private readonly sections = new LRUCache<number, LoadedSection>({ max: MAX_CACHED_SECTIONS });

  constructor(
    readonly index: DocumentIndex,
    readonly id: number,
    readonly hash: string,
    readonly summary: Summary,
  ) {}

  get layout(): StoredLayout {
    this.loadedLayout ??= layoutOf((name) => new Int32Array(this.bytes(name)));
    return this.loadedLayout;
  }

  get outline(): Outline {
    this.loadedOutline ??= JSON.parse(this.index.part(this.id, "outline") as string) as Outline;
    return this.loadedOutline;
  }

  get vectorKeys(): Float64Array {
    this.loadedKeys ??= new Float64Array(this.bytes("vectorKeys"));
    return this.loadedKeys;
  }

  /** Kept only until the next collection of garbage, since one search of a library would leave all of its text in memory. */
  readFullText(): FullText {
    const fullText =
      this.lastFullText?.deref() ?? (JSON.parse(this.index.part(this.id, "fullText") as string) as FullText);
    this.lastFullText = new WeakRef(fullText);
    return fullText;
  }

  section(position: number): LoadedSection {
    let section = this.sections.get(position);
    if (!section) {
      const stored = JSON.parse(this.index.section(this.id, position)) as StoredSection;
      section = { ...stored, pieces: piecesOf(stored.blocks) };
      this.sections.set(position, section);
    }
    return section;
  }

  /** As its reader gave it. */
  whole(): SpecDocument {
    const { headings, printedPages } = this.outline;
    const sections = headings.map((heading, position) => ({ ...heading, blocks: this.section(position).blocks }));
    return { ...this.summary, printedPages, sections };
  }

  places(key: string): Place[] {
    return this.index.places(this.id, key);
  }

  /** The words of a page with their places, if OCR has read it. */
  scan(page: number): PageScan | undefined {
    return this.index.scan(this.hash, page);
  }

  passage(position: number): Passage & { section: number } {
    const { passageSection, passageStart } = this.layout;
    const section = passageSection[position]!;
    const first = firstPieceOf(this.layout, section);
    const to = Math.min(passageStart[position + 1]! - first, this.section(section).pieces.length);
    return { section, from: passageStart[position]! - first, to };
  }

  private bytes(name: string): ArrayBuffer {
    return new Uint8Array(this.index.part(this.id, name) as Uint8Array).buffer;
  }
}
