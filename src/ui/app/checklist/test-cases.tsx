import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { ListedTest, TestedSection } from "../../../services/test-wording.ts";
import { filterTests } from "../../../tools/viewer/list-filters.ts";
import type { DataOf } from "../api.ts";
import { CitationLink } from "../components/citation-link.tsx";
import { AnswerNotes, Tally } from "../components/list-parts.tsx";
import { LongList } from "../components/long-list.tsx";
import { Empty } from "../components/states.tsx";

export function TestCases({ answer, text }: { answer: DataOf<"list_all_tests">; text?: string }): VNode {
  const rows = useMemo(() => filterTests(answer.tests.items, text), [answer, text]);
  return (
    <div class="scrolls" key={text}>
      <div class="row list-summary">
        <Tally shown={rows.length} total={answer.total} noun="test case" />
        <span class="muted">{answer.of}</span>
      </div>
      <AnswerNotes {...answer} />
      {rows.length === 0 && <Empty title="No test case fits">They come from the test suites in the library.</Empty>}
      <LongList rows={rows}>{(test, index) => <TestCase key={index} {...test} />}</LongList>
    </div>
  );
}

function TestCase({ id, title, citation, sections, selectedBy }: ListedTest): VNode {
  return (
    <article class="list-row test-case">
      <div>
        <h2 class="mono">{id}</h2>
        <p>{title}</p>
        <p class="small">
          <CitationLink citation={citation} quote={id} />
        </p>
      </div>
      <dl class="facts small">
        {sections.length > 0 && <dt>Cites</dt>}
        {sections.map((section) => (
          <Cited key={section.reference} {...section} />
        ))}
        <dt>ICS</dt>
        {selectedBy.length === 0 && <dd class="muted">Not in the suite's mapping table</dd>}
        {selectedBy.map(({ items, feature }, index) => (
          <dd key={items}>
            {index > 0 && "or "}
            {items || "always"} <span class="muted">{feature}</span>
          </dd>
        ))}
      </dl>
    </article>
  );
}

function Cited({ reference, citation, citedVersion }: TestedSection): VNode {
  const cited = citedVersion ? `${reference} of version ${citedVersion}` : reference;
  if (!citation) return <dd class="muted">{cited}, not found in the library</dd>;
  return (
    <dd>
      <CitationLink citation={citation} /> {citedVersion && <span class="muted">{cited}, matched by title</span>}
    </dd>
  );
}
