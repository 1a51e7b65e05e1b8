import { describe, expect, it } from "vitest";
import { be } from "../../scripts/captures/files.ts";
import { matching, summaries, verdicts } from "../support/captures.ts";
import { browsing, command, LOGS, opened, PSM, response, TRACK } from "./classic-cases.ts";

describe("AVRCP", () => {
  const TITLES = /Title .* "Blue Moon", Attribute: Artist Name .* "The Lanterns"/;

  it("shows keys, metadata and notifications", async () => {
    const lines = (await summaries(LOGS["AVRCP's commands"](), "AVRCP")).join("\n");
    for (const expected of [
      /Operation: play \(0x44\), State: pressed/,
      TITLES,
      /Repeat Mode\), Setting Value: Single track/,
      /Song Length: 215 s/,
    ])
      expect(lines).toMatch(expected);
  });

  it("shows the items of a folder", async () => {
    expect((await summaries(LOGS["AVRCP's browsing"](), "AVRCP"))[3]).toMatch(
      /Name: "Radio".* Albums .* Name: "Albums".* Name: "Blue Moon"/,
    );
  });

  it("joins AVCTP's fragments, unless one is missing", async () => {
    const message = response(0xc, 0x20, TRACK).subarray(3);
    const pieces = [
      ["16 03 110e", message.subarray(0, 20)],
      ["1a", message.subarray(20, 40)],
      ["1e", message.subarray(40)],
    ];
    const received = (parts) => parts.reduce((log, part) => log.receive(0x40, part), opened(PSM.avctp));
    expect(await summaries(received(pieces), "AVRCP")).toEqual(matching(TITLES));
    expect(await summaries(received([pieces[0], pieces[2]]), "AVRCP")).toEqual([]);
  });

  it("joins a continued response", async () => {
    const log = opened(PSM.avctp)
      .receive(0x40, response(0xc, 0x20, TRACK.subarray(0, 14), 1))
      .send(0x41, command(0, 0x40, 0x20))
      .receive(0x40, response(0xc, 0x20, TRACK.subarray(14), 3));
    expect((await summaries(log, "AVRCP")).at(-1)).toMatch(TITLES);
    expect(await verdicts(log)).toEqual([]);
  });

  it.each([
    [
      PSM.avctp,
      command(0, 0x50, 0x40),
      response(0xa, 0x50, 1),
      /^error: .* SetAbsoluteVolume \(Absolute Volume: 64 .*rejected with Invalid parameter/,
    ],
    [
      PSM.avctp,
      "10 110e 00 48 7c 44 00",
      "12 110e 08 48 7c 44 00",
      /^warning: .* PASS THROUGH \(Operation: play .*not implemented/,
    ],
    [
      PSM.avctp,
      command(3, 0x31, "02 00000000"),
      response(0xa, 0x31, 0x16),
      /^note: .*EVENT_TRACK_CHANGED.*Addressed player changed/,
    ],
    [PSM.avctp, command(1, 0x11), response(8, 0x11), /^note: .*not implemented/],
    [PSM.avctp, "10 1234 00", "13 1234", /^warning: .*no such profile/],
    [
      PSM.browsing,
      browsing(false, 0x70, "0009"),
      browsing(true, 0x70, 0x11),
      /^warning: .*Player ID: 9.*Invalid player ID/,
    ],
    [
      PSM.browsing,
      browsing(false, 0x71, 1, be(0, 4), be(9, 4), 0),
      browsing(true, 0x71, 0x0b),
      /^note: .*Range out of bounds/,
    ],
  ])("weighs refusal %#", async (psm, sent, received, expected) => {
    expect(await verdicts(opened(psm).send(0x41, sent).receive(0x40, received))).toEqual(matching(expected));
  });
});
