/** Writes the two made-up captures in examples/captures. */
import { writeFileSync } from "node:fs";
import { btsnoop, le, pcap } from "./captures/files.ts";
import { HANDLE, HciLog, PEER } from "./captures/hci-log.ts";
import { counted, mqttPacket, mqttString, TcpLog } from "./captures/tcp-log.ts";

const [ATT, SMP] = [4, 6];
const filler = (byte: number, length: number): Buffer => Buffer.alloc(length, byte);

/** A lamp asks for authentication, and the user mistypes its passkey. */
const lamp = new HciLog()
  .event(0x3e, "02 01 00 01", PEER, 9, "02 01 06 05 09", Buffer.from("Lamp"), 0xc4)
  .command(0x200d, le(96), le(48), "00 01", PEER, 0, le(24), le(40), le(0), le(400), le(0), le(0))
  .status(0x200d)
  .leConnected()
  .send(ATT, "08 0100 ffff 0328")
  .receive(ATT, "09 07 0200 12 0300 192a 0500 02 0600 6e2a")
  .send(ATT, "08 0700 ffff 0328")
  .receive(ATT, "01 08 0700 0a")
  .send(ATT, "0a 0300")
  .receive(ATT, "0b 55")
  .send(ATT, "0a 0600")
  .receive(ATT, "01 0a 0600 05")
  .send(SMP, "01 02 00 0d 10 03 03")
  .receive(SMP, "02 00 00 0d 10 03 03")
  .send(SMP, 0x0c, filler(0x11, 64))
  .receive(SMP, 0x0c, filler(0x22, 64))
  .wait(6)
  .send(SMP, 0x03, filler(0x33, 16))
  .receive(SMP, 0x03, filler(0x44, 16))
  .send(SMP, 0x04, filler(0x55, 16))
  .receive(SMP, "05 04")
  .command(0x0406, HANDLE, 0x05)
  .status(0x0406)
  .disconnected(0x16);

/** A sensor publishes at a QoS that its broker said it does not take. */
const sensor = new TcpLog()
  .open()
  .client(mqttPacket(0x10, mqttString("MQTT"), "05 c2 003c 00", ["sensor-7", "demo", "not-a-secret"].map(mqttString)))
  .server(mqttPacket(0x20, "00 00", counted("24 01")))
  .client(mqttPacket(0x32, mqttString("room/temperature"), "0001 00", Buffer.from("21.5")))
  .server("40 02 0001")
  .wait(2)
  .client(mqttPacket(0x34, mqttString("room/alarm"), "0002 00", Buffer.from("smoke")))
  .server("e0 01 9b")
  .close("server");

writeFileSync("examples/captures/lamp-pairing.btsnoop", btsnoop(lamp.frames));
writeFileSync("examples/captures/sensor-dropped.pcap", pcap(1, sensor.frames));
