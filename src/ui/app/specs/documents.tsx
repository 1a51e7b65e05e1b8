/** The documents to choose from. */
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { DocumentChoice } from "../../../services/browse.ts";
import { count } from "../../../services/wording.ts";
import type { DataOf } from "../api.ts";
import type { Choice } from "../components/controls.tsx";
import { Icon } from "../components/icon.tsx";
import { Answered } from "../components/states.tsx";
import { href } from "../router.ts";
import { type Calling, useCall } from "../use-call.ts";

const WHILE_INDEXING_MS = 2000;

type DocumentListing = Calling<DataOf<"list_document_choices">> & { choices: Choice[] };

interface ListingOptions {
  /** Is offered too if it is none of their names, as "hfp@1.9" in an address that was typed. */
  chosen?: string;
  /** Is called now and then while documents are being read, and once after that. */
  onIndexed?(): void;
}

export function useDocuments({ chosen, onIndexed }: ListingOptions = {}): DocumentListing {
  const listing = useCall(
    "list_document_choices",
    {},
    { againAfterMs: ({ isIndexing }) => (isIndexing ? WHILE_INDEXING_MS : undefined) },
  );
  const wasIndexing = useRef(false);
  useEffect(() => {
    if (wasIndexing.current) onIndexed?.();
    wasIndexing.current = listing.data?.isIndexing ?? false;
  }, [listing.data]);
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

/** Says why documents are missing, and leads to the library. */
export function LibraryNote({ listing: { data } }: { listing: DocumentListing }): VNode | null {
  if (!data || (!data.isIndexing && data.documents.some(({ isBuiltIn }) => !isBuiltIn))) return null;
  const [state, action] = data.isIndexing
    ? ["Some documents are still being read.", "See the progress"]
    : ["Your library has no documents yet.", "See how to begin"];
  return (
    <div class="note info library-note" role="note">
      <Icon name="info" />
      <p>
        {state} <a href={href("library")}>{action}</a>.
      </p>
    </div>
  );
}

export function DocumentList(): VNode {
  const listing = useDocuments();
  return (
    <>
      <LibraryNote listing={listing} />
      <Answered call={listing}>
        {({ documents }) => (
          <div class="sheet stack">
            <h2>{documents.length > 0 ? "Choose a document" : "There is nothing to read yet"}</h2>
            <ul class="spec-cards">
              {documents.map((document) => (
                <DocumentCard key={document.spec} {...document} />
              ))}
            </ul>
          </div>
        )}
      </Answered>
    </>
  );
}

function DocumentCard({ spec, name, title, file, pages, sections, isBuiltIn }: DocumentChoice): VNode {
  return (
    <li>
      <a class="card" href={href("read", { spec })}>
        <strong>{name}</strong>
        <span>{title}</span>
        <span class="small muted">
          {pages > 0 ? count(pages, "page") : count(sections, "section")} · {isBuiltIn ? "built in" : file}
        </span>
      </a>
    </li>
  );
}
