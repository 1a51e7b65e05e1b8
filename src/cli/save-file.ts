import { mkdtemp, writeFile } from "node:fs/promises";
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

export async function saveFile(path: string, content: Uint8Array | string, overwrite?: boolean): Promise<void> {
  await writeFile(path, content, { flag: overwrite ? "w" : "wx" }).catch((cause: NodeJS.ErrnoException) => {
    throw cause.code === "EEXIST"
      ? new SpecwireError("bad_input", `${path} already exists.`, "Choose another name, or add --overwrite.")
      : new SpecwireError("unavailable", `Cannot write ${path} (${messageOf(cause)}).`, "Give another path.");
  });
}
