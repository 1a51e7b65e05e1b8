import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { removeDatabase } from "../../system/sqlite.ts";
import { indexPath } from "../store/schema.ts";

/** Another project may still run the version that made it. */
const KEEP_MS = 30 * 24 * 3600 * 1000;

/** Each version of the readers has an index of its own, which would otherwise stay for ever. */
export function removeOldIndexes(cacheDir: string): void {
  for (const name of readdirSync(cacheDir).filter((entry) => /^index-[\da-f]{12}\.sqlite$/.test(entry))) {
    const path = join(cacheDir, name);
    try {
      const { atimeMs, mtimeMs } = statSync(path);
      if (path !== indexPath(cacheDir) && Date.now() - Math.max(atimeMs, mtimeMs) > KEEP_MS) removeDatabase(path);
    } catch {
      // Another process has removed it or, on Windows, has it open.
    }
  }
}
