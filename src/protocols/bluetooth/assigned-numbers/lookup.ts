/** Bluetooth's assigned numbers, without any document. The tables are large: import this module when it is needed. */
import type { Citation } from "../../../model/citation.ts";
import data from "./facts.json" with { type: "json" };
import { type Facts, KINDS, type Kind, UUID_KINDS } from "./facts.ts";
import { shortUuid } from "./uuid.ts";

const facts = data as unknown as Facts;

export interface AssignedNumber {
  kind: Kind;
  value: number;
  /** As printed: "0x180D". */
  hex: string;
  /** As printed. For a member service, the company. */
  name: string;
  citation: Citation;
}

type FactRow = Facts["tables"][Kind]["rows"][number];

/** Constant tables, each made when it is first needed. */
const rowsByValue = new Map<Kind, Map<number, FactRow[]>>();

/** Usually one or none; advertising data type 0x10 has two meanings. */
export function assignedNumbers(kind: Kind, value: number): AssignedNumber[] {
  let byValue = rowsByValue.get(kind);
  if (!byValue) {
    byValue = new Map();
    for (const row of facts.tables[kind].rows)
      byValue.set(Number(row[0]), [...(byValue.get(Number(row[0])) ?? []), row]);
    rowsByValue.set(kind, byValue);
  }
  return (byValue.get(value) ?? []).map((row) => toNumber(kind, row));
}

/** As in `assignedName("company", 0x004c)`. Several meanings are joined with " or ". */
export function assignedName(kind: Kind, value: number): string | undefined {
  const names = assignedNumbers(kind, value).map(({ name }) => name);
  return names.join(" or ") || undefined;
}

/** @param uuid a number, "180d", "0x180D", or a 32- or 128-bit form of Bluetooth's base UUID */
export function assignedUuid(uuid: string | number): AssignedNumber | undefined {
  const value = typeof uuid === "number" ? uuid : shortUuid(uuid);
  return value === undefined ? undefined : UUID_KINDS.flatMap((kind) => assignedNumbers(kind, value))[0];
}

export function uuidName(uuid: string | number): string | undefined {
  return assignedUuid(uuid)?.name;
}

/** What a UUID stands for where it is found. A profile is what a device's list of UUIDs holds, of either transport. */
export type UuidUse = "service" | "profile" | "characteristic" | "descriptor";

const KINDS_BY_USE: Record<UuidUse, Kind[]> = {
  service: ["service", "member service", "SDO service"],
  profile: ["service", "member service", "SDO service", "service class"],
  characteristic: ["characteristic"],
  descriptor: ["descriptor"],
};

/**
 * Vendors help themselves to 16-bit UUIDs, so a number that is assigned to another kind of thing has no name. Those
 * that they take most, from 0xFFF0, have since been given to other standards bodies.
 */
export function nameOfUuid(use: UuidUse, uuid: string | number): string | undefined {
  const assigned = assignedUuid(uuid);
  if (!assigned || !KINDS_BY_USE[use].includes(assigned.kind)) return undefined;
  return assigned.kind === "SDO service" ? `A vendor's own, or ${assigned.name}` : assigned.name;
}

/** An unassigned subcategory goes by its category. */
export function appearanceName(value: number): string | undefined {
  return assignedName("appearance", value) ?? assignedName("appearance", value & ~0x3f);
}

export function assignedNumbersNamed(
  test: (name: string) => boolean,
  kinds: readonly Kind[] = KINDS,
): AssignedNumber[] {
  return kinds.flatMap((kind) =>
    facts.tables[kind].rows.filter(([, name]) => test(name)).map((row) => toNumber(kind, row)),
  );
}

interface DeviceClassPart {
  field: "service" | "major" | "minor";
  name: string;
  citation: Citation;
}

/** What the 24 bits of a Class of Device say: its service classes, its major class, then its minor classes. */
export function deviceClassParts(value: number): DeviceClassPart[] {
  return facts.deviceClasses.flatMap((table) =>
    table.rows
      .filter(([mask, bits]) => (value & Number(mask)) === Number(bits))
      .map(([, , name, page]) => ({ field: table.field, name, citation: citationOf(table, page) })),
  );
}

/** The same in short names: `{ services: ["Audio"], major: "Audio/Video", minor: ["Headphones"] }`. */
export function deviceClass(value: number): { services: string[]; major?: string; minor: string[] } {
  const parts = deviceClassParts(value);
  const names = (wanted: DeviceClassPart["field"]): string[] => [
    ...new Set(parts.filter(({ field }) => field === wanted).map(({ name }) => name.replace(/ \(.*\)$/, ""))),
  ];
  const minor = names("minor");
  // Some minor classes are two fields, of which one is often unused.
  const specific = minor.filter((name) => name !== "Uncategorized");
  return { services: names("service"), major: names("major")[0], minor: specific.length > 0 ? specific : minor };
}

function toNumber(kind: Kind, [hex, name, page]: FactRow): AssignedNumber {
  return { kind, value: Number(hex), hex, name, citation: citationOf(facts.tables[kind], page) };
}

function citationOf({ section, title }: { section: string; title: string }, page: number): Citation {
  return {
    document: "Assigned Numbers",
    title: "Assigned Numbers",
    version: facts.date,
    file: "",
    part: "",
    section,
    path: [`${section} ${title}`],
    page,
    lastPage: page,
    link: "https://www.bluetooth.com/specifications/assigned-numbers/",
  };
}
