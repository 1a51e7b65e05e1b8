/** Real clients and a real broker, recorded on loopback, must give no violation. */
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { userInfo } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import mqtt from "mqtt";
import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { analyzeCapture } from "../../src/captures/analyze.ts";
import { allPackets, troubles } from "../support/captures.ts";
import { describeWith, needs } from "../support/requirements.ts";
import { tempDir } from "../support/specwire.ts";

const HOST = "127.0.0.1";
const QOS = [0, 1, 2];
// Mosquitto 2.0.11 overruns a slow subscriber's Receive Maximum of 20, which its own client then refuses.
const BURST = 15;
const run = promisify(execFile);
const asRoot = process.getuid?.() === 0 ? undefined : "run as root, to record on loopback";

async function freePort() {
  const server = createServer().listen(0, HOST);
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

async function ownClients(port, version) {
  const common = ["-h", HOST, "-p", `${port}`, "-V", version === 5 ? "5" : "311"];
  const extras =
    version === 5 ? "-D publish user-property k v -D publish response-topic r -D publish topic-alias 1".split(" ") : [];
  const topic = (qos) => ["-t", `own/${version}/${qos}`, "-q", `${qos}`];
  for (const qos of QOS) await run("mosquitto_pub", [...common, ...topic(qos), "-r", "-m", "kept", ...extras]);
  await Promise.all(
    QOS.map(async (qos) => {
      const will = ["--will-topic", "gone", "--will-payload", "x", "--will-qos", `${qos}`];
      const subscriber = run("mosquitto_sub", [...common, ...topic(qos), ...will, "-C", `${BURST + 1}`, "-W", "20"]);
      await once(subscriber.child.stdout, "data");
      await run("mosquitto_pub", [
        ...common,
        ...topic(qos),
        "-m",
        "x".repeat(3000),
        "--repeat",
        `${BURST}`,
        "-u",
        "user",
        "-P",
        "hunter22",
      ]);
      await subscriber;
    }),
  );
}

async function mqttJs(port, protocolVersion) {
  const open = (options) => mqtt.connectAsync({ host: HOST, port, protocolVersion, reconnectPeriod: 0, ...options });
  const session = {
    clientId: `kept-${protocolVersion}`,
    clean: false,
    keepalive: 1,
    properties: { sessionExpiryInterval: 60, topicAliasMaximum: 5 },
  };
  const subscriber = await open(session);
  const publisher = await open({ autoAssignTopicAlias: true });
  const topic = (qos) => `js/${protocolVersion}/${qos}`;
  let received = 0;
  subscriber.on("message", () => received++);
  for (const qos of QOS)
    await subscriber.subscribeAsync(topic(qos), { qos, properties: { subscriptionIdentifier: qos + 1 } });
  for (const size of [0, 10, 200_000]) {
    await Promise.all(
      QOS.flatMap((qos) =>
        QOS.map((sent) => publisher.publishAsync(topic(qos), Buffer.alloc(size, 97), { qos: sent })),
      ),
    );
  }
  await vi.waitFor(() => expect(received).toBe(27), 10_000);
  await sleep(2200);
  await subscriber.unsubscribeAsync(topic(0));
  await subscriber.endAsync();
  // What is published meanwhile is delivered when the session resumes.
  for (const qos of QOS) await publisher.publishAsync(topic(2), "later", { qos });
  const resumed = await open(session);
  await sleep(300);
  await Promise.all([resumed.endAsync(), publisher.endAsync()]);
}

describeWith([...["mosquitto", "mosquitto_pub", "dumpcap"].map(needs.program), asRoot], "Mosquitto", () => {
  const children = [];
  let capture = "";
  afterAll(() => {
    for (const child of children) child.kill();
  });

  beforeAll(async () => {
    const port = await freePort();
    const folder = tempDir({
      "broker.conf": `listener ${port} ${HOST}\nallow_anonymous true\nuser ${userInfo().username}\n`,
    });
    capture = join(folder, "loopback.pcapng");
    const started = async (program, args, sign) => {
      const child = spawn(program, args, { stdio: ["ignore", "ignore", "pipe"] });
      let said = "";
      children.push(child);
      child.stderr.on("data", (text) => {
        said += text;
      });
      await vi.waitFor(() => expect(said).toMatch(sign), 20_000);
      return child;
    };
    await started("mosquitto", ["-c", join(folder, "broker.conf")], /running/);
    const recorder = await started(
      "dumpcap",
      ["-i", "lo", "-B", "32", "-f", `host ${HOST} and tcp port ${port}`, "-w", capture],
      /File:/,
    );
    // The recorder hands packets over in batches, so a connection that it has written down marks all before it.
    const marked = async () => {
      const probe = connect(port, HOST).resume();
      await once(probe, "connect");
      const name = `${HOST}:${probe.localPort}`;
      await once(probe.end(), "close");
      await vi.waitFor(
        async () => expect((await allPackets(capture, { details: false })).map(({ from }) => from)).toContain(name),
        { timeout: 20_000, interval: 300 },
      );
    };
    await marked();
    await Promise.all([4, 5].flatMap((version) => [ownClients(port, version), mqttJs(port, version)]));
    await marked();
    recorder.kill("SIGINT");
    await once(recorder, "exit");
  });

  it("and its clients break no rule, in either version and at any QoS", async () => {
    const analysis = await analyzeCapture(capture);
    expect(troubles(analysis).filter((line) => !line.startsWith("warning"))).toEqual([]);
    expect(analysis.notes).toEqual([]);
    expect(new Set(analysis.connections.map(({ label }) => label.split(",")[0]))).toEqual(
      new Set(["MQTT 3.1.1", "MQTT 5.0"]),
    );
  });

  it("is read whole, with the password masked", async () => {
    const packets = (await allPackets(capture)).filter(({ protocol }) => protocol === "MQTT");
    expect(new Set(packets.map(({ name }) => name)).size).toBe(14);
    expect(packets.filter(({ summary }) => summary.includes("payload of 200000 bytes")).length).toBe(36);
    expect(JSON.stringify(packets)).not.toMatch(/hunter22|68756e746572/);
  });
});
