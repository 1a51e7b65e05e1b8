import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { bytes, pcap } from "../../scripts/captures/files.ts";
import { analyzeCapture } from "../../src/captures/analyze.ts";
import { parseLeKeys } from "../../src/captures/keys.ts";
import { DATA, LTK, onAir, START } from "../support/air.ts";
import { allPackets, captureFile, troubles } from "../support/captures.ts";
import { describeWith, needs, SHARED } from "../support/requirements.ts";
import { runCli, startServer } from "../support/specwire.ts";

const withKeys = (...keys) => ({ leKeys: parseLeKeys(keys) });
const names = async (pdus, ...keys) => (await allPackets(onAir(pdus), withKeys(...keys))).map(({ name }) => name);

describe("LE on the air, with an LTK", () => {
  it.each([LTK, `0x${LTK.toLowerCase()}`, LTK.match(/../g).reverse().join(":"), ` ${LTK.match(/../g).join(" ")}\n`])(
    "is decrypted with %j, and each packet's sender is told by its MIC",
    async (key) => {
      const packets = await allPackets(onAir([...START, DATA]), withKeys("11".repeat(16), key));
      expect(packets.slice(3, 5).map(({ name, from }) => [name, from])).toEqual([
        ["LL_START_ENC_RSP", "Central"],
        ["LL_START_ENC_RSP", "Peripheral"],
      ]);
      expect(packets[5].layers[1].fields[0]).toMatchObject({ offset: 6, number: 0x17 });
    },
  );

  it("knows a repeat, and goes on after packets that the sniffer missed or got wrong", async () => {
    expect((await names([...START, START[4]], LTK)).at(-1)).toBe("Retransmission");
    const corrupt = DATA.replace("7a70", "7a71");
    expect(
      (await names([START[0], START[1], START[4], corrupt, DATA], LTK)).map((name) => name === "Encrypted PDU"),
    ).toEqual([false, false, false, true, false]);
  });

  it.each([
    [START, "22".repeat(16), /^warning 4: .*the key is wrong/],
    [START, "123456", /a passkey works only if the capture holds the pairing/],
    [START.slice(1), LTK, /LL_ENC_REQ or LL_ENC_RSP is not in the capture/],
  ])("says why a key does not open it (%#)", async (pdus, key, finding) => {
    expect(troubles(await analyzeCapture(onAir(pdus), withKeys(key)))).toEqual([expect.stringMatching(finding)]);
  });

  it("decodes no packet that fails its MIC", async () => {
    const property = fc.asyncProperty(fc.integer({ min: 2, max: 32 }), fc.nat(7), async (at, bit) => {
      const changed = bytes(DATA);
      changed[at] ^= 1 << bit;
      expect((await names([...START, changed], LTK)).at(-1)).toBe("Encrypted PDU");
    });
    await fc.assert(property, { seed: 17, numRuns: 40 });
  });

  it("never repeats a key, not even one that it refuses", async () => {
    const { call } = await startServer(["--offline"]);
    const filepath = onAir([...START, DATA]);
    const answers = [];
    for (const keys of [[LTK], LTK, JSON.stringify([LTK]), [`${LTK}0`], Array(17).fill(LTK), { ltk: LTK }]) {
      answers.push((await call("analyze_capture", { filepath, keys })).text);
    }
    expect(answers.map((text) => text.includes("decrypted with key 1"))).toEqual([
      true,
      true,
      true,
      false,
      false,
      false,
    ]);
    expect(answers[3]).toContain("Key 1 is neither an LTK nor a passkey");
    expect(answers.join()).not.toContain(LTK.slice(0, 12));
  });
});

describe("Ubertooth", () => {
  const ppi = (packet) => ({
    time: 0,
    data: bytes("0000 1800 93000000 3675 0c00", Buffer.alloc(12), "d6be898e", packet),
  });
  /** The sample data of Core, Vol 6, Part C, §4.2.1. */
  const advertisement = "42 09 a6a5a4a3a2c1 010203 adb4eb";

  it("has its packets in PPI, and passes on corrupt ones", async () => {
    const packets = await allPackets(
      captureFile(pcap(192, [advertisement, advertisement.replace("a6", "a7")].map(ppi))),
    );
    expect(packets.map(({ name }) => name)).toEqual(["ADV_NONCONN_IND", "Packet with a bad CRC"]);
  });
});

describeWith([needs.shared], "real pairings", () => {
  const capture = async (name, ...keys) => {
    const path = join(SHARED, "cases/captures/public", name);
    return (await runCli(["capture", path, "--offline", ...keys.flatMap((key) => ["--key", key])])).stdout;
  };

  it("a legacy pairing is decrypted with its passkey alone", async () => {
    expect(await capture("legacy-passkey.pcap", "000000", "123456")).toMatch(
      /decrypted with key 2; 13 decrypted packets; disconnected/,
    );
    expect(await capture("legacy-passkey.pcap", "123457")).toContain("the key is wrong");
  });

  it("Secure Connections is decrypted with its LTK, and with no passkey", async () => {
    const text = await capture("secure-connections.pcap", "BD27012E93C195F13B8F176FE84A2DED");
    expect(text).toMatch(/decrypted with key 1; 1 retransmission, 11 decrypted packets; disconnected/);
    expect(await capture("secure-connections.pcap", "000000")).toContain("a passkey does not give the key");
  });
});
