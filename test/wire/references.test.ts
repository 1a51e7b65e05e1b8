import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { AD_FORMAT } from "../../src/protocols/bluetooth/advertising.ts";
import { ATT_FORMAT, ATT_PDUS, attError } from "../../src/protocols/bluetooth/att.ts";
import { CHARACTERISTICS } from "../../src/protocols/bluetooth/gatt/values.ts";
import { COMMAND_LAYOUTS, RETURN_LAYOUTS } from "../../src/protocols/bluetooth/hci/command-layouts.ts";
import { HCI_COMMANDS, HCI_EVENTS, HCI_FORMATS, HCI_LE_EVENTS } from "../../src/protocols/bluetooth/hci/decode.ts";
import { hciError } from "../../src/protocols/bluetooth/hci/errors.ts";
import { EVENT_LAYOUTS } from "../../src/protocols/bluetooth/hci/event-layouts.ts";
import { L2CAP_FORMATS, SIGNALS } from "../../src/protocols/bluetooth/l2cap.ts";
import { ADVERTISING_PDUS, AIR_FORMATS, CONTROL_PDUS } from "../../src/protocols/bluetooth/link-layer.ts";
import { CLAUSES } from "../../src/protocols/bluetooth/references.ts";
import { SDP_PDUS } from "../../src/protocols/bluetooth/sdp.ts";
import { SMP_COMMANDS, SMP_FORMAT, smpError } from "../../src/protocols/bluetooth/smp.ts";
import { describeWith, needs, SHARED } from "../support/requirements.ts";

const BYTES = Array.from({ length: 256 }, (_, code) => code);
const hciPackets = [...HCI_COMMANDS.values(), ...HCI_EVENTS.values(), ...HCI_LE_EVENTS.values()];
const packets = [
  ...hciPackets,
  ...[ATT_PDUS, SMP_COMMANDS, SIGNALS, SDP_PDUS, ADVERTISING_PDUS, CONTROL_PDUS].flatMap(Object.values),
];

/** "Vol 3, Part F 3.4.1.1" → title */
function coreTitles() {
  const index = readFileSync(join(SHARED, "corpus/bluetooth/core-structure/Bluetooth_Core_v6.2_Index.md"), "utf8");
  const titles = new Map();
  let volume = "";
  let part = "";
  for (const [, entry] of index.matchAll(/- (.*) \(Page \d+\)/g)) {
    const text = entry
      .replace(/\u00ad/g, "")
      .replace(/\s+/g, " ")
      .trim();
    volume = /^Vol \d/.exec(text)?.[0] ?? volume;
    part = /^Part \w(?=:)/.exec(text)?.[0] ?? part;
    const [, number, title] = /^([\d.]+) (.*)/.exec(text) ?? [];
    if (number) titles.set(`${volume}, ${part} ${number}`, title);
  }
  return titles;
}

it("declares layouts only for packets that exist", () => {
  const names = new Set(hciPackets.map(({ name }) => name));
  const declared = [COMMAND_LAYOUTS, RETURN_LAYOUTS, EVENT_LAYOUTS].flatMap(Object.keys);
  expect(declared.filter((name) => !names.has(name.replace(/ \[v\d\]$/, "")))).toEqual([]);
});

describeWith([needs.shared], "references to the Core Specification", () => {
  it("name real sections by their real titles", () => {
    const titles = coreTitles();
    const references = [
      ...[...packets, ...CHARACTERISTICS.values()].map(({ reference }) => reference),
      ...[hciError, attError, smpError].flatMap((meaning) => BYTES.map((code) => meaning(code).reference)),
      ...[CLAUSES, HCI_FORMATS, L2CAP_FORMATS, AIR_FORMATS].flatMap(Object.values),
      ...[AD_FORMAT, ATT_FORMAT, SMP_FORMAT],
    ].filter(({ document }) => document === "Core");
    expect(references.length).toBeGreaterThan(1000);
    expect(references.filter(({ part, section, title }) => titles.get(`${part} ${section}`) !== title)).toEqual([]);
  });

  it("lead to a section whose title names the packet or code", () => {
    const misnamed = packets.filter(({ name, reference }) => !reference.title.includes(name));
    expect(misnamed.map(({ name }) => name)).toEqual(["Extended advertising"]);
    const signals = Object.entries(SIGNALS).map(([code, { reference }]) => [Number(code), reference.title]);
    const errors = BYTES.map((code) => [code, hciError(code).reference.title]).filter(([, title]) => /0x/.test(title));
    for (const [code, title] of [...signals, ...errors]) expect(Number(/0x\w+/.exec(title)[0]), title).toBe(code);
  });

  it("cover every HCI command, event and error code", () => {
    const cited = [...hciPackets, ...BYTES.map(hciError)].map(
      ({ reference }) => `${reference.part} ${reference.section}`,
    );
    const listed = [...coreTitles()].filter(
      ([place, title]) =>
        /^Vol 4, Part E 7\.\d\.\d|^Vol 1, Part F 2\.\d/.test(place) && !title.includes("no longer used"),
    );
    expect(listed.length).toBeGreaterThan(450);
    expect(listed.filter(([place]) => !cited.includes(place))).toEqual([]);
  });
});
