/** The specification and the captures that come with the package. */
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { builtFile } from "../system/build-info.ts";

export const EXAMPLES_FOLDER = builtFile("../examples");

export async function exampleFiles(kind: "specs" | "captures"): Promise<{ name: string; path: string }[]> {
  const folder = join(EXAMPLES_FOLDER, kind);
  return (await readdir(folder)).sort().map((name) => ({ name, path: join(folder, name) }));
}
