import { type FieldKey, type FieldType, hex } from "../../field.ts";
import { fieldType, measured, type Options } from "../../layout.ts";
import {
  PROPERTIES,
  PROPERTY_TABLE_SECTION,
  type Property,
  type PropertyHolder,
  type PropertyName,
} from "../properties.ts";
import { prefixed } from "./fields.ts";
import { MQTT_FIELD, type MqttPacket, type Prefixed } from "./packet.ts";
import { inMqtt, type Rule } from "./rules.ts";
import { hasWildcard } from "./topics.ts";

type Value = number | string;

interface PropertyReader {
  property: Property;
  section: string | undefined;
  read(packet: MqttPacket): Value | undefined;
}

const TABLE = inMqtt("5.0", PROPERTY_TABLE_SECTION);
const LENGTH = fieldType(MQTT_FIELD.propertyLength, "number", { minor: true, cite: () => inMqtt("5.0", "2.2.2.1") });
const IDENTIFIER = fieldType("Property Identifier", "code", {
  minor: true,
  explain: (id) => PROPERTIES.find(({ value }) => value === id)?.name,
  cite: () => TABLE,
});
const LIST = fieldType("the properties", "bytes");
/** The length of an unknown property is unknown, and Authentication Data may follow it. */
const UNREAD = fieldType("Unread Properties", "bytes", { secret: true });

const SIZES = { Byte: 1, "Two Byte Integer": 2, "Four Byte Integer": 4 };
const STRING_RULES: Partial<Record<PropertyName, Rule[]>> = {
  "Response Topic": ["responseTopicString"],
  "Content Type": ["contentTypeString"],
};
const IN_SECONDS: PropertyName[] = [
  "Message Expiry Interval",
  "Session Expiry Interval",
  "Will Delay Interval",
  "Server Keep Alive",
];
const KEYS: Partial<Record<PropertyName, FieldKey>> = {
  "Topic Alias": MQTT_FIELD.topicAlias,
  "Response Topic": MQTT_FIELD.responseTopic,
};
const NEVER_ZERO: PropertyName[] = ["Receive Maximum", "Maximum Packet Size", "Subscription Identifier"];

function readerOf(property: Property, holder: PropertyHolder): PropertyReader {
  const { name, type } = property;
  const section = property.packets[holder];
  const reference = section ? inMqtt("5.0", section) : TABLE;
  const options: Options = { cite: () => reference, secret: name === "Authentication Data" };
  const numeric: FieldType = fieldType(KEYS[name] ?? name, "number", {
    ...options,
    ...(IN_SECONDS.includes(name) && measured(1, "s")),
  });
  const field: Prefixed = prefixed(
    KEYS[name] ?? name,
    type === "Binary Data" ? "bytes" : "text",
    options,
    ...(STRING_RULES[name] ?? []),
  );
  const pair = ["Name", "Value"].map((half) => prefixed(`${name} ${half}`, "text", options, "pairString"));
  const read = (packet: MqttPacket): Value | undefined => {
    if (type === "UTF-8 Encoded String") return packet.string(field);
    if (type === "UTF-8 String Pair") return pair.map((half) => packet.string(half))[0];
    if (type === "Variable Byte Integer") return packet.variable(numeric);
    if (type !== "Binary Data") return packet.read(numeric, SIZES[type]);
    packet.binary(field);
    return "";
  };
  return { property, section, read };
}

/** Constant tables, each made when it is first needed. */
const readers = new Map<PropertyHolder, Map<number, PropertyReader>>();

/** Nothing if there are none. */
export function readProperties(packet: MqttPacket, holder: PropertyHolder): Map<PropertyName, Value> | undefined {
  const length = packet.variable(LENGTH);
  if (!(length > 0)) return undefined;
  if (!readers.has(holder))
    readers.set(holder, new Map(PROPERTIES.map((property) => [property.value, readerOf(property, holder)])));
  const values = new Map<PropertyName, Value>();
  packet.within(LIST, length, () => {
    while (packet.left > 0) {
      const id = packet.read(IDENTIFIER, 1);
      const reader = readers.get(holder)!.get(id);
      if (!reader) {
        packet.breach(`property ${hex(id)} does not exist`, "property");
        return void packet.finish(UNREAD);
      }
      const value = reader.read(packet);
      if (value === undefined || packet.ranOut) return;
      check(packet, holder, reader, value, values.has(reader.property.name));
      values.set(reader.property.name, value);
    }
  });
  return values;
}

function check(
  packet: MqttPacket,
  holder: PropertyHolder,
  { property, section }: PropertyReader,
  value: Value,
  isRepeated: boolean,
): void {
  const { name, type } = property;
  if (!section)
    return packet.breach(`${name} is not a property of ${holder === "WILL" ? "a Will" : holder}`, "property");
  const mayRepeat = name === "User Property" || (name === "Subscription Identifier" && holder === "PUBLISH");
  if (isRepeated && !mayRepeat) packet.breachAt(`${name} is there twice`, section);
  // The Payload Format Indicator is the one byte for which the text forbids no value.
  const isOutOfRange =
    value === 0 ? NEVER_ZERO.includes(name) : type === "Byte" && value !== 1 && name !== "Payload Format Indicator";
  if (isOutOfRange) packet.breachAt(`${name} is ${value}`, section);
  if (name === "Topic Alias" && value === 0) packet.breach("the Topic Alias is 0", "aliasZero");
  if (name === "Response Topic" && hasWildcard(value as string)) {
    packet.breach("the Response Topic has a wildcard", holder === "WILL" ? "wildcardInName" : "wildcardInResponse");
  }
}
