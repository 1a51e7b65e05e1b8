import { describe, expect, it } from "vitest";
import { bytes, le } from "../../scripts/captures/files.ts";
import { hciPackets, matching, summaries, verdicts } from "../support/captures.ts";
import { CONNECTED, header, nameHeader, obex, opened, PHONE_BOOK, PSM } from "./classic-cases.ts";

const PEER = "C0:FF:EE:00:00:01";

describe("OBEX", () => {
  const PUT = obex(0x82, nameHeader("süß.txt"), "c3 00000064", header(0x49, Buffer.alloc(100, 0xc3)));
  const NAMED = /Put – .*Name: "süß.txt", Length: 100, End of Body: 100 bytes/;
  const uih = (...data) => ["0b ef", 2 * bytes(data).length + 1, data, 0];
  const overRfcomm = (connect = obex(0x80, "10 00 0400")) =>
    opened(PSM.rfcomm).send(0x41, "0b 3f 01 00").receive(0x40, "0b 73 01 00").send(0x41, uih(connect));

  it.each([1, 2, 3, 10, 120])("joins a packet that RFCOMM cuts after %i bytes", async (cut) => {
    const log = overRfcomm().receive(0x40, uih(CONNECTED));
    for (const piece of [PUT.subarray(0, cut), PUT.subarray(cut, cut + 60), PUT.subarray(cut + 60)])
      log.send(0x41, uih(piece));
    expect((await summaries(log, "OBEX")).at(-1)).toMatch(NAMED);
    expect(await verdicts(log.receive(0x40, uih(obex(0xc3))))).toEqual([
      `error: ${PEER} refused OBEX Put ("süß.txt"): Forbidden (0xC3).`,
    ]);
  });

  it("joins L2CAP's segments, and reads none twice", async () => {
    const log = opened(0x1001).send(1, "04 05 0f00 4100 0000 04 09 03 3f 03 d007 e02e f003");
    log.send(0x41, "0000", obex(0x80, "10 00 0400")).receive(0x40, "0001", CONNECTED);
    const middle = ["04c1", PUT.subarray(50, 90)];
    log
      .send(0x41, "0241", le(PUT.length), PUT.subarray(0, 50))
      .send(0x41, middle)
      .send(0x41, middle)
      .send(0x41, "0681", PUT.subarray(90));
    expect((await summaries(log, "OBEX")).slice(2)).toEqual(matching(NAMED));
  });

  it("reads application parameters by the service connected to, and takes a missing phone book lightly", async () => {
    const get = obex(0x83, nameHeader("SIM1/telecom/pb.vcf"), header(0x4c, "04 02 0000 07 01 01"));
    const log = overRfcomm(PHONE_BOOK)
      .receive(0x40, uih(CONNECTED))
      .send(0x41, uih(get))
      .receive(0x40, uih(obex(0xc4)));
    expect((await summaries(log, "OBEX"))[2]).toMatch(/MaxListCount: 0, Format: vCard 3.0/);
    expect(await verdicts(log)).toEqual(matching(/^warning: .*Get \("SIM1\/telecom\/pb.vcf"\): Not Found/));
  });

  it("masks a challenge, which is no failure", async () => {
    const log = overRfcomm().receive(0x40, uih(obex(0xc1, "10 00 0400", header(0x4d, "00 04 5ec2e75e"))));
    expect(JSON.stringify(await hciPackets(log)).replaceAll(" ", "")).not.toContain("5ec2e75e");
    expect(await verdicts(log)).toEqual(matching(/^note: .*Unauthorized/));
  });
});
