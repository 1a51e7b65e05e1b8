import PDFDocument from "pdfkit";
import type { Font } from "./style.ts";

const STAND_INS: Record<string, string> = { "\u00ad": "", "\u2003": " ", "\u2011": "-", "→": "->", π: "pi" };

/** The standard fonts hold only WinAnsi, and pdfkit writes garbage for anything else. */
export const printable = (text: string): string => text.replace(/[\u00ad\u2003\u2011→π]/g, (char) => STAND_INS[char]!);

const ruler = new PDFDocument({ autoFirstPage: false });
const unitWidths = new Map<string, number>();

function wordWidth(word: string, font: Font): number {
  const key = `${font.face} ${word}`;
  let width = unitWidths.get(key);
  if (width === undefined) {
    width = ruler.font(font.face, 1).widthOfString(printable(word));
    unitWidths.set(key, width);
  }
  return width * font.size;
}

export function widthOf(text: string, font: Font): number {
  const space = wordWidth(" ", font);
  return text.split(" ").reduce((sum, word) => sum + space + wordWidth(word, font), -space);
}

/** Breaks at spaces and newlines only: a word wider than `width` overflows. */
export function wrap(text: string, font: Font, width: number): string[] {
  const space = wordWidth(" ", font);
  return text.split("\n").flatMap((part) => {
    const lines: string[] = [];
    let used = Number.POSITIVE_INFINITY;
    for (const word of part.split(" ")) {
      const size = wordWidth(word, font);
      used += space + size;
      if (used <= width) {
        lines[lines.length - 1] += ` ${word}`;
      } else {
        lines.push(word);
        used = size;
      }
    }
    return lines;
  });
}
