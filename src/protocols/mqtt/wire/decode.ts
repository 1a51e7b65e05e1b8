/** Reads one MQTT packet, and checks what can be told from that packet alone. */
import { isUtf8 } from "node:buffer";
import { shortfall } from "../../describe.ts";
import { type FieldType, hex, quoted } from "../../field.ts";
import { fieldType, SECRET } from "../../layout.ts";
import { codeIn } from "../codes.ts";
import { PACKETS, type PacketName } from "../packets.ts";
import { PAYLOAD_CHARS } from "../payloads/text.ts";
import { type Fields, fieldsOf } from "./fields.ts";
import { ACKNOWLEDGEMENTS, type Dialect, MQTT_FIELD, MqttPacket, type Role } from "./packet.ts";
import { readConnect } from "./read-connect.ts";
import { readProperties } from "./read-properties.ts";
import { MISSING_FIELDS, type Rule, rulesFor, UNFLAGGED_FIELDS } from "./rules.ts";
import { filterFaults, hasWildcard, isShared } from "./topics.ts";

type ReadBody = (packet: MqttPacket, fields: Fields, code: FieldType) => void;

const UNDECODED = fieldType("Undecoded", "bytes");
const MAY_HOLD_SECRET = fieldType("Undecoded", "bytes", SECRET);
const HOLD_SECRETS: MqttPacket["name"][] = ["CONNECT", "CONNACK", "AUTH", "Reserved"];
/** With no code and no properties. */
const BARE_ACKNOWLEDGEMENT_BYTES = 4;
const BREAKS_FRAMING = new Set<Rule | undefined>(["malformed", "flags", ...UNFLAGGED_FIELDS]);
/** These say why a CONNECT is longer or shorter than its fields. */
const EXPLAINS_MISFIT = new Set<Rule | undefined>([...MISSING_FIELDS, ...UNFLAGGED_FIELDS]);
const REMAINDER = fieldType("the bytes that Remaining Length announces", "bytes");

/** The size of the packet that begins at `start`: 0 while its header is incomplete, -1 if it can have none. */
export function packetSize(data: Buffer, start: number, end: number): number {
  let length = 0;
  for (let size = 1; size <= 4; size++) {
    if (start + size >= end) return 0;
    const byte = data[start + size]!;
    length |= (byte & 0x7f) << (7 * (size - 1));
    if (byte < 0x80) return 1 + size + length;
  }
  return -1;
}

/**
 * @param data the packet, or as much of its start as there is
 * @param skims nobody will look at it, so a message or a bare acknowledgement, whose fields no check reads, goes without
 */
export function decodeMqtt(data: Buffer, dialect: Dialect, sender?: Role, skims = false): MqttPacket {
  const packet = new MqttPacket(data, dialect, sender);
  const fields = fieldsOf(dialect);
  const value = data[0]! >> 4;
  const type = fields.types[value - 1];
  packet.identify(value, type, "Reserved");
  packet.keepsFields =
    !skims ||
    !(packet.name === "PUBLISH" || (ACKNOWLEDGEMENTS.has(packet.name) && data.length === BARE_ACKNOWLEDGEMENT_BYTES));
  packet.flags = data[0]! & 15;
  packet.add(fields.packetType, 1, value);
  packet.add(packet.name === "PUBLISH" ? fields.publishFlags : fields.flags, 1, packet.flags);
  packet.offset = 1;
  const remaining = packet.variable(fields.remainingLength);
  const bodyStart = packet.offset;
  packet.size = Number.isNaN(remaining) ? data.length + 1 : bodyStart + remaining;

  if (!type) packet.breach(`packet type ${value} is reserved`, "packetType");
  else {
    if (type.flags !== undefined && type.flags !== packet.flags) {
      packet.breach(
        `the flags are ${hex(packet.flags)}, not ${hex(type.flags)}`,
        "flags",
        ...rulesFor("flags", type.name),
      );
    }
    if (sender && type.sender !== "either" && type.sender !== sender)
      packet.breach(`a ${sender} may not send it`, "packetType");
    BODY_READERS[value - 1]!(packet, fields, type.code);
    if (!packet.isPartial && (packet.ranOut || packet.left > 0) && dialect !== "unknown") misfit(packet, fields);
  }
  if (packet.left > 0) packet.finish(HOLD_SECRETS.includes(packet.name) ? MAY_HOLD_SECRET : UNDECODED);
  return packet;
}

