/** The shape of facts.json, which scripts/assigned-numbers.ts makes from the Bluetooth SIG's Assigned Numbers. */

/** Each kind that is a 16-bit UUID. No value is in two of them. */
export const UUID_KINDS = [
  "service",
  "characteristic",
  "descriptor",
  "declaration",
  "service class",
  "protocol",
  "browse group",
  "unit",
  "object type",
  "member service",
  "SDO service",
  "mesh profile",
] as const;

export const KINDS = [
  ...UUID_KINDS,
  "company",
  "appearance",
  "advertising data type",
  "PSM",
  "coding format",
  "core version",
] as const;

export type Kind = (typeof KINDS)[number];

export interface FactTable {
  section: string;
  title: string;
  /** The value as printed, such as "0x180D". */
  rows: [value: string, name: string, page: number][];
}

/** A row applies to a Class of Device whose bits under `mask` equal `bits`. */
export interface DeviceClassTable {
  section: string;
  title: string;
  field: "service" | "major" | "minor";
  rows: [mask: string, bits: string, name: string, page: number][];
}

export interface Facts {
  /** Of the edition that they are from. */
  date: string;
  tables: Record<Kind, FactTable>;
  deviceClasses: DeviceClassTable[];
}
