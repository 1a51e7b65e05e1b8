/** Real clients and a real broker through the proxy. */
import { execFile, execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { bytes } from "../../scripts/captures/files.ts";
import { mqttPacket, mqttString } from "../../scripts/captures/tcp-log.ts";
import { findingsOf, mqttClient, openWith, PATIENTLY, rawDevice } from "../support/broker.ts";
import { mqttPackets } from "../support/captures.ts";
import { HOST, type Mosquitto, startMosquitto } from "../support/mosquitto.ts";
import { describeWith, needs } from "../support/requirements.ts";
import { runCli, startCli, tempDir } from "../support/specwire.ts";

const run = promisify(execFile);
const PYTHON = "/usr/bin/python3";
const paho = spawnSync(PYTHON, ["-c", "import paho.mqtt"]).status === 0 ? undefined : "install python3-paho-mqtt";
const PAHO_CLIENT = `
import sys, paho.mqtt.client as mqtt
client = mqtt.Client(client_id="paho" + sys.argv[2], protocol=int(sys.argv[2]))
got = []
client.will_set("paho/gone", "x", 1)
client.on_connect = lambda *_: client.subscribe("paho/+", 2)
client.on_subscribe = lambda *_: [client.publish("paho/%d" % n, "x" * n * 9000, n % 3) for n in range(12)]
client.on_message = lambda *args: got.append(args[2]) or len(got) == 12 and client.disconnect()
client.connect("127.0.0.1", int(sys.argv[1]))
client.loop_forever()
`;
const v5 = mqttPackets("5.0");
const persistent = (id) => v5.connect({ flags: 0, clientId: mqttString(id), properties: ["11 0000003c"] });
const checksOf = ({ recoveries }) =>
  Object.fromEntries(recoveries[0].checks.map(({ aspect, verdict }) => [aspect, verdict]));
const programs = ["mosquitto", "mosquitto_pub", "openssl", "tshark"].map(needs.program);

describeWith([...programs, paho], "the proxy before Mosquitto", () => {
  let mosquitto: Mosquitto;
  beforeAll(async () => {
    mosquitto = await startMosquitto({ listeners: ["mqtt", "mutual", "ws"] });
  });
  afterAll(() => mosquitto.stop());

  async function proxied(args = {}, options = {}) {
    const call = await openWith({ broker: mosquitto.url, ...options });
    const { url, port } = await call("mqtt_proxy_start", args);
    return { call, url, port, stop: () => call("mqtt_proxy_stop") };
  }

  it.each([4, 5])("finds no fault with three kinds of client at level %i, and saves them", async (level) => {
    const save = join(tempDir(), "run.pcapng");
    const { call, url, port, stop } = await proxied({ save });
    const subscriber = await mqttClient(url, { protocolVersion: level });
    await subscriber.subscribeAsync("own/#", { qos: 2 });
    const common = ["-h", HOST, "-p", `${port}`, "-V", level === 5 ? "5" : "311", "-u", "annika", "-P", "hunter22"];
    const extras =
      level === 5
        ? "-D publish user-property k v -D publish correlation-data c -D publish topic-alias 1".split(" ")
        : [];
    for (const qos of ["0", "1", "2"])
      await run("mosquitto_pub", [...common, "-t", "own/a", "-q", qos, "-m", "m", "--repeat", "3", ...extras]);
    await subscriber.publishAsync("own/big", Buffer.alloc(400_000, 7), { qos: 1 });
    await subscriber.publishAsync(`kept/${level}`, "k", { qos: 2, retain: true });
    await run("mosquitto_sub", [...common, "-t", `kept/${level}`, "-q", "1", "-C", "1"]);
    await run(PYTHON, ["-c", PAHO_CLIENT, `${port}`, `${level}`]);
    await vi.waitUntil(() => subscriber.messages.length === 10, PATIENTLY);
    expect(subscriber.messages[9].payload.equals(Buffer.alloc(400_000, 7))).toBe(true);
    await subscriber.endAsync();

    const report = await stop();
    expect(findingsOf(report, "violation")).toEqual([]);
    expect(report).toMatchObject({ connectionCount: 6, compared: 22, isJudged: true });
    expect(readFileSync(save, "latin1") + JSON.stringify(report)).not.toMatch(/annika|hunter22/);
    const analysis = await call("analyze_capture", { filepath: save });
    expect(analysis).toMatchObject({ protocols: { MQTT: report.packets }, totals: { violation: 0 }, gaps: [] });
    const types = execFileSync("tshark", ["-r", save, "-Y", "mqtt", "-T", "fields", "-e", "mqtt.msgtype"], {
      stdio: "pipe",
    });
    expect(String(types).match(/\d+/g)).toHaveLength(report.packets);
  });

  it("prints a violation as it happens, and gives --check its status", async () => {
    const proxy = startCli(["mqtt", "proxy", "--broker", mosquitto.url, "--port", "0", "--check"]);
    const [banner] = await once(proxy.child.stderr, "data");
    const device = await rawDevice(Number(/:(\d+),/.exec(banner)[1]));
    device.send(v5.connect(), v5.publish(0, "a/#"));
    const [line] = await once(proxy.child.stdout, "data");
    expect(line).toMatch(/^VIOLATION in frame 5 .*\("c"\).*wildcard.*\n.*MQTT-3.3.2-2/);
    proxy.child.kill("SIGINT");
    expect((await proxy.done).status).toBe(2);
    const idle = await runCli([
      "mqtt",
      "proxy",
      "--broker",
      mosquitto.url,
      "--port",
      "0",
      "--check",
      "--seconds",
      "0.1",
    ]);
    expect(idle.status).toBe(1);
  });

  it("ends TLS on both sides, and lends the user's certificate only within --allow-publish", async () => {
    const { ca, server, client } = mosquitto.certificates;
    const { url, stop } = await proxied(
      {},
      {
        broker: mosquitto.urls.mutual,
        ...{ brokerCa: ca, brokerCert: client.cert, brokerKey: client.key, allowPublish: "ok/#" },
        ...{ proxyCert: server.cert, proxyKey: server.key },
      },
    );
    const witness = await mqttClient(mosquitto.url);
    await witness.subscribeAsync(["valve", "ok/#"]);
    const trusting = { ca: readFileSync(ca) };
    await expect(mqttClient(url)).rejects.toThrow();
    await expect(mqttClient(url, { ...trusting, will: { topic: "valve", payload: "open" } })).rejects.toThrow();
    for (const [topic, properties] of [["valve"], ["ok/1", { responseTopic: "valve" }]]) {
      const device = await mqttClient(url, trusting);
      device.publish(topic, "open", { properties });
      await once(device, "close");
    }
    await (await mqttClient(url, trusting)).publishAsync("ok/2", "fine", { qos: 1 });
    await vi.waitUntil(() => witness.messages.length > 0, PATIENTLY);
    expect(witness.messages.map(({ topic }) => topic)).toEqual(["ok/2"]);
    expect((await stop()).text).toMatch(
      /^(?=.*may not trust).*CONNECT names "valve", which is outside --allow-publish/s,
    );
  });

  it("speaks WebSocket on both sides, but not to a foreign page", async () => {
    const { url, stop } = await proxied({ websocket: true }, { broker: mosquitto.urls.ws });
    await expect(mqttClient(url, { wsOptions: { origin: "https://elsewhere.test" } })).rejects.toThrow();
    const device = await mqttClient(url);
    await device.publishAsync("w", "x", { qos: 2 });
    await device.endAsync();
    expect(await stop()).toMatchObject({ packets: 7, totals: { violation: 0, error: 1, warning: 0 } });
  });

  it("passes a device that resumes and resends after a cut", async () => {
    const { port, stop } = await proxied({ faults: ["cut PUBACK"] });
    const first = await rawDevice(port);
    first.send(persistent("good"), v5.publish(2, "r", 7));
    await first.closed;
    const second = await rawDevice(port);
    second.send(persistent("good"));
    await second.received(1);
    second.send(v5.publish(10, "r", 7));
    await second.received(2);
    const report = await stop();
    expect(report.findings).toEqual([]);
    expect(checksOf(report)).toMatchObject({ reconnected: "pass", resumed: "pass", resent: "pass" });
  });

  it.each([
    ["forgets", v5.publish(2, "other", 7), "MQTT-4.4.0-1"],
    ["sets no DUP", v5.publish(2, "r", 7), "MQTT-3.3.1-1"],
  ])("fails a device that %s", async (id, packet, label) => {
    const { call, port, stop } = await proxied({ faults: ["drop PUBLISH from device times 1"] });
    const first = await rawDevice(port);
    first.send(persistent(id), v5.publish(2, "r", 7), bytes("c000"));
    await first.received(2);
    await call("mqtt_proxy_start", { faults: ["cut"] });
    await first.closed;
    const second = await rawDevice(port);
    second.send(persistent(id));
    await second.received(1);
    second.send(packet);
    await second.received(2);
    const report = await stop();
    expect(findingsOf(report, "violation")).toEqual([expect.stringContaining(label)]);
    expect(checksOf(report).resent).toBe("fail");
  });

  it("blames nobody for the pings and acknowledgements that it dropped", async () => {
    const { url, call, stop } = await proxied({
      faults: ["drop PINGREQ", "drop PUBACK to broker", "delay SUBACK 50ms"],
    });
    const device = await mqttClient(url, { keepalive: 3 });
    await device.subscribeAsync("q", { qos: 1 });
    await device.publishAsync("q", "x", { qos: 1 });
    await vi.waitUntil(async () => (await call("mqtt_proxy_status")).openConnections === 0, PATIENTLY);
    const report = await stop();
    expect([...findingsOf(report, "violation"), ...findingsOf(report, "warning")]).toEqual([]);
    expect(report.faults.map(({ count }) => count > 0)).toEqual([true, true, true]);
    expect(report.text).toMatch(/kept alive: .* after a PINGREQ that got no answer/);
  });

  it.each([
    ["drop CONNACK", "dropped CONNACK to the device"],
    ["cut PUBACK", "cut the link at PUBACK to the device"],
  ])("marks %s in its file, so that an analysis does not blame the broker", async (fault, deed) => {
    const save = join(tempDir(), "run.pcapng");
    const { call, port, stop } = await proxied({ save, faults: [fault] });
    const device = await rawDevice(port);
    device.send(v5.connect(), mqttPacket(0x32, mqttString("marked"), "0001", "00"));
    await (fault.startsWith("cut") ? device.closed : device.received(1));
    await stop();
    const { findings, text } = await call("analyze_capture", { filepath: save });
    expect(findings).toEqual([]);
    expect(text).toContain(`the proxy ${deed}`);
  });

  it("keeps the password of a malformed CONNECT out of its file", async () => {
    const save = join(tempDir(), "run.pcapng");
    const { port, stop } = await proxied({ save });
    const whole = mqttPacket(0x10, mqttString("MQTT"), "04 c2 0000", ["c", "annika", "hunter22"].map(mqttString));
    for (const length of [14, 23, 100]) {
      const device = await rawDevice(port);
      device.socket.end(bytes(0x10, length, whole.subarray(2)));
      await device.closed;
    }
    await stop();
    expect(readFileSync(save, "latin1")).not.toMatch(/nnik|nter2/);
  });
});
