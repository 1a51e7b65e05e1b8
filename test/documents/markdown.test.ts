import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { piecesOf } from "../../src/model/pieces.ts";
import { read, textsOf } from "../support/reading.ts";

describe("Markdown", () => {
  it("reads front matter, headings, lists, tables and fenced code", async () => {
    const source = `---\ntitle: "Kettle Protocol"\nversion: 1.2\n---\n# 1 Scope\n\nIt **shall** boil.\n\n- a\n  - b\n
1.1 Codes\n---------\n\nTable 1: Codes\n\n| Value | Name |\n|-|-|\n| 0x01 | a \\| b |\n\n\`\`\`\n# not a heading\n\`\`\`\n`;
    const document = await read(source, "markdown");
    expect(document.identity).toMatchObject({ title: "Kettle Protocol", version: "1.2" });
    expect(document.sections.map(({ number }) => number)).toEqual(["1", "1.1"]);
    expect(piecesOf(document.sections[0].blocks).map(({ text }) => text)).toEqual(["It shall boil.", "• a", "  • b"]);
    expect(document.sections[1].blocks).toMatchObject([
      { caption: "Table 1: Codes", header: ["Value", "Name"], rows: [{ cells: ["0x01", "a | b"] }] },
      { kind: "code", text: "# not a heading" },
    ]);
  });

  it("keeps a placeholder in angle brackets, which is no tag", async () => {
    const { sections } = await read("Send AT+VGS=<gain> to <b>it</b>.", "markdown");
    expect(sections[0].blocks).toMatchObject([{ text: "Send AT+VGS=<gain> to it." }]);
  });
});

it.each(["\n", "\r\n", "\r"])("reads Markdown's front matter with the line end %j", async (end) => {
  const { identity } = await read(["---", "title: Kettle", "version: 2.1", "---", "Tea."].join(end), "markdown");
  expect(identity).toMatchObject({ title: "Kettle", version: "2.1" });
});

describe("Markdown never deletes text", () => {
  it.each([
    "It shall be 10~20 ms and the window 30~40 ms.",
    "It shall be 2*3*4 bytes, or 2**8 or 2**16.",
    "Send AT+X=<da>,<p>,<s>,<code> followed by CR.",
    "Send AT+STYLE=<style>,<n> followed by CR.",
    "<p>,<script> are its parameters.",
    "Connect to <host:port>.",
    "Read buffer[0](LSB) first.",
    "[RFC2119]: Keywords",
    "[site]: https://example.com/unused",
    "[^1]: Rarely.",
    "It is ~~not~~ so.[^1]",
  ])("%s", async (line) => {
    expect(await textsOf(`${line}\n\nThe end.`, "markdown")).toEqual([line, "The end."]);
  });

  it("still reads markup", async () => {
    const source =
      "A *b* **c**d 2<sup>8</sup><br>[e](f.md) [g]<!-- h -->\n\n[g]: https://example.com\n\n<style>p{}</style>";
    expect(await textsOf(source, "markdown")).toEqual(["A b cd 2^{8}\ne g"]);
  });

  it("keeps a row's surplus cells, the numbers that a list was given, and front matter that says more", async () => {
    const source = "---\nabstract: Tea.\n---\n| A | B |\n|-|-|\n| 1 | x | y |\n\n1. a\n3. b\n\nThen:\n\n1. c\n1. d";
    expect((await textsOf(source, "markdown")).join(" ; ")).toBe(
      "abstract: Tea. ; | 1 | x \\| y | ; 1. a ; 3. b ; Then: ; 1. c ; 2. d",
    );
  });

  it("keeps every word among any signs", async () => {
    const signs = [
      "~",
      "*",
      "_",
      "<p>",
      "<s>",
      "<style>",
      "<x>",
      "|",
      "\n",
      "\n\n",
      "[",
      "]",
      "`",
      "# ",
      "- ",
      "W",
      "W",
    ];
    const property = fc.asyncProperty(
      fc.array(fc.constantFrom(...signs), { maxLength: 40, size: "max" }),
      async (all) => {
        let count = 0;
        const source = `Start.\n\n${all.join("").replaceAll("W", () => ` w${count++}w `)}`;
        const text = JSON.stringify(await read(source, "markdown"));
        for (let word = 0; word < count; word++) expect(text).toContain(`w${word}w`);
      },
    );
    await fc.assert(property, { seed: 7, numRuns: 300 });
  });
});

it("takes no charset from a meta tag that the text only mentions", async () => {
  expect(await textsOf('Use `<meta charset="iso-8859-1">` at 25 °C.', "markdown")).toEqual([
    'Use <meta charset="iso-8859-1"> at 25 °C.',
  ]);
});

it("takes a heading's anchor from the braces after it", async () => {
  const { sections } = await read("## 1 Scope {#scope}\n\nTea.", "markdown");
  expect(sections).toMatchObject([{ title: "Scope", anchor: "scope" }]);
});

it("reads a long file in stretches as it would in one", async () => {
  const listing = `\`\`\`\n${"# no heading\n\ncode\n".repeat(8000)}\`\`\``;
  const source = `## 1 A\n\nSee [it].\n\n${listing}\n\n## 2 B\n\nDone.\n\n[it]: https://example.com\n`;
  const { sections } = await read(source, "markdown");
  expect(sections.map(({ blocks }) => blocks.map(({ kind }) => kind))).toEqual([["paragraph", "code"], ["paragraph"]]);
  expect(sections[0].blocks[0]).toMatchObject({ text: "See it." });
});

it.each([
  ["with outer borders", (cells) => `| ${cells} |`],
  ["without", (cells) => cells],
])("reads a table longer than a stretch as one, %s", async (_, row) => {
  const cells = Array.from({ length: 1500 }, (_, number) => [`**${number}**`, "Tea ".repeat(40).trim()]);
  const table = ["Code | Meaning", "--- | ---", ...cells.map((pair) => pair.join(" | "))].map(row).join("\n");
  const { sections } = await read(`## 1 A\n\n${table}\n\n| Other |\n| - |\n| 1 |\n`, "markdown");
  const [long, other] = sections[0].blocks;
  expect(long.header).toEqual(["Code", "Meaning"]);
  expect(long.rows.map((one) => one.cells)).toEqual(cells.map(([, text], number) => [`${number}`, text]));
  expect(other.header).toEqual(["Other"]);
});

it("drops a terminal's colour codes, and keeps the power of a squared unit", async () => {
  expect(await textsOf("\x1b[32mIt covers 4 ㎡.\x1b[0m", "markdown")).toEqual(["It covers 4 m^{2}."]);
});
