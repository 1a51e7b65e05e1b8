import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { fileNameOf } from "../../../tools/wire/analysis-text.ts";
import { download } from "../api.ts";
import { DropZone } from "../components/drop-zone.tsx";
import { Icon } from "../components/icon.tsx";
import { ErrorNote, Loading } from "../components/states.tsx";
import { href, navigate, useRoute } from "../router.ts";
import { upload } from "../server.ts";
import { useSetup } from "../setup.ts";
import { Store, useStore } from "../store.ts";
import type { Report, Source } from "./capture.ts";
import { CaptureView } from "./capture-view.tsx";
import { Decoding } from "./decoding.tsx";
import { type Task, useTask } from "./use-task.ts";

/** The captures that were opened, with their keys. Those are held only here: never in a URL, and never stored. */
const opened = new Store(new Map<string, Source>());

export function Screen(): VNode {
  const { file } = useRoute().params;
  const opening = useTask();
  const open = ([dropped]: File[]): void =>
    dropped && opening.run(async () => navigate(href("captures", { file: await upload(dropped) })));
  if (opening.isBusy) return <Loading />;
  return file ? (
    <Opened key={file} file={file} opening={opening} onFiles={open} />
  ) : (
    <Start opening={opening} onFiles={open} />
  );
}

interface OpeningProps {
  opening: Task;
  onFiles(files: File[]): void;
}

function Start({ opening, onFiles }: OpeningProps): VNode {
  const { exampleCaptures, isTeamServer } = useSetup();
  const [path, setPath] = useState("");
  const recent = [...opened.get().keys()].filter((each) => !exampleCaptures.some(({ path }) => path === each));
  const onSubmit = (event: Event): void => {
    event.preventDefault();
    // "Copy as path" puts quotes around it.
    navigate(href("captures", { file: path.trim().replace(/^(["'])(.*)\1$/, "$2") }));
  };
  return (
    <div class="sheet stack capture-start">
      <h2>Open a capture</h2>
      {opening.error && <ErrorNote message={opening.error} />}
      <DropZone label="Choose a capture" onFiles={onFiles}>
        <b>Drop a file anywhere on this page</b>
        <p class="muted">
          btsnoop, pcap, pcapng, PacketLogger, btmon's text or an Android bug report, also compressed.
        </p>
      </DropZone>
      <form class="row" onSubmit={onSubmit}>
        <input
          class="grow"
          aria-label="Path of a capture"
          placeholder={isTeamServer ? "Or type its path on the server" : "Or type its path"}
          required
          spellcheck={false}
          value={path}
          onInput={(event) => setPath(event.currentTarget.value)}
        />
        <button type="submit" class="button">
          Open
        </button>
      </form>
      <Files title="Opened before" paths={recent} />
      <Files title="Examples" paths={exampleCaptures.map(({ path }) => path)} />
    </div>
  );
}

function Files({ title, paths }: { title: string; paths: string[] }): VNode | null {
  if (paths.length === 0) return null;
  return (
    <section class="capture-files">
      <h3>{title}</h3>
      {paths.map((path) => (
        <a key={path} class="row" href={href("captures", { file: path })} title={path}>
          <Icon name="wave" />
          <span class="ellipsis grow">{fileNameOf(path)}</span>
        </a>
      ))}
    </section>
  );
}

function Opened({ file, opening, onFiles }: OpeningProps & { file: string }): VNode {
  const source = useStore(opened).get(file) ?? { filepath: file };
  const remember = (changed: Source): void => opened.set(new Map(opened.get()).set(file, changed));
  useEffect(() => remember(source), []);
  const saving = useTask();
  const save = (): void =>
    saving.run(() => download("export_capture_page", source, "html", `${fileNameOf(file)}.html`));
  const error = opening.error ?? saving.error;

  const actions = (report: Report | undefined): VNode => (
    <>
      <button type="button" class="button" disabled={!report || saving.isBusy} onClick={save}>
        <Icon name="download" />
        {saving.isBusy ? "Saving…" : "Save as HTML"}
      </button>
      <a class="button" href={href("captures")}>
        Open another
      </a>
    </>
  );
  const banner = (report: Report | undefined): VNode => (
    <>
      {error && <ErrorNote message={error} />}
      <Decoding source={source} report={report} onChange={remember} onCapture={onFiles} />
    </>
  );
  return <CaptureView {...source} actions={actions} banner={banner} />;
}
