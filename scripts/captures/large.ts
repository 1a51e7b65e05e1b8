/** Captures of any size, made of many sessions of one kind of traffic. */
import { closeSync, openSync, writeSync } from "node:fs";
import { BTSNOOP_HEADER, be, btsnoopRecord, le, pcap, pcapRecord } from "./files.ts";
import { HANDLE, HciLog, PEER } from "./hci-log.ts";
import { counted, mqttPacket, mqttString, TcpLog } from "./tcp-log.ts";

const SESSION_SECONDS = 1000;
const CLIENT_PORT = 50_000;
const FLEET = 10_000;
const noise = (length: number, seed: number): Buffer =>
  Buffer.from(Array.from({ length }, (_, at) => (at * 31 + seed * 17) % 251));

function leSensor(): HciLog {
  const log = new HciLog().leConnected().send(4, "02 f700").receive(4, "03 f700");
  log.send(4, "08 0100 ffff 0328").receive(4, "09 07 0200 10 0300 372a");
  for (let turn = 0; turn < 2000; turn++) {
    log.receive(4, "1b 0300 16", 60 + (turn % 40), le(800 + turn));
    log.send(4, "52 0900", noise(20 + (turn % 200), turn)).event(0x13, 1, HANDLE, le(1));
    log.event(
      0x3e,
      "02 01 00 01",
      turn % 50,
      PEER.slice(3),
      21,
      "02 01 06 05 09",
      Buffer.from("Lamp"),
      "0b ff 5900",
      noise(8, turn),
      0xc4,
    );
  }
  return log.disconnected(0x13);
}

function audioStream(): HciLog {
  const log = new HciLog().classicConnected().channel(0x19);
  log.send(1, "02 02 04 00 1900 4200").receive(1, "03 02 08 00 4300 4200 0000 0000");
  for (let turn = 0; turn < 2000; turn++) {
    log
      .send(0x43, "80 60", be(turn), be(turn * 640, 4), be(1, 4), "05 9c bd 35", noise(592, turn))
      .event(0x13, 1, HANDLE, le(1));
  }
  return log.disconnected(0x13);
}

function mqttSession(traffic: (log: TcpLog) => void): TcpLog {
  const log = new TcpLog({ clientPort: CLIENT_PORT }).open();
  log.client(mqttPacket(0x10, mqttString("MQTT"), "05 02 003c 00", mqttString("meter"))).server("20 03 00 00 00");
  traffic(log);
  return log.client("e0 00").close("client");
}

function telemetry(log: TcpLog): void {
  for (let id = 1; id <= 4000; id++) {
    const payload = Buffer.from(JSON.stringify({ id, celsius: 20 + (id % 70) / 10, note: "x".repeat(id % 100) }));
    log.client(mqttPacket(0x32, mqttString(`site/${id % 40}/reading`), be(id), counted("02 0000003c"), payload));
    log.server(0x40, 2, be(id));
  }
}

function firmware(log: TcpLog): void {
  for (let id = 1; id <= 20; id++) {
    const packet = mqttPacket(0x32, mqttString("firmware/part"), be(id), 0, noise(50_000, id));
    for (let at = 0; at < packet.length; at += 1448) {
      log.client(packet.subarray(at, at + 1448));
      if (at % 2896 === 1448) log.segment("server");
    }
    log.server(0x40, 2, be(id));
  }
}

/** A broker's view of devices that all stay connected, and take turns to report and to be told something. */
function fleet(): Pick<TcpLog, "frames"> {
  const devices = Array.from({ length: FLEET }, (_, index) => {
    const log = new TcpLog({ clientPort: CLIENT_PORT + index }).wait((index * 20) / FLEET).open();
    const topic = (leaf: string): Buffer => mqttString(`fleet/sensor-${index}/${leaf}`);
    const will = [0, topic("state"), mqttString("offline")];
    log
      .client(
        mqttPacket(0x10, mqttString("MQTT"), "05 06 003c", counted("21 0014"), mqttString(`sensor-${index}`), will),
      )
      .server(mqttPacket(0x20, "00 00", counted("22 000a 21 0014")))
      .client(mqttPacket(0x82, "0001 00", topic("set/#"), 1))
      .server("90 04 0001 00 01");
    for (let id = 2; id < 8; id++) {
      log.wait(30).client(mqttPacket(0x32, topic("reading"), be(id), 0, Buffer.from(`{"celsius":${id}.5}`)));
      log.server(0x40, 2, be(id));
      if (id % 3 === 0) log.server(mqttPacket(0x32, topic(`set/${id}`), be(id), "00 31")).client(0x40, 2, be(id));
    }
    return log.client("e0 00").close("client");
  });
  return { frames: devices.flatMap(({ frames }) => frames).sort((a, b) => a.time - b.time) };
}

export const WORKLOADS = {
  "LE sensor": leSensor,
  "A2DP stream": audioStream,
  "MQTT telemetry": () => mqttSession(telemetry),
  "MQTT 50 kB messages": () => mqttSession(firmware),
  "MQTT, 10,000 devices": fleet,
};

export function writeLargeCapture(path: string, workload: keyof typeof WORKLOADS, megabytes: number): void {
  const log = WORKLOADS[workload]();
  const isTcp = !(log instanceof HciLog);
  const records = log.frames.map((frame) => (isTcp ? pcapRecord(frame) : btsnoopRecord(frame)));
  const session = Buffer.concat(records);
  const file = openSync(path, "w");
  writeSync(file, isTcp ? pcap(1, []) : BTSNOOP_HEADER);
  for (let written = 0; written < megabytes * 1e6; written += session.length) {
    writeSync(file, session);
    let at = 0;
    for (const { length } of records) {
      (isTcp ? advancePcap : advanceBtsnoop)(session, at);
      at += length;
    }
  }
  closeSync(file);
}

function advanceBtsnoop(session: Buffer, at: number): void {
  session.writeBigUInt64BE(session.readBigUInt64BE(at + 16) + BigInt(SESSION_SECONDS * 1e6), at + 16);
}

/** The next session comes later, and from the next port. */
function advancePcap(session: Buffer, at: number): void {
  session.writeUInt32LE(session.readUInt32LE(at) + SESSION_SECONDS, at);
  const port = at + (session.readUInt16BE(at + 50) >= CLIENT_PORT ? 50 : 52);
  session.writeUInt16BE(session.readUInt16BE(port) + 1, port);
}
