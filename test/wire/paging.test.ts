/** `allPackets` also holds the index against each capture that another test makes and lists. */
import { appendFileSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { btsnoop, pcap } from "../../scripts/captures/files.ts";
import { TcpLog } from "../../scripts/captures/tcp-log.ts";
import { analyzeCapture } from "../../src/captures/analyze.ts";
import { listPackets } from "../../src/captures/list.ts";
import { parseFilter } from "../../src/captures/packet-filter.ts";
import { packetWindow, reportOnCapture, selectPackets } from "../../src/services/captures/reports.ts";
import { viewCapture } from "../../src/services/captures/views.ts";
import { LongLived } from "../../src/services/long-lived.ts";
import { captureFile, mqttPackets } from "../support/captures.ts";
import { sharedCaptures } from "../support/damage.ts";
import { expectSame, indexed, pageOf } from "../support/paging.ts";
import { describeWith, needs } from "../support/requirements.ts";
import { LOGS } from "./classic-cases.ts";
import { casesOf } from "./mqtt-cases.ts";

const LAMP = readFileSync("examples/captures/lamp-pairing.btsnoop");
const LAMP_FRAMES = 23;
const lamps = (count) => Buffer.concat([LAMP, ...Array(count - 1).fill(LAMP.subarray(16))]);
const read = (path, { filter = "", ...query }) => listPackets(path, { ...parseFilter(filter), ...query });

const number = fc.nat(700);
const term = fc.oneof(
  fc.constantFrom("att", "smp|sdp", "mqtt", "tcp", "sent", "received", "findings", "routine", "conn:1", "conn:2"),
  fc.constantFrom("handle", "0x0", '"reason code"', "protocol:hci_evt"),
  fc.tuple(number, number).map((range) => range.join("-")),
);
const query = fc.record(
  {
    filter: fc
      .array(fc.tuple(fc.constantFrom("", "", "-"), term), { maxLength: 2 })
      .map((terms) => terms.map((parts) => parts.join("")).join(" ")),
    offset: fc.oneof(fc.nat(8), number),
    atFrame: number,
    limit: fc.nat(12),
    counts: fc.boolean(),
    details: fc.boolean(),
    withBytes: fc.boolean(),
    showSecrets: fc.boolean(),
  },
  { requiredKeys: ["limit"] },
);

/** A reading that stops early knows only the notes so far. */
async function expectPagesAsRead(path, queries) {
  const pages = await indexed(path);
  const { notes } = await read(path, { limit: 0, counts: true });
  const { hindsight } = await analyzeCapture(path);
  for (const query of queries) {
    const each = query.counts ? { ...query, hindsight } : query;
    expectSame(await pageOf(pages, each), { ...(await read(path, each)), notes });
  }
}

it("any page of an index is what a reading gives, also of damaged captures", async () => {
  const contents = [
    lamps(30),
    ...Object.values(LOGS).map((log) => btsnoop(log().frames)),
    ...Object.values(casesOf("5.0")).map((log) => pcap(1, log.frames)),
  ];
  const content = fc.oneof(fc.constant(0), fc.nat(contents.length - 1));
  const damage = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { maxLength: 4 });
  const queries = fc.array(query, { minLength: 1, maxLength: 4 });
  await fc.assert(
    fc.asyncProperty(content, damage, fc.boolean(), queries, async (which, changes, isPacked, asked) => {
      const bytes = Buffer.from(contents[which]);
      for (const [at, byte] of changes) bytes[24 + (at % (bytes.length - 24))] = byte;
      await expectPagesAsRead(captureFile(isPacked ? gzipSync(bytes) : bytes), asked);
    }),
    { numRuns: 80, seed: 20 },
  );
}, 120_000);

describeWith([needs.shared], "the index of a real capture", () => {
  it("has every packet as it was read", { timeout: 180_000 }, async () => {
    const all = { limit: Number.POSITIVE_INFINITY, details: true, counts: true };
    for (const [, path] of sharedCaptures()) await expectPagesAsRead(path, [all]);
  });
});

