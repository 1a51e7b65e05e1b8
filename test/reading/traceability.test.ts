import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { testIdsIn, testKey } from "../../src/reading/tests/test-ids.ts";
import { runCli, startServer, tempDir } from "../support/specwire.ts";

const profile = (version, first, rest) => `# Kettle Profile

Version ${version}

## 1 Roles

Kettle Unit (KU) – It heats. Tea Gateway (TG) – It asks for water.

## 2 Procedures

${first}

${rest}
`;
const boiling = (number, limit) => `### ${number} Boiling Water

The KU shall stop at ${limit} degrees. The TG shall wait. If the TG is late, it shall ask again.
The alarm shall be sent by the KU. The KU and the TG shall log it. A request from the TG shall be short.

| Feature | Support in KU | Support in TG |
| --- | --- | --- |
| Hum | M | O |`;
const SUITE = `# Kettle Profile Test Suite

Revision: KP.TS.p1

## 1 References

[1] Kettle Profile Specification, Version 1.0 or later

[2] Kettle Profile Specification, Version 0.9 or later

## 2 Test cases

### 2.1 Boiling water

Test Purpose

Verify that it boils.

Reference

[1] 2.1

| Test Case | Volume |
| --- | --- |
| KP/KU/BOI/BV-01-C [One cup] | 1 |
| KP/KU/BOI/ BV-02-C [Full] | 8 |

Test Procedure

Switch it on.

Pass verdict

It boils.

### KP/TG/WHI/BV-01-C [Whistle]

Reference

[2] 2.2

Test Procedure

Listen.

## 3 Test case mapping

| Item | Feature | Test Case(s) |
| --- | --- | --- |
| KP 2/1 AND NOT KP 2/24 | Small | KP/KU/BOI/BV-01-C |
| KP 2/24 | Large | KP/KU/BOI/BV-02-C KP/TG/WHI/BV-01-C |
`;
const ICS = `# Kettle Profile Implementation Conformance Statement

Revision: KP.ICS.p1

## 1 Capabilities

Table 2: Sizes

Prerequisite: KP 1/1

| Item | Capability | Status |
| --- | --- | --- |
| 1 | Small pot | M |
| 24 | Large pot | C.1 |

C.1: Mandatory in offices.
`;

let call = null;
let flags = [];
beforeAll(async () => {
  const folder = tempDir({
    "old.md": profile("1.0", boiling("2.1", 100), "### 2.2 Pouring\n\nThe KU may drip."),
    "new.md": profile(
      "1.1",
      "### 2.1 Descaling\n\nThe TG should remind.",
      `${boiling("2.2", 98)}\n\n### 2.3 Pouring\n\nThe KU may drip.`,
    ),
    "suite.md": SUITE,
    "ics.md": ICS,
  });
  flags = ["--specs", folder, "--cache-dir", tempDir(), "--no-semantic"];
  await runCli(["index", ...flags]);
  ({ call } = await startServer(flags));
});
const text = async (tool, args) => (await call(tool, args)).text;

