import fc from "fast-check";
import { expect, test } from "vitest";
import { cleanText } from "../../src/documents/clean-text.ts";
import { parseCaption, parseHeading, sectionRole } from "../../src/documents/conventions.ts";
import { identify } from "../../src/documents/identity.ts";
import { keywordStyle, keywordsIn } from "../../src/documents/requirements.ts";
import { sectionNamesIn } from "../../src/documents/section-names.ts";
import { termsOf } from "../../src/library/terms.ts";
import { compareVersions } from "../../src/library/versions.ts";
import { documentName } from "../../src/model/citation.ts";

const SEEDED = { seed: 2, numRuns: 300 };
const sectionNumber = fc
  .array(fc.integer({ min: 1, max: 120 }), { minLength: 1, maxLength: 8 })
  .map((path) => path.join("."));

test.each([
  ["KETTLE CONTROL SERVICE", ["2011-07-12 Adopted V10r00", "BLUETOOTH DOC"], "Kettle Control Service", "KCS", "1.0"],
  ["Kettle Control Profile 1.7", ["Revision V1.7.0"], "Kettle Control Profile", "KCP", "1.7.0"],
  [
    "Kettle Control Profile (KCP)",
    ["▪ Revision: KCP.TS.p12"],
    "Kettle Control Profile (KCP) Test Suite",
    "KCP.TS",
    "p12",
  ],
  ["Kettle Numbers", ["▪ Version Date: 2026-01-08"], "Kettle Numbers", "Kettle Numbers", "2026-01-08"],
  ["Kettle Guide", ["Version 2.1-rc1"], "Kettle Guide", "Kettle Guide", "2.1-rc1"],
  ["Kettle Guide", ["Under the Free License, Version 1.2", "Revision B"], "Kettle Guide", "Kettle Guide", "B"],
  ["MQTT 5.0 Porting Guide", ["Version 2"], "MQTT 5.0 Porting Guide", "MQTT 5.0 Porting Guide", "2"],
  ["Kettle Guide Version 9.0 11 Feb 2031", ["V8.0"], "Kettle Guide", "Kettle Guide", "9.0"],
  ["Battery Service", ["Version: v1.1"], "Battery Service", "BAS", "1.1"],
])("the cover %s is read", (printed, cover, title, shortName, version) => {
  expect(identify(printed, cover)).toMatchObject({ title, shortName, version });
});

test.each([
  ["Kettle Version 3.1 Plus Errata 02", ["Standard"], "Kettle 3.1 Plus Errata 02"],
  ["Kettle Version 3.1", ["Committee Specification 01"], "Kettle 3.1 Committee Specification 01"],
  ["Kettle Version 3.1", ["Standard", "See the errata for corrections."], "Kettle 3.1"],
])("%s with %j is cited as %s", (printed, cover, name) => {
  expect(documentName(identify(printed, cover))).toBe(name);
});

test("versions go by their numbers, and by date where one has none", () => {
  const at = (version, date = "") => ({ version, date });
  expect(compareVersions(at("1.10"), at("1.9"))).toBeGreaterThan(0);
  expect(compareVersions(at("5.4", "2026-01-01"), at("6.0", "2024-08-27"))).toBeLessThan(0);
  expect(compareVersions(at("2024-11-06", "2024-11-06"), at("10", "2023-06-13"))).toBeGreaterThan(0);
  const inOrder = ["1.0", "1.0a", "1.0b", "1.1r03", "1.1r10", "1.1", "2.1-rc1", "2.1"].map((version) => at(version));
  expect(inOrder.toReversed().sort(compareVersions)).toEqual(inOrder);
  expect(compareVersions(at("1.7"), at("1.7.0"))).toBe(0);
});

test("captions, roles and requirement keywords are told from ordinary text", () => {
  expect(parseCaption("Table 3-1 - Flags")).toEqual({ kind: "table", label: "3-1" });
  expect(parseCaption("Table 3.1 shows the flags.")).toBeUndefined();
  expect(
    ["Revision History", "Appendix A. Acknowledgments", "Acknowledgment timer"].map((title) => sectionRole(title)),
  ).toEqual(["history", "history", "body"]);
  const text = 'It shall not boil dry. The word "may" is defined. It MUST click, and may hum.';
  expect(keywordsIn(text, "lower case")).toEqual(["shall not", "MUST", "may"]);
  expect(keywordsIn(text, keywordStyle(["MUST MUST shall"]))).toEqual(["MUST"]);
});

test("text is normalised without changing its meaning", () => {
  expect(cleanText("ﬁrst conﬂict, 2¹⁶, 1½ \u001b[0m")).toBe("first conflict, 2^{16}, 1 1⁄2 [0m");
});

test("an annex is known without the space before its letter", () => {
  expect(parseHeading("AnnexD (informative): Lids")).toEqual({ number: "D", title: "Annex D (informative): Lids" });
  expect(parseHeading("AnnexList of lids").number).toBe("");
});

test("any heading and any citation gives its number back", () => {
  fc.assert(
    fc.property(sectionNumber, fc.constantFrom(" ", ". ", " : "), (number, gap) => {
      expect(parseHeading(`${number}${gap}Use of 2.4 GHz`)).toEqual({ number, title: "Use of 2.4 GHz" });
    }),
    SEEDED,
  );
  fc.assert(
    fc.property(
      sectionNumber,
      fc.constantFrom("Vol 3, Part F, ", "[Vol 3] Part F, Section ", "vol 3 part f §"),
      (number, lead) => {
        expect(sectionNamesIn(`see ${lead}${number}.`)).toMatchObject([{ number, volume: "3", part: "F" }]);
      },
    ),
    SEEDED,
  );
});

test("any text gives terms that the index stores unchanged", () => {
  fc.assert(
    fc.property(fc.string({ unit: "grapheme", maxLength: 200 }), (text) => {
      for (const term of termsOf(text)) expect(term).toMatch(/^[a-z\d_\u0080-\u{10ffff}]+$/u);
    }),
    SEEDED,
  );
});

test("any spelling of a value is one term", () => {
  fc.assert(
    fc.property(fc.nat(0xffff), (value) => {
      const digits = value.toString(16).padStart(4, "0");
      const spellings = [
        `0X${digits.toUpperCase()}`,
        `0x${value.toString(16)}`,
        `0000${digits}-0000-1000-8000-00805F9B34FB`,
      ];
      for (const spelling of spellings) expect(termsOf(spelling)).toEqual(termsOf(`0x${digits}`));
    }),
    SEEDED,
  );
});
