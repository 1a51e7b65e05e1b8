import { createHash, randomUUID } from "node:crypto";
import { accessSync, constants } from "node:fs";
import { mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { dirname } from "node:path";

export function sha256(content: Uint8Array | string): string {
  return createHash("sha256").update(content).digest("hex");
}

/** A reader sees the old file or the whole new one, never a part. */
export async function writeAtomically(path: string, content: Uint8Array | string): Promise<void> {
  const partial = `${path}.${randomUUID()}.partial`;
  await mkdir(dirname(path), { recursive: true });
  try {
    await writeFile(partial, content);
    await rename(partial, path);
  } finally {
    await rm(partial, { force: true });
  }
}

export async function fileHolds(path: string, content: Uint8Array): Promise<boolean> {
  return (await readFile(path).catch(() => undefined))?.equals(content) ?? false;
}

/** A folder that does not exist yet is not. */
export function isReadOnly(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK);
    return false;
  } catch (error) {
    return /^(?:EROFS|EACCES|EPERM)$/.test((error as NodeJS.ErrnoException).code ?? "");
  }
}

/** A name that someone else chose picks no folder, and does not begin with a dot, which the library would skip. */
export function safeFileName(name: string): string {
  return name.slice(-120).replace(/[\p{Cc}/\\:*?"<>|]|^[.~]+/gu, "_");
}
