/** What the lists show above and within their rows. */
import type { VNode } from "preact";
import { count } from "../../../services/wording.ts";
import { Notes } from "./states.tsx";

const LEVEL_TONES: Record<string, string> = {
  shall: "info",
  "shall not": "danger",
  should: "warning",
  "should not": "warning",
};

/** "100,000 topics" */
export function counted(amount: number, noun: string): string {
  return count(amount, noun).replace(/^\d+/, amount.toLocaleString("en"));
}

export function Level({ level }: { level: string }): VNode {
  return <span class={`badge ${LEVEL_TONES[level] ?? ""}`}>{level}</span>;
}

export function Tally({ shown, total, noun }: { shown: number; total: number; noun: string }): VNode {
  return (
    <strong role="status">
      {shown < total && `${shown.toLocaleString("en")} of `}
      {counted(total, noun)}
    </strong>
  );
}

export function AnswerNotes({ notes, readingProblems }: { notes: string[]; readingProblems: string[] }): VNode {
  return (
    <>
      <Notes notes={readingProblems} />
      <Notes notes={notes} tone="info" />
    </>
  );
}
