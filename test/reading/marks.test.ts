import fc from "fast-check";
import { PNG } from "pngjs";
import { describe, expect, test } from "vitest";
import { Pdf } from "../../src/documents/pdf/pdfium.ts";
import { referencesIn } from "../../src/documents/references.ts";
import { Letters } from "../../src/reading/marks/letters.ts";
import { runsOf } from "../../src/reading/marks/runs.ts";
import { tilesOf } from "../../src/reading/marks/tiles.ts";
import { scannedGlyphs, typedGlyphs } from "../../src/reading/pictures/glyphs.ts";
import { encodePng } from "../../src/reading/pictures/png.ts";
import { PrintedText } from "../../src/reading/pictures/printed-text.ts";
import { rawPdf, textAt } from "../support/pdfs.ts";

/** The boxes of what stands between « and » in the context, rounded: [page, left, top, right, bottom]. */
async function boxesOf(pages, marked, pageExtra = "") {
  const pdf = await Pdf.open(rawPdf(pages, { pageExtra }));
  const glyphs = pages.flatMap((_, index) => typedGlyphs(pdf, pdf.api.FPDF_LoadPage(pdf.handle, index), index + 1));
  pdf.close();
  const range = { start: marked.indexOf("«"), end: marked.indexOf("»") - 1 };
  const [boxes] = new PrintedText(glyphs).locate({ context: marked.replace(/[«»]/g, ""), ranges: [range] });
  return boxes;
}

/** Each box as its page, its left edge, and the baseline that it holds, counted from the foot as `textAt` does. */
async function linesOf(pages, marked) {
  const boxes = await boxesOf(pages, marked);
  return boxes.map(({ page, left, bottom }) => [page, Math.round(left), 10 * Math.round((794 - bottom) / 10)]);
}

describe("a quote on its page", () => {
  const RULE = "The lamp shall stay dark.";

  test("of two equal sentences, the one that its neighbours tell is marked, in whatever order they are drawn", async () => {
    const lines = [
      textAt(72, 500, "2 While charging"),
      textAt(72, 480, RULE),
      textAt(72, 700, "1 While asleep"),
      textAt(72, 680, RULE),
    ];
    expect(await linesOf([lines.join("")], `1 While asleep\n${RULE}\n2 While charging\n«${RULE}»`)).toEqual([
      [1, 72, 480],
    ]);
    expect(await linesOf([lines.join("")], `1 While asleep\n«${RULE}»\n2 While charging\n${RULE}`)).toEqual([
      [1, 72, 680],
    ]);
  });

  test("nothing is marked if the text is absent, mostly another, or there twice with nothing to tell which", async () => {
    expect(await boxesOf([textAt(72, 700, RULE)], "«The kettle may whistle.»")).toEqual([]);
    expect(
      await boxesOf([textAt(72, 700, RULE)], "«The lamp shall stay dark unless the kettle whistles twice.»"),
    ).toEqual([]);
    expect(await boxesOf([textAt(72, 700, RULE) + textAt(72, 300, RULE)], `«${RULE}»`)).toEqual([]);
  });

  test("it runs through a hyphen and into the next column", async () => {
    const page = [
      textAt(72, 120, "A client that has been con-"),
      textAt(72, 100, "figured for fading shall"),
      textAt(330, 700, "wait for the response."),
      textAt(330, 680, "Other text follows here."),
    ];
    const context =
      "«A client that has been configured for fading shall wait for the response.»\nOther text follows here.";
    expect(await linesOf([page.join("")], context)).toEqual([
      [1, 72, 120],
      [1, 72, 100],
      [1, 330, 700],
    ]);
  });

  test("across pages it leaves out the running header, even one with its own words", async () => {
    const header = textAt(72, 760, "Lantern Control Service");
    const pages = [
      header + textAt(72, 100, "A server shall keep its brightness while"),
      header + textAt(72, 700, "the Lantern Control Service is hidden."),
    ];
    const context = "«A server shall keep its brightness while the Lantern Control Service is hidden.»";
    expect(await linesOf(pages, context)).toEqual([
      [1, 72, 100],
      [2, 72, 700],
    ]);
  });

  test("a row's cells are found in a table that is drawn column by column", async () => {
    const rows = [
      ["Brightness of the lamp", "M", "Read"],
      ["Colour of the second lamp", "M", "Read"],
      ["Heat of the housing", "M", "Read"],
    ];
    const page = [0, 1, 2].flatMap((column) =>
      rows.map((row, index) => textAt(72 + 200 * column, 700 - 30 * index, row[column])),
    );
    for (const marked of rows.keys()) {
      const context = rows.map((row, index) => (index === marked ? `«${row.join("\n")}»` : row.join("\n"))).join("\n");
      expect(await linesOf([page.join("")], context)).toEqual(
        [72, 272, 472].map((left) => [1, left, 700 - 30 * marked]),
      );
    }
  });

  test.each([
    ["/CropBox [50 100 562 742]", { left: 22, bottom: 44 }],
    ["/Rotate 90", { left: 698, top: 72 }],
    ["/Rotate 180", { right: 540, top: 698 }],
    ["/Rotate 270 /CropBox [50 100 562 742]", { right: 44, bottom: 490 }],
  ])("with %s it is one box, where the page shows it", async (pageExtra, edges) => {
    const boxes = await boxesOf([textAt(72, 700, RULE)], `«${RULE}»`, pageExtra);
    expect(boxes).toHaveLength(1);
    for (const [edge, points] of Object.entries(edges)) expect(Math.abs(boxes[0][edge] - points)).toBeLessThan(2);
  });

  test("what the crop box hides is not marked", async () => {
    expect(await boxesOf([textAt(72, 770, RULE)], `«${RULE}»`, "/CropBox [50 100 562 742]")).toEqual([]);
  });

  test("words that OCR has read on a turned page are turned back", async () => {
    const pdf = await Pdf.open(rawPdf([""]));
    const word = { text: "Lamp", left: 100, right: 140, baseline: 50, size: 10 };
    const scan = { width: 792, height: 612, angle: 90, words: [word], rules: [] } as never;
    const [[box]] = new PrintedText(scannedGlyphs(pdf, pdf.api.FPDF_LoadPage(pdf.handle, 0), 1, scan)).findAll("lamp");
    pdf.close();
    expect([box.left, box.top, box.right, box.bottom].map(Math.floor)).toEqual([41, 652, 52, 692]);
  });
});

