/** Packets, properties and codes: from the fact tables, with the standard's own words where its text is here. */
import { SpecwireError } from "../../model/errors.ts";
import { CODE_SECTIONS, CODES, REASON_CODE_TABLE_SECTION, reasonCodeSender } from "../../protocols/mqtt/codes.ts";
import { type ControlPacketType, PACKETS, type PacketName } from "../../protocols/mqtt/packets.ts";
import {
  PROPERTIES,
  PROPERTY_TABLE_SECTION,
  type Property,
  type PropertyHolder,
} from "../../protocols/mqtt/properties.ts";
import { type MqttVersion, STANDARDS } from "../../protocols/mqtt/versions.ts";
import { echoed, hexByte, matching } from "./matching.ts";
import type { StandardText } from "./text.ts";

export interface MqttLookupQuery {
  version: MqttVersion;
  query: string;
  packet?: string;
  text?: StandardText;
}

export interface MqttFacts {
  /** The section that the answer links to. */
  cited: string;
  fields: Record<string, unknown>;
}

const EXCERPT_CHARS = 800;
/** With more matches than this, the answer only lists them. */
const MAX_DETAILED = 4;
const MAX_SUGGESTED = 5;
const DIRECTIONS = {
  client: "Client to Server",
  server: "Server to Client",
  either: "Client to Server or Server to Client",
};
const PUBLISH_FLAGS = "Bit 3: DUP, Bit 2: QoS, Bit 1: QoS, Bit 0: RETAIN";
const SENDERS = { client: "Client", server: "Server", either: "Client or Server" };

function packetNamed(version: MqttVersion, typed: string): ControlPacketType {
  const found = matching(PACKETS[version], typed.replace(/\b(?:MQTT|control|packet|message)\b/gi, ""));
  if (found.length === 1) return found[0]!;
  const all = PACKETS[version].map(({ name, value }) => `${name} (${value})`).join(", ");
  throw new SpecwireError("not_found", `No one packet is called "${echoed(typed)}".`, `Its packets are ${all}.`);
}

export function lookUpPacket({ version, query, text }: MqttLookupQuery): MqttFacts {
  const { name, value, sender, flags, section } = packetNamed(version, query);
  const header = `${section}.1`;
  const length = /^Remaining Length ?\((\d+)\)/.exec(text?.row(header, "byte 2")?.[1] ?? "")?.[1];
  const actions = text?.subsections(section).filter(({ title }) => /(?:Actions|Response)$/.test(title));
  const codes = CODES[version].filter(({ packets }) => packets.includes(name));
  const listed = codes.map((code) => ({ code: hexByte(code.value), name: code.name }));
  const properties = PROPERTIES.filter(({ packets }) => packets[name]);
  const fields = {
    name,
    value,
    direction: DIRECTIONS[sender],
    description: text?.row(STANDARDS[version].sections.packetTypes, name)?.at(-1),
    fixed_header_flags: flags?.toString(2).padStart(4, "0") ?? `Used in MQTT ${version} (${PUBLISH_FLAGS})`,
    section,
    summary: text?.opening(section, EXCERPT_CHARS),
    remaining_length: length && Number(length),
    fixed_header: text?.opening(header, EXCERPT_CHARS, ({ table }) => !table) || undefined,
    actions: actions?.map(({ number, title }) => ({
      section: number,
      title,
      text: text!.opening(number, EXCERPT_CHARS),
    })),
    ...(version === "5.0"
      ? { properties: properties.map((one) => ({ id: hexByte(one.value), name: one.name })), reason_codes: listed }
      : { return_codes: listed.map((code) => ({ ...code, section: CODE_SECTIONS[version][name] })) }),
  };
  return { cited: section, fields };
}

