/** A device's table as a file. */
import { readFile, stat, writeFile } from "node:fs/promises";
import * as z from "zod";
import { decodeText } from "../../documents/decode-text.ts";
import { messageOf, SpecwireError } from "../../model/errors.ts";
import type { DeviceTable } from "../../protocols/bluetooth/gatt/device-table.ts";
import { type Destination, writeBeside } from "../../radio/destination.ts";
import { capturePath } from "../captures/read.ts";
import type { Runtime } from "../runtime.ts";
import { destination } from "./access.ts";
import { tableSchema } from "./table-schema.ts";

const FORMAT = "specwire-gatt-snapshot";
const VERSION = 1;
const MAX_BYTES = 4 * 2 ** 20;
const HOW_TO_MAKE = "bt_ble_dump saves one.";

/** A list of services by itself, or a dump's answer, counts as one too. */
export async function loadSnapshot(given: string, { settings }: Runtime): Promise<DeviceTable> {
  const path = await capturePath(given, settings);
  const content = await jsonIn(path);
  const { format = FORMAT, version = VERSION } = Object(content);
  if (format !== FORMAT) throw new SpecwireError("unreadable", `${path} is not a snapshot.`, HOW_TO_MAKE);
  if (Number.isInteger(version) && version > VERSION) {
    const problem = `${path} is a snapshot of version ${version}, and this specwire reads version ${VERSION}.`;
    throw new SpecwireError("unreadable", problem, "Upgrade specwire, or save it again.");
  }
  if (version !== VERSION) {
    const problem = `The version of ${path} is not the number ${VERSION}.`;
    throw new SpecwireError(
      "unreadable",
      problem,
      `Write "version": ${VERSION}, with no quotation marks around the number.`,
    );
  }
  const parsed = tableSchema.safeParse(Array.isArray(content) ? { services: content } : content);
  if (parsed.success) return parsed.data;
  const { path: place, message } = parsed.error.issues[0]!;
  const problem = `${path} is not a snapshot. At ${z.core.toDotPath(place) || "its top"}: ${message}.`;
  throw new SpecwireError("unreadable", problem, `Mend that, or make a new one: ${HOW_TO_MAKE}`);
}

/** The tool counts as one that only reads, so it replaces no file but a snapshot. */
export async function snapshotDestination(given: string, overwrite: boolean, runtime: Runtime): Promise<Destination> {
  if (runtime.settings.readOnly)
    throw new SpecwireError(
      "unavailable",
      "Saving writes a file.",
      "Leave out `save`, or start specwire without --read-only.",
    );
  const target = await destination(given, overwrite, runtime);
  const isTaken = await stat(target.path).then(
    ({ size }) => size > 0,
    () => false,
  );
  if (isTaken && Object(await jsonIn(target.path).catch(() => {})).format !== FORMAT)
    throw new SpecwireError(
      "bad_input",
      `${target.path} is not a snapshot, so it is not replaced.`,
      "Choose another name.",
    );
  return target;
}

export function saveSnapshot(table: DeviceTable, target: Destination): Promise<void> {
  const text = JSON.stringify({ format: FORMAT, version: VERSION, ...table }, null, 2);
  return writeBeside(target, (partial) => writeFile(partial, `${text}\n`));
}

async function jsonIn(path: string): Promise<unknown> {
  const unreadable = (cause: NodeJS.ErrnoException): never => {
    if (cause.code === "ENOENT") throw new SpecwireError("not_found", `There is no file ${path}.`, "Check the path.");
    throw new SpecwireError("unreadable", `Cannot read ${path}: ${messageOf(cause)}.`, "Check the path.", { cause });
  };
  const found = await stat(path).catch(unreadable);
  if (!found.isFile() || found.size > MAX_BYTES)
    throw new SpecwireError(
      "unreadable",
      `${path} is not a snapshot: a file of at most ${MAX_BYTES / 2 ** 20} MB.`,
      HOW_TO_MAKE,
    );
  const bytes = await readFile(path).catch(unreadable);
  try {
    return JSON.parse(decodeText(bytes));
  } catch (cause) {
    // The parser's message would quote the file.
    throw new SpecwireError("unreadable", `${path} is not a snapshot: it is not JSON.`, HOW_TO_MAKE, { cause });
  }
}