test("tiles pair equal letters, each once, and cover a text that is printed as it was read", () => {
  const text = fc
    .array(fc.constantFrom("lamp", "shall", "0x00", "dim", "the", "Reserved"), { minLength: 3, maxLength: 60 })
    .map((words) => words.join(" "));
  fc.assert(
    fc.property(text, text, (first, second) => {
      const [read, printed] = [new Letters(first), new Letters(second)];
      const used = tilesOf(read, printed).flatMap((tile) => {
        expect(printed.text.slice(tile.printed).slice(0, tile.length)).toBe(
          read.text.slice(tile.read).slice(0, tile.length),
        );
        return Array.from({ length: tile.length }, (_, step) => [
          `read ${tile.read + step}`,
          `printed ${tile.printed + step}`,
        ]).flat();
      });
      expect(new Set(used).size).toBe(used.length);
      expect(tilesOf(read, read)).toEqual([{ read: 0, printed: 0, length: read.text.length }]);
    }),
    { seed: 1, numRuns: 100 },
  );
});

test("runs show raised and struck text without its signs, and keep marks and links in place", () => {
  expect(runsOf("2^{16} ~~old~~ see 4.1[^a]", [{ start: 0, end: 4 }], [{ start: 19, end: 22, link: "there" }])).toEqual(
    [
      { text: "2", isMarked: true },
      { text: "1", style: "raised", isMarked: true },
      { text: "6", style: "raised" },
      { text: " " },
      { text: "old", style: "struck" },
      { text: " see " },
      { text: "4.1", link: "there" },
      { text: "a", style: "raised" },
    ],
  );
});

test("a reference knows where it stands, and in a list each number does", () => {
  const text = "See Table 3.1, then Sections 4.1 and 4.12; also ([2] 5.1, 5.2).";
  expect(referencesIn(text).map(({ start, end }) => text.slice(start, end))).toEqual([
    "Table 3.1",
    "4.1",
    "4.12",
    "5.1",
    "5.2",
    "[2]",
  ]);
});

test("another decoder reads a PNG's pixels back", () => {
  const rows = Uint8Array.of(9, 1, 2, 3, 4, 5, 6, 9, 7, 8, 9, 10, 11, 12);
  const { width, height, data } = PNG.sync.read(Buffer.from(encodePng({ rows, width: 2, height: 2 })));
  expect([width, height, ...data]).toEqual([2, 2, 1, 2, 3, 255, 4, 5, 6, 255, 7, 8, 9, 255, 10, 11, 12, 255]);
});
