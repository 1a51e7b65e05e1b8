import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { beforeAll, expect, it } from "vitest";
import { pcap } from "../../scripts/captures/files.ts";
import { TcpLog } from "../../scripts/captures/tcp-log.ts";
import { readCapture } from "../../src/services/captures/read.ts";
import { LongLived } from "../../src/services/long-lived.ts";
import { captureParse, captureReadRaw } from "../../src/tools/radio/capture-readers.ts";
import { captureFile, mqttPackets } from "../support/captures.ts";
import { connectHttp, startHttpServer } from "../support/http.ts";
import { describeWith, needs, SHARED } from "../support/requirements.ts";
import { runCli, startServer, tempDir } from "../support/specwire.ts";
import { casesOf } from "./mqtt-cases.ts";

const LAMP = resolve("examples/captures/lamp-pairing.btsnoop");
const SENSOR = resolve("examples/captures/sensor-dropped.pcap");

let server = null;
beforeAll(async () => {
  server = await startServer(["--offline"]);
});
const list = async (args) => (await server.call("list_capture_packets", { filepath: LAMP, ...args })).text;
const framesIn = (text) => [...text.matchAll(/^(\d+) \d+\.\d{3} /gm)].map((match) => Number(match[1]));

/** The lamp's records again and again, for 2 MB. */
function largeLamp() {
  const lamp = readFileSync(LAMP);
  return Buffer.concat([lamp, ...Array(Math.ceil(2e6 / lamp.length)).fill(lamp.subarray(16))]);
}

/** Each on a port of its own. */
function oneAfterAnother(logs) {
  return logs.flatMap((log, index) =>
    log.frames.map(({ data, time }) => {
      const moved = Buffer.from(data);
      moved.writeUInt16BE(20_000 + index, data.readUInt16BE(34) === 1883 ? 36 : 34);
      return { time: time + 100 * index, data: moved };
    }),
  );
}

it("the wire tools only read", async () => {
  const tools = (await server.client.listTools()).tools.filter(({ name }) => /packet|capture/.test(name));
  expect(tools.map(({ annotations }) => annotations.readOnlyHint)).toEqual([true, true, true]);
});

it("with an empty library an analysis cites the section and quotes nothing", async () => {
  const { text } = await server.call("analyze_capture", { filepath: `"${LAMP}"` });
  expect(text).toMatch(/ERROR in frame 20 .*Confirm Value Failed.*\nCore 6\.2, Vol 3, Part H, §3\.5\.5\n/);
  expect(text).not.toMatch(/^>/m);
});

it("an analysis of hundreds of broken connections stays within 6,000 characters, worst first", async () => {
  const frames = oneAfterAnother(["5.0", "3.1.1"].flatMap((version) => Object.values(casesOf(version))));
  const { text } = await server.call("analyze_capture", { filepath: captureFile(pcap(1, frames)) });
  expect(text.length).toBeGreaterThan(5000);
  expect(text.length).toBeLessThanOrEqual(6000);
  expect(text).toMatch(/\d+ more findings did not fit/);
  expect(text).not.toMatch(/^(?:ERROR|WARNING)/m);
});

it.each([
  [{ filter: "SMP received" }, [14, 16, 18, 20]],
  [{ filter: "findings" }, [12, 20, 23]],
  [{ filter: 'att "battery level" -gatt' }, [9]],
  [{ filter: "conn:1, frames 20-22" }, [20, 21]],
  [{ filter: "protocol:HCI_CMD|gatt -1-5 -routine" }, [6, 10, 21]],
  [{ filter: "smp|nonsense" }, []],
  [{ offset: 21 }, [22, 23]],
  [{ filter: "nothing like this" }, []],
])("list_capture_packets %j", async (args, frames) => {
  expect(framesIn(await list(args))).toEqual(frames);
});

it("a list says how to go on, and a frame is shown with its keys masked unless asked", async () => {
  expect(await list({ filter: "smp", limit: 3 })).toMatch(/offset 3\.$/);
  expect(await list({ frame: 17 })).toMatch(/Confirm Value: \(masked\)[^$]*06 00 03 \*\* \*\*/);
  expect(await list({ frame: 17, show_secrets: true })).toContain("33".repeat(16));
  expect(await list({ frame: 24 })).toBe("There is no frame 24. The last is frame 23.");
  expect(await list({ filter: "mqtt" })).toContain("No packet matches in the capture's 23 frames.");
  expect(await list({ filter: "smp 1-5" })).toContain("No packet matches in those frames.");
});