describe("test cases", () => {
  test.each(["KP/KU/BOI/BV-02-C", "kp/ku/boi/bv-2", "KP_KU_BOI_BV_02_C"])("a row opens as %s", async (section) => {
    const answer = await text("get_spec_section", { spec: "suite.md", section });
    for (const part of [
      "Verify that it boils",
      "[Full]",
      "Switch it on",
      "It boils",
      "Kettle Profile 1.0, §2.1",
      "ICS: KP 2/24",
    ]) {
      expect(answer).toContain(part);
    }
    expect(answer).not.toContain("One cup");
  });

  test("a section has the tests that cite it under its old number", async () => {
    const answer = await text("list_spec_tests", { spec: "new.md", section: "2.2" });
    expect(answer.match(/^- \S+/gm)).toEqual(["- KP/KU/BOI/BV-01-C", "- KP/KU/BOI/BV-02-C"]);
    expect(answer).toContain("ICS: KP 2/1 AND NOT KP 2/24 (Small)");
    expect(answer).toContain("1 test case may be missing");
    expect(await text("list_spec_tests", { spec: "new.md", section: "2.1" })).toContain(": 0 test cases");
  });

  test("a number of an absent version is not taken for today's", async () => {
    const answer = await text("get_spec_section", { spec: "new.md", section: "KP/TG/WHI/BV-01-C" });
    expect(answer).toContain("[2] 2.2 → unresolved: it cites version 0.9");
  });

  test("a reference that a test case's title places is not also unresolved", async () => {
    const suite = SUITE.replace("[1] 2.1", "[2] 2.2").replace("### 2.1 Boiling water", "### 2.1 Sizes");
    const folder = tempDir({
      "old.md": profile("1.0", boiling("2.1", 100), "### 2.2 Pouring\n\nThe KU may drip."),
      "suite.md": suite.replace("[One cup]", "[Pouring one cup]"),
    });
    const { stdout } = await runCli(["get", "old.md", "KP/TG/WHI/BV-01-C", "--specs", folder, "--no-semantic"]);
    expect(stdout).toContain("Pouring ([2] 2.2 of version 0.9, matched by title)");
    expect(stdout).toMatch(/\[2\] 2\.2 → .*matched by title/);
    expect(stdout).not.toContain("unresolved");
  });

  test("an ICS item has its row, its condition and its tests", async () => {
    const answer = await text("lookup_spec", { query: "KP 2/24" });
    for (const part of ["Large pot", "Prerequisite", "Mandatory in offices", "KP/TG/WHI/BV-01-C"])
      expect(answer).toContain(part);
    expect(answer).not.toContain("Small pot");
  });

  test("an exported checklist has them", async () => {
    const { stdout } = await runCli(["requirements", "new.md", "--format", "csv", ...flags]);
    expect(stdout).toMatch(/"Evidence","Tests"\n/);
    expect(stdout).toMatch(/98 degrees.*"KP\/KU\/BOI\/BV-01-C, KP\/KU\/BOI\/BV-02-C"\n/);
  });

  test("an id is read wherever a narrow cell breaks it at a separator", () => {
    const id = "KP/KU/SGGIT/BV-012-C";
    const breaks = fc.subarray([3, 6, 12, 15, 19]);
    const property = fc.property(breaks, (places) => {
      const printed = [...id].map((letter, at) => (places.includes(at) ? ` ${letter}` : letter)).join("");
      expect(testIdsIn(`${printed} [Title]`).map((found) => testKey(found.id))).toEqual([testKey(id)]);
    });
    fc.assert(property, { seed: 1 });
  });
});

describe("roles", () => {
  test.each(["KU", "kettle unit"])("%s loses only what is plainly for another", async (role) => {
    const answer = await text("list_spec_requirements", { spec: "new.md", section: "2.2", role });
    expect(answer.match(/(?<=\] ).*/g)).toEqual([
      "The KU shall stop at 98 degrees.",
      "The alarm shall be sent by the KU.",
      "The KU and the TG shall log it.",
      "A request from the TG shall be short.",
      "Feature: Hum → Support in KU: M",
    ]);
  });

  test("an unknown one is refused with those that there are", async () => {
    expect(await text("list_spec_requirements", { spec: "new.md", role: "AG" })).toMatch(/no role "AG".*KU/s);
  });

  test("a comparison is narrowed, opens with a summary, and is exported", async () => {
    const answer = await text("compare_spec_versions", { from: "old.md", to: "new.md", role: "TG" });
    expect(answer).toMatch(/Summary: .*\nNew features: “Descaling”/);
    expect(answer).not.toContain("98 degrees");
    const exported = (format) => runCli(["diff", "old.md", "new.md", "--format", format, ...flags]);
    expect((await exported("csv")).stdout).toMatch(/^"requirement reworded",.*100 degrees.*98 degrees/m);
    expect((await exported("markdown")).stdout).toMatch(/^\| requirement reworded \|.*98 degrees/m);
  });
});
