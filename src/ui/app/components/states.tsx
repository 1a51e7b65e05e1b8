/** What a screen shows when it has no answer, and what it says beside one. */
import type { ComponentChildren, VNode } from "preact";
import type { ProgressUpdate } from "../../../services/runtime.ts";
import type { Calling } from "../use-call.ts";
import { Icon, type IconName } from "./icon.tsx";
import { Quote } from "./quote.tsx";

interface AnsweredProps<Data> {
  call: Calling<Data>;
  children: (data: Data) => ComponentChildren;
  /** While the next answer loads, the last one stays. Right for a filter, and wrong for another document. */
  keepsLast?: boolean;
}

/** A call's answer, its error, or that it is loading. */
export function Answered<Data>({ call, children, keepsLast }: AnsweredProps<Data>): ComponentChildren {
  if (call.error) return <ErrorNote message={call.error.message} onRetry={call.reload} />;
  if (call.loading && !(keepsLast && call.data)) return <Loading progress={call.progress} />;
  return call.data === undefined ? null : children(call.data);
}

/** It fades in late, so that a quick answer shows none. */
export function Loading({ progress }: { progress?: ProgressUpdate }): VNode {
  return (
    <div class="loading" role="status">
      <progress aria-label="Progress" {...(progress && { value: progress.share })} />
      <span class="sentence">{progress?.message ?? "Loading"}…</span>
    </div>
  );
}

export function Empty(props: { title: string; icon?: IconName; children?: ComponentChildren }): VNode {
  return (
    <div class="empty">
      <Icon name={props.icon ?? "info"} />
      <h2>{props.title}</h2>
      {props.children}
    </div>
  );
}

export function ErrorNote({ message, onRetry }: { message: string; onRetry?: () => void }): VNode {
  // An error may end with the clause behind it.
  const [problem, ...quoted] = message.split("\n> ");
  return (
    <div class="note error" role="alert">
      <Icon name="warning" />
      <div>
        <Message text={problem!} />
        {quoted.length > 0 && <Quote text={quoted.join("\n")} />}
      </div>
      {onRetry && (
        <button type="button" class="button" onClick={onRetry}>
          Try again
        </button>
      )}
    </div>
  );
}

/** What an answer leaves out or doubts. */
export function Notes({ notes, tone = "warning" }: { notes?: string[]; tone?: "warning" | "info" }): VNode | null {
  if (!notes?.length) return null;
  return (
    <div class={`note ${tone}`} role="note">
      <Icon name={tone} />
      <div>
        {notes.map((note) => (
          <Message key={note} text={note} />
        ))}
      </div>
    </div>
  );
}

/** A tool's message, with what it puts in backticks as code. */
export function Message({ text }: { text: string }): VNode {
  return <p>{text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</p>;
}
