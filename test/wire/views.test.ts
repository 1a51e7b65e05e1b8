import { describe, expect, it } from "vitest";
import { btsnoop, bytes, le, pcap } from "../../scripts/captures/files.ts";
import { HANDLE, HciLog } from "../../scripts/captures/hci-log.ts";
import { mqttPacket, mqttString, TcpLog } from "../../scripts/captures/tcp-log.ts";
import { readGattTables } from "../../src/captures/views/gatt.ts";
import { listTopics } from "../../src/captures/views/topics.ts";
import { listValues } from "../../src/captures/views/values.ts";
import { captureFile, mqttPackets } from "../support/captures.ts";
import { runCli, startServer } from "../support/specwire.ts";

const ATT = 4;
const VENDOR = "6e400002-b5a3-f393-e0a9-e50e24dcca9e";
const page = { offset: 0, limit: 100 };
const fileOf = (log) => captureFile(btsnoop(log.frames));
const values = async (path, filter = "") => (await listValues(path, { ...page, filter })).rows;

/** Heart Rate Measurement at 3 with its descriptor at 4, Temperature at 6, and a vendor's characteristic at 9. */
function discovered() {
  return new HciLog()
    .leConnected()
    .send(ATT, "10 0100 ffff 0028")
    .receive(ATT, "11 06 0100 0600 0d18 0700 ffff f0ff")
    .send(ATT, "08 0100 0600 0328")
    .receive(ATT, "09 07 0200 10 0300 372a 0500 02 0600 6e2a")
    .send(ATT, "04 0400 0400")
    .receive(ATT, "05 01 0400 0229")
    .send(ATT, "08 0700 ffff 0328")
    .receive(ATT, "09 15 0800 0e 0900", bytes(VENDOR.replaceAll("-", "")).reverse());
}

const withCharacteristic = (uuid) =>
  new HciLog().leConnected().send(ATT, "08 0100 ffff 0328").receive(ATT, "09 07 0200 0a 0300", le(uuid));

describe("the view gatt", () => {
  it("gives the table, what was done with each attribute, and how far the discovery went", async () => {
    const log = discovered().send(ATT, "12 0400 0100").receive(ATT, "13");
    log.receive(ATT, "1b 0300 0048").receive(ATT, "1b 0300 0049").send(ATT, "0a 0900").receive(ATT, "01 0a 0900 02");
    const { tables } = await readGattTables(fileOf(log), {});
    expect(tables).toMatchObject([{ device: "C0:FF:EE:00:00:01", connections: [1], hasAllServices: true }]);
    expect(tables[0]!.attributes).toMatchObject([
      { kind: "service", handle: 1, endHandle: 6, uuid: "180d", isComplete: true },
      {
        handle: 3,
        service: 1,
        properties: ["Notify"],
        isComplete: true,
        notified: { count: 2, last: { hex: "0049" } },
      },
      { kind: "descriptor", handle: 4, characteristic: 3, uuid: "2902", written: { count: 1 } },
      { kind: "characteristic", handle: 6, name: "Temperature" },
      { kind: "service", handle: 7, uuid: "fff0", isComplete: false },
      { uuid: VENDOR, isComplete: false, refused: { last: { text: "ATT_READ_REQ: Read Not Permitted (0x02)" } } },
    ]);
  });

  it("shows the handles that were used where there is no discovery, each with its own server", async () => {
    const log = new HciLog().send(ATT, "52 2a00 41542b56").send(ATT, "1b 2a00 01");
    const { tables } = await readGattTables(fileOf(log), {});
    expect(tables).toMatchObject([
      { hasAllServices: false, attributes: [{ kind: "attribute", written: { last: { text: '41542b56 "AT+V"' } } }] },
      { device: "host", attributes: [{ handle: 42, notified: { count: 1 } }] },
    ]);
  });

  it("begins a further table when a handle becomes another attribute", async () => {
    const log = withCharacteristic(0x2a19).send(ATT, "08 0100 ffff 0328").receive(ATT, "09 07 0200 02 0300 6e2a");
    const { tables } = await readGattTables(fileOf(log), {});
    expect(tables.map(({ attributes }) => attributes.map(({ uuid }) => uuid))).toEqual([["2a19"], ["2a6e"]]);
  });
});

