import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { readHtml } from "../../src/documents/html/read-html.ts";
import { readText } from "../../src/documents/text/read-text.ts";
import { piecesOf } from "../../src/model/pieces.ts";
import { describeWith, needs, SHARED } from "../support/requirements.ts";

const turn = (page) =>
  `\n\nPot                          Informational                      [Page ${page}]\n\f\nRFC 99999                    Kettle Control                    May 2031\n\n\n`;

const PAGED = `
Kitchen Working Group                                             A. Pot
Request for Comments: 99999                                     May 2031

                             Kettle Control

Table of Contents

   1.  Boiling . . . . . . . . . . . . . . . . . . . . . . . . . . .  1

1.  Boiling

   A kettle that has been asked to boil and has enough water in it MUST
${turn(1)}   start within a second, unless it is of the very old and slow wood-
   fired kind.

   o  First point, which is long enough to run on to the following line
      of the page.

      *  Inner point.

1.1.  Codes

   +------+--------------+
   | Code | Meaning      |
   +------+--------------+
   | 1    | Too little   |
   |      | water        |
${turn(2)}   | 2    | Lid open     |
   +------+--------------+

                            Table 1: Codes

   +-----+      +-----+
   | Hob |----->| Pot |
   +-----+      +-----+

                            Figure 1: Heat

Appendix A.  Recipes

   Soup.
${turn(3)}`;

describe("plain text", () => {
  const { identity, pageCount, sections } = readText(PAGED);
  const section = (number) => sections.find((one) => one.number === number);

  it("names an RFC, and finds its sections but not its contents' entries", () => {
    expect(identity).toMatchObject({ shortName: "RFC 99999", title: "Kettle Control", version: "" });
    expect(pageCount).toBe(3);
    expect(sections.map(({ number, role, page }) => `${number} ${role} ${page}`)).toEqual([
      " front 1",
      " contents 1",
      "1 body 1",
      "1.1 body 2",
      "A body 3",
    ]);
  });

  it("joins a paragraph across a page break, and nests lists", () => {
    expect(section("1").blocks).toMatchObject([
      { text: expect.stringMatching(/it MUST start within .* wood-fired kind\.$/), page: 1, lastPage: 2 },
      { kind: "item", depth: 0, text: expect.stringMatching(/^• First .* line of the page\.$/) },
      { kind: "item", depth: 1 },
    ]);
  });

  it("reads a ruled table across pages, and keeps a drawing as drawn", () => {
    const rows = [
      { cells: ["1", "Too little water"], page: 2 },
      { cells: ["2", "Lid open"], page: 3 },
    ];
    expect(section("1.1").blocks).toMatchObject([
      { caption: "Table 1: Codes", header: ["Code", "Meaning"], rows },
      { kind: "figure", caption: "Figure 1: Heat", text: expect.stringContaining("\n| Hob |----->| Pot |\n") },
    ]);
  });

  it("reads the same RFC from the web page that only wraps it", () => {
    expect(readHtml(`<pre>${PAGED.replaceAll(">", "&gt;")}</pre>`).sections).toEqual(sections);
  });

  it("takes no author for the title where a blank line cuts the header", () => {
    const cut = PAGED.replace(/ +May 2031\n/, "\n\n                    B. Lid\n                  May 2031\n");
    expect(readText(cut).identity.title).toBe("Kettle Control");
  });

  it("takes no numbered sentence of an unindented text for a heading", () => {
    const notes = readText("Notes\n\n1 Setup\n\nDo this.\n\n2. Fill it with water.\n\n100 Degrees\n\n2 Use\n\nPour.");
    expect(notes.sections.map(({ number }) => number)).toEqual(["", "1", "2"]);
  });

  it("keeps every word of any arrangement of lines", () => {
    const shapes = [
      "",
      "",
      "W",
      "   W and more",
      "1.  W",
      "   o  W",
      "   +--+--+",
      "   |W|W|",
      "\f",
      "\tW",
      "-----",
      "Table 1: W",
    ];
    const property = fc.property(fc.array(fc.constantFrom(...shapes), { maxLength: 40, size: "max" }), (lines) => {
      let count = 0;
      const source = `start\n\n${lines.join("\n").replaceAll("W", () => `w${count++}w`)}`;
      const all = JSON.stringify(readText(source).sections);
      for (let word = 0; word < count; word++) expect(all).toContain(`w${word}w`);
    });
    fc.assert(property, { seed: 5, numRuns: 500 });
  });
});

