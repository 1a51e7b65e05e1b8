import { expect, it } from "vitest";
import { Decoders } from "../../src/captures/decoders.ts";
import { Journal } from "../../src/captures/journal.ts";
import { mqtt } from "../../src/captures/mqtt/flow.ts";
import { StreamSniffer } from "../../src/captures/network/stream-sniffer.ts";
import { PROTOCOLS } from "../../src/captures/registry.ts";
import { mqttPackets } from "../support/captures.ts";

it("every protocol has an id of its own, and a decoder wherever it attaches", async () => {
  expect(new Set(PROTOCOLS.map(({ id }) => id)).size).toBe(PROTOCOLS.length);
  const attachments = PROTOCOLS.flatMap((row) => [row.frames, row.l2cap, row.rfcomm, row.stream, row.pasted]);
  for (const { load } of attachments.filter(Boolean)) expect(await load()).toBeTypeOf("function");
});

it("a decoder loads when its first channel opens, and channels get theirs in order", async () => {
  const events = [];
  const row = (id, psm) => {
    const load = async () => {
      events.push(`load ${id}`);
      return id;
    };
    return { id, l2cap: { psms: (asked) => asked === psm, load } };
  };
  const decoders = new Decoders([row("A", 1), row("B", 3), row("C", 5)]);
  for (const psm of [3, 7, 1]) decoders.forPsm(psm, (decoder) => events.push(`use ${decoder}`));
  await decoders.loading;
  decoders.forPsm(3, (decoder) => events.push(`use ${decoder} at once`));
  expect(events).toEqual(["load B", "use B", "load A", "use A", "use B at once"]);
  expect(decoders.loading).toBeUndefined();
});

it("MQTT's rules judge a stream of plain bytes, without TCP", () => {
  const journal = new Journal();
  const names = [];
  const protocol = mqtt({ journal, emit: ({ layers }) => names.push(layers[0].name), options: {} }, []);
  const ends = [50_000, 1883].map((port) => ({ port, name: `127.0.0.1:${port}` }));
  const stream = new StreamSniffer([protocol], ends);
  const connect = mqttPackets("5.0").connect();
  stream.opened(0);
  for (const bytes of [connect.subarray(0, 3), connect.subarray(3), connect]) {
    journal.frame++;
    stream.data(0, bytes, 0, bytes.length);
  }
  expect(names).toEqual(["CONNECT", "CONNECT"]);
  expect([...journal.findings.values()].map(({ text }) => text)).toEqual(["The client sent a second CONNECT."]);
});
