/** The fields of MQTT's packets, each with the section that defines it in 5.0 and in 3.1.1. */
import { type Explain, type FieldName, type FieldType, nameOf } from "../../field.ts";
import { fieldType, MINOR, measured, type Options, SECRET, setBits } from "../../layout.ts";
import { CODE_SECTIONS, codeIn } from "../codes.ts";
import { PACKETS, type PacketName } from "../packets.ts";
import { payloadText } from "../payloads/text.ts";
import { type MqttVersion, STANDARDS } from "../versions.ts";
import { type Dialect, MQTT_FIELD, type Prefixed } from "./packet.ts";
import { inMqtt, type Rule } from "./rules.ts";

/** For whoever has not loaded the payload formats. */
const preview: Explain = (_, { bytes }) => payloadText(bytes);

const connectBits = setBits({
  0: "Reserved",
  1: "Clean",
  2: "Will",
  5: "Will Retain",
  6: "Password",
  7: "User Name",
});
const connectFlags: Explain = (bits) =>
  [connectBits(bits), bits & 0x18 && `Will QoS ${(bits >> 3) & 3}`].filter(Boolean).join(", ") || undefined;
const publishFlags: Explain = (bits) =>
  [`QoS ${(bits >> 1) & 3}`, setBits({ 0: "RETAIN", 3: "DUP" })(bits)].filter(Boolean).join(", ");
const subscriptionOptions: Explain = (bits) =>
  [
    `QoS ${bits & 3}`,
    setBits({ 2: "No Local", 3: "Retain As Published" })(bits),
    bits & 0x30 && `Retain Handling ${(bits >> 4) & 3}`,
  ]
    .filter(Boolean)
    .join(", ");

export function prefixed(name: FieldName, form: "text" | "bytes", options: Options, ...rules: Rule[]): Prefixed {
  const length = fieldType(`${nameOf(name)} Length`, "number", { cite: options.cite, minor: true });
  return { length, content: fieldType(name, form, options), rules };
}

function declare(dialect: Dialect) {
  const version: MqttVersion = dialect === "5.0" ? dialect : "3.1.1";
  const isCited = dialect === version;
  const at = (in5: string, in3 = in5, options: Options = {}): Options => {
    const reference = isCited ? inMqtt(version, version === "5.0" ? in5 : in3) : undefined;
    return { ...options, cite: () => reference };
  };
  const { sections } = STANDARDS[version];
  const types = PACKETS[dialect === "unknown" ? "5.0" : version];
  const code = (packet: PacketName): FieldType => {
    const section = CODE_SECTIONS[version][packet];
    return fieldType(version === "5.0" ? MQTT_FIELD.reasonCode : MQTT_FIELD.returnCode, "code", {
      explain: (value) => (dialect === "unknown" ? "depends on the version" : codeIn(version, packet, value)?.name),
      cite: (value) =>
        isCited && section ? inMqtt(version, section, codeIn(version, packet, value)?.name) : undefined,
    });
  };
  return {
    /** From packet type 1 on. */
    types: types.map(({ name, sender, flags, section }) => ({
      name,
      sender,
      flags,
      code: code(name),
      reference: isCited ? inMqtt(version, section) : undefined,
    })),
    packetType: fieldType(
      "Packet Type",
      "code",
      at(sections.packetTypes, undefined, { minor: true, explain: (value) => types[value - 1]?.name }),
    ),
    flags: fieldType("Flags", "hex", at(sections.flags, undefined, MINOR)),
    publishFlags: fieldType("Flags", "number", at("3.3.1", undefined, { explain: publishFlags })),
    remainingLength: fieldType(MQTT_FIELD.remainingLength, "number", at(sections.remainingLength, undefined, MINOR)),
    id: fieldType("Packet Identifier", "number", at(sections.packetIdentifier)),
    protocolName: prefixed("Protocol Name", "text", at("3.1.2.1", undefined, MINOR)),
    protocolLevel: fieldType(version === "5.0" ? "Protocol Version" : "Protocol Level", "number", at("3.1.2.2")),
    connectFlags: fieldType(MQTT_FIELD.connectFlags, "hex", at("3.1.2.3", undefined, { explain: connectFlags })),
    keepAlive: fieldType(MQTT_FIELD.keepAlive, "number", at("3.1.2.10", undefined, measured(1, "s"))),
    clientId: prefixed(MQTT_FIELD.clientIdentifier, "text", at("3.1.3.1"), "clientIdString"),
    willTopic: prefixed(MQTT_FIELD.willTopic, "text", at("3.1.3.3", "3.1.3.2"), "willTopicString"),
    willPayload: prefixed(MQTT_FIELD.willPayload, "bytes", at("3.1.3.4", "3.1.3.3", { explain: preview })),
    userName: prefixed(MQTT_FIELD.userName, "text", at("3.1.3.5", "3.1.3.4"), "userNameString"),
    password: prefixed("Password", "bytes", at("3.1.3.6", "3.1.3.5", SECRET)),
    acknowledgeFlags: fieldType(
      MQTT_FIELD.connectAcknowledgeFlags,
      "hex",
      at("3.2.2.1", undefined, { explain: setBits(["Session Present"]) }),
    ),
    topic: prefixed(MQTT_FIELD.topicName, "text", at("3.3.2.1"), "topicString"),
    payload: fieldType(MQTT_FIELD.payload, "bytes", at("3.3.3", undefined, { explain: preview })),
    subscribeFilter: prefixed(MQTT_FIELD.topicFilter, "text", at("3.8.3"), "subscribeString"),
    options: fieldType(
      version === "5.0" ? "Subscription Options" : "Requested QoS",
      "number",
      at("3.8.3.1", "3.8.3", { explain: subscriptionOptions }),
    ),
    unsubscribeFilter: prefixed(MQTT_FIELD.topicFilter, "text", at("3.10.3"), "unsubscribeString"),
  };
}

export type Fields = ReturnType<typeof declare>;

/** Constant tables, each made when it is first needed. */
const declared = new Map<Dialect, Fields>();

export function fieldsOf(dialect: Dialect): Fields {
  return declared.get(dialect) ?? declared.set(dialect, declare(dialect)).get(dialect)!;
}
