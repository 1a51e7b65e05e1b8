import stringWidth from "string-width";
import wrapAnsi from "wrap-ansi";

/** Latin letters, punctuation and arrows take a column each. Asking for each grapheme would slow a long list. */
const NARROW = /^[ -~¡-¬®-ɏ‐-‧←-↓]*$/;

/** In columns, of a text that may hold escape sequences. */
export function widthOf(text: string): number {
  return NARROW.test(text) ? text.length : stringWidth(text);
}

/** Breaks a text that may hold escape sequences. Only a word that is wider than a line is cut. */
export function wrap(text: string, width: number): string[] {
  return widthOf(text) <= width ? [text] : wrapAnsi(text, width, { hard: true }).split("\n");
}

export function padded(text: string, width: number): string {
  return text + " ".repeat(Math.max(0, width - widthOf(text)));
}
