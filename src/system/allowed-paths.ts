/** The file rules: which of the user's files a tool may send or write. */
import { lstat, open, readFile, realpath, stat } from "node:fs/promises";
import { homedir, tmpdir } from "node:os";
import { basename, dirname, isAbsolute, join, parse, relative, sep } from "node:path";
import { messageOf, SpecwireError } from "../model/errors.ts";
import { absolutePath } from "./locations.ts";

interface PathRules {
  /** The folders of --allow-path. */
  allowPaths: string[];
  /** Set for a caller over HTTP, to whom the usual folders of the server's user are not open. */
  http?: unknown;
}

const SECRET_PART = /^(?:\.git|\.env.*|\.ssh|\.gnupg)$/i;
const KEY_FILE = /^id_(?:rsa|dsa|ecdsa|ed25519)(?:_sk)?$|\.(?:key|p12|pfx|ppk|jks|keystore)$/i;
const KEY_HEADER = /-----BEGIN [A-Z0-9 ]*PRIVATE KEY/;
const SNIFFED_BYTES = 65_536;

/** The real path of an existing file that may leave this machine. */
export async function fileToSend(given: string, rules: PathRules): Promise<string> {
  const { path, exists } = await allowedFile(given, rules);
  if (exists) return path;
  throw new SpecwireError("not_found", `There is no file ${path}.`, "Check the path.");
}

/** The real path of a file that may be written. Its folder may not exist yet. */
export async function fileToWrite(given: string, rules: PathRules, overwrite: boolean): Promise<string> {
  const { path, exists } = await allowedFile(given, rules);
  if (!exists || overwrite) return path;
  throw fileExists(path);
}

export function fileExists(path: string): SpecwireError {
  return new SpecwireError("bad_input", `${path} already exists.`, "Choose another name, or pass overwrite=true.");
}

async function allowedFile(given: string, rules: PathRules): Promise<{ path: string; exists: boolean }> {
  const named = absolutePath(given);
  try {
    const roots = await allowedFolders(rules);
    const within = (path: string, folders: string[]): boolean => folders.some((root) => isBelow(root, path));
    // A remote caller must not learn from the error whether a path elsewhere exists, or where a link leads.
    const path = rules.http && !within(named, [...roots, ...rules.allowPaths]) ? named : await resolveLinks(named);
    if (!within(path, roots)) {
      throw new SpecwireError(
        "bad_input",
        `${rules.http ? given : path} is outside the folders that tools may use (${(rules.http ? rules.allowPaths : roots).join(", ") || "none"}).`,
        "Use one of those, or start specwire with --allow-path DIR.",
      );
    }
    if (hasSecretName(named) || hasSecretName(path)) throw secret(named);
    const found = await lstat(path).catch(unlessMissing);
    if (found && !found.isFile()) {
      const kind = found.isDirectory() ? "a folder" : found.isSymbolicLink() ? "a broken link" : "not a regular file";
      throw new SpecwireError("bad_input", `${named} is ${kind}.`, "Give the path of a file.");
    }
    if (found && (await holdsPrivateKey(path))) throw secret(named);
    return { path, exists: found !== undefined };
  } catch (cause) {
    if (cause instanceof SpecwireError) throw cause;
    throw new SpecwireError("unreadable", `Cannot use ${named}: ${messageOf(cause)}.`, "Check the path.", { cause });
  }
}

function secret(path: string): SpecwireError {
  const problem = `${path} may hold secrets: tools never touch .git, .env files or private keys.`;
  return new SpecwireError("bad_input", problem, "Use another file.");
}

function hasSecretName(path: string): boolean {
  return KEY_FILE.test(basename(path)) || path.split(sep).some((part) => SECRET_PART.test(part));
}

async function holdsPrivateKey(path: string): Promise<boolean> {
  const file = await open(path);
  const { buffer, bytesRead } = await file.read(Buffer.alloc(SNIFFED_BYTES)).finally(() => file.close());
  return KEY_HEADER.test(buffer.toString("latin1", 0, bytesRead));
}

/** Resolves the links in as much of a path as exists. */
async function resolveLinks(path: string): Promise<string> {
  const real = await realpath(path).catch(unlessMissing);
  return real ?? (dirname(path) === path ? path : join(await resolveLinks(dirname(path)), basename(path)));
}

function unlessMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== "ENOENT") throw error;
}

function isBelow(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

async function allowedFolders({ allowPaths, http }: PathRules): Promise<string[]> {
  if (http) return Promise.all(allowPaths.map(resolveLinks));
  const home = await resolveLinks(homedir());
  const usual = await existing([process.cwd(), ...(await userFolders())]);
  // Clients often start a server in / or the home folder, which would open everything.
  const narrow = usual.filter((folder) => folder !== home && folder !== parse(folder).root && folder !== dirname(home));
  return [
    ...new Set([...narrow, ...(await existing([tmpdir()])), ...(await Promise.all(allowPaths.map(resolveLinks)))]),
  ];
}

async function existing(folders: string[]): Promise<string[]> {
  const found = await Promise.allSettled(folders.map((folder) => stat(folder).then(() => realpath(folder))));
  return found.flatMap((folder) => (folder.status === "fulfilled" ? [folder.value] : []));
}

/** Linux desktops name these folders in the user's language, and list them in user-dirs.dirs. */
async function userFolders(): Promise<string[]> {
  const config = process.env.XDG_CONFIG_HOME || join(homedir(), ".config");
  const listed = await readFile(join(config, "user-dirs.dirs"), "utf8").catch(() => "");
  const translated = [...listed.matchAll(/^XDG_(?:DESKTOP|DOWNLOAD|DOCUMENTS)_DIR="(.+)"/gm)];
  return [
    ...["Desktop", "Downloads", "Documents"].map((name) => join(homedir(), name)),
    ...translated.map(([, folder]) => absolutePath(folder!.replace(/^\$HOME/, "~"))),
  ];
}
