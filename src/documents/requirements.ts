/** "May not" is neither a permission nor surely a ban: authors use it for "might not" as well as for "shall not". */
export type Level = "shall" | "shall not" | "should" | "should not" | "may" | "may not";

/**
 * OASIS and the IETF bind with capitals only. Bluetooth, ISO and ETSI bind with "shall", and keep "must" for what follows
 * anyway. Other authors bind with "must".
 */
export type KeywordStyle = "capitals" | "lower case" | "plain";

const ordinaryWords = (binding: string): RegExp =>
  new RegExp(
    String.raw`\b(?:${binding}|SHALL|[Ss]hould|SHOULD|MUST)(?: not| NOT| never)?\b|\b(?:may(?: (?:be )?or may not)?|MAY)(?: not(?! only)| NOT| never)?\b|^May(?= [a-z])(?: not\b)?`,
    "g",
  );

const KEYWORDS: Record<KeywordStyle, RegExp> = {
  capitals: /\b(?:(?:MUST|SHALL|SHOULD|MAY)(?: NOT)?|(?:NOT )?RECOMMENDED|REQUIRED|OPTIONAL)\b/g,
  "lower case": ordinaryWords("[Ss]hall"),
  plain: ordinaryWords("[Ss]hall|[Mm]ust"),
};

export function keywordStyle(texts: string[]): KeywordStyle {
  const count = (pattern: RegExp): number => texts.reduce((sum, text) => sum + (text.match(pattern)?.length ?? 0), 0);
  const [capitals, shall, must] = [count(/\b(?:MUST|SHALL)\b/g), count(/\bshall\b/g), count(/\bmust\b/g)];
  // A stray MUST for emphasis does not unbind all the rest.
  if (capitals > shall && 4 * capitals > must) return "capitals";
  return 2 * must > shall ? "plain" : "lower case";
}

/** The requirement keywords in a text, as written. A word in quotes is being defined, not used. */
export function keywordsIn(text: string, style: KeywordStyle): string[] {
  if (text.search(KEYWORDS[style]) < 0) return [];
  const uses = [...text.matchAll(KEYWORDS[style])].filter((match) => !/["“‘']/.test(text[match.index - 1] ?? ""));
  return uses.map(([keyword]) => (style === "capitals" ? keyword : keyword.replace(/^\p{Lu}\p{Ll}/u, lowerCase)));
}

export function levelOf(keyword: string): Level {
  const word = keyword.toLowerCase();
  const level = /must|shall|required/.test(word) ? "shall" : /should|recommended/.test(word) ? "should" : "may";
  return /not|never/.test(word) && !word.includes(" or ") ? `${level} not` : level;
}

function lowerCase(text: string): string {
  return text.toLowerCase();
}
