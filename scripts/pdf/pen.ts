import { buffer } from "node:stream/consumers";
import PDFDocument from "pdfkit";
import { printable, widthOf } from "./measure.ts";
import { type Font, PAGE } from "./style.ts";

export interface Bookmark {
  title: string;
  /** 1 is the top. */
  level: number;
  /** Counted from 1. */
  page: number;
  y: number;
}

type Align = "left" | "center" | "right";

/** The drawing surface. The same calls always give the same bytes. */
export class Pen {
  readonly #doc: PDFKit.PDFDocument;

  constructor(title: string, userPassword?: string) {
    this.#doc = new PDFDocument({
      autoFirstPage: false,
      // pdfkit derives the file id from these fields.
      info: { Title: title, CreationDate: new Date("2025-01-01T00:00:00Z") },
      // 1.4 encrypts with RC4, which needs no random vector. An owner password lets the user's be empty.
      pdfVersion: "1.4",
      ...(userPassword === undefined ? {} : { userPassword, ownerPassword: "owner" }),
    });
  }

  newPage(): void {
    this.#doc.addPage({ size: [PAGE.width, PAGE.height], margin: 0 }).lineWidth(0.5);
  }

  /** One line, whose top is at `y`. */
  text(text: string, font: Font, x: number, y: number, align: Align = "left"): void {
    if (!text) return;
    const shift = align === "left" ? 0 : widthOf(text, font) / (align === "center" ? 2 : 1);
    const halfLeading = (font.leading - font.size) / 2;
    this.#doc.font(font.face, font.size).text(printable(text), x - shift, y + halfLeading, { lineBreak: false });
  }

  lines(lines: string[], font: Font, x: number, y: number, align: Align = "left"): void {
    for (const [index, line] of lines.entries()) this.text(line, font, x, y + index * font.leading, align);
  }

  rule(x1: number, y1: number, x2: number, y2: number): void {
    this.#doc.moveTo(x1, y1).lineTo(x2, y2).stroke();
  }

  box(x: number, y: number, width: number, height: number, fill?: string): void {
    if (fill) this.#doc.save().rect(x, y, width, height).fill(fill).restore();
    this.#doc.rect(x, y, width, height).stroke();
  }

  arrow(from: number, to: number, y: number): void {
    const base = to - Math.sign(to - from) * 7;
    this.rule(from, y, to, y);
    this.#doc.polygon([to, y], [base, y - 3], [base, y + 3]).fill();
  }

  finish(bookmarks: Bookmark[]): Promise<Buffer> {
    const open = [{ level: 0, item: this.#doc.outline }];
    for (const { title, level, page, y } of bookmarks) {
      while (open.at(-1)!.level >= level) open.pop();
      // pdfkit measures `left` from the right edge, and its typings lack the destination fields.
      const target = { expanded: false, pageNumber: page - 1, top: y, left: PAGE.width };
      open.push({ level, item: open.at(-1)!.item.addItem(title, target) });
    }
    this.#doc.end();
    return buffer(this.#doc);
  }
}