/** Whether its header or length is wrong, which leaves unknown where the next packet begins. */
export function breaksFraming({ name, ranOut, isPartial, breaches }: MqttPacket): boolean {
  if (name === "Reserved" || (ranOut && !isPartial)) return true;
  return breaches?.some(({ rules }) => BREAKS_FRAMING.has(rules[0])) ?? false;
}

/** For bytes that were given as the whole packet. */
export function noteShortfall(packet: MqttPacket): void {
  const header = packet.field(MQTT_FIELD.remainingLength);
  if (!packet.isPartial || !header) return;
  const offset = header.offset + header.length;
  packet.ranOut ??= { type: REMAINDER, offset, needs: header.value, has: packet.bytes.length - offset };
}

function misfit(packet: MqttPacket, fields: Fields): void {
  if (packet.breaches?.some(({ rules }) => EXPLAINS_MISFIT.has(rules[0]))) return;
  const field = packet.ranOut?.type;
  const text = field
    ? `it ${shortfall(packet)}`
    : `its last field ends at offset ${packet.offset}, and the packet at ${packet.size}`;
  if (field?.key === MQTT_FIELD.propertyLength) packet.breach(text, "propertyLength");
  else if (field === fields.topic.length || field === fields.topic.content) packet.breach(text, "topicString");
  else packet.breach(text, "malformed");
}

function properties(packet: MqttPacket): void {
  if (packet.dialect === "5.0") packet.properties = readProperties(packet, packet.name as PacketName);
}

function identifier(packet: MqttPacket, fields: Fields, isNew: boolean): void {
  packet.id = packet.read(fields.id, 2);
  if (!isNew || packet.id !== 0) return;
  const isServers = packet.sender === "server";
  const isEithers = !packet.sender && packet.name === "PUBLISH";
  packet.breach(
    "the Packet Identifier is 0",
    isServers ? "zeroIdServer" : "zeroIdClient",
    ...(isEithers ? ["zeroIdServer" as const] : []),
  );
}

function readCode(packet: MqttPacket, type: FieldType): void {
  const code = packet.read(type, 1);
  if (packet.ranOut) return;
  packet.codes.push(code);
  if (packet.version && !codeIn(packet.version, packet.name as PacketName, code)) {
    packet.breach(`${hex(code)} is not one of its codes`, ...rulesFor("code", packet.name));
  }
}

/** In 5.0 a short packet leaves out the properties, and a shorter one the code too. */
const optionalCode: ReadBody = (packet, _, code) => {
  if (packet.dialect !== "5.0") return;
  if (packet.left > 0) readCode(packet, code);
  if (packet.left > 0) properties(packet);
};

const acknowledgement: ReadBody = (packet, fields, code) => {
  identifier(packet, fields, false);
  optionalCode(packet, fields, code);
};

const codeList: ReadBody = (packet, fields, code) => {
  identifier(packet, fields, false);
  properties(packet);
  const hasCodes = packet.dialect === "5.0" || (packet.name === "SUBACK" && packet.dialect !== "unknown");
  while (hasCodes && packet.left > 0) readCode(packet, code);
};

const connack: ReadBody = (packet, fields, code) => {
  const flags = packet.read(fields.acknowledgeFlags, 1);
  readCode(packet, code);
  properties(packet);
  if (flags > 1) packet.breach(`reserved bits of its flags ${hex(flags)} are set`, "connackReserved");
  if (flags & 1 && packet.reason > 0) packet.breach("Session Present is set in a refusal", "presentOnRefusal");
};

