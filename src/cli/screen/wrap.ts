import stringWidth from "string-width";
import wrapAnsi from "wrap-ansi";

/** Breaks a text that may hold escape sequences. Only a word that is wider than a line is cut. */
export function wrap(text: string, width: number): string[] {
  return stringWidth(text) <= width ? [text] : wrapAnsi(text, width, { hard: true }).split("\n");
}

export function padded(text: string, width: number): string {
  return text + " ".repeat(Math.max(0, width - stringWidth(text)));
}
