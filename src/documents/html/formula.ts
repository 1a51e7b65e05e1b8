import { isElement, type Node, rawText } from "./dom.ts";

/** What MathML draws between the parts of an element. Without it, a half would read as 12. */
const SIGNS: Record<string, string[]> = { mfrac: ["/"], msup: ["^"], msub: ["_"], msubsup: ["_", "^"] };

/** A MathML formula on one line. */
export function formulaText(node: Node): string {
  if (!isElement(node)) return rawText(node).trim();
  const { tagName, childNodes } = node;
  if (tagName.startsWith("annotation")) return "";
  const parts = childNodes.map(formulaText).filter(Boolean);
  const grouped = (text: string): string => (/^[\p{L}\p{N}.]+$/u.test(text) ? text : `(${text})`);
  if (tagName === "msqrt") return `√${grouped(parts.join(""))}`;
  const signs = SIGNS[tagName];
  return signs ? parts.map((part, at) => (signs[at - 1] ?? "") + grouped(part)).join("") : parts.join("");
}
