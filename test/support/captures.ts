import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { btsnoop, bytes, pcap } from "../../scripts/captures/files.ts";
import { counted, mqttPacket, mqttString } from "../../scripts/captures/tcp-log.ts";
import { analyzeCapture } from "../../src/captures/analyze.ts";
import { listPackets } from "../../src/captures/list.ts";
import { expectSame, indexed, pageOf } from "./paging.ts";
import { tempDir } from "./specwire.ts";

let folder = "";
let files = 0;

export function captureFile(content) {
  folder ||= tempDir();
  const path = join(folder, `capture ${++files}`);
  writeFileSync(path, content);
  return path;
}

export const analyzeHci = (log) => analyzeCapture(captureFile(btsnoop(log.frames)));
export const analyzeTcp = (log, options = {}) => analyzeCapture(captureFile(pcap(1, log.frames)), options);

/** Of a test's own capture, they must also be what its index gives. */
export async function allPackets(path, options = {}) {
  const all = { limit: Number.POSITIVE_INFINITY, details: true, ...options };
  const { packets } = await listPackets(path, all);
  if (folder && path.startsWith(folder))
    expectSame((await pageOf(await indexed(path, options), all))?.packets, packets);
  return packets;
}

/** "error 12: text", for all but the notes. */
export function troubles({ findings }) {
  return findings
    .filter(({ severity }) => severity !== "note")
    .map(({ severity, frames, text }) => `${severity} ${frames[0]}: ${text}`);
}

/** Builds the packets of one MQTT version. Properties are left out in 3.1.1. */
export function mqttPackets(version) {
  const props = (...parts) => (version === "5.0" ? counted(parts) : []);
  const id = (number) => bytes(number >> 8, number & 255);
  return {
    props,
    connect: ({
      flags = 2,
      keepAlive = 0,
      properties = [],
      clientId = mqttString("c"),
      rest = [],
      name = "MQTT",
    } = {}) =>
      mqttPacket(
        0x10,
        mqttString(name),
        version === "5.0" ? 5 : 4,
        flags,
        id(keepAlive),
        props(properties),
        clientId,
        rest,
      ),
    connack: (flags = 0, code = 0, ...properties) => mqttPacket(0x20, flags, code, props(properties)),
    publish: (flags, topic, number = 1, ...properties) =>
      mqttPacket(
        0x30 | flags,
        typeof topic === "string" ? mqttString(topic) : topic,
        flags & 6 ? id(number) : [],
        props(properties),
        "2a",
      ),
    subscribe: (filter, options = 0, number = 1, ...properties) =>
      mqttPacket(0x82, id(number), props(properties), mqttString(filter), options),
    suback: (codes = 0, number = 1, ...properties) => mqttPacket(0x90, id(number), props(properties), codes),
    unsubscribe: (filter) => mqttPacket(0xa2, id(1), props(), mqttString(filter)),
    unsuback: (codes = 0, ...properties) => mqttPacket(0xb0, id(1), props(properties), version === "5.0" ? codes : []),
  };
}

export const hciPackets = (log, options = {}) => allPackets(captureFile(btsnoop(log.frames)), options);

/** The one line of each packet that has a layer of that protocol. */
export async function summaries(log, protocol) {
  return (await hciPackets(log)).filter(({ protocols }) => protocols.includes(protocol)).map(({ summary }) => summary);
}

/** "note: text", for every finding. */
export async function verdicts(log) {
  return (await analyzeHci(log)).findings.map(({ severity, text }) => `${severity}: ${text}`);
}

export const matching = (...patterns) => patterns.map((pattern) => expect.stringMatching(pattern));
