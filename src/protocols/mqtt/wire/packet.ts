/** One MQTT packet, and the data representations that it is read with. */

import { isUtf8 } from "node:buffer";
import { type FieldKey, type FieldType, fieldKeys } from "../../field.ts";
import { Layer } from "../../layer.ts";
import type { PacketName } from "../packets.ts";
import type { PropertyName } from "../properties.ts";
import type { MqttVersion } from "../versions.ts";
import { breachOf, inMqtt, type MqttBreach, type Rule } from "./rules.ts";

export const MQTT_FIELD = fieldKeys({
  remainingLength: "Remaining Length",
  propertyLength: "Property Length",
  connectFlags: "Connect Flags",
  keepAlive: "Keep Alive",
  clientIdentifier: "Client Identifier",
  willTopic: "Will Topic",
  willPayload: "Will Payload",
  payload: "Payload",
  userName: "User Name",
  connectAcknowledgeFlags: "Connect Acknowledge Flags",
  reasonCode: "Reason Code",
  returnCode: "Return Code",
  topicName: "Topic Name",
  topicFilter: "Topic Filter",
  responseTopic: "Response Topic",
  topicAlias: "Topic Alias",
});

/** 3.1 is laid out as 3.1.1 is, but not judged. Without a version, only what all versions share is read. */
export type Dialect = MqttVersion | "3.1" | "unknown";
export type Role = "client" | "server";

export interface Filter {
  text: string;
  options: number;
}

/** The types of a field that follows its two-byte length. */
export interface Prefixed {
  length: FieldType;
  content: FieldType;
  /** What a string that is not valid breaks, besides the rule for all strings. */
  rules: Rule[];
}

/** The fields whose text is a topic name or filter. */
const TOPICS = new Set<FieldKey | undefined>([
  MQTT_FIELD.topicName,
  MQTT_FIELD.topicFilter,
  MQTT_FIELD.willTopic,
  MQTT_FIELD.responseTopic,
]);

export const ACKNOWLEDGEMENTS = new Set<MqttPacket["name"]>(["PUBACK", "PUBREC", "PUBREL", "PUBCOMP"]);

/** Reason codes from here up say that something failed. */
export const FIRST_FAILURE = 0x80;
export const SESSION_TAKEN_OVER = 0x8e;

export const CONNECT_FLAGS = { clean: 0x02, will: 0x04, willRetain: 0x20, password: 0x40, userName: 0x80 };

export class MqttPacket extends Layer {
  declare name: PacketName | "Reserved";
  declare readonly dialect: Dialect;
  declare readonly sender: Role | undefined;
  declare readonly version: MqttVersion | undefined;
  /** The low four bits of the first byte. */
  declare flags: number;
  /** Of the whole packet, of which only the start may be here. */
  declare size: number;
  declare id: number;
  declare topic: string | undefined;
  /** The reason or return code; in SUBACK and UNSUBACK there is one for each filter. */
  declare readonly codes: number[];
  declare filters: Filter[] | undefined;
  /** By name. Of one that is repeated, the last. */
  declare properties: Map<PropertyName, number | string> | undefined;
  declare breaches: MqttBreach[] | undefined;
  /** If not, it is read and checked all the same, and `fields` stays empty. */
  declare keepsFields: boolean;

  constructor(data: Buffer, dialect: Dialect, sender: Role | undefined) {
    super("MQTT", data, 0, data.length, true);
    this.dialect = dialect;
    this.sender = sender;
    this.version = dialect === "5.0" || dialect === "3.1.1" ? dialect : undefined;
    this.flags = this.size = this.id = 0;
    this.codes = [];
    this.keepsFields = true;
    this.topic = this.filters = this.properties = this.breaches = undefined;
  }

  get qos(): number {
    return (this.flags >> 1) & 3;
  }

  get isDup(): boolean {
    return (this.flags & 8) !== 0;
  }

  get isRetained(): boolean {
    return (this.flags & 1) !== 0;
  }

  get isPartial(): boolean {
    return this.size > this.bytes.length;
  }

  /** A code that is left out means success. */
  get reason(): number {
    return this.codes[0] ?? 0;
  }

  override add(type: FieldType, size: number, value: number): void {
    if (this.keepsFields) super.add(type, size, value);
  }

  numeric(property: PropertyName): number | undefined {
    return this.properties?.get(property) as number | undefined;
  }

  breach(text: string, ...rules: Rule[]): void {
    // One packet can repeat a fault thousands of times.
    if (!this.version || this.breaches?.some((known) => known.rules[0] === rules[0])) return;
    const breach = breachOf(this.version, `${this.name}: ${text}.`, rules);
    if (breach) this.breaches = [...(this.breaches ?? []), breach];
  }

  /** For a Protocol Error that 5.0 states in a property's own section, without a label. */
  breachAt(text: string, section: string): void {
    if (this.breaches?.some(({ references }) => references[0]!.section === section)) return;
    const references = [inMqtt("5.0", section, "Protocol Error")];
    this.breaches = [...(this.breaches ?? []), { text: `${this.name}: ${text}.`, rules: [], references }];
  }

  /** A Variable Byte Integer. NaN if it is cut off or too long. */
  variable(type: FieldType): number {
    let value = 0;
    for (let size = 1; size <= 4; size++) {
      if (!this.has(type, size)) return Number.NaN;
      const byte = this.bytes[this.offset + size - 1]!;
      value |= (byte & 0x7f) << (7 * (size - 1));
      if (byte >= 0x80) continue;
      if (byte === 0 && size > 1) this.breach(`${type.name} ${value} takes ${size} bytes`, "longInteger");
      this.add(type, size, value);
      this.offset += size;
      return value;
    }
    this.breach(`${type.name} is longer than four bytes`, "malformed");
    this.has(type, this.left + 1);
    return Number.NaN;
  }

  binary({ length, content }: Prefixed): void {
    this.read(content, this.read(length, 2));
  }

  /** Nothing if it is cut off. */
  string(field: Prefixed): string | undefined {
    const start = this.offset + 2;
    this.binary(field);
    if (this.ranOut) return undefined;
    const text = this.bytes.toString("utf8", start, this.offset);
    const { name, key } = field.content;
    if (text.includes("\ufffd") && !isUtf8(this.bytes.subarray(start, this.offset))) {
      this.breach(`the ${name} is not well-formed UTF-8`, "utf8", ...field.rules);
    }
    if (text.includes("\0")) {
      this.breach(
        `the ${name} holds U+0000`,
        "nullCharacter",
        ...field.rules,
        ...(TOPICS.has(key) ? ["nullInTopic" as const] : []),
      );
    }
    return text;
  }
}
