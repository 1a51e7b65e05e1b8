import type { VNode } from "preact";
import type { DocumentChoice } from "../../../services/browse.ts";
import { count, someOf } from "../../../services/wording.ts";
import type { DataOf } from "../api.ts";
import { TextFilter } from "../components/text-filter.tsx";
import { href, useRoute } from "../router.ts";

type Doubts = DataOf<"check_index_status">["doubtful"];

export function DocumentTable({ documents, doubts }: { documents: DocumentChoice[]; doubts: Doubts }): VNode | null {
  const { q: filter = "" } = useRoute().params;
  const own = documents.filter(({ isBuiltIn }) => !isBuiltIn);
  if (own.length === 0) return null;
  const wanted = filter.trim().toLowerCase();
  const shown = own.filter(({ name, title, file, chapters = [], copies }) =>
    [name, title, file, ...chapters, ...copies].some((text) => text.toLowerCase().includes(wanted)),
  );
  const doubtsByFile = new Map(doubts.map(({ file, problems }) => [file, problems.map(({ message }) => message)]));
  return (
    <section class="stack" aria-label="Documents">
      <div class="row">
        <TextFilter label="Filter the documents" />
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
            <DocumentRow key={document.spec} document={document} doubts={doubtsByFile.get(document.file)} />
          ))}
        </tbody>
      </table>
      {shown.length === 0 && <p class="muted">No document's name, title or file holds that.</p>}
    </section>
  );
}

function DocumentRow({ document, doubts }: { document: DocumentChoice; doubts?: string[] }): VNode {
  const { spec, name, file, chapters, copies, title, pages, sections } = document;
  return (
    <tr>
      <th scope="row" class="library-name">
        <a href={href("read", { spec })}>{name}</a>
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
