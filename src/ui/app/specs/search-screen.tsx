import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { ListedResult } from "../../../services/browse.ts";
import type { DataOf } from "../api.ts";
import { CitationLink } from "../components/citation-link.tsx";
import { Answered, Empty, Message, Notes } from "../components/states.tsx";
import { href, useRoute } from "../router.ts";
import { useCall } from "../use-call.ts";
import { placeHref } from "./links.ts";
import { Preview } from "./preview.tsx";
import { QueryBar, select, stepByKey, useSelected } from "./query-bar.tsx";
import { Text } from "./text.tsx";

type Found = DataOf<"search_as_typed">;

export function Screen(): VNode {
  const { q = "", spec } = useRoute().params;
  const query = q.trim();
  const search = useCall("search_as_typed", query ? { query, spec } : undefined);
  const results = search.data?.results ?? [];
  const selected = useSelected(results.length);
  const opens = results[selected] && placeHref(results[selected].place);
  return (
    <>
      <QueryBar label="Search the specifications" param="q" answer={search} count={results.length} opens={opens} />
      {!query && <Introduction />}
      <Answered call={search} keepsLast>
        {(found) =>
          results.length === 0 ? (
            <NothingFound found={found} findHref={href("find", { text: query, spec })} />
          ) : (
            <div class="split spec-listing" aria-busy={search.loading}>
              <Results found={found} selected={selected} />
              <Preview selected={results[selected]!} next={results[selected + 1]} />
            </div>
          )
        }
      </Answered>
    </>
  );
}

function Introduction(): VNode {
  return (
    <Empty title="Search the specifications" icon="search">
      <p>Ask a question, or type keywords, a value such as 0x81, a command or a "quoted phrase".</p>
      <p class="small">
        <kbd>↑</kbd> <kbd>↓</kbd> choose a result, <kbd>Enter</kbd> opens it, and <kbd>/</kbd> comes back here.
      </p>
    </Empty>
  );
}

function NothingFound({ found, findHref }: { found: Found; findHref: string }): VNode {
  return (
    <Empty title="Nothing matches" icon="search">
      <p>
        Try other words, or <a href={findHref}>find these letters within words</a>.
      </p>
      <div class="stack small">
        {[...found.doubts, ...found.notes].map((note) => (
          <Message key={note} text={note} />
        ))}
      </div>
    </Empty>
  );
}

function Results({
  found: { results, doubts, notes, completedTo },
  selected,
}: {
  found: Found;
  selected: number;
}): VNode {
  const list = useRef<HTMLOListElement>(null);
  useLayoutEffect(() => {
    if (selected > 0) list.current!.children[selected]?.scrollIntoView({ block: "nearest" });
    else list.current!.parentElement!.scrollTop = 0;
  }, [selected, results]);
  const onKeyDown = (event: KeyboardEvent): void => {
    const index = stepByKey(event, selected, results.length);
    if (index !== undefined) list.current!.children[index]!.querySelector("a")!.focus();
  };
  return (
    <div class="scrolls">
      {completedTo && (
        <p class="results-completed small muted">
          Showing results for <strong>{completedTo}</strong>
        </p>
      )}
      <Notes notes={doubts} />
      <ol ref={list} class="results" aria-label="Results" onKeyDown={onKeyDown}>
        {results.map((result, index) => (
          <Result
            key={JSON.stringify(result.place)}
            result={result}
            isSelected={index === selected}
            onSelect={() => select(index)}
          />
        ))}
      </ol>
      <footer class="results-notes small muted">
        {notes.map((note) => (
          <Message key={note} text={note} />
        ))}
      </footer>
    </div>
  );
}

function Result({
  result,
  isSelected,
  onSelect,
}: {
  result: ListedResult;
  isSelected: boolean;
  onSelect(): void;
}): VNode {
  const { place, citation, quote, errata } = result;
  const selectable = { onClick: onSelect, onFocusIn: onSelect };
  return (
    <li aria-current={isSelected || undefined} {...selectable}>
      <h2>{citation.path.at(-1)}</h2>
      <CitationLink citation={citation} href={placeHref(place)} />
      {citation.readingProblems && (
        <span class="badge warning" title={citation.readingProblems.join("\n")}>
          May be misread
        </span>
      )}
      <blockquote>
        {quote.map(({ label, runs }) => (
          <span>
            {label && <span class="muted">{label}: </span>}
            <Text runs={runs} />{" "}
          </span>
        ))}
      </blockquote>
      <Notes notes={errata} />
    </li>
  );
}
