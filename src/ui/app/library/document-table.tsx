import type { VNode } from "preact";
import { documentName } from "../../../model/citation.ts";
import { count, someOf } from "../../../services/wording.ts";
import type { DataOf } from "../api.ts";
import { SearchField } from "../components/controls.tsx";
import { href, setParams, useRoute } from "../router.ts";

type List = DataOf<"list_library">;
type Doubts = DataOf<"check_index_status">["doubtful"];

export function DocumentTable({ list, doubts }: { list: List; doubts: Doubts }): VNode | null {
  const { q: filter = "" } = useRoute().params;
  if (list.total === 0) return null;
  const wanted = filter.trim().toLowerCase();
  const shown = list.documents.filter((document) =>
    [documentName(document), document.title, document.file].some((text) => text.toLowerCase().includes(wanted)),
  );
  const doubtsByFile = new Map(doubts.map(({ file, problems }) => [file, problems.map(({ message }) => message)]));
  return (
    <section class="stack" aria-label="Documents">
      <div class="row">
        <SearchField
          label="Filter the documents"
          value={filter}
          onChange={(q) => setParams({ q }, { replace: true })}
        />
      </div>
      <table class="table">
        <thead>
          <tr>
            <th>Cited as</th>
            <th>Title and file</th>
            <th class="number">Pages</th>
            <th class="number wide-only">Sections</th>
          </tr>
        </thead>
        <tbody>
          {shown.map((document) => (
            <DocumentRow key={document.file} document={document} doubts={doubtsByFile.get(document.file)} />
          ))}
        </tbody>
      </table>
      {shown.length === 0 && <p class="muted">No document's name, title or file holds that.</p>}
    </section>
  );
}

function DocumentRow({ document, doubts }: { document: List["documents"][number]; doubts?: string[] }): VNode {
  const { file, chapters, copies, title, pages, sections } = document;
  return (
    <tr>
      <th scope="row" class="library-name">
        <a href={href("read", { spec: file })}>{documentName(document)}</a>
      </th>
      <td class="library-path">
        {title}
        <p class="muted small">
          {chapters ? someOf(chapters, 4) : file}
          {copies.length > 0 && ` (same as ${someOf(copies, 3)})`}
        </p>
        {doubts && (
          <details class="library-doubts small">
            <summary>{count(doubts.length, "place")} may be misread</summary>
            <ul>
              {doubts.map((message) => (
                <li key={message}>{message}</li>
              ))}
            </ul>
          </details>
        )}
      </td>
      <td class="number">{pages ? pages.toLocaleString("en") : "–"}</td>
      <td class="number wide-only">{sections.toLocaleString("en")}</td>
    </tr>
  );
}
