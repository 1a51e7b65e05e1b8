import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import type { OCREngine } from "tesseract-wasm";
import { attribute, type Element, findAll, parseHtml, rawText } from "../html/dom.ts";
import type { Box } from "../pdf/geometry.ts";
import type { Bitmap } from "./bitmap.ts";
import { ocrFiles } from "./packages.ts";

/** In points from the page's corner. */
export interface ReadLine {
  words: (Box & { text: string; confidence: number })[];
  baseline: number;
}

/** The narrowest, in points. */
const SPACE = 2;
/** Tesseract's page segmentation modes. */
const MODES = { page: "3", block: "6", word: "8" };

/** Tesseract, compiled to WebAssembly, with its English model. */
export class Engine {
  private constructor(private readonly tesseract: OCREngine) {}

  static async load(): Promise<Engine> {
    const files = ocrFiles()!;
    const { createOCREngine } = await import("tesseract-wasm");
    // Its remarks go to the `console.warn` that it finds now. `debug_file` would crash it, since it has no file system.
    const { warn } = console;
    console.warn = () => {};
    const tesseract = await createOCREngine({ wasmBinary: readFileSync(files.engine) }).finally(() => {
      console.warn = warn;
    });
    tesseract.loadModel(gunzipSync(readFileSync(files.model)));
    return new Engine(tesseract);
  }

  read(bitmap: Bitmap, mode: keyof typeof MODES): ReadLine[] {
    this.show(bitmap);
    this.tesseract.setVariable("tessedit_pageseg_mode", MODES[mode]);
    const hocr = parseHtml(this.tesseract.getHOCR());
    const lines = findAll(hocr, (element) => attribute(element, "title")?.includes("x_size") === true);
    return lines.map((line) => toLine(line, bitmap)).filter(({ words }) => words.length > 0);
  }

  close(): void {
    this.tesseract.destroy();
  }

  private show({ pixels, width, height, scale }: Bitmap): void {
    const data = new Uint32Array(pixels).map((shade) => 0xff000000 | (shade * 0x010101));
    this.tesseract.loadImage({ data: new Uint8ClampedArray(data.buffer), width, height });
    this.tesseract.setVariable("user_defined_dpi", String(Math.round(72 * scale)));
  }
}

function toLine(line: Element, { scale, left: x = 0, top: y = 0 }: Bitmap): ReadLine {
  const boxOf = (element: Element): Box => {
    const [left = 0, top = 0, right = 0, bottom = 0] = stated(element, "bbox").map((edge) => edge / scale);
    return { left: x + left, top: y + top, right: x + right, bottom: y + bottom };
  };
  const words = findAll(line, (element) => attribute(element, "class") === "ocrx_word").map((word) => ({
    ...boxOf(word),
    text: rawText(word).trim(),
    confidence: stated(word, "x_wconf")[0] ?? 0,
  }));
  const { left, right, bottom } = boxOf(line);
  const [slope = 0, rise = 0] = stated(line, "baseline");
  return {
    // A word's box often runs on over the words that follow it.
    words: words
      .filter(({ text }) => text)
      .map((word, index, all) => ({
        ...word,
        right: Math.max(word.left + 1, Math.min(word.right, (all[index + 1]?.left ?? right + SPACE) - SPACE)),
      })),
    baseline: bottom + rise / scale + (slope * (right - left)) / 2,
  };
}

/** hOCR puts its measures in the title: "bbox 1 2 3 4; x_size 30". */
function stated(element: Element, name: string): number[] {
  const field = attribute(element, "title")
    ?.split("; ")
    .find((one) => one.startsWith(`${name} `));
  return field?.split(" ").slice(1).map(Number) ?? [];
}
