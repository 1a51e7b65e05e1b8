/** The specification and the captures that come with the package. */
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { builtFile } from "../system/build-info.ts";

type Kind = "specs" | "captures";

export function examplesFolder(kind: Kind): string {
  return builtFile(`../examples/${kind}`);
}

export async function exampleFiles(kind: Kind): Promise<{ name: string; path: string }[]> {
  const folder = examplesFolder(kind);
  return (await readdir(folder)).sort().map((name) => ({ name, path: join(folder, name) }));
}