it("a window has its total, the row of a frame, and each packet's place in its frame", async () => {
  const { connect, publish } = mqttPackets("5.0");
  const log = new TcpLog().open().client(Buffer.concat([connect(), publish(0, "a"), publish(0, "b")]));
  const page = await read(captureFile(pcap(1, log.frames)), { filter: "mqtt", atFrame: 2, limit: 5, counts: true });
  expect(page.packets.map(({ part, name }) => `${part} ${name}`)).toEqual(["0 CONNECT", "1 PUBLISH", "2 PUBLISH"]);
  const smp = await read(captureFile(lamps(2)), { filter: "smp", atFrame: 21, limit: 1, counts: true });
  expect(smp).toMatchObject({ offset: 8, count: { total: 16 }, packets: [{ frame: LAMP_FRAMES + 13 }] });
});

describe("the filter `findings`", () => {
  const call = { settings: {}, oneShot: true, signal: new AbortController().signal, progress() {} };

  it("lists the frames of an analysis's findings, also those that only later frames show", async () => {
    let late = 0;
    for (const log of Object.values(casesOf("5.0"))) {
      const filepath = captureFile(pcap(1, log.frames));
      const { findings, hindsight } = await analyzeCapture(filepath);
      const { packets } = await selectPackets({ filepath }, { filter: "findings", offset: 0, limit: 500 }, call);
      const marks = (severity, frame) => `${severity} in ${frame}`;
      expect(
        new Set(packets.flatMap(({ frame, findings }) => findings.map((each) => marks(each.severity, frame)))),
      ).toEqual(new Set(findings.flatMap(({ severity, frames }) => frames.map((frame) => marks(severity, frame)))));
      late += [...hindsight.values()].flat().filter(({ replaces }) => !replaces).length;
    }
    expect(late).toBeGreaterThan(0);
  });

  describeWith([needs.shared], "on a filtered export", () => {
    it("leaves out what the analysis withholds", async () => {
      const filepath = `${process.env.SPECWIRE_TEST_SHARED}/cases/captures/filtered-export.btsnoop`;
      const listed = async (filter) =>
        (await selectPackets({ filepath }, { filter, offset: 0, limit: 500 }, call)).packets;
      expect((await listed("")).flatMap(({ findings }) => findings)).toHaveLength(2);
      expect(await listed("findings")).toEqual([]);
    });
  });
});

it("an index that is full gives its own pages, and says that others lie beyond it", async () => {
  const path = captureFile(lamps(100));
  const pages = await indexed(path, {}, 1);
  expect((await pageOf(pages, { offset: 5, limit: 5 })).packets).toEqual(
    (await read(path, { offset: 5, limit: 5 })).packets,
  );
  for (const beyond of [{ offset: 2000 }, { filter: "frame:2000" }, { filter: "nothing" }, { counts: true }])
    expect(await pageOf(pages, { limit: 5, ...beyond })).toBeUndefined();
});