describe("the view values", () => {
  const sensor = () =>
    fileOf(discovered().receive(ATT, "1b 0300 10 48 0004 0002").send(ATT, "0a 0600").receive(ATT, "0b 0cfe"));

  it.each([
    "3",
    "0x0003",
    "0003",
    "2A37",
    "0x2a37",
    "00002a37-0000-1000-8000-00805F9B34FB",
    "heart_rate",
    " 'Heart Rate Measurement' conn:1",
  ])("finds an attribute by %j, with its numbers in their units", async (filter) => {
    expect((await values(sensor(), filter)).map(({ numbers }) => numbers.map(({ value }) => value))).toEqual([
      [72, 1000, 500],
    ]);
  });

  it("joins a long read and a long write, and leaves out a write that was cancelled", async () => {
    const log = discovered()
      .send(ATT, "0a 0900")
      .receive(ATT, "0b 0102")
      .send(ATT, "0c 0900 0200")
      .receive(ATT, "0d 03");
    for (const flags of ["00", "01"]) {
      for (const part of ["0900 0000 aabb", "0900 0200 cc"]) log.send(ATT, "16", part).receive(ATT, "17", part);
      log.send(ATT, "18", flags).receive(ATT, "19");
    }
    const rows = await values(fileOf(log), VENDOR.toUpperCase());
    expect(rows.map(({ operation, hex }) => `${operation} ${hex}`)).toEqual([
      "read 0102",
      "read 010203",
      "written aabbcc",
    ]);
  });

  it.each([0x2b84, 0x2b88, 0x2adb])("never shows the secret in characteristic %i, whole or in parts", async (uuid) => {
    const key = "5e".repeat(8);
    const log = withCharacteristic(uuid).send(ATT, "0a 0300").receive(ATT, "0b 01", key, key);
    log.send(ATT, "0a 0300").receive(ATT, "0b 01", key).send(ATT, "0c 0300 0900").receive(ATT, "0d", key);
    log.send(ATT, "16 0300 0400", key).receive(ATT, "17 0300 0400", key).send(ATT, "18 01").receive(ATT, "19");
    const rows = await values(fileOf(log));
    expect(rows).toHaveLength(4);
    expect(JSON.stringify([rows, await readGattTables(fileOf(log), {})])).not.toMatch(/5e5e|\^\^/);
  });

  it("is exported with a column for each number, and a negative one stays a number", async () => {
    const { stdout } = await runCli(["capture", sensor(), "--view", "values", "--format", "csv"]);
    const [head, , temperature] = stdout.trim().split("\n");
    expect(head).toMatch(/"RR-Interval \(ms\)","RR-Interval 2 \(ms\)","Temperature \(°C\)"$/);
    expect(temperature).toMatch(/,,-5$/);
  });
});

