/** Records what a document is called, for what no reader could know. */
import { realpathSync, statSync } from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import { CORRECTIONS_FILE, comparable, readCorrectionsFile } from "../library/corrections.ts";
import type { FileState } from "../library/file-states.ts";
import type { Library } from "../library/library.ts";
import type { LibrarySnapshot } from "../library/snapshot.ts";
import { documentName } from "../model/citation.ts";
import { messageOf, SpecwireError } from "../model/errors.ts";
import { writeAtomically } from "../system/files.ts";
import { absolutePath } from "../system/locations.ts";
import { takeLock } from "../system/sqlite.ts";

export interface Naming {
  /** Its path below the library folder. */
  file: string;
  /** As citations now give it. */
  name?: string;
  recordedIn: string;
}

const NAME = /^([^@\p{Cc},;]{1,80}?)(?:\s*@\s*(?:v(?=\d))?(\w[\w.+-]{0,30}))?$/iu;
const LOCK_WAIT_MS = 10_000;

/** @param typedName as in "pbap@1.2". Without it, the correction is removed. */
export async function nameDocument(
  library: Library,
  typedFile: string,
  typedName: string | undefined,
): Promise<Naming> {
  const [, name = "", version] = NAME.exec(typedName?.trim() ?? "") ?? [];
  if (typedName !== undefined && !/[\p{L}\d]/u.test(name)) {
    throw new SpecwireError(
      "bad_input",
      `"${typedName}" is no name.`,
      "Give one as in pbap@1.2, or pbap to keep the version.",
    );
  }
  const snapshot = await library.update("keywords");
  const { path, files } = locate(snapshot, typedFile);
  const folder = libraryFolderOf(library, path);
  const key = relative(folder, path).replaceAll(sep, "/").normalize() || ".";
  const sha256 = files[0]!.path === path ? digestOf(files[0]!, snapshot, typedName) : undefined;

  const release = takeLock(library.settings.cacheDir, "corrections", LOCK_WAIT_MS);
  if (!release) throw new SpecwireError("unavailable", "Another command is naming a document.", "Try again.");
  try {
    const content = readCorrectionsFile(folder);
    if (typedName === undefined && !content.documents[key]) {
      throw new SpecwireError("not_found", `${key} was given no name.`, `See ${join(folder, CORRECTIONS_FILE)}.`);
    }
    if (typedName === undefined) delete content.documents[key];
    else content.documents[key] = { ...content.documents[key], name, version, sha256 };
    await save(join(folder, CORRECTIONS_FILE), `${JSON.stringify(content, null, 2)}\n`);
  } finally {
    release();
  }
  library.lookAgain();
  const { specs } = await library.update("keywords");
  const spec = specs.find((one) => one.files.includes(files[0]!.name));
  return { file: key, name: spec && documentName(spec.identity), recordedIn: join(folder, CORRECTIONS_FILE) };
}

/** A path as the shell gives it, or a name as the library lists it, of a file, a folder or an archive. */
function locate({ files }: LibrarySnapshot, typed: string): { path: string; files: FileState[] } {
  const wanted = comparable(typed.replace(/[\\/]+/g, sep)).toLowerCase();
  const paths = new Set(files.flatMap(({ path, name }) => pathsAround(path, name.split("/").length)));
  const exact = [...paths].filter((path) => comparable(path) === comparable(absolutePath(typed)));
  const matches =
    exact.length > 0
      ? exact
      : [...paths].filter((path) =>
          comparable(path)
            .toLowerCase()
            .endsWith(sep + wanted),
        );
  if (matches.length > 1) {
    throw new SpecwireError(
      "ambiguous",
      `"${typed}" fits several files.`,
      `Give one of: ${matches.slice(0, 10).join(", ")}.`,
    );
  }
  const [path] = matches;
  if (!path) {
    const remedy = "Give a file that `specwire list` shows, or add it with `specwire add`.";
    throw new SpecwireError("not_found", `The library has no document ${typed}.`, remedy);
  }
  return { path, files: files.filter((file) => file.path === path || file.path.startsWith(path + sep)) };
}

/** The path, and those of so many folders around it. */
function pathsAround(path: string, depth: number): string[] {
  return depth > 0 ? [path, ...pathsAround(dirname(path), depth - 1)] : [path];
}

function libraryFolderOf({ settings }: Library, path: string): string {
  const root = settings.folders.find((folder) => (path + sep).startsWith(comparable(folder.path) + sep))?.path;
  if (!root) throw new SpecwireError("bad_input", `${path} is around the library, not in it.`, "Give a file in it.");
  return statSync(root).isFile() ? dirname(root) : root;
}

/** The name holds for this content only: the next version may be saved under the same file name. */
function digestOf(file: FileState, { specs }: LibrarySnapshot, typedName: string | undefined): string | undefined {
  if (typedName === undefined) return undefined;
  if (!file.hash)
    throw new SpecwireError("unreadable", `${file.name} is not indexed.`, file.failure ?? "Run `specwire index`.");
  if (specs.filter((spec) => spec.files.includes(file.name)).length > 1) {
    throw new SpecwireError(
      "bad_input",
      `${basename(file.name)} joins several specifications.`,
      "Split it, and name the parts.",
    );
  }
  return file.hash.split("-")[0];
}

/** Through a link, since a team may keep the file elsewhere. */
async function save(path: string, json: string): Promise<void> {
  try {
    await writeAtomically(statSync(path, { throwIfNoEntry: false }) ? realpathSync(path) : path, json);
  } catch (cause) {
    throw new SpecwireError(
      "unavailable",
      `${path} cannot be written (${messageOf(cause)}).`,
      "Check the folder's permissions.",
      { cause },
    );
  }
}
