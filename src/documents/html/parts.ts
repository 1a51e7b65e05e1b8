/** Walks a page as a browser lays it out, and collects its headings and blocks. */
import type { Part } from "../assemble.ts";
import { cleanLine, cleanText } from "../clean-text.ts";
import { parseCaption } from "../conventions.ts";
import { anchorOf, attribute, type Element, headingLevel, isElement, isHidden, type Node, rawText } from "./dom.ts";
import { formulaText } from "./formula.ts";
import { type CellText, isLayout, toTable } from "./tables.ts";

const BLOCKS = new Set(
  `address article aside blockquote caption center dd details div dl dt fieldset figcaption figure form h1 h2 h3 h4 h5
  h6 header hr li main menu ol p pre section summary table td th tr ul`.split(/\s+/),
);
const MONOSPACE = /courier|consolas|monospace/i;
/** Word types a list's markers as text, then pads them with spaces that do not break. */
const TYPED_MARKER = /^\s*(?:([·•§o\uf0a7\uf0b7Ø–-])|(\(?(?:\d{1,3}|[a-z]|[ivx]+)[.)]))[ \n]*\u00a0\s*(?=\S)/;
const MAX_LABEL_CHARS = 60;

interface Style {
  bold: boolean;
  monospace: boolean;
  preformatted: boolean;
}

export function partsOf(root: Element, linked: Set<string>): Part[] {
  return new Walker(linked).read(root).parts;
}

class Walker {
  readonly parts: Part[] = [];
  /** The text since the last block ended, with a carriage return for each `br`. */
  private run = { text: "", bold: true, monospace: true, preformatted: false };
  private allBold = true;
  /** For each open list, the next item's number, or nothing for bullets. */
  private readonly lists: { next?: number }[] = [];
  private marker = "";
  private indent = 0;
  private indents: number[] = [];
  /** A line in bold such as "Non-normative comment", which must never be parted from the text that it qualifies. */
  private label?: Part;

  constructor(private readonly linked: Set<string>) {}

  read(root: Element): this {
    for (const child of root.childNodes) this.visit(child, { bold: false, monospace: false, preformatted: false });
    this.endBlock();
    return this;
  }

  private visit(node: Node, outer: Style): void {
    if ("value" in node) this.write(node.value, outer);
    if (!isElement(node) || isHidden(node)) return;
    const { tagName } = node;
    if (tagName === "br") this.run.text += outer.preformatted ? "\n" : "\r";
    if (tagName === "math") {
      this.write(formulaText(node), outer);
      return;
    }
    if (tagName === "img") this.addPicture(node);
    const isBlock = BLOCKS.has(tagName) && !outer.preformatted;
    if (isBlock) this.endBlock();
    if (isBlock && this.addWhole(node)) return;
    const isList = /^[ou]l$/.test(tagName);
    if (isList) this.lists.push(tagName === "ol" ? { next: Number(attribute(node, "start") ?? 1) || 0 } : {});
    if (tagName === "li") this.marker = this.nextMarker(node);
    if (tagName === "p") this.indent = indentOf(node);
    if (tagName === "sup" && /^-?\w+$/.test(rawText(node))) this.run.text += "^";
    const style = styleOf(node, outer);
    for (const child of node.childNodes) this.visit(child, style);
    if (isBlock) this.endBlock();
    if (tagName === "dt") this.label = this.parts.at(-1);
    if (tagName === "li") this.marker = "";
    if (isList) this.lists.pop();
  }

  /** @returns whether the element was a heading or a table of data */
  private addWhole(element: Element): boolean {
    const level = headingLevel(element);
    if (level) {
      const { text } = this.textOf(element);
      // Some authors set captions in a heading's style, to have them in the contents.
      if (parseCaption(text)) this.parts.push({ kind: "paragraph", text, page: 0 });
      else if (text) this.parts.push({ kind: "heading", level, text, page: 0, anchor: anchorOf(element, this.linked) });
      return true;
    }
    if (element.tagName !== "table" || isLayout(element)) return false;
    const table = toTable(element, (cell) => this.textOf(cell));
    if (table) this.parts.push(table);
    return true;
  }

  private textOf(element: Element): CellText {
    const { parts, allBold } = new Walker(this.linked).read(element);
    const texts = parts.flatMap((part) =>
      part.kind === "table" ? [...part.header, ...part.rows.flatMap((row) => row.cells)] : part.text,
    );
    return { text: cleanLine(texts.join(" ")), bold: allBold };
  }

