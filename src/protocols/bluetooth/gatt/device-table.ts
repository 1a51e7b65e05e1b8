/** What is known of a device's attributes, from the radio, a snapshot or a capture. Bytes are in hex. */
import { nameOfUuid } from "../assigned-numbers/lookup.ts";
import { dashedUuid, fullUuid, shortUuid, uuidDigits } from "../assigned-numbers/uuid.ts";
import type { CharacteristicProperty } from "./properties.ts";

export interface TableAttribute {
  /** As `tableUuid` spells it. */
  uuid: string;
  handle?: number;
}

export interface TableValue extends TableAttribute {
  value?: string;
  /** Why a read gave no value. */
  unread?: string;
}

export interface TableCharacteristic extends TableValue {
  properties: CharacteristicProperty[];
  /** What it has notified or indicated. */
  notified?: string[];
  /** Absent where they are not known. */
  descriptors?: TableValue[];
}

export interface TableService extends TableAttribute {
  primary?: boolean;
  characteristics: TableCharacteristic[];
  /** Why it may have further characteristics. */
  incomplete?: string;
}

export interface DeviceTable {
  address?: string;
  name?: string;
  mtu?: number;
  paired?: boolean;
  /** AD structures. */
  advertising?: string;
  services: TableService[];
}

export const MAX_VALUE_BYTES = 512;

/** GAP and GATT, which every device has. */
export const GENERIC_SERVICES = ["1800", "1801"];

/** "180f" for a UUID of 16 bits, and else all 128 with dashes. Nothing for a text that is no UUID. */
export function tableUuid(uuid: string | number): string | undefined {
  const short = typeof uuid === "number" ? uuid : shortUuid(uuid);
  if (short !== undefined) return short <= 0xffff ? short.toString(16).padStart(4, "0") : fullUuid(short);
  const digits = uuidDigits(String(uuid));
  return /^[\da-f]{32}$/.test(digits) ? dashedUuid(digits) : undefined;
}

/** "Battery Level (2a19)". Vendors use numbers that are assigned to another kind, whose name would mislead. */
export function labelOf(attribute: TableAttribute): string {
  const { uuid } = attribute;
  const use = "characteristics" in attribute ? "service" : "properties" in attribute ? "characteristic" : "descriptor";
  const name = nameOfUuid(use, uuid);
  return name ? `${name} (${uuid})` : uuid;
}

export function withUuid<T extends TableAttribute>(attributes: T[] | undefined, uuid: string | number): T[] {
  const wanted = tableUuid(uuid);
  return attributes?.filter((attribute) => attribute.uuid === wanted) ?? [];
}
