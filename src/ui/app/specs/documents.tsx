/** The documents to choose from. */
import type { VNode } from "preact";
import type { DocumentChoice } from "../../../services/browse.ts";
import { count } from "../../../services/wording.ts";
import type { DataOf } from "../api.ts";
import type { Choice } from "../components/controls.tsx";
import { Answered, Empty } from "../components/states.tsx";
import { href } from "../router.ts";
import { type Calling, useCall } from "../use-call.ts";

const WHILE_INDEXING_MS = 2000;

/** @param chosen is offered too if it is none of their names, as "hfp@1.9" in an address that was typed */
export function useDocuments(chosen?: string): Calling<DataOf<"list_document_choices">> & { choices: Choice[] } {
  const listing = useCall(
    "list_document_choices",
    {},
    { againAfterMs: ({ isIndexing }) => (isIndexing ? WHILE_INDEXING_MS : undefined) },
  );
  const documents = listing.data?.documents ?? [];
  const choices = documents.map((document) => ({ value: document.spec, label: labelOf(document, documents) }));
  if (chosen && !choices.some(({ value }) => value === chosen)) choices.unshift({ value: chosen, label: chosen });
  return { ...listing, choices };
}

function labelOf(document: DocumentChoice, all: DocumentChoice[]): string {
  if (document.isBuiltIn) return `${document.name} (built in)`;
  const hasNamesake = all.some((other) => other !== document && other.name === document.name);
  return hasNamesake ? `${document.name} (${document.file})` : document.name;
}

export function DocumentList(): VNode {
  return (
    <Answered call={useDocuments()}>
      {({ documents }) =>
        documents.length === 0 ? (
          <Empty title="There is nothing to read yet" icon="document">
            <a href={href("library")}>Add a specification</a>
          </Empty>
        ) : (
          <div class="sheet stack">
            <h2>Choose a document</h2>
            <ul class="spec-cards">
              {documents.map(({ spec, name, title, file, pages, sections, isBuiltIn }) => (
                <li key={spec}>
                  <a class="card" href={href("read", { spec })}>
                    <strong>{name}</strong>
                    <span>{title}</span>
                    <span class="small muted">
                      {pages > 0 ? count(pages, "page") : count(sections, "section")} · {isBuiltIn ? "built in" : file}
                    </span>
                  </a>
                </li>
              ))}
            </ul>
          </div>
        )
      }
    </Answered>
  );
}