  private nextMarker(item: Element): string {
    const list = this.lists.at(-1);
    if (list?.next === undefined) return "•";
    const number = Number(attribute(item, "value")) || list.next;
    list.next = number + 1;
    const type = attribute(item.parentNode as Element, "type") ?? "";
    return `${/^a$/i.test(type) && number <= 26 ? String.fromCharCode(type.charCodeAt(0) + number - 1) : number}.`;
  }

  private write(text: string, { bold, monospace, preformatted }: Style): void {
    const { run } = this;
    // Nobody types the hyphen that does not break, which Word puts in "Table 2‑4".
    run.text += preformatted ? text : text.replace(/[ \t\r\n]+/g, " ").replaceAll("\u2011", "-");
    if (!/\S/.test(text)) return;
    run.bold &&= bold;
    run.monospace &&= monospace;
    run.preformatted ||= preformatted;
  }

  private addPicture(image: Element): void {
    if (this.run.text.trim()) return;
    this.parts.push({ kind: "figure", caption: "", text: cleanLine(attribute(image, "alt") ?? ""), page: 0 });
  }

  private endBlock(): void {
    const { text, bold, monospace, preformatted } = this.run;
    this.run = { text: "", bold: true, monospace: true, preformatted: false };
    if (!/\S/.test(text)) return;
    this.allBold &&= bold;
    if (monospace && !this.marker) this.addCode(text, preformatted);
    // Two line breaks in a row are how many pages begin a paragraph.
    else for (const paragraph of text.replaceAll("\n", " ").split(/\r\s*\r/)) this.addProse(paragraph, bold);
  }

  private addCode(source: string, whole: boolean): void {
    const text = cleanText(source.replaceAll("\r", "\n"))
      .replace(/^\s*\n/, "")
      .trimEnd();
    const last = this.parts.at(-1);
    if (!whole && last?.kind === "code") last.text += `\n${text}`;
    else this.parts.push({ kind: "code", text, page: 0 });
  }

  private addProse(source: string, bold: boolean): void {
    const [typed = "", bullet, number] = TYPED_MARKER.exec(source) ?? [];
    const text = source.slice(typed.length).split("\r").map(cleanLine).filter(Boolean).join("\n");
    if (!text) return;
    const marker = this.marker || (bullet ? "•" : number);
    const last = this.parts.at(-1);
    if (marker) {
      const depth = typed ? this.typedDepth(last) : Math.max(0, this.lists.length - 1);
      this.parts.push({ kind: "item", text: `${marker} ${text}`, depth, page: 0 });
      this.marker = "";
    } else if (last?.kind === "paragraph" && last === this.label && !bold && !parseCaption(text)) {
      last.text += `\n${text}`;
      this.label = undefined;
    } else {
      this.parts.push({ kind: "paragraph", text, page: 0 });
      if (bold && text.length <= MAX_LABEL_CHARS && !parseCaption(text)) this.label = this.parts.at(-1);
    }
  }

  private typedDepth(last: Part | undefined): number {
    // Items of one level differ by a point or two.
    this.indents = last?.kind === "item" ? this.indents.filter((indent) => indent < this.indent - 4) : [];
    return this.indents.push(this.indent) - 1;
  }
}

function styleOf(element: Element, outer: Style): Style {
  const { tagName } = element;
  const css = attribute(element, "style") ?? "";
  const family = /font-family:([^;]*)/.exec(css)?.[1];
  const weight = /font-weight:\s*(\w+)/.exec(css)?.[1];
  const preformatted = outer.preformatted || tagName === "pre";
  return {
    bold: weight ? /bold|[6-9]00/.test(weight) : outer.bold || tagName === "b" || tagName === "strong",
    monospace: family ? MONOSPACE.test(family) : outer.monospace || tagName === "pre",
    preformatted,
  };
}

/** In points. Word gives its list style half an inch without saying so in each paragraph. */
function indentOf(paragraph: Element): number {
  const [, size = "36", unit = "pt"] =
    /margin-left:\s*([\d.]+)(in|cm|pt)/.exec(attribute(paragraph, "style") ?? "") ?? [];
  return Number(size) * (unit === "in" ? 72 : unit === "cm" ? 28.35 : 1);
}
