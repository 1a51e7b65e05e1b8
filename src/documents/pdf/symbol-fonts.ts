/** Word maps the Symbol and Wingdings fonts into U+F0xx, where "≤" and "μ" would otherwise be lost. */
const SYMBOL_LOWER = "αβχδεφγηιϕκλμνοπθρστυϖωξψζ";
const SYMBOL_UPPER = "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ";
const SYMBOL_SIGNS: Record<number, string> = {
  45: "−",
  163: "≤",
  165: "∞",
  171: "↔",
  172: "←",
  174: "→",
  176: "°",
  177: "±",
  179: "≥",
  180: "×",
  183: "•",
  184: "÷",
  185: "≠",
  187: "≈",
  197: "⊕",
  210: "®",
  211: "©",
  214: "√",
  215: "⋅",
  222: "⇒",
  226: "®",
  227: "©",
  229: "∑",
  233: "⌈",
  235: "⌊",
  249: "⌉",
  251: "⌋",
};
const WINGDINGS_SIGNS: Record<number, string> = { 223: "←", 224: "→", 231: "←", 232: "→", 251: "✗", 252: "✓" };

export function isPrivateSymbol(code: number): boolean {
  return code >= 0xf020 && code <= 0xf0ff;
}

export function privateSymbol(code: number, fontName: string): string {
  const byte = code & 0xff;
  if (byte === 0x20) return " ";
  if (/dings/i.test(fontName)) return WINGDINGS_SIGNS[byte] ?? "•";
  const greek = SYMBOL_LOWER[byte - 0x61] ?? SYMBOL_UPPER[byte - 0x41];
  return SYMBOL_SIGNS[byte] ?? greek ?? (byte < 0x7f ? String.fromCharCode(byte) : "•");
}
