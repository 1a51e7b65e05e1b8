import type { VNode } from "preact";
import type { Citation } from "../../../model/citation.ts";
import type { Place } from "../../../services/places.ts";
import { CitationLink } from "../components/citation-link.tsx";
import { Answered } from "../components/states.tsx";
import { useCall } from "../use-call.ts";
import { placeHref } from "./links.ts";
import { PrintedPlace } from "./printed-place.tsx";
import { SectionArticle } from "./section-article.tsx";

interface Listed {
  place: Place;
  citation: Citation;
  hasPictures: boolean;
}

/** What stands beside a list: the printed page of its selected entry, or the section if there is none. */
export function Preview({ selected, next }: { selected: Listed; next?: Listed }): VNode {
  if (!selected.hasPictures) return <SectionPreview place={selected.place} />;
  return <PrintedPlace place={selected.place} next={next?.hasPictures ? next.citation : undefined} />;
}

function SectionPreview({ place }: { place: Place }): VNode {
  const section = useCall("get_section_blocks", place);
  return (
    <div class="pane">
      <Answered call={section} keepsLast>
        {(view) => (
          <>
            <div class="toolbar page-tools">
              <CitationLink citation={view.citation} href={placeHref(place)} />
            </div>
            <SectionArticle view={view} />
          </>
        )}
      </Answered>
    </div>
  );
}
