import * as z from "zod";
import { findAdapter } from "../../radio/bluez/adapters.ts";
import { adapterOf, closest, type DeviceName, recordsOf } from "../../radio/bluez/devices.ts";
import { parseAddress } from "../../radio/bluez/names.ts";
import type { Destination } from "../../radio/destination.ts";
import { Obex, type Peer } from "../../radio/obex/obex.ts";
import type { Session, Target } from "../../radio/obex/session.ts";
import type { Transfer, Watching } from "../../radio/obex/transfers.ts";
import type { Context } from "../tool.ts";
import { adapter, address, bluezOf, destination, overwrite } from "./declare.ts";

export const peerInput = z.object({ address, adapter: adapter.describe("By default the one that knows the device") });
export const saving = { save_path: z.string().describe("The local file to write"), overwrite };

export function obexOf({ longLived }: Context): Obex {
  return longLived.get(Obex);
}

/** Left to itself, obexd would call from any adapter, and not from the one that is paired. */
async function peerOf(name: DeviceName, context: Context): Promise<Peer> {
  const address = parseAddress(name.address);
  const bluez = await bluezOf(context);
  if (name.adapter) return { address, source: findAdapter(bluez, name.adapter).state.Address };
  const [record] = closest(recordsOf(bluez, name));
  return { address, source: record && adapterOf(bluez, record).state.Address };
}

export async function onService<T>(
  name: DeviceName,
  target: Target,
  context: Context,
  work: (session: Session) => Promise<T>,
): Promise<T> {
  return obexOf(context).use(await peerOf(name, context), target, context.signal, work);
}

export function watching({ signal, progress }: Context): Watching {
  const onProgress = ({ transferred, size }: Transfer): void => {
    // A phonebook has no size until it ends, but progress must still rise.
    const share = size ? Math.min(transferred / size, 1) : transferred / (transferred + 1e6);
    progress({ share, message: `${transferred}${size ? ` of ${size}` : ""} bytes` });
  };
  return { signal, onProgress };
}

/** Checks the path before the device is troubled, and then has `fetch` fill it. */
export async function save(
  args: DeviceName & { save_path: string; overwrite: boolean },
  target: Target,
  context: Context,
  fetch: (session: Session, to: Destination) => Promise<number>,
) {
  const to = await destination(args.save_path, args.overwrite, context);
  const size = await onService(args, target, context, (session) => fetch(session, to));
  return { success: true, status: "complete", save_path: to.path, size };
}

export function transferView({ path, status, name, size, transferred }: Transfer) {
  const progress_percent = status === "complete" ? 100 : size ? Math.floor((100 * transferred) / size) : undefined;
  return { transfer_path: path, status, name, size: size ?? 0, transferred, progress_percent };
}

/** "ftp_c8:7b:…" as "ftp_C87B…". */
export function canonicalId(id: string): string {
  return id
    .trim()
    .replace(
      /^([a-z]+)_(.*)$/is,
      (_, target: string, rest: string) => `${target.toLowerCase()}_${rest.replace(/[:_-]/g, "").toUpperCase()}`,
    );
}
