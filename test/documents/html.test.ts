import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { readDocument } from "../../src/documents/read-document.ts";
import { piecesOf } from "../../src/model/pieces.ts";

const read = (source, format = "html") => readDocument(Buffer.from(source), format);
const blocksOf = async (source) => (await read(source)).sections.flatMap((section) => section.blocks);
const textsOf = async (source) => piecesOf(await blocksOf(source)).map((piece) => piece.text);
const tree = ({ sections }) => sections.map(({ number, title, parent, role }) => [number, title, parent, role]);

describe("HTML", () => {
  it("reads the title, version, sections and anchors, and not the page's frame", async () => {
    const document = await read(`<title>Site</title><nav>Home</nav><script>let kettle</script>
      <h1>Kettle Protocol</h1><p>Version 2.1, 3 May 2021</p><p hidden>secret</p>
      <section id="scope"><h2>1. Scope<a href="#scope">¶</a></h2><p>Water.</p>
      <h3 id="limits">1.1 Limits</h3><h4>1. Unpack it</h4><p>Gently.</p></section>
      <h2>References</h2><footer>Contact us</footer>`);
    expect(document.identity).toMatchObject({ title: "Kettle Protocol", version: "2.1", date: "2021-05-03" });
    expect(tree(document)).toEqual([
      ["", "Front matter", -1, "front"],
      ["1", "Scope", -1, "body"],
      ["1.1", "Limits", 1, "body"],
      ["", "1. Unpack it", 2, "body"],
      ["", "References", -1, "references"],
    ]);
    expect(document.sections.map(({ anchor }) => anchor).slice(1, 3)).toEqual(["scope", "limits"]);
    expect(JSON.stringify(document)).not.toMatch(/Home|let kettle|secret|Contact/);
  });

  it("keeps a formula's fractions and powers", async () => {
    const half = "<mfrac><mn>1</mn><mrow><mi>n</mi><mo>+</mo><msup><mn>2</mn><mn>8</mn></msup></mrow></mfrac>";
    const formula = `<math><semantics>${half}<annotation>TeX</annotation></semantics></math>`;
    expect(await textsOf(`<p>Wait ${formula} s.</p>`)).toEqual(["Wait 1/(n+2^8) s."]);
  });

  it("reads what Word writes: its encoding, typed lists, listings, captions as headings, appendices", async () => {
    const item = (indent, marker, text) =>
      `<p style='margin-left:${indent}'><span>${marker}<span>&nbsp;&nbsp; </span></span>${text}</p>`;
    const code = (text) => `<p><span style='font-family:"Courier New"'>${text}</span></p>`;
    const html = `<meta http-equiv=Content-Type content="text/html; charset=windows-1252">
      <h1>7 Boiling</h1><p class=MsoCommentText>It \x93MUST\x94 stop \x96 at 2<sup>8</sup>.</p>
      ${item(".5in", "\xb7", "Outer")}${item("1.0in", "o", "Inner")}${item("35.7pt", "2.", "Next")}
      <p><b>Non-normative comment</b></p><p>Tea is nice.</p>${code("do")}${code("&nbsp; boil")}
      <h5>Figure 7.1 - Lid</h5><table><tr><td>a<td>b</table>
      <p class=AppendixHeading1>Appendix A. Recipes</p><p>Soup.</p>`;
    const document = await readDocument(Buffer.from(html, "latin1"), "html");
    expect(tree(document)).toEqual([
      ["7", "Boiling", -1, "body"],
      ["A", "Appendix A. Recipes", -1, "body"],
    ]);
    const { blocks } = document.sections[0];
    expect(piecesOf(blocks).map(({ text }) => text)).toEqual([
      "It “MUST” stop – at 2^8.",
      "• Outer",
      "  • Inner",
      "2. Next",
      "Non-normative comment\nTea is nice.",
      "do\n  boil",
      "| a | b |",
    ]);
    expect(blocks.at(-1)).toMatchObject({ caption: "Figure 7.1 - Lid" });
  });

  it("resolves merged cells and a header of two rows", async () => {
    const [table] = await blocksOf(`<table><caption>Table 1: Codes</caption>
      <tr><th colspan=2>Code<th rowspan=2>Name<tr><th>Dec<th>Hex
      <tr><td>1<td>0x01<td rowspan=2>Hot<tr><td>2<td>0x02<tr><td colspan=100>Reserved</table><p>Note: Or cold.`);
    expect(table).toMatchObject({
      caption: "Table 1: Codes",
      header: ["Code Dec", "Code Hex", "Name"],
      rows: [{ cells: ["1", "0x01", "Hot"] }, { cells: ["2", "0x02", "Hot"] }, { cells: ["Reserved", "", ""] }],
      notes: [{ text: "Note: Or cold." }],
    });
  });

  it("numbers lists, and reads through a table that only lays out the page", async () => {
    const html = "<table><tr><td>Menu<td><h2>1 A</h2><ol start=3><li>x<ul><li>y</ul><li><p>z</p></ol></table>";
    expect(await textsOf(html)).toEqual(["Menu", "3. x", "  • y", "4. z"]);
  });

  it.each([
    ["UTF-8 with a mark", (text) => Buffer.from(`\ufeff${text}`)],
    ["UTF-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le")],
    ["CRLF", (text) => Buffer.from(text.replaceAll("\n", "\r\n"))],
  ])("gives the same document in %s", async (_, save) => {
    for (const [format, text] of [
      ["html", "<h2>1 Café</h2>\n<pre>a\n b</pre>"],
      ["markdown", "---\ntitle: Café\n---\n## 1 Café\n\n```\na\n b\n```\n"],
      ["text", "Café\n\n1.  Café\n\n   Crème.\n"],
    ] as const) {
      expect(await readDocument(save(text), format)).toEqual(await read(text, format));
    }
  });

  it.each([
    ["html", "<div>".repeat(5000), /nested more than/],
    ["html", `<table><tr>${"<td>x".repeat(300)}`, /more than 256 columns/],
    ["html", "<script>draw()</script>", /no text/],
    ["markdown", `${">".repeat(20_000)} x`, /nested/],
    ["text", Buffer.from("caf\xe9", "latin1"), /not valid UTF-8.*Save it as UTF-8/],
    ["text", "a\0b", /binary/],
    ["text", Buffer.alloc(33 * 2 ** 20, "a"), /larger than 32 MB/],
  ])("refuses bad %s with the reason (%#)", (format, source, reason) =>
    expect(read(source, format)).rejects.toThrow(reason),
  );

  it("keeps every word of any tag soup, in a sound tree", async () => {
    const tags = "p div h1 h2 h3 ul ol li table tr td th b pre br sup dl dt dd span".split(" ");
    const token = fc.oneof(fc.constantFrom(...tags.flatMap((tag) => [`<${tag}>`, `</${tag}>`])), fc.constant("word"));
    const property = fc.asyncProperty(fc.array(token, { maxLength: 60, size: "max" }), async (tokens) => {
      const marked = tokens.map((text, index) => (text === "word" ? ` w${index}w ` : text));
      const document = await read(`<p>start</p>${marked.join("")}`);
      const all = JSON.stringify(document);
      for (const word of marked.filter((text) => text.startsWith(" "))) expect(all).toContain(word.trim());
      for (const [index, { parent }] of document.sections.entries()) expect(parent).toBeLessThan(index);
    });
    await fc.assert(property, { seed: 3, numRuns: 400 });
  });
});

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
