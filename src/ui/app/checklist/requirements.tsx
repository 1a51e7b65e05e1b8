import { Fragment, type VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Citation } from "../../../model/citation.ts";
import { runsOf } from "../../../reading/marks/runs.ts";
import type { ListedRequirement } from "../../../services/requirements.ts";
import { filterRequirements, sectionKey } from "../../../tools/viewer/list-filters.ts";
import type { DataOf } from "../api.ts";
import { CitationLink } from "../components/citation-link.tsx";
import { AnswerNotes, Level, Tally } from "../components/list-parts.tsx";
import { LongList } from "../components/long-list.tsx";
import { Empty } from "../components/states.tsx";
import { hrefWith } from "../router.ts";
import { Text } from "../specs/text.tsx";

export function Requirements({ answer, text }: { answer: DataOf<"list_all_requirements">; text?: string }): VNode {
  const rows = useMemo(() => filterRequirements(answer.requirements.items, text), [answer, text]);
  const levels = Object.entries(answer.byLevel).map(([level, amount]) => `${amount.toLocaleString("en")} ${level}`);
  return (
    <div class="scrolls" key={text}>
      <div class="row list-summary">
        <Tally shown={rows.length} total={answer.total} noun="requirement" />
        <span class="muted">{[answer.of, ...levels].join(" · ")}</span>
      </div>
      <AnswerNotes {...answer} />
      {rows.length === 0 && <Empty title="No requirement fits">Choose wider filters, or another document.</Empty>}
      <LongList rows={rows}>
        {(requirement, index) => {
          const key = sectionKey(requirement.citation);
          const opensSection = index === 0 || key !== sectionKey(rows[index - 1]!.citation);
          return (
            <Fragment key={index}>
              {opensSection && <SectionHead citation={requirement.citation} tests={answer.testsBySection[key]} />}
              <Requirement {...requirement} />
            </Fragment>
          );
        }}
      </LongList>
    </div>
  );
}

function SectionHead({ citation: { part, section, path }, tests }: { citation: Citation; tests?: string }): VNode {
  const inPart = (name?: string): string => [part, name].filter(Boolean).join(", ");
  return (
    <div class="list-section">
      <h2>{inPart(path.at(-1))}</h2>
      {tests && (
        <a class="small ellipsis" href={hrefWith({ tab: "tests", section: inPart(section), q: undefined })}>
          Tests: {tests}
        </a>
      )}
    </div>
  );
}

function Requirement({ id, levels, text, items, leadIn, condition, citation }: ListedRequirement): VNode {
  return (
    <article class="list-row requirement">
      <div class="list-badges">
        {levels.map((level) => (
          <Level key={level} level={level} />
        ))}
      </div>
      <div>
        {leadIn && <p class="muted small">{styled(leadIn)}</p>}
        <p>{styled(text)}</p>
        {items?.map((item) => (
          <p key={item} class="requirement-item">
            {styled(item)}
          </p>
        ))}
        {condition && !text.includes(condition) && <p class="muted small">Condition: {styled(condition)}</p>}
      </div>
      <div class="list-aside small">
        <CitationLink citation={citation} quote={text} />
        <code class="muted">{id}</code>
      </div>
    </article>
  );
}

function styled(text: string): VNode {
  return <Text runs={runsOf(text, [])} />;
}