describe("MQTT's views", () => {
  const mqtt = mqttPackets("5.0");
  const publish = (flags, topic, payload, ...properties) =>
    mqttPacket(
      0x30 | flags,
      mqttString(topic),
      flags & 6 ? "0001" : [],
      mqtt.props(...properties),
      Buffer.from(payload),
    );
  const house = () => {
    const log = new TcpLog()
      .open()
      .client(mqtt.connect())
      .server(mqtt.connack(0, 0, "22 0005"));
    log
      .client(publish(1, "home/hall", '{"air":{"t":-1.5},"rh":"40"}', "23 0001"))
      .client(publish(2, "", "21.5", "23 0001"));
    return captureFile(pcap(1, log.server(publish(0, "home/door", "")).client(publish(0, "=cmd", "x")).frames));
  };

  it("resolve aliases, and count an empty message", async () => {
    expect((await listTopics(house(), { ...page, filter: "home/#" })).rows).toMatchObject([
      { topic: "home", total: { topics: 2, messages: 3 } },
      { name: "door", own: { deliveries: 1, maxSize: 0 } },
      { name: "hall", own: { messages: 2, retained: 1, qos: [0, 1], minSize: 4, last: { text: '"21.5"' } } },
    ]);
  });

  it("give the numbers in JSON and in text", async () => {
    expect((await values(house(), "+/hall")).flatMap(({ numbers }) => numbers)).toEqual([
      { name: "air.t", value: -1.5 },
      { name: "rh", value: 40 },
      { name: "value", value: 21.5 },
    ]);
  });

  it("keep a topic from becoming a formula", async () => {
    expect((await runCli(["capture", house(), "--view", "topics", "--format", "csv"])).stdout).toContain(
      `\n"'=cmd",1,`,
    );
  });
});

it("the command line gives as many rows as asked, and an agent gets pages", async () => {
  const log = new HciLog();
  for (let index = 0; index < 1200; index++) log.receive(ATT, "1b 0300", le(index));
  const filepath = fileOf(log);
  expect((await runCli(["capture", filepath, "--limit", "1100"])).stdout.match(/^\d+ /gm)).toHaveLength(1100);
  expect(JSON.parse((await runCli(["capture", filepath, "--view", "values", "--json"])).stdout).rows).toHaveLength(
    1200,
  );
  const server = await startServer(["--offline"]);
  const frames = [];
  for (let offset: string | undefined = "0"; offset; ) {
    const { text } = await server.call("list_capture_packets", { filepath, view: "values", limit: 5000, offset });
    expect(text.length).toBeLessThan(21_500);
    frames.push(...text.match(/^\d+(?= )/gm).map(Number));
    offset = /with offset (\d+)/.exec(text)?.[1];
  }
  expect(frames).toEqual(log.frames.map((_, index) => index + 1));
});

it("the view connections gives an agent the measurements that an analysis has no room for", async () => {
  const log = new HciLog();
  for (let id = 1; id <= 30; id++) {
    log.leConnected();
    for (let step = 1; step <= 6; step++) log.event(0x3e, "03 00", HANDLE, le(40 * step + 4 * id), le(0), le(400));
    log.receive(ATT, "1b 0300 00").wait(2).receive(ATT, "1b 0300 00").event(0x05, 0, HANDLE, 0x13);
  }
  const filepath = fileOf(log);
  const server = await startServer(["--offline"]);
  const textOf = async (args) =>
    (await server.call("list_capture_packets", { filepath, view: "connections", ...args })).text;
  expect((await server.call("analyze_capture", { filepath })).text).toContain('The view "connections"');
  const last = await textOf({ filter: "conn:30 c0-ff-ee" });
  expect(last).toMatch(/^30\. LE, host ↔ C0:FF:EE:00:00:01/);
  expect(last.match(/\d+(?= ms \(frame)/g).map(Number)).toEqual([200, 250, 300, 350, 400, 450]);
  expect(last).toMatch(/Longest pauses: C0:FF:EE:00:00:01 2\.0\d s \(before frame 299\)/);
  expect(await textOf({ offset: 27, limit: 2 })).toMatch(/^28\. .*\n29\. .*offset 29\.$/s);
  expect(await textOf({ filter: "11:22:33" })).toBe("Note: No connection matches.");
  const { stdout } = await runCli(["capture", filepath, "--view", "connections", "--format", "csv"]);
  expect(stdout.trim().split("\n")).toHaveLength(31);
});

it("the view gatt does not take a vendor's 0xFFF0 for the service that it is assigned to", async () => {
  const { stdout } = await runCli(["capture", fileOf(discovered()), "--view", "gatt"]);
  expect(stdout.match(/^.*A vendor's own/gm)).toEqual([expect.stringContaining("service fff0")]);
});
