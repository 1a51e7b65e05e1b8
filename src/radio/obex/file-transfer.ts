/** The File Transfer Profile. Paths are relative to the session's folder, which only `browse` changes. */
import { posix } from "node:path";
import { SpecwireError } from "../../model/errors.ts";
import type { Destination } from "../destination.ts";
import type { Session } from "./session.ts";
import type { Transfer, Watching } from "./transfers.ts";

export interface Entry {
  Name: string;
  Type: string;
  Size?: number;
  "User-perm"?: string;
  Modified?: string;
}

export async function browse(session: Session, path: string, signal: AbortSignal): Promise<Entry[]> {
  const folder = resolve(session, path);
  await enter(session, folder, signal);
  const entries = await list(session, signal);
  session.folder = folder;
  return entries;
}

export async function getFile(session: Session, path: string, to: Destination, watching: Watching): Promise<number> {
  const name = await approach(session, path, watching.signal);
  return session.receive(to, (file) => session.begin("FileTransfer1.GetFile", ["ss", file, name]), watching);
}

export async function putFile(session: Session, file: string, to: Destination, watching: Watching): Promise<Transfer> {
  const name = await approach(session, to.path, watching.signal);
  // The storage of most devices ignores case.
  const isSame = ({ Name }: Entry): boolean => Name.normalize().toLowerCase() === name.normalize().toLowerCase();
  if (!to.overwrite && (await list(session, watching.signal)).some(isSame))
    throw new SpecwireError(
      "bad_input",
      `The device already has ${to.path}.`,
      "Choose another name, or pass overwrite=true.",
    );
  return session.send("FileTransfer1.PutFile", ["ss", file, name], watching);
}

export async function change(
  session: Session,
  method: "Delete" | "CreateFolder",
  path: string,
  signal: AbortSignal,
): Promise<void> {
  await session.call(`FileTransfer1.${method}`, ["s", await approach(session, path, signal)], signal);
}

function resolve({ folder }: Session, path: string): string {
  return posix.resolve(folder, path.replaceAll("\\", "/"));
}

/** Enters the folder of `path`, and gives its last name. */
async function approach(session: Session, path: string, signal: AbortSignal): Promise<string> {
  const { dir, base } = posix.parse(resolve(session, path));
  if (!base || /(?:^|[/\\])\.{1,2}[/\\]*$|^\s*$/.test(path))
    throw new SpecwireError("bad_input", `${JSON.stringify(path)} names no file or folder.`, "Give its name.");
  await enter(session, dir, signal);
  return base;
}

/** Always from the root: creating a folder enters it, and a failed change stops anywhere. */
function enter(session: Session, folder: string, signal: AbortSignal): Promise<void> {
  return session.call("FileTransfer1.ChangeFolder", ["s", folder], signal);
}

function list(session: Session, signal: AbortSignal): Promise<Entry[]> {
  return session.call("FileTransfer1.ListFolder", [], signal);
}
