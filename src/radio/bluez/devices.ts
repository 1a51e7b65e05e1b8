import { SpecwireError } from "../../model/errors.ts";
import type { Daemon } from "../dbus/daemon.ts";
import { type Adapter, adapterNameOf, findAdapter, listAdapters, noAdapter } from "./adapters.ts";
import { parseAddress } from "./names.ts";

export interface DeviceProperties {
  Address: string;
  AddressType?: string;
  Name?: string;
  Alias: string;
  Class?: number;
  Appearance?: number;
  Icon?: string;
  Paired: boolean;
  Bonded?: boolean;
  Trusted: boolean;
  Blocked: boolean;
  Connected: boolean;
  LegacyPairing?: boolean;
  ServicesResolved: boolean;
  RSSI?: number;
  TxPower?: number;
  UUIDs?: string[];
  Modalias?: string;
  ManufacturerData?: [company: number, data: Buffer][];
  ServiceData?: Record<string, Buffer>;
  AdvertisingFlags?: Buffer;
  AdvertisingData?: [type: number, data: Buffer][];
}

/** `state` follows the daemon. */
export interface Device {
  path: string;
  state: DeviceProperties;
}

export interface DeviceName {
  adapter?: string;
  address: string;
}

export function deviceAt(bluez: Daemon, path: string): Device | undefined {
  const state = bluez.get<DeviceProperties>("Device1", path);
  return state && { path, state };
}

export function listDevices(bluez: Daemon, adapter?: Adapter): Device[] {
  return bluez.all<DeviceProperties>("Device1", adapter?.path).map(([path, state]) => ({ path, state }));
}

export function adapterOf(bluez: Daemon, { path }: Device): Adapter {
  return findAdapter(bluez, adapterNameOf(path));
}

/** Each adapter's record of a device. The path keeps the address at which it was first seen, which may be a private one. */
export function recordsOf(bluez: Daemon, { adapter, address }: DeviceName): Device[] {
  const wanted = parseAddress(address);
  const ending = `/dev_${wanted.replaceAll(":", "_")}`;
  const known = listDevices(bluez, adapter ? findAdapter(bluez, adapter) : undefined);
  return known.filter(({ path, state }) => state.Address === wanted || path.endsWith(ending));
}

/** The records that are connected, or else paired, or else all. */
export function closest(records: Device[]): Device[] {
  const connected = records.filter(({ state }) => state.Connected);
  const paired = records.filter(({ state }) => state.Paired);
  return [connected, paired].find((some) => some.length > 0) ?? records;
}

export function findDevice(bluez: Daemon, name: DeviceName): Device {
  const records = closest(recordsOf(bluez, name));
  const adapters = [...new Set(records.map(({ path }) => adapterNameOf(path)))];
  if (adapters.length === 1) return records[0]!;
  if (listAdapters(bluez).length === 0) throw noAdapter();
  const address = parseAddress(name.address);
  if (adapters.length > 1)
    throw new SpecwireError(
      "ambiguous",
      `Several adapters know ${address}.`,
      `Set \`adapter\` to one of: ${adapters.join(", ")}.`,
    );
  const remedy = "Make it discoverable and call bt_scan. BlueZ forgets an unpaired device soon after a scan.";
  throw new SpecwireError("not_found", `No device ${address} is known.`, remedy);
}
