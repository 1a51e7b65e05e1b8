/** Adapters and devices as results show them: mcbluetooth's fields, and names for the numbers. */
import {
  appearanceName,
  assignedName,
  deviceClass,
  nameOfUuid,
} from "../../protocols/bluetooth/assigned-numbers/lookup.ts";
import { type Adapter, adapterNameOf } from "../../radio/bluez/adapters.ts";
import type { Device } from "../../radio/bluez/devices.ts";

export function adapterView({ path, name, state }: Adapter) {
  return {
    path,
    name,
    address: state.Address,
    alias: state.Alias,
    powered: state.Powered,
    power_state: state.PowerState,
    discoverable: state.Discoverable,
    discoverable_timeout: state.DiscoverableTimeout,
    pairable: state.Pairable,
    pairable_timeout: state.PairableTimeout,
    discovering: state.Discovering,
    uuids: state.UUIDs ?? [],
    modalias: state.Modalias ?? "",
    device_class: state.Class ?? 0,
    services: namesOf(state.UUIDs, (uuid) => nameOfUuid("profile", uuid)),
    class_name: className(state.Class),
    manufacturer: state.Manufacturer === undefined ? undefined : assignedName("company", state.Manufacturer),
    core_version: state.Version === undefined ? undefined : assignedName("core version", state.Version),
    roles: state.Roles,
  };
}

export function deviceView({ path, state }: Device) {
  const companies = state.ManufacturerData ?? [];
  return {
    path,
    adapter: adapterNameOf(path),
    address: state.Address,
    address_type: state.AddressType,
    name: state.Name ?? "",
    alias: state.Alias,
    paired: state.Paired,
    bonded: state.Bonded ?? state.Paired,
    trusted: state.Trusted,
    blocked: state.Blocked,
    connected: state.Connected,
    rssi: state.RSSI ?? null,
    tx_power: state.TxPower ?? null,
    uuids: state.UUIDs ?? [],
    device_class: state.Class ?? 0,
    appearance: state.Appearance ?? 0,
    icon: state.Icon ?? "",
    services_resolved: state.ServicesResolved,
    manufacturer_data: inHex(companies),
    service_data: inHex(Object.entries(state.ServiceData ?? {})),
    modalias: state.Modalias,
    legacy_pairing: state.LegacyPairing || undefined,
    services: namesOf(state.UUIDs, (uuid) => nameOfUuid("profile", uuid)),
    manufacturers: namesOf(companies, ([company]) => assignedName("company", company)),
    appearance_name: state.Appearance ? appearanceName(state.Appearance) : undefined,
    class_name: className(state.Class),
  };
}

export const FILTERS = {
  all: () => true,
  paired: ({ state }) => state.Paired,
  connected: ({ state }) => state.Connected,
  trusted: ({ state }) => state.Trusted,
} satisfies Record<string, (device: Device) => boolean>;

/** Connected, paired and near devices first, since a long list is cut. */
export function byRelevance(devices: Device[]): Device[] {
  const rank = ({ state }: Device): number =>
    2000 * Number(state.Connected) + 1000 * Number(state.Paired) + (state.RSSI ?? -200);
  return devices.toSorted((a, b) => rank(b) - rank(a));
}

function inHex(entries: [string | number, Buffer][]): Record<string, string> {
  return Object.fromEntries(entries.map(([key, data]) => [key, data.toString("hex")]));
}

function namesOf<T>(items: T[] = [], nameOf: (item: T) => string | undefined): string[] | undefined {
  const names = [...new Set(items.flatMap((item) => nameOf(item) ?? []))];
  return names.length > 0 ? names : undefined;
}

/** "Audio/Video: Headphones (Rendering, Audio)" */
function className(value = 0): string | undefined {
  if (value === 0) return undefined;
  const { major, minor, services } = deviceClass(value);
  const kind = [major, minor.join(", ")].filter(Boolean).join(": ");
  return services.length > 0 ? `${kind} (${services.join(", ")})` : kind;
}
