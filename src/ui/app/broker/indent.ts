/** A string, an empty pair of brackets, or a bracket, comma or colon with the spaces around it. */
const STRUCTURE = /"(?:[^"\\]|\\.)*"|[[{]\s*[\]}]|[[{,:]\s*|\s*[\]}]/g;
const MAX_DEPTH = 16;

/** Lays out JSON and what looks like it. Parsing it would round long numbers, which must stay as they were sent. */
export function indented(text: string): string {
  let depth = 0;
  const newLine = (): string => `\n${"  ".repeat(Math.max(0, Math.min(depth, MAX_DEPTH)))}`;
  return text.replace(STRUCTURE, (token) => {
    const mark = token.trim();
    if (mark.length > 1) return token;
    if (mark === ":") return ": ";
    if ("[{".includes(mark)) depth++;
    if (!"]}".includes(mark)) return mark + newLine();
    depth--;
    return newLine() + mark;
  });
}
