import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { formatCitation } from "../../../model/citation.ts";
import type { Place } from "../../../services/places.ts";
import type { SectionLink } from "../../../services/section-view.ts";
import { CopyButton, Select } from "../components/controls.tsx";
import { Icon } from "../components/icon.tsx";
import { Answered, ErrorNote } from "../components/states.tsx";
import { href, navigate, setParams, useRoute } from "../router.ts";
import { useCall } from "../use-call.ts";
import { Control } from "./control.tsx";
import { DocumentList, useDocuments } from "./documents.tsx";
import { placeHref, placeIn } from "./links.ts";
import { OutlineTree } from "./outline-tree.tsx";
import { PrintedPlace } from "./printed-place.tsx";
import { SectionArticle } from "./section-article.tsx";

export function Screen(): VNode {
  const { params } = useRoute();
  if (!params.spec) return <DocumentList />;
  return <Reader key={params.spec} place={placeIn(params)} wantsPage={params.view === "page"} />;
}

function Reader({ place, wantsPage }: { place: Place; wantsPage: boolean }): VNode {
  // The page tells which document of a file is meant. The outline stays until a section of another is shown.
  const [document, setDocument] = useState({ spec: place.spec, page: place.page });
  const outline = useCall("get_whole_outline", document);
  const section = useCall("get_section_blocks", place);
  const spec = outline.data?.spec ?? place.spec;
  const shownSpec = section.data?.sections[0]?.place.spec;
  useLayoutEffect(() => {
    if (outline.data && shownSpec && shownSpec !== spec) setDocument({ spec: shownSpec, page: place.page });
  }, [shownSpec]);
  const retry = (): void => {
    outline.reload();
    section.reload();
  };
  const { choices } = useDocuments({ chosen: spec, onIndexed: outline.error && retry });
  /** In a narrow window, the outline takes the text's place. */
  const [isAtOutline, setAtOutline] = useState(false);

  const view = section.data;
  const rows = outline.data?.rows ?? [];
  // The selection follows a key at once, before the text does.
  const named = rows.findIndex(({ name }) => name === place.section);
  const showsPage = wantsPage && view?.hasPictures;
  const onChoose = (position: number, by: "pointer" | "key"): void => {
    navigate(placeHref({ spec, section: rows[position]!.name }), { replace: by === "key" });
    if (by === "pointer" && rows[position + 1]?.parent !== position) setAtOutline(false);
  };

  return (
    <>
      <div class="toolbar">
        <button
          type="button"
          class="button reader-switch"
          aria-pressed={isAtOutline}
          onClick={() => setAtOutline(!isAtOutline)}
        >
          Outline
        </button>
        <Select
          label="Document"
          value={spec}
          choices={choices}
          onChange={(other) => navigate(href("read", { spec: other }))}
        />
        <span class="grow ellipsis muted">
          <span class="wide-only">{outline.data?.title}</span>
        </span>
        <span class="page-controls">
          <Step to={view?.previous} icon="left" label="Previous section" />
          <Step to={view?.next} icon="right" label="Next section" />
        </span>
        <a class="button wide-only" href={href("find", { spec })}>
          <Icon name="search" />
          Find in it
        </a>
        {view && <CopyButton text={formatCitation(view.citation)} label="Citation" />}
        {view?.hasPictures && (
          <button
            type="button"
            class="button"
            aria-pressed={wantsPage}
            onClick={() => setParams({ view: !wantsPage && "page", turned: undefined })}
          >
            <Icon name="document" />
            Page
          </button>
        )}
      </div>
      {outline.error ? (
        <ErrorNote message={outline.error.message} onRetry={retry} />
      ) : (
        <div class={isAtOutline ? "reader at-outline" : "reader"}>
          <nav class="pane reader-outline" aria-label="Sections">
            <Answered call={outline}>
              {() => <OutlineTree rows={rows} current={named >= 0 ? named : view?.position} onChoose={onChoose} />}
            </Answered>
          </nav>
          <div class={showsPage ? "split" : "pane"}>
            <div class="pane">
              <Answered call={section} keepsLast>
                {(data) => <SectionArticle view={data} />}
              </Answered>
            </div>
            {showsPage && <PrintedPlace place={place} isBesideText />}
          </div>
        </div>
      )}
    </>
  );
}

function Step({ to, icon, label }: { to?: SectionLink; icon: "left" | "right"; label: string }): VNode {
  const go = to && ((): void => navigate(placeHref(to.place)));
  return <Control icon={icon} label={label} onClick={go} />;
}