describeWith([needs.shared], "real RFCs", () => {
  it.each([5661, 6455, 9293])("RFC %i has each numbered section, on the page that the footers give", (number) => {
    const source = readFileSync(join(SHARED, `corpus/other/rfc${number}.txt`), "utf8");
    const headings = [...source.matchAll(/^(?:Appendix )?((?:\d+|[A-Z])(?:\.\d+)*)\. {2}/gm)];
    const footers = [...source.matchAll(/\[Page (\d+)\]/g)];
    const pageAt = (at) => Number(footers.findLast(({ index }) => index < at)?.[1] ?? -1) + 1;
    const { identity, sections } = readText(source);
    const numbered = sections.filter((section) => section.number);
    expect(identity.shortName).toBe(`RFC ${number}`);
    expect(numbered.map((section) => section.number)).toEqual(headings.map((match) => match[1]));
    expect(numbered.map((section) => section.page)).toEqual(headings.map((match) => pageAt(match.index)));
    expect(JSON.stringify(sections)).not.toMatch(/\[Page \d+\]/);
  });
});

it("reads sentences that are wrapped narrowly as prose", () => {
  const { sections } = readText(
    "1. Lids\n\n   The lid MUST be shut\n   before boiling.\n\n   open lid\n   pour water\n",
  );
  expect(sections.flatMap(({ blocks }) => blocks.map(({ kind }) => kind))).toEqual(["paragraph", "code"]);
});

describe("text that is not set as an RFC", () => {
  const textsIn = (source) =>
    piecesOf(readText(source).sections.at(-1).blocks).map((one) => `${one.kind}: ${one.text}`);
  const numbersIn = (source) => readText(source).sections.flatMap(({ number }) => number || []);

  it("keeps short lines as sentences", () => {
    const lines = ["The device shall wait 5 s.", "The host shall not reset it.", "Timeout = 5 s and it shall stop."];
    expect(textsIn(`1 Rules\n\n${lines[0]}\n${lines[1]}\n\n${lines[2]}`)).toEqual(
      lines.map((one) => `paragraph: ${one}`),
    );
  });

  it("finds headings after a skipped number, and not the entries of the contents", () => {
    const body = ["1 Scope", "2 Timers", "4 Errors", "5 Security"].map((heading) => `${heading}\n\nText.\n`).join("\n");
    expect(numbersIn(`Skip Protocol\n\n1 Scope\t1\n2 Timers\t2\n\n${body}`)).toEqual(["1", "2", "4", "5"]);
    expect(readText(`Skip Protocol\n\n1 Scope\t1\n\n${body}`).sections[1].blocks).toMatchObject([{ text: "Text." }]);
  });

  it("finds headings without blank lines, and not steps or values", () => {
    const source = "1 SCOPE\n1.1 Lids\nDo this:\n1. Open it\n2. Fill it\n2.5 mA is the limit\n1.2 Spouts\nPour.";
    expect(numbersIn(source)).toEqual(["1", "1.1", "1.2"]);
  });

  it.each([
    ["spaces", "Code  Name      Status\n0x01  Light up  M\n      at once\n0x02  Fade      O"],
    ["a rule", "Code  Name      Status\n----  --------  ------\n0x01  Light up  M\n      at once\n0x02  Fade      O"],
    ["blank lines", "Code  Name      Status\n\n0x01  Light up  M\n      at once\n\n0x02  Fade      O"],
    ["tabs", "Code\tName\tStatus\n0x01\tLight up at once\tM\n0x02\tFade\tO"],
  ])("reads a table that is set with %s", (_, table) => {
    expect(readText(`1 Codes\n\n${table}\n\nThat is all.`).sections[0].blocks).toMatchObject([
      {
        header: ["Code", "Name", "Status"],
        rows: [{ cells: ["0x01", "Light up at once", "M"] }, { cells: ["0x02", "Fade", "O"] }],
      },
      { text: "That is all." },
    ]);
  });

  it.each(["o  One\no  Two\no  Three", "int   a;\nchar  b;\nlong  c;", "A  --->  B\nA  <---  B\nA  --->  B"])(
    "takes %j for no table",
    (lines) => expect(textsIn(`1 Codes\n\n${lines}`).join()).not.toContain("row"),
  );
});
