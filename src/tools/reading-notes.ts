/** Warns of what the reader's checks found at the places that an answer quotes, whichever tool gives it. */
import type { Audience } from "../services/audience.ts";
import { noteLines } from "../services/wording.ts";

/** More are only counted, so that they cannot crowd out the answer. */
const MAX_NOTES = 5;

/** @param data a tool's result, in which any citation or part may have `readingProblems` */
export function withReadingNotes(text: string, data: unknown, audience: Audience): string {
  const problems = new Set<string>();
  collect(data, problems);
  if (problems.size === 0) return text;
  const notes = [...problems].slice(0, audience.most(MAX_NOTES));
  const more = problems.size - notes.length;
  if (more > 0) notes.push(`${more} more such places: ask for a smaller section to see them.`);
  return `${noteLines(notes)}\n${text}`;
}

function collect(value: unknown, problems: Set<string>): void {
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return;
  for (const problem of (value as { readingProblems?: string[] }).readingProblems ?? []) problems.add(problem);
  for (const inner of Object.values(value)) collect(inner, problems);
}