const publish: ReadBody = (packet, fields) => {
  const { qos } = packet;
  if (qos === 3) packet.breach("both QoS bits are set", "qos3");
  if (qos === 0 && packet.isDup) packet.breach("DUP is set at QoS 0", "dupAtQos0");
  const topic = packet.string(fields.topic);
  packet.topic = topic;
  if (topic && hasWildcard(topic))
    packet.breach(`the topic ${quoted(topic)} has a wildcard`, "wildcardInPublish", "wildcardInName");
  if (qos > 0) identifier(packet, fields, true);
  properties(packet);
  if (packet.ranOut) return;
  if (topic === "" && !packet.properties?.has("Topic Alias")) packet.breach("the topic is empty", "emptyTopic");
  if (packet.sender === "client" && packet.properties?.has("Subscription Identifier")) {
    packet.breach("a client sent a Subscription Identifier", "clientSubscriptionId");
  }
  if (
    packet.numeric("Payload Format Indicator") === 1 &&
    !packet.isPartial &&
    !isUtf8(packet.bytes.subarray(packet.offset))
  ) {
    packet.breach("the payload is declared as UTF-8, and is not", "payloadFormat");
  }
  if (packet.dialect === "unknown") return;
  const length = packet.size - packet.offset;
  packet.finish(fields.payload);
  if (packet.isPartial || length > PAYLOAD_CHARS) packet.subject = `payload of ${length} bytes`;
};

const filterList: ReadBody = (packet, fields) => {
  const isSubscribe = packet.name === "SUBSCRIBE";
  identifier(packet, fields, true);
  if (packet.dialect === "unknown") return;
  properties(packet);
  if (!packet.ranOut && packet.left === 0 && !packet.isPartial)
    packet.breach("it has no Topic Filter", isSubscribe ? "emptySubscribe" : "emptyUnsubscribe");
  packet.filters = [];
  while (packet.left > 0) {
    const text = packet.string(isSubscribe ? fields.subscribeFilter : fields.unsubscribeFilter);
    const options = isSubscribe ? packet.read(fields.options, 1) : 0;
    if (text === undefined || packet.ranOut) return;
    packet.filters.push({ text, options });
    for (const [rule, fault] of filterFaults(text)) packet.breach(`the filter ${quoted(text)} ${fault}`, rule);
    if (options & (packet.dialect === "5.0" ? 0xc0 : 0xfc))
      packet.breach(`the options ${hex(options)} have reserved bits set`, "optionsReserved");
    else if ((options & 3) === 3) packet.breach(`it asks for QoS 3 on ${quoted(text)}`, "requestedQos3");
    else if (options >> 4 === 3) packet.breach(`it asks for Retain Handling 3 on ${quoted(text)}`, "retainHandling");
    if (options & 4 && isShared(text)) packet.breach(`No Local is set on ${quoted(text)}`, "sharedNoLocal");
  }
};

const disconnect: ReadBody = (packet, fields, code) => {
  optionalCode(packet, fields, code);
  if (packet.sender === "server" && packet.properties?.has("Session Expiry Interval")) {
    packet.breach("a server sent a Session Expiry Interval", "serverSessionExpiry");
  }
};

const BODIES: Record<PacketName, ReadBody> = {
  CONNECT: readConnect,
  CONNACK: connack,
  PUBLISH: publish,
  PUBACK: acknowledgement,
  PUBREC: acknowledgement,
  PUBREL: acknowledgement,
  PUBCOMP: acknowledgement,
  SUBSCRIBE: filterList,
  SUBACK: codeList,
  UNSUBSCRIBE: filterList,
  UNSUBACK: codeList,
  PINGREQ: () => {},
  PINGRESP: () => {},
  DISCONNECT: disconnect,
  AUTH: optionalCode,
};
/** From packet type 1 on. */
const BODY_READERS = PACKETS["5.0"].map(({ name }) => BODIES[name]);