describe("a server's large capture", { timeout: 120_000 }, () => {
  const COPIES = Math.ceil(1.1e6 / LAMP.length);
  const FRAMES = COPIES * LAMP_FRAMES;
  const READINGS = ["analysis", "index"];
  let [threads, call, filepath] = [[], null, ""];
  const onThread = (thread) => threads.push(thread);
  const running = () => threads.filter(({ threadId }) => threadId >= 0).length;
  const lastRows = async (request = {}, caller = call) => {
    // A window waits for the index, where a page that comes too early is read from the file.
    if (!caller.oneShot) await packetWindow({ filepath, ...request }, { offset: FRAMES, limit: 0 }, caller);
    return (await selectPackets({ filepath, ...request }, { offset: FRAMES - 4, limit: 50 }, caller)).packets;
  };

  beforeEach(() => {
    [threads, filepath] = [[], captureFile(lamps(COPIES))];
    call = { settings: {}, longLived: new LongLived(), signal: new AbortController().signal, progress() {} };
    process.on("worker", onThread);
  });
  afterEach(async () => {
    process.off("worker", onThread);
    await call.longLived.close();
    expect(running()).toBe(0);
  });

  it("is indexed once for all its pages, which are those of a command", async () => {
    expect(await lastRows()).toEqual(await lastRows({}, { ...call, oneShot: true }));
    let window = await packetWindow({ filepath }, { filter: "confirm value failed", atFrame: 21, limit: 1 }, call);
    expect(window).toMatchObject({ offset: 1, packets: [{ frame: LAMP_FRAMES + 20 }] });
    while (!window.isCounted)
      window = await packetWindow({ filepath }, { filter: "confirm value failed", limit: 0 }, call);
    expect(window.total).toBe(COPIES);
    expect(threads).toHaveLength(READINGS.length);
  });

  it("does not keep the marks of an analysis during which the file grew", async () => {
    const { connect, connack, subscribe, suback, publish } = mqttPackets("5.0");
    const log = new TcpLog().open().client(connect()).server(connack()).client(subscribe("a/#"));
    log.wait(60).client(publish(0, "a"));
    filepath = captureFile(gzipSync(pcap(1, log.frames)));
    const grown = gzipSync(pcap(1, log.server(suback()).frames));
    const marked = async (caller) =>
      (await selectPackets({ filepath }, { filter: "findings", offset: 0, limit: 50 }, caller)).packets;
    const command = { ...call, oneShot: true };
    const before = await marked(command);
    process.once("worker", (analysis) => analysis.once("exit", () => writeFileSync(filepath, grown)));
    await marked(call);
    await packetWindow({ filepath }, { limit: 0 }, call);
    expect(await marked(command)).not.toEqual(before);
    expect(await marked(call)).toEqual(await marked(command));
  });

  it("gives the right page before its index is there", async () => {
    const early = await selectPackets({ filepath }, { offset: FRAMES - 4, limit: 50 }, call);
    expect(early.packets).toEqual(await lastRows());
  });

  it("is read once for an analysis or a view that is asked for again", async () => {
    filepath = captureFile(gzipSync(pcap(1, new TcpLog().open().frames)));
    const both = async () => [
      await reportOnCapture({ filepath }, call),
      await viewCapture({ filepath }, "topics", { offset: 0, limit: 5 }, call),
    ];
    const first = await both();
    const started = threads.length;
    expect(await both()).toEqual(first);
    expect(threads).toHaveLength(started);
  });

  it("is indexed anew when it grows, is rewritten to the same size and date, or comes with other keys", async () => {
    await lastRows();
    appendFileSync(filepath, LAMP.subarray(16));
    expect(await packetWindow({ filepath }, { limit: 0 }, call)).toMatchObject({ total: FRAMES + LAMP_FRAMES });

    const [bytes, { atime, mtime }] = [readFileSync(filepath), statSync(filepath)];
    writeFileSync(filepath, bytes.fill(0x08, bytes.length - 1));
    utimesSync(filepath, atime, mtime);
    expect((await lastRows()).at(-1).summary).toContain("Connection Timeout");

    await lastRows({ keys: ["123456"] });
    expect(threads).toHaveLength(4 * READINGS.length);
    await expect.poll(running, { timeout: 60_000 }).toBe(1);
  });

  it("gives no page of its index if it is rewritten while that page is made", async () => {
    await lastRows();
    const bytes = readFileSync(filepath);
    const rewrite = () => writeFileSync(filepath, bytes.fill(0x08, bytes.length - 1));
    vi.spyOn(call.signal, "throwIfAborted").mockImplementationOnce(rewrite);
    const { packets } = await selectPackets({ filepath }, { offset: FRAMES - 4, limit: 50 }, call);
    expect(packets.at(-1).summary).toContain("Connection Timeout");
  });

  it("keeps its index when a call is cancelled, and is read again if the index's thread dies", async () => {
    const expected = await lastRows();
    await expect(lastRows({}, { ...call, signal: AbortSignal.abort() })).rejects.toThrow(/aborted/);
    expect(await lastRows()).toEqual(expected);
    expect(threads).toHaveLength(READINGS.length);
    await threads[READINGS.indexOf("index")].terminate();
    expect(await lastRows()).toEqual(expected);
  });

  it("gives way to three later ones", async () => {
    const packed = gzipSync(LAMP);
    for (let file = 0; file < 4; file++) await lastRows({ filepath: captureFile(packed) });
    await expect.poll(running, { timeout: 60_000 }).toBe(3);
  });
});
