import { SpecwireError } from "../../model/errors.ts";
import type { Daemon } from "../dbus/daemon.ts";
import { POWER_ON, UNBLOCK } from "../dbus/errors.ts";
import { asAddress } from "./names.ts";

interface AdapterProperties {
  Address: string;
  Alias: string;
  Class?: number;
  Powered: boolean;
  PowerState?: string;
  Discoverable: boolean;
  DiscoverableTimeout: number;
  Pairable: boolean;
  PairableTimeout: number;
  Discovering: boolean;
  UUIDs?: string[];
  Modalias?: string;
  Manufacturer?: number;
  Version?: number;
  Roles?: string[];
}

/** `state` follows the daemon. */
export interface Adapter {
  path: string;
  name: string;
  state: AdapterProperties;
}

/** "hci0", from the path of an adapter or of anything below it. */
export function adapterNameOf(path: string): string {
  return path.split("/")[3]!;
}

export function listAdapters(bluez: Daemon): Adapter[] {
  return bluez
    .all<AdapterProperties>("Adapter1")
    .map(([path, state]) => ({ path, name: adapterNameOf(path), state }))
    .sort((a, b) => a.name.length - b.name.length || (a.name < b.name ? -1 : 1));
}

/** @param wanted a name, an index or an address; needed only when there are several adapters */
export function findAdapter(bluez: Daemon, wanted?: string): Adapter {
  const adapters = listAdapters(bluez);
  if (adapters.length === 0) throw noAdapter();
  const name = wanted
    ?.trim()
    .toLowerCase()
    .replace(/^(?:\/org\/bluez\/)?(?:hci)?/, "hci");
  const found = adapters.filter(
    (adapter) => !wanted || adapter.name === name || adapter.state.Address === asAddress(wanted),
  );
  if (found.length === 1) return found[0]!;
  const remedy = `Set \`adapter\` to one of: ${adapters.map((adapter) => adapter.name).join(", ")}.`;
  throw wanted
    ? new SpecwireError("not_found", `There is no adapter ${JSON.stringify(wanted)}.`, remedy)
    : new SpecwireError("ambiguous", "There are several adapters.", remedy);
}

export function noAdapter(): SpecwireError {
  const remedy = "Plug one in, and look at `rfkill list` and `dmesg` for a block or missing firmware.";
  return new SpecwireError("unavailable", "BlueZ has no adapter.", remedy);
}

export function requireUnblocked({ name, state }: Adapter): void {
  if (state.PowerState === "off-blocked")
    throw new SpecwireError("unavailable", `${name} is blocked by rfkill.`, UNBLOCK);
}

export function requirePowered(adapter: Adapter): void {
  requireUnblocked(adapter);
  if (!adapter.state.Powered) throw new SpecwireError("unavailable", `${adapter.name} is off.`, POWER_ON);
}
