/** How a document's text shows what plain characters cannot. Every reader writes these, and nothing else does. */

/** 2ⁿ⁻¹ is "2^{n-1}". */
export function exponent(text: string): string {
  return `^{${text}}`;
}

/** 7₁₆ is "7_{16}". */
export function subscript(text: string): string {
  return `_{${text}}`;
}

/** Refers to a footnote or to a note under a table: "O[^1]", "O[^note 2]". */
export function footnoteMark(label: string): string {
  return `[^${label}]`;
}

/** Deleted in a redline or by errata. It binds nobody. */
export function struck(text: string): string {
  return `~~${text}~~`;
}

/** A picture within a sentence, often a formula or a symbol. */
export function inlineImage(description = ""): string {
  return description ? `[image: ${description}]` : "[image]";
}

export const FOOTNOTE_MARK = /\[\^([^\]]{1,20})\]/g;
const STRUCK = /~~(?=\S).*?~~/gs;
const SCRIPT = /[\^_]\{([^{}]*)\}/g;

/** The words that still hold. */
export function withoutStruck(text: string): string {
  return text.includes("~~") ? text.replace(STRUCK, "").replace(/ {2,}/g, " ").trim() : text;
}

export function withoutFootnoteMarks(text: string): string {
  return text.replace(FOOTNOTE_MARK, "");
}

/** As people type it: "T_{IFS}[^1]" is "TIFS". For matching only, since "2^{16}" becomes "216". */
export function unmarked(text: string): string {
  return withoutFootnoteMarks(text).replace(SCRIPT, "$1");
}

/** As a query spells it: "T_{IFS}[^1]" is "T_IFS", and "I^{2}C" is "I2C". */
export function asTyped(text: string): string {
  if (!/[_^]\{|\[\^/.test(text)) return text;
  return text
    .replace(FOOTNOTE_MARK, " ")
    .replace(/(?<=\p{L})\^\{(\d)\}(?=\p{L})/gu, "$1")
    .replace(/_\{([^{}]*)\}/g, "_$1 ");
}

export type TextStyle = "struck" | "raised" | "lowered";

interface Stretch {
  start: number;
  end: number;
}

/** Where a text has these marks, for a screen, which can show what they stand for. `inner` is without the signs. */
export function stylesIn(text: string): (Stretch & { style: TextStyle; inner: Stretch })[] {
  return [STRUCK, SCRIPT, FOOTNOTE_MARK].flatMap((pattern) =>
    [...text.matchAll(pattern)].map(({ 0: marked, index: start }) => {
      const end = start + marked.length;
      const style = pattern === STRUCK ? "struck" : marked.startsWith("_") ? "lowered" : "raised";
      return { start, end, style, inner: { start: start + 2, end: end - (pattern === STRUCK ? 2 : 1) } };
    }),
  );
}
