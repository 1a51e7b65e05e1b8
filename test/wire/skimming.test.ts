/** An analysis reads most packets without their fields. It must find what a full reading does. */
import fc from "fast-check";
import { expect, it } from "vitest";
import { btsnoop, bytes, pcap } from "../../scripts/captures/files.ts";
import { HciLog } from "../../scripts/captures/hci-log.ts";
import { TcpLog } from "../../scripts/captures/tcp-log.ts";
import { dissect } from "../../src/captures/dissect.ts";
import { summaryOf } from "../../src/captures/summary.ts";
import { analyzeTcp, captureFile, mqttPackets, troubles } from "../support/captures.ts";
import { casesOf } from "./mqtt-cases.ts";

/** Ethernet, IP and TCP. */
const HEADER_BYTES = 54;

it("MQTT connections with changed bytes have the same findings and stories, skimmed or not", async () => {
  const logs = ["5.0", "3.1.1"].flatMap((version) => Object.values(casesOf(version)));
  const changes = fc.array(fc.tuple(fc.nat(), fc.nat(), fc.oneof(fc.nat(48), fc.nat(255))), { maxLength: 2 });
  const property = fc.asyncProperty(fc.nat(logs.length - 1), changes, async (which, changed) => {
    const frames = logs[which].frames.map(({ time, data }) => ({ time, data: Buffer.from(data) }));
    const payloads = frames.map(({ data }) => data.subarray(HEADER_BYTES)).filter(({ length }) => length > 0);
    for (const [frame, at, byte] of changed) {
      const payload = payloads[frame % payloads.length];
      payload[at % payload.length] = byte;
    }
    const path = captureFile(pcap(1, frames));
    const read = async (skims) => summaryOf((await dissect(path, () => false, { skims })).journal, "open");
    expect(await read(true)).toEqual(await read(false));
  });
  await fc.assert(property, { numRuns: 300, seed: 20 });
}, 120_000);

it("a server that sends SUBSCRIBE before its CONNACK is reported, though it has declared no limits yet", async () => {
  const { connect, subscribe } = mqttPackets("5.0");
  const analysis = await analyzeTcp(new TcpLog().open().client(connect()).server(subscribe("a/#")));
  expect(troubles(analysis).join()).toContain("sent SUBSCRIBE before CONNACK");
});

it("advertising reports that repeat, or nearly do, give the same peers and findings, skimmed or not", async () => {
  const data = fc.constantFrom("02 01 06 00", "03 09 4142", "03 09 4143", "09 09 4142");
  const report = fc.tuple(fc.boolean(), fc.nat(1), fc.nat(1), data, fc.nat(255));
  const property = fc.asyncProperty(fc.array(report, { maxLength: 30, size: "max" }), async (reports) => {
    const log = new HciLog();
    for (const [isExtended, low, high, content, rssi] of reports) {
      const address = bytes(low, "00 00 00 00", high);
      if (isExtended)
        log.event(0x3e, "0d 01 1300 01", address, "01 00 ff 7f", rssi, "0000 00 000000000000 04", content);
      else log.event(0x3e, "02 01 00 01", address, 4, content, rssi);
    }
    const path = captureFile(btsnoop(log.frames));
    const read = async (skims) => {
      const { journal } = await dissect(path, () => false, { skims });
      return [journal.peers, summaryOf(journal, "open")];
    };
    expect(await read(true)).toEqual(await read(false));
  });
  await fc.assert(property, { numRuns: 60, seed: 20 });
}, 120_000);
