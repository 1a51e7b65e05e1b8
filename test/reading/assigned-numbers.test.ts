import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fingerprint } from "../../src/documents/clean-text.ts";
import { formatCitation } from "../../src/model/citation.ts";
import facts from "../../src/protocols/bluetooth/assigned-numbers/facts.json";
import { UUID_KINDS } from "../../src/protocols/bluetooth/assigned-numbers/facts.ts";
import {
  appearanceName,
  assignedName,
  assignedUuid,
  deviceClass,
  uuidName,
} from "../../src/protocols/bluetooth/assigned-numbers/lookup.ts";
import { fullUuid } from "../../src/protocols/bluetooth/assigned-numbers/uuid.ts";
import { describeWith, needs, SHARED } from "../support/requirements.ts";
import { tempDir } from "../support/specwire.ts";

test.each([0x2a37, "2a37", "0x2A37", "00002A37", fullUuid(0x2a37), "{00002A37-0000-1000-8000-00805F9B34FB}"])(
  "the UUID %s has a name",
  (uuid) => expect(uuidName(uuid)).toBe("Heart Rate Measurement"),
);

test("a vendor's UUID has none, though it holds the same digits", () => {
  expect(uuidName("00002a37-1212-efde-1523-785feabcd123")).toBeUndefined();
});

test("no UUID is of two kinds", () => {
  const values = UUID_KINDS.flatMap((kind) => facts.tables[kind].rows.map(([value]) => Number(value)));
  expect(new Set(values).size).toBe(values.length);
});

test("other numbers have names and dated citations", () => {
  expect(assignedName("company", 0x004c)).toBe("Apple, Inc.");
  expect(assignedName("advertising data type", 0x10)).toBe("Device ID or Security Manager TK Value");
  expect([appearanceName(0x03c1), appearanceName(0x007f)]).toEqual(["Keyboard", "Generic Phone"]);
  expect(formatCitation(assignedUuid("110b").citation)).toMatch(/^Assigned Numbers \d{4}-\d\d-\d\d, §3\.3, p\. \d+$/);
});

test.each([
  [0x240418, { services: ["Rendering", "Audio"], major: "Audio/Video", minor: ["Headphones"] }],
  [0x002540, { services: ["Limited Discoverable Mode"], major: "Peripheral", minor: ["Keyboard"] }],
  [0x0006a0, { services: [], major: "Imaging", minor: ["Camera", "Printer"] }],
])("class of device %d", (value, names) => expect(deviceClass(value)).toEqual(names));

describeWith([needs.shared, needs.program("pdftotext")], "against Assigned_Numbers.pdf", () => {
  const pdf = join(SHARED, "corpus/bluetooth/Assigned_Numbers.pdf");

  test("the script makes the committed tables", () => {
    const output = join(tempDir(), "facts.json");
    execFileSync(process.execPath, ["--import", "tsx", "scripts/assigned-numbers.ts", pdf, output]);
    expect(JSON.parse(readFileSync(output, "utf8"))).toEqual(facts);
  });

  test("another PDF reader finds each value beside its name on the cited page, and no company more", () => {
    const pages = execFileSync("pdftotext", ["-raw", pdf, "-"], { encoding: "utf8", maxBuffer: 1e8 }).split("\f");
    const prints = pages.map((page) => fingerprint(page.normalize("NFKC")));
    const rows = Object.values(facts.tables).flatMap((table) => table.rows);
    const isPrinted = ([value, name, page]) =>
      [value + name, name + value].some((row) => prints[page - 1].includes(fingerprint(row)));
    expect(rows.filter((row) => !isPrinted(row))).toEqual([]);
    const companies = facts.tables.company.rows;
    const printed = pages.slice(companies[0][2] - 1, companies.at(-1)[2]).join("\n");
    expect(printed.match(/^0x[\dA-F]{4}\b/gm).length).toBe(companies.length);
  });
});
