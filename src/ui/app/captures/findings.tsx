import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { WHOLE } from "../../../services/audience.ts";
import { limitsOf, NOTHING_CHECKED, tally, timeText } from "../../../tools/wire/analysis-text.ts";
import { Notes } from "../components/states.tsx";
import { navigate, useRoute } from "../router.ts";
import { frameHref, grouped, type Report, useCapture } from "./capture.ts";
import { Clauses, FrameLinks, Scroller, SeverityBadge } from "./parts.tsx";

export function Findings(): VNode {
  const { report } = useCapture();
  const { findings, totals, notes, isJudged } = report;
  const aside = useRef<HTMLElement>(null);
  const listed = findings.reduce((sum, { count }) => sum + count, 0);
  const unlisted = Object.values(totals).reduce((sum, count) => sum + count) - listed;
  const limits = [...limitsOf(report, WHOLE), ...notes];
  return (
    <Scroller>
      <div class="capture-findings">
        <div class="stack">
          {!isJudged && (
            <Notes notes={[report.frames === 0 ? `${NOTHING_CHECKED} The capture holds no frame.` : NOTHING_CHECKED]} />
          )}
          {findings.length > 0 && (
            <div class="row">
              <h3 class="grow">{tally(report)}</h3>
              {limits.length > 0 && (
                <button
                  type="button"
                  class="button small capture-to-limits"
                  onClick={() => aside.current?.scrollIntoView()}
                >
                  Limits of this analysis
                </button>
              )}
            </div>
          )}
          {findings.length === 0 && isJudged && (
            <div class="card">
              <h3>No findings</h3>
              <p class="muted">Nothing failed, and no rule was broken, in what could be judged.</p>
            </div>
          )}
          {findings.map((finding, index) => (
            <FindingCard key={index} finding={finding} start={report.start} />
          ))}
          {unlisted > 0 && <p class="muted">{grouped(unlisted)} more are counted and not listed.</p>}
        </div>
        {limits.length > 0 && (
          <section ref={aside} class="capture-limits">
            <h3>Limits of this analysis</h3>
            <ul>
              {limits.map((text) => (
                <li key={text}>{text}</li>
              ))}
            </ul>
          </section>
        )}
      </div>
    </Scroller>
  );
}

function FindingCard({ finding, start }: { finding: Report["findings"][number]; start: number }): VNode {
  const { severity, text, frames, related, count, time, connections, clauses } = finding;
  const isOpen = frames.includes(Number(useRoute().params.frame));
  // For the keyboard there are the links to the frames.
  const opensFrame = {
    onClick(event: MouseEvent): void {
      const isPlainClick = !(event.target as Element).closest("a, button") && getSelection()!.isCollapsed;
      if (isPlainClick) navigate(frameHref(frames[0]!));
    },
  };
  return (
    <article class={`card capture-finding tone-${severity}`} aria-current={isOpen || undefined} {...opensFrame}>
      <div class="row small muted">
        <SeverityBadge severity={severity} />
        <span>
          {frames.length > 1 ? "frames" : "frame"} <FrameLinks frames={frames} />
          {count > frames.length && ` (${grouped(count)} times in all)`}
        </span>
        {related.length > 0 && (
          <span>
            see <FrameLinks frames={related} />
          </span>
        )}
        <span>{timeText(time, start)}</span>
        {connections.length > 0 && <span>connection {connections.join(", ")}</span>}
      </div>
      <p>{text}</p>
      <Clauses clauses={clauses} />
    </article>
  );
}
