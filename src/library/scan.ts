import { readdirSync, realpathSync, type Stats, statSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { messageOf } from "../model/errors.ts";
import type { LibraryFolder } from "../model/settings.ts";

export interface FoundFile {
  path: string;
  /** Its path below the library folder, with forward slashes. */
  name: string;
  size: number;
  /** Differs after any change, even one that restores the modification time. */
  stamp: string;
}

export interface Scan {
  files: FoundFile[];
  directories: string[];
  problems: string[];
}

/** A library is a folder of specifications; this many entries mean a home folder or a whole disk. */
export const MAX_ENTRIES = 100_000;
const IGNORED = /^(?:\.|~\$|node_modules$|__MACOSX$)/;

export function stampOf({ size, mtimeMs, ctimeMs }: Stats): string {
  return `${size} ${mtimeMs} ${ctimeMs}`;
}

export function scanFolders(folders: LibraryFolder[]): Scan {
  const scan: Scan = { files: [], directories: [], problems: [] };
  const visited = new Set<string>(); // links may loop, and folders may hold each other
  let entries = 0;

  function visit(path: string, root: string): void {
    const stats = statSync(path);
    if (stats.isFile() && isDocument(path) && !visited.has(path)) {
      visited.add(path);
      const name = relative(root, path).replaceAll("\\", "/") || basename(path);
      scan.files.push({ path, name, size: stats.size, stamp: stampOf(stats) });
    }
    if (!stats.isDirectory() || visited.has(realpathSync.native(path))) return;
    visited.add(realpathSync.native(path));
    scan.directories.push(path);
    for (const entry of readdirSync(path, { withFileTypes: true })) {
      if (++entries > MAX_ENTRIES) return;
      if (IGNORED.test(entry.name) || (entry.isFile() && !isDocument(entry.name))) continue;
      try {
        visit(join(path, entry.name), root);
      } catch (error) {
        if (isDocument(entry.name) || entry.isDirectory()) scan.problems.push(`Skipped: ${messageOf(error)}.`);
      }
    }
  }

  for (const { path, named } of folders) {
    try {
      visit(path, path);
    } catch (error) {
      const absent = (error as NodeJS.ErrnoException).code === "ENOENT";
      if (!absent) scan.problems.push(`The library folder ${path} cannot be read: ${messageOf(error)}.`);
      else if (named) scan.problems.push(`The library folder ${path} does not exist. Create it, or correct --specs.`);
    }
  }
  if (entries > MAX_ENTRIES) {
    scan.problems.push(
      `Only the first ${MAX_ENTRIES} entries were looked at. Give --specs a folder of specifications alone.`,
    );
  }
  scan.files.sort((a, b) => (a.name < b.name ? -1 : 1));
  return scan;
}

function isDocument(name: string): boolean {
  return /\.pdf$/i.test(name);
}
