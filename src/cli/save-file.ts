import { existsSync } from "node:fs";
import { mkdtemp, open, rm, stat, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { messageOf, SpecwireError } from "../model/errors.ts";
import { absolutePath } from "../system/locations.ts";

export interface ImageFlags {
  output?: string;
  overwrite?: boolean;
}

/** @returns the file's path */
export async function saveImage(png: Uint8Array, { output, overwrite }: ImageFlags): Promise<string> {
  const path = output ? absolutePath(output) : join(await mkdtemp(join(tmpdir(), "specwire-")), "page.png");
  await saveFile(path, png, overwrite);
  return path;
}

/** Compares files and not names, since a link or another letter case may name the same one. */
export async function refuseToReplace(output: string, inputs: (string | undefined)[]): Promise<void> {
  const identity = async (path: string): Promise<string | undefined> => {
    const found = await stat(absolutePath(path), { bigint: true }).catch(() => undefined);
    return found && `${found.dev} ${found.ino}`;
  };
  const replaced = await identity(output);
  for (const input of inputs) {
    if (replaced && input && replaced === (await identity(input)))
      throw new SpecwireError("bad_input", `${output} is the file that was read.`, "Choose another name.");
  }
}

export async function saveFile(path: string, content: Uint8Array | string, overwrite?: boolean): Promise<void> {
  await writeFile(path, content, { flag: overwrite ? "w" : "wx" }).catch((cause) => refuseToSave(path, cause));
}

/** Fails as `saveFile` would, before the work whose result is to be saved. It leaves all as it is. */
export async function requireSavable(path: string, overwrite?: boolean): Promise<void> {
  const isNew = !existsSync(path);
  const file = await open(path, overwrite && !isNew ? "a" : "wx").catch((cause) => refuseToSave(path, cause));
  await file.close();
  if (isNew) await rm(path);
}

function refuseToSave(path: string, cause: NodeJS.ErrnoException): never {
  throw cause.code === "EEXIST"
    ? new SpecwireError("bad_input", `${path} already exists.`, "Choose another name, or add --overwrite.")
    : new SpecwireError("unavailable", `Cannot write ${path} (${messageOf(cause)}).`, "Give another path.");
}
