import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { READ_KINDS } from "../../../documents/formats.ts";
import type { DataOf } from "../api.ts";
import { DropZone } from "../components/drop-zone.tsx";
import { Answered } from "../components/states.tsx";
import { useSetup } from "../setup.ts";
import { useCall } from "../use-call.ts";
import { AdditionList, type Additions, useAdditions } from "./additions.tsx";
import { DocumentTable } from "./document-table.tsx";
import { IndexProgress, UnreadFiles } from "./index-state.tsx";
import { Welcome } from "./welcome.tsx";

type Status = DataOf<"check_index_status">;

const POLL_MS = { busy: 400, idle: 2000 };

export function Screen(): VNode {
  const againAfterMs = ({ progress }: Status): number => (progress ? POLL_MS.busy : POLL_MS.idle);
  const status = useCall("check_index_status", {}, { againAfterMs });
  const additions = useAdditions(status.reload);
  return (
    <div class="sheet stack library">
      <Answered call={status}>
        {(data) =>
          isEmpty(data) ? (
            <Welcome additions={additions} folders={data.folders} problems={data.problems}>
              <AddDocuments additions={additions} />
            </Welcome>
          ) : (
            <Contents status={data} additions={additions} onChange={status.reload} />
          )
        }
      </Answered>
    </div>
  );
}

function isEmpty({ fresh, new: added, changed, failed, unread }: Status): boolean {
  return [fresh, added, changed, failed, unread].every((files) => files.length === 0);
}

function Contents(props: { status: Status; additions: Additions; onChange(): void }): VNode {
  const { status, additions, onChange } = props;
  const list = useCall("list_document_choices", {});
  // A changed file, or what OCR has read, changes the list and not its length.
  useEffect(list.reload, [status.documents, status.fresh.length, status.progress?.phase]);
  return (
    <>
      <IndexProgress status={status} />
      <AddDocuments additions={additions} />
      <UnreadFiles status={status} onRetried={onChange} />
      <Answered call={list}>
        {({ documents }) => <DocumentTable documents={documents} doubts={status.doubtful} />}
      </Answered>
    </>
  );
}

function AddDocuments({ additions }: { additions: Additions }): VNode {
  const { readOnly, isTeamServer } = useSetup();
  if (isTeamServer) return <p class="muted">Whoever runs this server adds its documents.</p>;
  if (readOnly) return <p class="muted">With --read-only, documents cannot be added here.</p>;
  return (
    <>
      <DropZone label="Choose files" multiple onFiles={additions.addFiles}>
        <h3>Drop specifications here</h3>
        <p class="muted">{READ_KINDS}. They are copied into your library, and stay on this machine.</p>
      </DropZone>
      <AdditionList additions={additions} />
    </>
  );
}
