import type { Settings } from "../model/settings.ts";
import { asStorageError, removeDatabase } from "../system/sqlite.ts";
import { type Scan, scanFolders } from "./scan.ts";
import { buildShelf, type Shelf } from "./shelf.ts";
import { IndexReader } from "./store/index-reader.ts";
import { indexPath } from "./store/schema.ts";

/** Network file systems send no events, so calls look for themselves this often. */
const RESCAN_MS = 1000;

/** Builds the shelf again when the folders or the index have changed. It starts no indexing. */
export class ShelfKeeper {
  private reader?: IndexReader;
  private scanned?: { scan: Scan; key: string; at: number };
  private built?: { shelf: Shelf; key: string; revision: number };

  constructor(
    private readonly settings: Settings,
    private readonly onScan: (scan: Scan, differs: boolean) => void,
  ) {}

  get shelf(): Shelf {
    if (!this.scanned || performance.now() - this.scanned.at > RESCAN_MS) this.rescan();
    const { scan, key } = this.scanned!;
    const { index } = this;
    const { revision } = index;
    if (this.built?.key !== key || this.built.revision !== revision) {
      this.built = { shelf: buildShelf(index, this.settings.folders, scan), key, revision };
    }
    return this.built.shelf;
  }

  get index(): IndexReader {
    try {
      this.reader ??= new IndexReader(indexPath(this.settings.cacheDir));
      return this.reader;
    } catch (cause) {
      throw asStorageError(cause, this.settings.cacheDir);
    }
  }

  /** The next shelf comes from a new look at the folders. */
  expire(): void {
    if (this.scanned) this.scanned.at = Number.NEGATIVE_INFINITY;
  }

  discardIndex(): void {
    // Another process may have replaced the damaged file already.
    const replaced = this.reader?.isCurrent() === false;
    this.close();
    if (!replaced) removeDatabase(indexPath(this.settings.cacheDir));
  }

  close(): void {
    this.reader?.close();
    [this.reader, this.built] = [undefined, undefined];
  }

  private rescan(): void {
    const scan = scanFolders(this.settings);
    const key = JSON.stringify([scan.files, scan.unread, scan.problems]);
    const differs = key !== this.scanned?.key;
    this.scanned = { scan, key, at: performance.now() };
    if (this.reader?.isCurrent() === false) this.close();
    this.onScan(scan, differs);
  }
}
