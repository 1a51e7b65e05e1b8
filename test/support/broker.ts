/** specwire as a library, with clients and raw devices to talk to it. */
import { once } from "node:events";
import { connect, createServer } from "node:net";
import mqtt from "mqtt";
import { onTestFinished, vi } from "vitest";
import { PacketCutter } from "../../src/broker/proxy/packet-cutter.ts";
import { HOST } from "./mosquitto.ts";
import { tempDir } from "./specwire.ts";

export const PATIENTLY = { timeout: 120_000, interval: 20 };
const cacheDir = tempDir();

/** `call` gives the data with the text added. */
export async function openWith(options) {
  const { openSpecwire } = await import(new URL("../../dist/index.mjs", import.meta.url).href);
  const specwire = await openSpecwire({ specs: tempDir(), cacheDir, semantic: false, offline: true, ...options });
  onTestFinished(() => specwire.close());
  return async (tool, args = {}, callOptions = {}) => {
    const { data, text } = await specwire.call(tool, args, callOptions);
    return { ...data, text };
  };
}

export async function mqttClient(url, options = {}) {
  const client = await mqtt.connectAsync(url, { protocolVersion: 5, reconnectPeriod: 0, ...options }, false);
  const messages = [];
  client.on("error", () => {}).on("message", (_topic, _payload, packet) => messages.push(packet));
  onTestFinished(() => void client.end(true));
  return Object.assign(client, { messages });
}

/** Sends what a test tells it to, and keeps the packets that it gets. */
export async function rawDevice(port) {
  const socket = connect({ host: HOST, port, noDelay: true }).on("error", () => {});
  const cutter = new PacketCutter(() => true);
  const packets = [];
  socket.on("data", (chunk: Buffer) => packets.push(...cutter.cut(chunk)));
  onTestFinished(() => void socket.destroy());
  const closed = new Promise((resolve) => socket.on("close", resolve));
  await once(socket, "connect");
  return {
    socket,
    closed,
    packets,
    send: (...parts) => socket.write(Buffer.concat(parts)),
    /** Waits until so many packets have come in all. */
    received: (count) => vi.waitUntil(() => packets.length >= count, PATIENTLY),
  };
}

/** A server on loopback, for what a real broker does not do. */
export async function fakeBroker(onConnection) {
  const sockets = [];
  const server = createServer({ noDelay: true }, (socket) => {
    sockets.push(socket.on("error", () => {}));
    onConnection(socket);
  });
  await once(server.listen(0, HOST), "listening");
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return `mqtt://${HOST}:${server.address().port}`;
}

export function findingsOf({ findings }, severity) {
  return findings
    .filter((finding) => finding.severity === severity)
    .map(({ clauses, text }) => `${clauses[0]?.label} ${text}`);
}
