import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { formatCitation } from "../../../model/citation.ts";
import { count } from "../../../services/wording.ts";
import type { DataOf } from "../api.ts";
import { Answered, Empty, Notes } from "../components/states.tsx";
import { VirtualList } from "../components/virtual-list.tsx";
import { hrefWith, navigate, useRoute } from "../router.ts";
import { useCall } from "../use-call.ts";
import { numberIn, placeHref } from "./links.ts";
import { Preview } from "./preview.tsx";
import { QueryBar, select } from "./query-bar.tsx";
import { Text } from "./text.tsx";

type Found = DataOf<"list_occurrences">;

const ROW_HEIGHT = 68;
/** Windows begin every so many rows and are twice as long, so that one always holds all that is in view. */
const STRIDE = 50;

export function Screen(): VNode {
  const { text: typed = "", spec, n } = useRoute().params;
  const text = typed.trim();
  const question = JSON.stringify([text, spec]);
  const wanted = (numberIn(n) ?? 1) - 1;
  const windowAt = (row: number) => ({ text, spec, offset: row - (row % STRIDE), limit: 2 * STRIDE });

  // The selected row may be far from those in view.
  const atSelected = useCall("list_occurrences", text ? windowAt(wanted) : undefined);
  const [scrolled, setScrolled] = useState({ question, row: 0 });
  const firstRow = scrolled.question === question ? scrolled.row : wanted;
  const isApart = text && windowAt(firstRow).offset !== windowAt(wanted).offset;
  const inView = useCall("list_occurrences", isApart ? windowAt(firstRow) : undefined);

  const found = atSelected.data;
  // An old address can name an occurrence that is gone.
  useLayoutEffect(() => {
    if (found && found.total > 0 && wanted >= found.total && !atSelected.loading) select(found.total - 1);
  }, [found, wanted]);
  const rows = useMemo(() => new Map<number, Found["occurrences"][number]>(), [found?.text, found?.total, spec]);
  for (const { data, loading } of [atSelected, inView]) {
    if (data && !loading)
      data.occurrences.forEach((occurrence, index) => void rows.set(data.offset + index, occurrence));
  }
  const selected = rows.get(wanted) ?? found?.occurrences[0];
  const opens = selected && placeHref(selected.place);

  return (
    <>
      <QueryBar label="Find a literal text" param="text" answer={atSelected} count={found?.total ?? 0} opens={opens} />
      {!text && (
        <Empty title="Find every occurrence" icon="search">
          <p>The text is matched in any case, within words, and across line breaks and hyphens.</p>
        </Empty>
      )}
      <Answered call={inView.error ? inView : atSelected} keepsLast>
        {(data) =>
          data.total === 0 ? (
            <Empty title="No occurrence" icon="search">
              <p>It is in none of {count(data.searched, "document")}. Try a shorter part of it.</p>
              <Notes notes={[...data.notes, ...data.readingProblems]} />
            </Empty>
          ) : (
            <div class="split spec-listing" aria-busy={atSelected.loading}>
              <div class="pane">
                <Summary found={data} />
                <VirtualList
                  key={data.text}
                  label="Occurrences"
                  class="occurrences"
                  count={data.total}
                  rowHeight={ROW_HEIGHT}
                  selected={wanted}
                  onSelect={select}
                  onRange={(row) => setScrolled({ question, row })}
                  onKeyDown={({ key }) => key === "Enter" && opens && navigate(opens)}
                  renderRow={(index) => <Row occurrence={rows.get(index)} />}
                />
              </div>
              {selected && <Preview selected={selected} next={rows.get(wanted + 1)} />}
            </div>
          )
        }
      </Answered>
    </>
  );
}

function Summary({ found: { total, documents, notes, readingProblems } }: { found: Found }): VNode {
  const gaps = [...notes, ...readingProblems];
  return (
    <details class="find-summary">
      <summary>
        <span role="status">
          <strong>{count(total, "occurrence")}</strong> in{" "}
          {documents.length > 1 ? count(documents.length, "document") : documents[0]!.name}
        </span>
        {gaps.length > 0 && <span class="badge warning">{count(gaps.length, "note")}</span>}
      </summary>
      <div class="row">
        {documents.map(({ spec, name, count: amount }) => (
          <a key={spec} href={hrefWith({ spec, n: undefined, turned: undefined })}>
            {name} <span class="count">{amount}</span>
          </a>
        ))}
      </div>
      <Notes notes={gaps} />
    </details>
  );
}

function Row({ occurrence }: { occurrence?: Found["occurrences"][number] }): VNode {
  if (!occurrence) return <span class="muted">Loading…</span>;
  const { citation, context } = occurrence;
  return (
    <div class="grow">
      <div class="small ellipsis">
        <strong>{formatCitation(citation)}</strong>{" "}
        <span class="muted">
          {citation.section && !citation.unnumbered && citation.path.at(-1)!.replace(citation.section, "")}
        </span>
      </div>
      <p>
        <Text runs={context} />
      </p>
    </div>
  );
}
