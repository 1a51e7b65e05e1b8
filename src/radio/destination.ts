import { randomUUID } from "node:crypto";
import { mkdir, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { messageOf, SpecwireError } from "../model/errors.ts";
import { fileExists } from "../system/allowed-paths.ts";

export interface Destination {
  /** Already checked against the file rules. */
  path: string;
  overwrite: boolean;
}

/** Has another program fill a private file beside the destination, which gets its name only if `fill` succeeds. */
export async function writeBeside<T>(
  { path, overwrite }: Destination,
  fill: (partial: string) => Promise<T>,
): Promise<T> {
  const partial = join(dirname(path), `.specwire-${randomUUID()}.partial`);
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(partial, "", { flag: "wx", mode: 0o600 });
    const result = await fill(partial);
    // Takes the name, in case another file got it in the meantime.
    if (!overwrite) await writeFile(path, "", { flag: "wx" });
    await rename(partial, path);
    return result;
  } catch (cause) {
    const { code, syscall } = cause as NodeJS.ErrnoException;
    if (code === "EEXIST" && syscall === "open") throw fileExists(path);
    if (!syscall) throw cause;
    const problem = `Cannot write ${path}: ${messageOf(cause)}.`;
    throw new SpecwireError("unavailable", problem, "Choose another folder.", { cause });
  } finally {
    await rm(partial, { force: true }).catch(() => {});
  }
}
