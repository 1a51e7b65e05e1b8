import { describe, expect, it } from "vitest";
import { bytes } from "../../scripts/captures/files.ts";
import { HciLog } from "../../scripts/captures/hci-log.ts";
import { analyzeHci, matching, summaries, verdicts } from "../support/captures.ts";
import { AAC, APTX, codec, LOGS, media, opened, PSM, SBC, streaming, withSecond } from "./classic-cases.ts";

describe("AVDTP", () => {
  const offers = (log, received, type, offer) => {
    const [ask, answer] = received
      ? [
          [false, 0x41],
          [true, 0x40],
        ]
      : [
          [true, 0x40],
          [false, 0x41],
        ];
    return log
      .l2cap(...ask, "00 01")
      .l2cap(...answer, ["02 01 04", type])
      .l2cap(...ask, "10 02 04")
      .l2cap(...answer, ["12 02", offer]);
  };
  const [SOURCE, SINK] = [0, 8];

  it("names the codec and its settings", async () => {
    expect(JSON.stringify((await analyzeHci(streaming())).connections)).toContain(
      "audio stream configured (SBC, 44.1 kHz, Joint Stereo, bitpool 2 to 53)",
    );
    expect(
      (await summaries(LOGS["codecs of A2DP"](), "AVDTP")).filter((line) => line.includes("Capabilities Accept")),
    ).toEqual(
      matching(
        /AAC .* MPEG-2 AAC LC, Sampling Frequency: 44.1\/48 kHz, Channels: 2, VBR: yes, Bit Rate: 320 kbit\/s, Content Protection: SCMS-T/,
        /aptX .* Sampling Frequency: 44.1 kHz, Channel Mode: Stereo/,
        /MPEG-1,2 Audio .* Layer: III/,
      ),
    );
  });

  it("joins a message's fragments", async () => {
    const log = opened(PSM.avdtp).send(0x41, "14 02 03 04 08", SBC.subarray(0, 5)).send(0x41, "1c", SBC.subarray(5));
    expect((await summaries(log, "AVDTP"))[1]).toMatch(/Set Configuration Command .* Maximum Bitpool: 53/);
  });

  it("says what was asked for and what had been offered, when a configuration is refused", async () => {
    const log = offers(opened(PSM.avdtp), true, SINK, codec("00 11 15 02 35"))
      .send(0x41, "20 03 04 04", SBC)
      .receive(0x40, "23 03 07 c4");
    const [finding] = (await analyzeHci(log)).findings;
    expect(finding.text).toMatch(
      /Set Configuration of endpoint 1 \(SBC, 44.1 kHz.*\): NOT_SUPPORTED_SAMPLING_FREQUENCY \(0xC4\). It had offered SBC, 48 kHz/,
    );
    expect(finding).toMatchObject({
      severity: "error",
      related: [8],
      references: [{ section: "5.1.3" }, { section: "8.9.3" }],
    });
  });

  it("takes an older peer's General Reject of Get All Capabilities as routine", async () => {
    expect(await verdicts(opened(PSM.avdtp).send(0x41, "10 0c 04").receive(0x40, "11 0c"))).toEqual(
      matching(/^note: .*General Reject/),
    );
  });

  it.each([
    ["different codecs", SINK, AAC, /^error: No codec in common: .* a sink \(AAC.*, and host offers a source \(SBC/],
    ["different rates", SINK, codec("00 11 15 02 35"), /^error: No codec in common/],
    ["two sources", SOURCE, SBC, /^error: No codec in common/],
  ])("finds no codec in common with %s", async (_, type, offer, expected) => {
    expect(await verdicts(offers(offers(opened(PSM.avdtp), false, SOURCE, SBC), true, type, offer))).toEqual(
      matching(expected),
    );
  });

  it("warns of a side without SBC, unless a configuration is accepted", async () => {
    const log = offers(opened(PSM.avdtp), true, SINK, AAC);
    expect(await verdicts(log)).toEqual(matching(/^warning: .* and no SBC/));
    expect(await verdicts(log.send(0x41, "20 03 04 04", AAC).receive(0x40, "22 03"))).toEqual([]);
  });

  it("says nothing of codecs while an endpoint is unread", async () => {
    const log = opened(PSM.avdtp)
      .send(0x41, "00 01")
      .receive(0x40, "02 01 0408 0808")
      .send(0x41, "10 02 04")
      .receive(0x40, "12 02", AAC);
    expect(await verdicts(log)).toEqual([]);
  });
});

describe("an audio stream", () => {
  const play = (log, ...numbers) => numbers.reduce((each, number) => each.send(0x43, media(number)), log);

  it("shows its headers, by the codec that was configured", async () => {
    expect(await summaries(play(streaming(), 7), "A2DP")).toEqual([
      "SBC media – Sequence Number: 7, Time Stamp: 896, Number of Frames: 1, Sampling Frequency: 44.1 kHz, Channel Mode: Joint Stereo, Bitpool: 53, Audio: 116 bytes",
    ]);
    expect(await summaries(play(streaming(APTX), 7), "A2DP")).toEqual(["aptX media – Audio: 132 bytes"]);
    const copyProtected = streaming(bytes(SBC, "04 02 0200")).send(
      0x43,
      media(7).subarray(0, 12),
      0,
      media(7).subarray(12),
    );
    expect(await summaries(copyProtected, "A2DP")).toEqual(matching(/Bitpool: 53/));
  });

  it.each([
    [
      "a gap",
      () => play(streaming(), 1, 2, 3, 4, 5, 8),
      /^warning: The audio from host lacks 2 packets before sequence number 8/,
    ],
    ["gaps", () => play(streaming(), 1, 2, 3, 4, 5, 8, 9, 11), /^warning: .* lacks 3 packets in 2 gaps/],
    ["a stall", () => play(play(streaming(), 1).wait(0.485), 2), /^warning: The audio from host stalled for 500 ms/],
    [
      "stalls",
      () => play(play(play(streaming(), 1).wait(0.985), 2).wait(0.4), 3),
      /stalled 2 times, for up to 1000 ms/,
    ],
  ])("has %s", async (_, log, expected) => {
    expect(await verdicts(log())).toEqual(matching(expected));
  });

  it.each([
    ["its count wraps", () => play(streaming(), 65530, 65531, 65532, 65533, 65534, 65535, 0, 1)],
    ["it counts frames", () => play(streaming(), 0, 5, 10, 15, 20, 25, 30)],
    [
      "it was suspended",
      () => {
        const log = play(streaming(), 1, 2, 3, 4, 5).send(0x41, "30 09 04").receive(0x40, "32 09").wait(5);
        return play(log.send(0x41, "40 07 04").receive(0x40, "42 07").wait(1), 20, 21);
      },
    ],
  ])("has no gap where %s", async (_, log) => {
    expect(await verdicts(log())).toEqual([]);
  });

  it("is accused of no gap where the capture is filtered", async () => {
    const log = play(streaming(), 1, 2, 3, 4, 5, 8, 9, 10);
    const exported = { frames: log.frames.filter(({ received }) => received === false) };
    expect(await verdicts(exported)).toEqual([]);
  });

  it("is told from signalling by its first packet, and has no stall where the signalling is not captured", async () => {
    const late = opened(PSM.avdtp).send(0x41, media(1)).wait(20).send(0x41, media(2));
    expect([(await summaries(late, "A2DP")).length, await verdicts(late)]).toEqual([2, []]);
    const crossed = withSecond(opened(PSM.avdtp), PSM.avdtp).send(0x43, "00 01");
    expect(await summaries(crossed, "AVDTP")).toEqual(["Discover Command"]);
  });

  it("has a gap where the controller marks many voice packets in a row, between good ones", async () => {
    const call = (...runs) => {
      const log = new HciLog().event(0x2c, "00 4100 010000eeffc0 02 0c 02 3c00 3c00 03");
      for (const [status, count] of runs)
        for (let left = count; left > 0; left--) log.add(true, 3, 0x41, status << 4, 2, "0000");
      return log;
    };
    expect(await verdicts(call([0, 2], [2, 19], [0, 1]))).toEqual(
      matching(/^warning: .* 19 packets in a row as lost or damaged, over 300 ms/),
    );
    expect(await verdicts(call([2, 30], [0, 2], [1, 3], [0, 2], [2, 30]))).toEqual([]);
  });
});
