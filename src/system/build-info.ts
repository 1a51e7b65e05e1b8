import { fileURLToPath } from "node:url";

/** Filled in by the build. */
declare const BUILD: { version: string; indexFormat: string };

export const VERSION = typeof BUILD === "undefined" ? "0.0.0" : BUILD.version;

/** A digest of the code that makes an index, so that one made by other code is never read. */
export const INDEX_FORMAT = typeof BUILD === "undefined" ? "unbuilt" : BUILD.indexFormat;

/** A file that the build puts beside the program. */
export function builtFile(name: string): string {
  return fileURLToPath(new URL(typeof BUILD === "undefined" ? `../../dist/${name}` : name, import.meta.url));
}
