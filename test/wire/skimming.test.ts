/** An analysis reads most packets without their fields. It must find what a full reading does. */
import fc from "fast-check";
import { expect, it } from "vitest";
import { pcap } from "../../scripts/captures/files.ts";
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
