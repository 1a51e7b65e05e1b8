import fc from "fast-check";
import { expect, test } from "vitest";
import { formatCitation } from "../../src/model/citation.ts";
import { lookUp } from "../../src/reading/lookup/lookup.ts";
import { requirementsOf } from "../../src/reading/requirements.ts";
import { documentOf, specOf, table } from "../support/documents.ts";

const spec = specOf(
  documentOf([
    [
      "# 1 Errors",
      "A dry kettle answers 0x0E, or 0x77 on Sundays.",
      table(
        "Table 1.1: Error codes",
        ["Name", "Code"],
        [
          ["Dry", "0x0E"],
          ["Scale", "0x0F"],
          ["Maker's own", "0x80 – 0x9F"],
        ],
      ),
    ],
    [
      "# 2 Opcodes",
      table("Table 2.1: Opcodes", ["Opcode", "Name", "Need"], [["0x0E", "Whistle", "C.1"]], ["C.1: If loud."]),
    ],
    ["# 3 Commands", "• AT+BOIL (Start)", "Starts heating.", "  • <level>: how hot", "• AT+POUR", "Tilts it."],
    [
      "# 4 Terminology",
      "Limescale:",
      "A white crust.",
      "Spout:",
      "The way out.",
      table("", ["Acronym", "Meaning"], [["HE", "Heating Element"]]),
    ],
    ["# 5 Tests"],
    ["## KP/SR/BOIL/BV-01-C [Boil]", "The kettle shall boil."],
    ["# 6 Vendor commands", "For these commands, the OGF is defined as 0x3F."],
    ["## 6.1 Descale command", table("", ["Command", "OCF"], [["HCI_Descale", "0x0003"]])],
    ["# 7 Pictures", { kind: "figure", caption: "Figure 7.1: A kettle", text: "lid" }],
  ]),
);
const texts = (query, kind) => lookUp([spec], query, kind, false).meanings.map(({ text }) => text);

test("a value gives each of its meanings with header, conditions and citation", () => {
  const { meanings } = lookUp([spec], "0x0e", undefined, false);
  expect(meanings.map(({ citation, label, text }) => [formatCitation(citation), label, text])).toEqual([
    ["KP 1.0, §1, p. 1", "Errors", "Table 1.1: Error codes\n| Name | Code |\n|-|-|\n| Dry | 0x0E |"],
    [
      "KP 1.0, §2, p. 2",
      "Opcodes",
      "Table 2.1: Opcodes\n| Opcode | Name | Need |\n|-|-|-|\n| 0x0E | Whistle | C.1 |\n\nC.1: If loud.",
    ],
  ]);
});

test.each([
  ["0X000F", undefined, "Scale"],
  ["0Fh", undefined, "Scale"],
  ["15", undefined, "Scale"],
  ["0x0E", "opcode", "Whistle"],
  ["error code 0x0E", undefined, "Dry"],
  ["0x85", undefined, "Maker's own"],
  ["0xFC03", "opcode", "HCI_Descale"],
  ["scale", undefined, "0x0F"],
  ["HE", undefined, "Heating Element"],
  ["heating element", "term", "| HE |"],
  ["pour", "command", "Tilts it."],
  ["kp/sr/boil/bv-01", undefined, "shall boil"],
  ["table 1-1", undefined, "0x9F"],
  ["7.1", "figure", "A kettle"],
])("%s as %s", (query, kind, text) => expect(texts(query, kind)).toEqual([expect.stringContaining(text)]));

test("a definition runs up to the next one", () => {
  expect(texts("at+boil=3")).toEqual(["• AT+BOIL (Start)\nStarts heating.\n  • <level>: how hot"]);
  expect(texts("Limescale")).toEqual(["Limescale:\nA white crust."]);
});

test("a mere use, and a meaning that does not fit the query's words, are flagged", () => {
  expect(lookUp([spec], "0x77", undefined, false)).toMatchObject({ onlyMentioned: true });
  expect(lookUp([spec], "ATT error 0x0F", undefined, false)).toMatchObject({ unfitting: true });
  expect(lookUp([spec], "error 0x0F", undefined, false)).toMatchObject({ unfitting: false, onlyMentioned: false });
});

test("a requirement is found by its id", () => {
  expect(texts(requirementsOf(spec, 5)[0].id)).toEqual(["The kettle shall boil."]);
});

test.each([
  ["0000180d00001000800000805f9b34fb", "Heart Rate Service"],
  ["2902", "Client Characteristic Configuration"],
  ["battery level", "0x2A19"],
  ["manufacturer 76", "Apple"],
  ["appearance 0x03C1", "Keyboard"],
  ["AD type 0xFF", "Manufacturer Specific Data"],
  ["0x2728", "volt"],
  ["0x5A020C", "Smartphone"],
])("the assigned number %s needs no document", (query, text) => {
  expect(lookUp([], query, undefined, true).meanings[0].text).toContain(text);
});

test("any query gives a bounded answer", () => {
  const word = fc.oneof(fc.string({ maxLength: 6 }), fc.constantFrom("0x0E", "AT+", "Table", "1.1", "99999999", "h"));
  const property = fc.property(fc.array(word, { maxLength: 4 }), (words) => {
    expect(lookUp([spec], words.join(" "), undefined, true).meanings.length).toBeLessThanOrEqual(15);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("a code of four digits and an RFC's numbered rule are found", () => {
  const [code, rule] = ["1002 means that the lid is open.", "It MUST whistle (MUST-15)."];
  const rfc = specOf(
    documentOf([
      ["# 1 Closing", code],
      ["# 2 Whistling", rule],
    ]),
  );
  const found = (query) => lookUp([rfc], query, undefined, false).meanings.map(({ text }) => text);
  expect([found("1002"), found("must-15")]).toEqual([[code], [rule]]);
});