it("a file large enough for a thread of its own is analysed, listed and refused like a small one", async () => {
  const filepath = captureFile(largeLamp());
  expect((await server.call("analyze_capture", { filepath })).text).toMatch(/ERROR in frames 20, 43.*Confirm Value/);
  expect(framesIn(await list({ filepath, filter: "findings", limit: 3 }))).toEqual([12, 20, 23]);
  expect(await list({ filepath: captureFile(Buffer.alloc(2e6)) })).toMatch(/is not a capture\. Give a btsnoop/);
});

it.each([
  [captureParse, { max_packets: 2, packet_type_filter: "SMP", offset: 1 }, "packets"],
  [captureReadRaw, { count: 2, offset: 1 }, "output"],
])("$0.name reads a large file in a thread with a limited heap, to the same answer", async (tool, args, answer) => {
  const heaps = [];
  const onWorker = (worker) => heaps.push(worker.resourceLimits.maxOldGenerationSizeMb);
  const call = { settings: {}, signal: new AbortController().signal, progress: () => {}, longLived: new LongLived() };
  process.on("worker", onWorker);
  const small = await tool.run({ ...args, filepath: LAMP }, call);
  const large = await tool.run({ ...args, filepath: captureFile(largeLamp()) }, call);
  process.off("worker", onWorker);
  expect(heaps).toEqual([256]);
  expect(large[answer]).toEqual(small[answer]);
  expect(JSON.stringify(large[answer])).toMatch(/Pairing Response|Command Status/);
});

it("a reading ends when it is cancelled, in a server and in a command", async () => {
  const job = { name: "analyze", path: captureFile(largeLamp()), options: {} };
  for (const oneShot of [false, true]) {
    const cancel = new AbortController();
    const reading = readCapture(job, { oneShot, signal: cancel.signal, longLived: new LongLived() });
    cancel.abort();
    await expect(reading).rejects.toThrow(/aborted/);
  }
});

it("a remote caller reads only captures below --allow-path", async () => {
  const folder = tempDir({ "lamp.log": readFileSync(LAMP) });
  const { url } = await startHttpServer(["--offline", "--allow-path", folder]);
  const remote = await connectHttp(url);
  expect((await remote.call("analyze_capture", { filepath: join(folder, "lamp.log") })).text).toContain(
    "Confirm Value Failed",
  );
  for (const tool of ["analyze_capture", "list_capture_packets"]) {
    expect((await remote.call(tool, { filepath: LAMP })).text).toContain("outside the folders");
  }
});

it("capture --check fails on a violation, and only then", async () => {
  const statuses = [[SENSOR, "--check"], [SENSOR], [LAMP, "--check"], ["none", "--check"]].map(
    async (args) => (await runCli(["capture", ...args])).status,
  );
  expect(await Promise.all(statuses)).toEqual([2, 0, 0, 1]);
});

describeWith([needs.shared], "with the standard at hand", () => {
  let specs = "";
  beforeAll(() => {
    const standard = (version) => readFileSync(join(SHARED, `corpus/mqtt/mqtt-v${version}-os.html`));
    specs = tempDir({ "5.html": standard("5.0"), "3.html": standard("3.1.1") });
  });

  it("a violation quotes the deciding paragraph of its section, or item of its list", async () => {
    const { connect, connack, subscribe } = mqttPackets("5.0");
    const [current, older] = [casesOf("5.0"), casesOf("3.1.1")];
    const wildcard = new TcpLog()
      .open()
      .client(connect())
      .server(connack(0, 0, "28 00"))
      .client(subscribe("#"));
    const logs = [
      current.payloadFormat,
      current.retainHandling,
      current.lateSessionExpiry,
      wildcard,
      older.resentAfterPubrel,
    ];
    const filepath = captureFile(pcap(1, oneAfterAnother(logs)));
    const { stdout } = await runCli(["capture", filepath, "--specs", specs, "--no-semantic", "--json"]);
    expect(JSON.parse(stdout).findings.map(({ clauses }) => clauses[0].quote)).toEqual(
      expect.arrayContaining(
        ["UTF-8", "Retain Handling", "non-zero", "SUBSCRIBE", "re-send"].map((words) => expect.stringContaining(words)),
      ),
    );
  });

  it("a violation quotes its labelled sentence", async () => {
    const { stdout } = await runCli(["capture", SENSOR, "--specs", specs, "--no-semantic"]);
    expect(stdout).toMatch(/MQTT 5\.0, §3\.2\.2\.3\.4 \[MQTT-3\.2\.2-11\]\n> .*MUST NOT.*\[MQTT-3\.2\.2-11\]/);
  });
});
