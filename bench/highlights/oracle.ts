/** Which words lie under some boxes, by Poppler's pdftotext, which shares no code with PDFium or with the reader. */
import { execFileSync } from "node:child_process";
import { cleanText, fingerprint } from "../../src/documents/clean-text.ts";
import { attribute, findAll, parseHtml, rawText } from "../../src/documents/html/dom.ts";
import { type Box, centre, contains, overlap } from "../../src/documents/pdf/geometry.ts";
import type { PageBox } from "../../src/reading/pictures/printed-text.ts";

/** @param inPart a word counts if a box covers any of its middle line, and not only its centre */
export function wordsUnder(path: string, boxes: PageBox[], inPart = false): string[] {
  return [...new Set(boxes.map(({ page }) => page))].flatMap((page) => {
    const own = boxes.filter((box) => box.page === page);
    const isUnder = (word: Box): boolean => {
      const [x, y] = centre(word);
      return own.some((box) => (inPart ? overlap(box, { ...word, top: y, bottom: y }) : contains(box, x, y)));
    };
    return wordsOn(path, page)
      .filter(isUnder)
      .map(({ text }) => text);
  });
}

export function lettersOf(text: string): string {
  return fingerprint(cleanText(text));
}

function wordsOn(path: string, page: number): (Box & { text: string })[] {
  const args = ["-q", "-cropbox", "-bbox", "-f", `${page}`, "-l", `${page}`, path, "-"];
  const html = parseHtml(execFileSync("pdftotext", args, { encoding: "utf8", maxBuffer: 2 ** 28 }));
  return findAll(html, ({ tagName }) => tagName === "word").map((word) => {
    const [left = 0, top = 0, right = 0, bottom = 0] = ["xmin", "ymin", "xmax", "ymax"].map((name) =>
      Number(attribute(word, name)),
    );
    return { left, top, right, bottom, text: lettersOf(rawText(word)) };
  });
}
