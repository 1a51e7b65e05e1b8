import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { DocumentChoice } from "../../../services/browse.ts";
import { filterChanges } from "../../../tools/viewer/list-filters.ts";
import { type DataOf, download } from "../api.ts";
import { DocumentSelect, ExportButtons, ScopeSelects } from "../components/list-controls.tsx";
import { AnswerNotes, Tally } from "../components/list-parts.tsx";
import { LongList } from "../components/long-list.tsx";
import { Answered, Empty } from "../components/states.tsx";
import { TextFilter } from "../components/text-filter.tsx";
import { href, setParams, useRoute } from "../router.ts";
import { LibraryNote, useDocuments } from "../specs/documents.tsx";
import { useCall } from "../use-call.ts";
import { ChangeRow } from "./change-row.tsx";

const MAX_SUGGESTIONS = 12;

export function Screen(): VNode {
  const { from, to, section, role, kind, q: text } = useRoute().params;
  const kinds = useMemo(() => (kind ? kind.split(",") : []), [kind]);
  const asked = from && to ? { from, to, section, role } : undefined;
  const comparison = useCall("list_all_changes", asked);
  const listing = useDocuments({ onIndexed: comparison.error && comparison.reload });
  return (
    <>
      <div class="toolbar list-toolbar">
        <DocumentSelect label="From" param="from" choices={listing.choices} />
        <DocumentSelect label="To" param="to" choices={listing.choices} />
        {asked && (
          <>
            <ScopeSelects spec={asked.to} />
            <TextFilter label="Filter by text" />
            <ExportButtons
              fileName={`changes-${from}-${to}`}
              save={(format, name) => download("list_all_changes", { ...asked, kinds, text }, format, name)}
            />
          </>
        )}
      </div>
      <LibraryNote listing={listing} />
      {!asked && <Answered call={listing}>{({ documents }) => <Start documents={documents} />}</Answered>}
      <Answered call={comparison}>{(answer) => <Changes answer={answer} kinds={kinds} text={text} />}</Answered>
    </>
  );
}

function Start({ documents }: { documents: DocumentChoice[] }): VNode {
  const distinct = documents.filter(({ name }, index) => documents.findIndex((other) => other.name === name) === index);
  // Versions of one specification stand next to each other, the older first.
  const pairs = distinct.flatMap((to, index) => {
    const from = distinct[index - 1];
    return from?.family === to.family ? { from, to } : [];
  });
  return (
    <Empty title="Compare two versions" icon="document">
      <p>See what was added, removed and reworded, although sections were renumbered.</p>
      <div class="row compare-suggestions">
        {pairs.slice(0, MAX_SUGGESTIONS).map(({ from, to }) => (
          <a key={to.spec} class="button" href={href("compare", { from: from.spec, to: to.spec })}>
            {from.name} → {to.name}
          </a>
        ))}
      </div>
      {pairs.length > MAX_SUGGESTIONS && <p class="small">Choose any other two above.</p>}
      {pairs.length === 0 && <a href={href("library")}>Add two versions of a specification</a>}
    </Empty>
  );
}

function Changes({
  answer,
  kinds,
  text,
}: {
  answer: DataOf<"list_all_changes">;
  kinds: string[];
  text?: string;
}): VNode {
  const { items } = answer.changes;
  const rows = useMemo(() => filterChanges(items, kinds, text), [items, kinds, text]);
  const counts = { ...Object.fromEntries(kinds.map((kind) => [kind, 0])), ...answer.counts };
  const toggle = (kind: string): void =>
    setParams({ kind: (kinds.includes(kind) ? kinds.filter((own) => own !== kind) : [...kinds, kind]).join() });
  return (
    <div class="scrolls" key={text}>
      <div class="row list-summary list-toggles">
        <Tally shown={rows.length} total={items.length} noun="change" />
        {answer.scope && <span class="muted">in {answer.scope}</span>}
        {Object.entries(counts)
          .sort(([a], [b]) => a.localeCompare(b))
          .map(([kind, amount]) => (
            <button
              key={kind}
              type="button"
              class="button small"
              aria-pressed={kinds.includes(kind)}
              onClick={() => toggle(kind)}
            >
              {kind} <span class="muted">{amount}</span>
            </button>
          ))}
      </div>
      <AnswerNotes {...answer} />
      <div class="list-row change change-head">
        <span class="wide-only">Change</span>
        <h2>{answer.from}</h2>
        <h2>{answer.to}</h2>
      </div>
      {rows.length === 0 && <Empty title={items.length === 0 ? "No changes" : "No change fits the filters"} />}
      <LongList rows={rows}>{(change, index) => <ChangeRow key={index} {...change} />}</LongList>
      <p class="compare-limits muted small">
        Layout, numbering, moves of plain text, pictures, and front and back matter are not compared. The plain text of
        a section that was added or removed is listed when that section is chosen.
      </p>
    </div>
  );
}
