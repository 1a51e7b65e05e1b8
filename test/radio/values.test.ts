import { join } from "node:path";
import { expect, test } from "vitest";
import { addressOf, chooseProfile, codecOf } from "../../src/radio/audio.ts";
import { uuidMatcher } from "../../src/radio/bluez/names.ts";
import { encodeValue } from "../../src/tools/radio/gatt-values.ts";
import { startRadio } from "../support/radio/client.ts";
import { describeWith, needs, SHARED } from "../support/requirements.ts";

test("takes a UUID in any spelling, or by its name", () => {
  const level = "00002a19-0000-1000-8000-00805f9b34fb";
  for (const typed of ["2A19", " 0x2a19", "00002A19", `{${level.toUpperCase()}}`, "battery_level"])
    expect(uuidMatcher(typed)(level), typed).toBe(true);
  expect([uuidMatcher("2a1")(level), uuidMatcher("Battery")(level)]).toEqual([false, false]);
  expect(uuidMatcher("6E400001B5A3F393E0A9E50E24DCCA9E")("6e400001-b5a3-f393-e0a9-e50e24dcca9e")).toBe(true);
});

test("writes an int little-endian in the fewest bytes, and guesses no width for a negative one", () => {
  expect(["0", "258", "70000", "0x1ff"].map((value) => encodeValue(value, "int").toString("hex"))).toEqual([
    "00",
    "0201",
    "701101",
    "ff01",
  ]);
  expect(() => encodeValue("-1", "int")).toThrow("as hex");
  expect(() => encodeValue("abc", "hex")).toThrow("odd number");
});

test("understands PulseAudio's names as well as PipeWire's", () => {
  const profile = (priority, available = true) => ({ priority, available });
  const card = {
    properties: { "device.bus": "bluetooth", "device.string": "c8:7b:23:55:68:e8", "bluetooth.codec": "aac" },
    active_profile: "off",
    profiles: {
      off: profile(0),
      a2dp_sink: profile(40),
      headset_head_unit: profile(30, false),
      handsfree_head_unit: profile(20),
    },
  };
  expect([addressOf(card), codecOf(card)]).toEqual(["C8:7B:23:55:68:E8", "aac"]);
  expect([chooseProfile(card, "a2dp"), chooseProfile(card, "hfp")]).toEqual(["a2dp_sink", "handsfree_head_unit"]);
  expect(addressOf({ properties: { "device.bus": "usb", "device.string": "c8:7b:23:55:68:e8" } })).toBeUndefined();
});

describeWith([needs.shared], "the monitor tools", () => {
  test("page through a capture, and name its fault, with no Bluetooth stack", async () => {
    const { bt, fails } = await startRadio({});
    const filepath = join(SHARED, "captures/lab/le-pair-failed-wrong-passkey.btsnoop");
    const events = { filepath, packet_type_filter: "HCI_EVENT" };
    const [all, second] = [
      await bt("capture_parse", { ...events, max_packets: 0 }),
      await bt("capture_parse", { ...events, max_packets: 1, offset: 1 }),
    ];
    expect(second).toMatchObject({ packets: [all.packets[1]], more: expect.stringContaining("offset 2") });
    expect(all.statistics).toMatchObject({ by_type: { HCI_EVENT: all.packets.length }, by_direction: { TX: 0 } });
    for (const { hex, length } of all.packets) expect(Number.parseInt(hex.split(" ")[1], 16)).toBe(length - 2);
    expect((await bt("capture_analyze", { filepath })).analysis).toContain("Confirm Value Failed");
    expect(await bt("capture_read_raw", { filepath, count: 2 })).toMatchObject({
      count: 2,
      output: expect.stringContaining("#2 "),
    });
    expect(await fails("capture_parse", { filepath: join(SHARED, "README.md") })).not.toContain("Shared");
  });
});
