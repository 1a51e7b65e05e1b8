/** The reason codes of MQTT 5.0 and the return codes of 3.1.1. */
import type { PacketName, Sender } from "./packets.ts";
import type { MqttVersion } from "./versions.ts";

/** One value can have several entries: 0x00 has another name in SUBACK than in CONNACK. */
export interface Code {
  value: number;
  name: string;
  packets: PacketName[];
}

export const REASON_CODE_TABLE_SECTION = "2.4";

/** The packets that carry codes, each with the section that says what they mean in it. */
export const CODE_SECTIONS: Record<MqttVersion, Partial<Record<PacketName, string>>> = {
  "3.1.1": { CONNACK: "3.2.2.3", SUBACK: "3.9.3" },
  "5.0": {
    CONNACK: "3.2.2.2",
    PUBACK: "3.4.2.1",
    PUBREC: "3.5.2.1",
    PUBREL: "3.6.2.1",
    PUBCOMP: "3.7.2.1",
    SUBACK: "3.9.3",
    UNSUBACK: "3.11.3",
    DISCONNECT: "3.14.2.1",
    AUTH: "3.15.2.1",
  },
};

type Entry = [value: number, name: string, ...packets: PacketName[]];

const RETURN_CODES: Entry[] = [
  [0x00, "Connection Accepted", "CONNACK"],
  [0x01, "Connection Refused, unacceptable protocol version", "CONNACK"],
  [0x02, "Connection Refused, identifier rejected", "CONNACK"],
  [0x03, "Connection Refused, Server unavailable", "CONNACK"],
  [0x04, "Connection Refused, bad user name or password", "CONNACK"],
  [0x05, "Connection Refused, not authorized", "CONNACK"],
  [0x00, "Success - Maximum QoS 0", "SUBACK"],
  [0x01, "Success - Maximum QoS 1", "SUBACK"],
  [0x02, "Success - Maximum QoS 2", "SUBACK"],
  [0x80, "Failure", "SUBACK"],
];

/** As §2.4 lists them. It allows 0x8C in DISCONNECT, as §4.12 does, though the table of §3.14.2.1 leaves it out. */
const REASON_CODES: Entry[] = [
  [0x00, "Success", "CONNACK", "PUBACK", "PUBREC", "PUBREL", "PUBCOMP", "UNSUBACK", "AUTH"],
  [0x00, "Normal disconnection", "DISCONNECT"],
  [0x00, "Granted QoS 0", "SUBACK"],
  [0x01, "Granted QoS 1", "SUBACK"],
  [0x02, "Granted QoS 2", "SUBACK"],
  [0x04, "Disconnect with Will Message", "DISCONNECT"],
  [0x10, "No matching subscribers", "PUBACK", "PUBREC"],
  [0x11, "No subscription existed", "UNSUBACK"],
  [0x18, "Continue authentication", "AUTH"],
  [0x19, "Re-authenticate", "AUTH"],
  [0x80, "Unspecified error", "CONNACK", "PUBACK", "PUBREC", "SUBACK", "UNSUBACK", "DISCONNECT"],
  [0x81, "Malformed Packet", "CONNACK", "DISCONNECT"],
  [0x82, "Protocol Error", "CONNACK", "DISCONNECT"],
  [0x83, "Implementation specific error", "CONNACK", "PUBACK", "PUBREC", "SUBACK", "UNSUBACK", "DISCONNECT"],
  [0x84, "Unsupported Protocol Version", "CONNACK"],
  [0x85, "Client Identifier not valid", "CONNACK"],
  [0x86, "Bad User Name or Password", "CONNACK"],
  [0x87, "Not authorized", "CONNACK", "PUBACK", "PUBREC", "SUBACK", "UNSUBACK", "DISCONNECT"],
  [0x88, "Server unavailable", "CONNACK"],
  [0x89, "Server busy", "CONNACK", "DISCONNECT"],
  [0x8a, "Banned", "CONNACK"],
  [0x8b, "Server shutting down", "DISCONNECT"],
  [0x8c, "Bad authentication method", "CONNACK", "DISCONNECT"],
  [0x8d, "Keep Alive timeout", "DISCONNECT"],
  [0x8e, "Session taken over", "DISCONNECT"],
  [0x8f, "Topic Filter invalid", "SUBACK", "UNSUBACK", "DISCONNECT"],
  [0x90, "Topic Name invalid", "CONNACK", "PUBACK", "PUBREC", "DISCONNECT"],
  [0x91, "Packet Identifier in use", "PUBACK", "PUBREC", "SUBACK", "UNSUBACK"],
  [0x92, "Packet Identifier not found", "PUBREL", "PUBCOMP"],
  [0x93, "Receive Maximum exceeded", "DISCONNECT"],
  [0x94, "Topic Alias invalid", "DISCONNECT"],
  [0x95, "Packet too large", "CONNACK", "DISCONNECT"],
  [0x96, "Message rate too high", "DISCONNECT"],
  [0x97, "Quota exceeded", "CONNACK", "PUBACK", "PUBREC", "SUBACK", "DISCONNECT"],
  [0x98, "Administrative action", "DISCONNECT"],
  [0x99, "Payload format invalid", "CONNACK", "PUBACK", "PUBREC", "DISCONNECT"],
  [0x9a, "Retain not supported", "CONNACK", "DISCONNECT"],
  [0x9b, "QoS not supported", "CONNACK", "DISCONNECT"],
  [0x9c, "Use another server", "CONNACK", "DISCONNECT"],
  [0x9d, "Server moved", "CONNACK", "DISCONNECT"],
  [0x9e, "Shared Subscriptions not supported", "SUBACK", "DISCONNECT"],
  [0x9f, "Connection rate exceeded", "CONNACK", "DISCONNECT"],
  [0xa0, "Maximum connect time", "DISCONNECT"],
  [0xa1, "Subscription Identifiers not supported", "SUBACK", "DISCONNECT"],
  [0xa2, "Wildcard Subscriptions not supported", "SUBACK", "DISCONNECT"],
];

const toCode = ([value, name, ...packets]: Entry): Code => ({ value, name, packets });

export const CODES: Record<MqttVersion, Code[]> = {
  "3.1.1": RETURN_CODES.map(toCode),
  "5.0": REASON_CODES.map(toCode),
};

export function codeIn(version: MqttVersion, packet: PacketName, value: number): Code | undefined {
  return CODES[version].find((code) => code.value === value && code.packets.includes(packet));
}

/** The reason codes that only one side may send, in the packets where 5.0 says who sends what. */
const ONE_SIDED: Partial<Record<PacketName, Record<"client" | "server", number[]>>> = {
  DISCONNECT: {
    client: [0x04],
    server: [0x87, 0x89, 0x8b, 0x8d, 0x8e, 0x8f, 0x9a, 0x9b, 0x9c, 0x9d, 0x9e, 0x9f, 0xa0, 0xa1, 0xa2],
  },
  AUTH: { client: [0x19], server: [0x00] },
};

export function reasonCodeSender(packet: PacketName, value: number): Sender | undefined {
  const sides = ONE_SIDED[packet];
  return sides && (sides.client.includes(value) ? "client" : sides.server.includes(value) ? "server" : "either");
}
