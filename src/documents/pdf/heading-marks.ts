/** A heading found in the flow. */
export interface Mark {
  /** The position of its first line. */
  at: number;
  /** How many lines it takes; none for a bookmark whose text is not on the page. */
  span: number;
  number: string;
  title: string;
  page: number;
  /** Its depth in the bookmark tree, if it came from there. */
  depth?: number;
  /** Its type size, if it was found on the page. */
  size?: number;
}

/** "3.10" → [3, 10]. Appendix letters sort after all chapters. */
export function numberPath(number: string): number[] {
  return number
    .split(".")
    .map((part) => (/^[A-Z]$/.test(part) ? 1000 + part.charCodeAt(0) - 64 : Number.parseInt(part, 10)));
}

/** How many numbers are skipped on the way from one heading to the next; Infinity if `next` comes no later. */
export function skippedBetween(previous: number[], next: number[]): number {
  const level = next.findIndex((value, index) => value !== previous[index]);
  if (level < 0) return Number.POSITIVE_INFINITY;
  const startsAppendices = next[level]! > 1000 && (previous[level] ?? 0) < 1000;
  const step = next[level]! - (startsAppendices ? 1000 : (previous[level] ?? 0));
  if (step < 0) return Number.POSITIVE_INFINITY;
  return Math.max(0, step - 1) + next.slice(level + 1).reduce((sum, value) => sum + value, 0);
}
