import type { VNode } from "preact";
import { citedSection } from "../../../model/citation.ts";
import type { TextRange } from "../../../reading/marks/letters.ts";
import { runsOf } from "../../../reading/marks/runs.ts";
import type { CitedChange, CitedSide } from "../../../services/compare.ts";
import { CitationLink } from "../components/citation-link.tsx";
import { hrefWith } from "../router.ts";
import { Text } from "../specs/text.tsx";
import { changedWords } from "./changed-words.ts";

export function ChangeRow({ kind, novelty, before, after }: CitedChange): VNode {
  const [gone, come] = before && after ? changedWords(before.text, after.text) : [];
  const levels = [before, after].map((side) => side?.levels.join(", ") || "no level");
  const isSection = kind.startsWith("section");
  return (
    <article class="list-row change">
      <div class="list-badges">
        <span class={`badge ${toneOf(kind)}`}>{kind}</span>
        {novelty && <span class="badge info">new {novelty.kind}</span>}
        {kind === "level changed" && <span class="small">{levels.join(" → ")}</span>}
      </div>
      <Side side={before} changed={gone} Mark="del" isSection={isSection} />
      <Side side={after} changed={come} Mark="ins" isSection={isSection} />
    </article>
  );
}

function toneOf(kind: CitedChange["kind"]): string {
  if (kind === "level changed") return "warning";
  return kind.endsWith("added") ? "success" : kind.endsWith("removed") ? "danger" : "";
}

interface SideProps {
  side?: CitedSide;
  /** Nothing if the other version has no counterpart. */
  changed?: TextRange[];
  Mark: "del" | "ins";
  isSection: boolean;
}

function Side({ side, changed, Mark, isSection }: SideProps): VNode {
  if (!side) return <div class="change-side absent" />;
  const { citation, text } = side;
  return (
    <div class={`change-side ${changed ? "" : `only-${Mark}`}`}>
      <p class={isSection ? "change-title" : undefined}>
        {runsOf(text, changed ?? []).map(({ isMarked, ...run }, at) => {
          const words = <Text key={at} runs={[run]} />;
          return isMarked ? <Mark key={at}>{words}</Mark> : words;
        })}
      </p>
      <p class="change-place small">
        <CitationLink citation={citation} quote={isSection ? undefined : text.replace(/^Columns: /, "")} />
        {isSection && !changed && (
          <a href={hrefWith({ section: citedSection(citation), kind: undefined, q: undefined })}>Show its changes</a>
        )}
        {!isSection && <span class="muted ellipsis">{citation.path.at(-1)?.replace(`${citation.section} `, "")}</span>}
      </p>
    </div>
  );
}
