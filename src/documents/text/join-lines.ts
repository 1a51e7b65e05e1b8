/** Plain text is wrapped at spaces and after the hyphens and slashes that a word already has. */
export function joinLines(lines: string[]): string {
  const texts = lines.map((line) => line.trim()).filter(Boolean);
  const glued = texts.map((text, index) =>
    /\w[-/]$/.test(text) && !/^(?:and|or) /.test(texts[index + 1] ?? "") ? text : `${text} `,
  );
  return glued.join("").replace(/\s+/g, " ").trim();
}
