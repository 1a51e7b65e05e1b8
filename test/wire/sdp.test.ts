import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { be, bytes } from "../../scripts/captures/files.ts";
import { decodeSdp } from "../../src/protocols/bluetooth/classic/sdp.ts";
import { readElement } from "../../src/protocols/bluetooth/classic/sdp-elements.ts";
import { hciPackets, matching, summaries, verdicts } from "../support/captures.ts";
import { opened, PSM, SERIAL_RECORD, sdpAnswer, sdpSearch, sequence } from "./classic-cases.ts";

const PEER = "C0:FF:EE:00:00:01";

describe("SDP", () => {
  const records = sequence(SERIAL_RECORD);
  const RECORD =
    'Service record – ServiceClassIDList: SerialPort, ProtocolDescriptorList: L2CAP > RFCOMM channel 5, BluetoothProfileDescriptorList: SerialPort 1.2, ServiceName: "Lamp\\nERROR"';
  const search = (log, service, lists, ids) =>
    log.send(0x41, sdpSearch(service, [], ids)).receive(0x40, sdpAnswer(lists));
  const continued = (cut) =>
    opened(PSM.sdp)
      .send(0x41, sdpSearch(0x1101))
      .receive(0x40, sdpAnswer(records.subarray(0, cut), "0102"))
      .send(0x41, sdpSearch(0x1101, "0102"))
      .receive(0x40, sdpAnswer(records.subarray(cut)));

  it("shows a record, each attribute with its section", async () => {
    const { summary, layers } = (await hciPackets(search(opened(PSM.sdp), 0x1101, records))).at(-1);
    expect(summary).toContain(RECORD);
    expect(layers.at(-1).fields.map(({ reference }) => reference.section)).toEqual([
      "5.1.1",
      "5.1.2",
      "5.1.5",
      "5.1.11",
      "5.1.15",
    ]);
  });

  it.each([1, 3, 20, records.length - 1])("joins a response that is continued after %i bytes", async (cut) => {
    expect((await summaries(continued(cut), "SDP")).at(-1)).toContain(RECORD);
  });

  it("takes no end of a response for a whole one", async () => {
    const log = opened(PSM.sdp).send(0x41, sdpSearch(0x1101, "0102")).receive(0x40, sdpAnswer("3500"));
    expect(await verdicts(log)).toEqual([]);
  });

  it("warns of a search that finds nothing", async () => {
    expect(await verdicts(search(opened(PSM.sdp), 0x1101, "3500"))).toEqual([
      `warning: ${PEER} has no SerialPort record: the service search found nothing.`,
    ]);
  });

  it("does not deny a record that may only lack the attributes asked for", async () => {
    expect(await verdicts(search(opened(PSM.sdp), 0x1101, "3500", "09 0311"))).toEqual(
      matching(/with the attributes asked for/),
    );
  });

  it("makes one note of a host's probing, once it has found something", async () => {
    const log = search(search(search(opened(PSM.sdp), 0x110b, "3500"), 0x1101, records), 0x111e, "3500");
    expect(await verdicts(log)).toEqual([
      `note: ${PEER} has no record for these service searches: Audio Sink, Hands-Free.`,
    ]);
  });

  it("reads back any nesting of elements, and none that is cut short", () => {
    const { tree } = fc.letrec((tie) => ({
      tree: fc.oneof({ maxDepth: 4 }, fc.nat(0xffff), fc.array(tie("tree"), { maxLength: 4 })),
    }));
    const encode = (value) => (Array.isArray(value) ? sequence(value.map(encode)) : bytes(9, be(value)));
    const plain = ({ type, items, content }) => (type === 6 ? items.map(plain) : content.readUInt16BE());
    fc.assert(
      fc.property(tree, (value) => {
        const data = encode(value);
        expect(plain(readElement(data, 0, data.length))).toEqual(value);
        expect(readElement(data, 0, data.length - 1)).toBeUndefined();
      }),
      { seed: 16 },
    );
  });

  it("refuses elements that nest without end", () => {
    const deep = Array.from({ length: 5000 }).reduce((inner) => sequence(inner), sequence());
    expect(readElement(deep, 0, deep.length)).toBeUndefined();
  });
});

it("calls no PDU unknown whose ID is cut off, as in a text log", () => {
  expect(decodeSdp(Buffer.alloc(0), 0, 0)).toMatchObject({
    name: "SDP packet",
    unread: expect.stringContaining("cut off"),
  });
  expect(decodeSdp(Buffer.of(0x7f), 0, 1).name).toBe("Unknown SDP PDU");
});
