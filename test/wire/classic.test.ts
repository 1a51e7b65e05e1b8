import fc from "fast-check";
import { expect, it } from "vitest";
import { hciPackets, matching, verdicts } from "../support/captures.ts";
import {
  CONNECTED,
  header,
  LOGS,
  obex,
  opened,
  PHONE_BOOK,
  PSM,
  SERIAL_RECORD,
  sdpAnswer,
  sdpSearch,
  sequence,
} from "./classic-cases.ts";

it("shows RFCOMM's negotiation, with its section", async () => {
  const { summary, layers } = (
    await hciPackets(opened(PSM.rfcomm).send(0x41, "03 ef 15 83 11 0a f0 00 00 7f00 00 07 70"))
  ).at(-1);
  expect(summary).toMatch(
    /For Channel: 5, Flow Control: Credits offered .* Maximum Frame Size: 127, Initial Credits: 7/,
  );
  expect(layers.at(-1).fields.find(({ name }) => name === "Initial Credits").reference).toMatchObject({
    document: "RFCOMM",
    section: "5.5.3",
  });
});

it("reports a refused BNEP connection, and no refused filter", async () => {
  expect(await verdicts(LOGS["a BNEP connection"]())).toEqual([]);
  expect(await verdicts(opened(PSM.bnep).receive(0x40, "01 02 0004"))).toEqual(
    matching(/^error: .*Connection not allowed/),
  );
});

it("shows and judges any damaged log, each field within its packet", { timeout: 120_000 }, async () => {
  const logs = [
    ...Object.values(LOGS),
    () =>
      opened(PSM.sdp)
        .send(0x41, sdpSearch(0x1101))
        .receive(0x40, sdpAnswer(sequence(SERIAL_RECORD))),
    () =>
      opened(0x1001)
        .send(0x41, PHONE_BOOK)
        .receive(0x40, CONNECTED)
        .send(0x41, obex(0x83, header(0x4c, "04 02 0000"))),
  ].map((log) => log().frames);
  const [OPENING_FRAMES, HEADER_BYTES] = [3, 9];
  const damage = fc.array(fc.tuple(fc.nat(), fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 12 });
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...logs), damage, async (whole, changes) => {
      const frames = whole.map((frame) => ({ ...frame, data: Buffer.from(frame.data) }));
      for (const [index, at, byte] of changes) {
        const { data } = frames[OPENING_FRAMES + (index % (frames.length - OPENING_FRAMES))];
        data[HEADER_BYTES + (at % (data.length - HEADER_BYTES))] = byte;
      }
      for (const { frame, layers, summary } of await hciPackets({ frames })) {
        expect(summary).not.toMatch(/undefined|NaN|\n/);
        const ends = layers.slice(0, 3).flatMap(({ fields }) => fields.map(({ offset, length }) => offset + length));
        expect(Math.max(...ends)).toBeLessThanOrEqual(frames[frame - 1].data.length);
      }
      expect((await verdicts({ frames })).join()).not.toMatch(/violation:|undefined|NaN/);
    }),
    { seed: 16, numRuns: 300 },
  );
});
