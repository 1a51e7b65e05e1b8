import type { VNode } from "preact";
import { Empty } from "../components/states.tsx";

/** How often a live view asks again. */
export const POLL_MS = 700;

const TONES: Record<string, string> = { fail: "danger", late: "warning", pass: "success" };

const CLOCK = new Intl.DateTimeFormat("en-GB", { timeStyle: "medium" });

/** @param seconds since 1970 */
export function clock(seconds: number): string {
  return CLOCK.format(1000 * seconds);
}

export function VerdictBadge({ verdict }: { verdict: string }): VNode {
  return <span class={`badge ${TONES[verdict] ?? ""}`}>{verdict}</span>;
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