export function lookUpProperty({ version, query, packet, text }: MqttLookupQuery): MqttFacts {
  const named = matching(PROPERTIES, query);
  if (named.length === 0) {
    const remedy = `Give a name or identifier from §${PROPERTY_TABLE_SECTION}. For flags and options, use mqtt_spec_search.`;
    throw new SpecwireError("not_found", `No property matches "${echoed(query)}".`, remedy);
  }
  const holder = packet && (/^will/i.test(packet.trim()) ? "WILL" : packetNamed(version, packet).name);
  const holdersOf = ({ packets }: Property): string[] => Object.keys(packets).map(holderName);
  const found = holder ? named.filter(({ packets }) => packets[holder]) : named;
  if (found.length === 0) throw notIn(holderName(holder!), named, holdersOf);
  const sectionsOf = ({ packets }: Property): string[] =>
    Object.values(packets).sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
  if (found.length > 1) {
    const matches = found.map((one) => {
      return { id: hexByte(one.value), name: one.name, sections: [PROPERTY_TABLE_SECTION, ...sectionsOf(one)] };
    });
    return { cited: PROPERTY_TABLE_SECTION, fields: { matches } };
  }
  const property = found[0]!;
  const sections = sectionsOf(property);
  const holders = (holder === "CONNECT" ? [holder, "WILL"] : [holder]) as PropertyHolder[];
  const detailed = holder ? holders.flatMap((one) => property.packets[one] ?? []) : sections.slice(0, MAX_DETAILED);
  const fields = {
    id: property.value,
    hex: hexByte(property.value),
    name: property.name,
    data_type: property.type,
    packets: holdersOf(property),
    sections: [PROPERTY_TABLE_SECTION, ...sections],
    details: (text ? detailed : []).map((section) => ({
      section,
      title: text!.title(section),
      excerpt: text!.opening(section, EXCERPT_CHARS),
      requirements: text!.labels(section),
    })),
    more:
      !holder && sections.length > MAX_DETAILED ? "Give `packet` for the details of the other sections." : undefined,
  };
  return { cited: detailed.length === 1 ? detailed[0]! : PROPERTY_TABLE_SECTION, fields };
}

export function lookUpCode({ version, query, packet, text }: MqttLookupQuery): MqttFacts {
  const named = matching(CODES[version], query);
  if (named.length === 0) {
    const values = [...new Set(CODES[version].map(({ value }) => hexByte(value)))].join(", ");
    throw new SpecwireError("not_found", `No code matches "${echoed(query)}".`, `Give a name, or one of ${values}.`);
  }
  const only = packet ? packetNamed(version, packet).name : undefined;
  const found = only ? named.filter(({ packets }) => packets.includes(only)) : named;
  if (found.length === 0) throw notIn(only!, named, ({ packets }) => packets);
  const sectionIn = (name: PacketName): string => CODE_SECTIONS[version][name]!;
  const meaningsOf = (value: number, packets: PacketName[]): object[] =>
    packets.flatMap((name) => {
      const meaning = text?.row(sectionIn(name), String(value))?.at(-1);
      const sender = reasonCodeSender(name, value);
      return meaning ? { packet: name, section: sectionIn(name), sent_by: sender && SENDERS[sender], meaning } : [];
    });
  const matches = found.map(({ value, name, packets }) => {
    const meanings = found.length <= MAX_DETAILED ? meaningsOf(value, only ? [only] : packets) : [];
    const section = version === "5.0" ? REASON_CODE_TABLE_SECTION : sectionIn(packets[0]!);
    return { value, hex: hexByte(value), name, packets, section, ...(meanings.length > 0 ? { meanings } : {}) };
  });
  const isExplained = only && matches[0]!.meanings;
  return { cited: isExplained ? sectionIn(only) : matches[0]!.section, fields: { matches } };
}

function holderName(holder: string): string {
  return holder === "WILL" ? "Will Properties" : holder;
}

function notIn<Entry extends { name: string; value: number }>(
  packet: string,
  entries: Entry[],
  packetsOf: (entry: Entry) => string[],
): SpecwireError {
  const uses = entries
    .slice(0, MAX_SUGGESTED)
    .map((one) => `${hexByte(one.value)} ${one.name} is for ${packetsOf(one).join(", ")}.`);
  return new SpecwireError("not_found", `That is not allowed in ${packet}.`, uses.join(" "));
}
