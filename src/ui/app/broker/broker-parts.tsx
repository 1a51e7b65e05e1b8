import type { VNode } from "preact";
import type { Clause } from "../../../services/clauses.ts";
import { CitationLink } from "../components/citation-link.tsx";
import { Empty } from "../components/states.tsx";

/** How often a live view asks again. */
export const POLL_MS = 700;

const TONES: Record<string, string> = {
  violation: "danger",
  fail: "danger",
  error: "warning",
  warning: "warning",
  late: "warning",
  pass: "success",
};

const CLOCK = new Intl.DateTimeFormat("en-GB", { timeStyle: "medium" });

/** @param seconds since 1970 */
export function clock(seconds: number): string {
  return CLOCK.format(1000 * seconds);
}

/** A finding's severity, or a verdict. */
export function Judgement({ word }: { word: string }): VNode {
  return <span class={`badge ${TONES[word] ?? ""}`}>{word}</span>;
}

export function ClauseView({ clause: { text, citation, quote } }: { clause: Clause }): VNode {
  return (
    <div class="broker-clause">
      {quote && <blockquote>{quote}</blockquote>}
      <p class="small">
        {citation ? <CitationLink citation={citation} quote={quote} /> : <span class="muted">{text}</span>}
      </p>
    </div>
  );
}

export function ReadOnly({ what }: { what: string }): VNode {
  return (
    <Empty title={`${what} is off`}>
      <p>
        It makes changes, and specwire was started with <code>--read-only</code>.
      </p>
    </Empty>
  );
}
