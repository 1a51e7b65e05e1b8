import { expect, test } from "vitest";
import { heading, pageBreak, paragraph, table } from "../../scripts/pdf/typeset.ts";
import { extractPage } from "../../src/documents/pdf/page-content.ts";
import { WordReader } from "../../src/documents/pdf/page-words.ts";
import { layOut } from "../../src/documents/pdf/pages.ts";
import { Pdf } from "../../src/documents/pdf/pdfium.ts";
import { readPdf } from "../../src/documents/pdf/read-pdf.ts";
import { helpersPages, newPageShare, pagesLeft, sendPages } from "../../src/documents/pdf/shared-pages.ts";
import { ReaderThread } from "../../src/library/indexing/reader-thread.ts";
import { specPdf } from "../support/pdfs.ts";

const chapter = (number) => [
  heading(`${number}`, "Boiling"),
  paragraph(`Kettle ${number} shall keep its water warm for as long as the user asks. `.repeat(6)),
  table({ header: ["Code", "Meaning"], rows: [[`${number}`, "Too hot"]] }),
  pageBreak,
];
const KETTLE = await specPdf("Kettle Profile", "1.0", Array.from({ length: 20 }, (_, at) => chapter(at + 1)).flat());
const ALONE = await readPdf(KETTLE);

/** The helper runs while the reader is between its second and third page. */
async function readWithHelper(name, alter) {
  const pageShare = newPageShare(name);
  const pdf = await Pdf.open(KETTLE);
  const words = new WordReader(pdf);
  const onPage = (done) => {
    if (done !== 2) return;
    expect(pagesLeft(pageShare)).toBe(pdf.pageCount - 2);
    try {
      sendPages(pageShare, (index) => alter(layOut(extractPage(pdf, words, index))));
    } catch {}
  };
  return readPdf(KETTLE, { pageShare, onPage }).finally(() => pdf.close());
}

test("a document is the same with a helper as without", async () => {
  expect(await readWithHelper("same", (page) => page)).toEqual(ALONE);
});

test("the reader takes a helper's pages, and does not read them again", async () => {
  const { sections } = await readWithHelper("taken", (page) => {
    for (const item of page.items) if (item.kind === "line") item.text = item.text.replace("water", "milk");
    return page;
  });
  expect(JSON.stringify(sections[1])).not.toContain("milk");
  expect(JSON.stringify(sections.at(-1))).toContain("milk");
});

test("a helper's thread sends all but the first pages", async () => {
  const helpWith = newPageShare("thread");
  const pages = helpersPages(helpWith, ALONE.pageCount);
  pages.next();
  const numbers = [];
  const channel = new BroadcastChannel(helpWith.channel);
  channel.onmessage = ({ data }) => numbers.push(...data.map(({ number }) => number));
  const thread = new ReaderThread();
  await thread.help({ bytes: KETTLE, helpWith }, new AbortController().signal).finally(() => thread.stop());
  const later = Array.from({ length: ALONE.pageCount - 5 }, (_, index) => index + 6);
  await expect.poll(() => numbers, { timeout: 30_000 }).toEqual(expect.arrayContaining(later));
  channel.close();
  pages.return();
});

test("the reader reads the pages that a helper took and never sent", async () => {
  const failing = (page) => {
    if (page.number < 12) throw new Error("broken");
    return page;
  };
  expect(await readWithHelper("failing", failing)).toEqual(ALONE);
});
