import { stripVTControlCharacters as plain } from "node:util";
import fc from "fast-check";
import stringWidth from "string-width";
import { expect, it } from "vitest";
import { jsonText } from "../../src/cli/output.ts";
import { screenLayout } from "../../src/cli/screen/layout.ts";
import { tableText } from "../../src/model/pieces.ts";

const layout = (columns, text, marks = {}) => screenLayout({ columns }, { TERM: "xterm" })(text, marks);
const widest = (text) => Math.max(...text.split("\n").map((line) => stringWidth(line)));
const citation = { document: "LS", version: "1.0", part: "", section: "3.1", page: 0, link: "file:///ls.md#a" };

it("aligns wide characters, and gives a cell its bar back", () => {
  const table = tableText(
    ["Name", "Value"],
    [
      ["温度計", "a|b"],
      ["é💡", "2"],
    ],
  );
  expect(plain(layout(80, table)).split("\n")).toEqual([
    "Name   │ Value",
    "───────┼──────",
    "温度計 │ a|b",
    "é💡    │ 2",
  ]);
});

it("gives a table that is wider than the window as records", () => {
  const header = Array.from({ length: 8 }, (_, column) => `Heading${column}`);
  const shown = plain(layout(40, tableText(header, [header.map((_, column) => `value${column}`)])));
  expect(shown).toContain("Heading6: value6\nHeading7: value7");
});

it("leaves a drawn table as it is", () => {
  const drawing = "+---+---+\n| a | b |\n| c | d |\n+---+---+\n|  MSB  |";
  expect(layout(80, drawing)).toBe(drawing);
});

it("links a citation, but neither the start of another nor an address that could end the link", () => {
  expect(layout(80, "LS 1.0, §3.1: yes", { data: [citation] })).toContain("\x1b]8;;file:///ls.md#a\x07");
  expect(layout(80, "LS 1.0, §3.1.2 and https://example.com", { data: [citation] })).not.toContain("\x1b]8");
  expect(layout(80, "LS 1.0, §3.1", { data: { ...citation, link: "file:///a\x07\x1b[2J" } })).not.toContain("\x1b]8");
});

it("breaks a line after an address, and drops only a separator of ours", () => {
  const rest = " · and more than fits";
  expect(plain(layout(30, citation.link + rest, { data: citation }))).toBe(`${citation.link}\nand more than fits`);
  expect(plain(layout(30, `https://example.com${rest}`))).toBe("https://example.com\n· and more than fits");
});

it("highlights a literal text, in any case", () => {
  expect(layout(80, "Send at+brsf=1.", { args: { text: "AT+BRSF" } })).toContain("\x1b[33mat+brsf\x1b[39m");
});

it("escapes in JSON the controls that a terminal would obey", () => {
  expect(jsonText("\x9b2J")).toBe('"\\u009b2J"');
});

const word = fc.string({ unit: fc.constantFrom(..."ab*_#+<>`|\\温💡\x1b\x07\x9b\r"), minLength: 1, maxLength: 30 });
const sentence = fc.array(word, { maxLength: 8 }).map((words) => `a ${words.join(" ")}`.trim());
const width = fc.integer({ min: 20, max: 120 });
const withoutColour = (columns, text) => screenLayout({ columns }, { NO_COLOR: "1" })(text);

it("keeps any text within the window, in its order, and without a control character", () => {
  const check = (columns, text) => {
    const shown = withoutColour(columns, text);
    expect(widest(shown)).toBeLessThanOrEqual(columns);
    expect(shown.replace(/\s/g, "")).toBe(text.replace(/\p{Cc}/gu, "\ufffd").replace(/\s/g, ""));
  };
  fc.assert(fc.property(width, sentence, check), { seed: 1 });
});

it("keeps any table within the window, with all of its text", () => {
  const check = (columns, [header, ...rows]) => {
    const shown = withoutColour(columns, tableText(header, rows));
    expect(widest(shown)).toBeLessThanOrEqual(columns);
    expect(shown).not.toMatch(/[^\P{Cc}\n]/u);
    expect(shown.split("温").length).toBeGreaterThanOrEqual(rows.join().split("温").length);
  };
  const table = fc.array(fc.array(sentence, { minLength: 3, maxLength: 3 }), { minLength: 2, maxLength: 4 });
  fc.assert(fc.property(width, table, check), { seed: 1, numRuns: 40 });
});
