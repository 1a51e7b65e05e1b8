/** What several tabs show. */
import { type ComponentChildren, Fragment, type VNode } from "preact";
import type { Severity } from "../../../captures/journal.ts";
import type { Clause } from "../../../services/clauses.ts";
import { shortened } from "../../../services/wording.ts";
import { CitationLink } from "../components/citation-link.tsx";
import { Select } from "../components/controls.tsx";
import { Quote } from "../components/quote.tsx";
import { setParams, useRoute } from "../router.ts";
import { frameHref, useCapture } from "./capture.ts";

const MAX_CHOICE_CHARS = 90;

/** What scrolls must take the keyboard's focus, even if it holds no link. */
export function Scroller({
  children,
  class: name = "scrolls",
}: {
  children: ComponentChildren;
  class?: string;
}): VNode {
  return (
    <div class={name} tabIndex={0}>
      {children}
    </div>
  );
}

export function SeverityBadge({ severity }: { severity: Severity }): VNode {
  return <span class={`badge capture-severity tone-${severity}`}>{severity}</span>;
}

export function FrameLinks({ frames }: { frames: number[] }): VNode {
  return (
    <>
      {frames.map((frame, index) => (
        <Fragment key={frame}>
          {index > 0 && ", "}
          <a href={frameHref(frame)} aria-label={`Frame ${frame}`}>
            {frame}
          </a>
        </Fragment>
      ))}
    </>
  );
}

/** The first governs, and is quoted if the library has it. */
export function Clauses({ clauses }: { clauses: Clause[] }): VNode {
  const quote = clauses[0]?.quote;
  return (
    <>
      {quote && <Quote text={quote} />}
      {clauses.length > 0 && (
        <div class="row small capture-clauses">
          {clauses.map((clause, index) => (
            <ClauseLink key={index} clause={clause} />
          ))}
        </div>
      )}
    </>
  );
}

export function ClauseLink({ clause: { text, label, citation, quote } }: { clause: Clause }): VNode {
  if (citation)
    return (
      <span>
        <CitationLink citation={citation} quote={quote} /> {label && <span class="muted">[{label}]</span>}
      </span>
    );
  return (
    <span class="muted" title="Add this document to the library, and the clause is quoted and linked.">
      {text}
    </span>
  );
}

export function ConnectionSelect(): VNode | null {
  const { connections } = useCapture().report;
  const { conn = "" } = useRoute().params;
  const choices = connections.map(({ id, label }) => ({
    value: `${id}`,
    label: shortened(`${id}: ${label}`, MAX_CHOICE_CHARS),
  }));
  if (conn && !choices.some(({ value }) => value === conn)) choices.push({ value: conn, label: conn });
  if (choices.length === 0) return null;
  return (
    <Select
      label="Connection"
      value={conn}
      choices={[{ value: "", label: "All" }, ...choices]}
      onChange={(value) => setParams({ conn: value })}
    />
  );
}
