import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { READ_KINDS } from "../../../documents/formats.ts";
import { messageOf } from "../../../model/errors.ts";
import { count, percent } from "../../../services/wording.ts";
import { call, type DataOf } from "../api.ts";
import { ErrorNote, Notes } from "../components/states.tsx";

type Status = DataOf<"check_index_status">;

const PHASES = { keywords: "Reading documents", embeddings: "Preparing search by meaning", scans: "Reading scans" };

export function IndexProgress({ status }: { status: Status }): VNode {
  const { documents, folders, progress, embeddings, problems } = status;
  return (
    <>
      <div class="row">
        <div class="grow">
          <h2>{count(documents, "document")}</h2>
          <p class="muted library-path">{folders.join(", ")}</p>
        </div>
        {!progress && problems.length === 0 && <span class="badge success">Up to date</span>}
      </div>
      {progress && (
        <div class="card library-progress">
          <h3>{PHASES[progress.phase]}</h3>
          <span class="muted">
            {progress.message} · {percent(progress.share)}
          </span>
          <progress aria-label={PHASES[progress.phase]} value={progress.share} />
        </div>
      )}
      <Notes notes={problems} />
      {embeddings.unavailable && <Notes tone="info" notes={[`Search is by keyword only. ${embeddings.unavailable}`]} />}
    </>
  );
}

/** What could not be read, and why. */
export function UnreadFiles({ status, onRetried }: { status: Status; onRetried(): void }): VNode | null {
  const [error, setError] = useState<string>();
  const files = [
    ...status.failed,
    ...status.scans.map(({ file, pages, obstacle }) => ({
      file,
      reason: `${count(pages, "scanned page")}. ${obstacle ?? "OCR is still to come."}`,
    })),
    ...status.unread.map((file) => ({ file, reason: `specwire reads ${READ_KINDS}.` })),
  ];
  if (files.length === 0) return null;
  const retry = (): void => {
    setError(undefined);
    call("refresh_index", {}).then(onRetried, (failure) => setError(messageOf(failure)));
  };
  return (
    <section class="stack" aria-label="Not read">
      <div class="row">
        <h3 class="grow">
          Not read <span class="badge danger">{files.length}</span>
        </h3>
        {status.failed.length > 0 && (
          <button type="button" class="button" onClick={retry}>
            Try again
          </button>
        )}
      </div>
      {error && <ErrorNote message={error} />}
      <div class="library-unread" tabIndex={0}>
        <table class="table">
          <thead>
            <tr>
              <th>File</th>
              <th>Why</th>
            </tr>
          </thead>
          <tbody>
            {files.map(({ file, reason }) => (
              <tr key={file}>
                <td class="library-path">{file}</td>
                <td class="library-path">{reason}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </section>
  );
}
