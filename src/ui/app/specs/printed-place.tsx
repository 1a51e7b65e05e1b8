import type { VNode } from "preact";
import type { Citation } from "../../../model/citation.ts";
import type { Place } from "../../../services/places.ts";
import { CitationLink } from "../components/citation-link.tsx";
import { Answered, Notes } from "../components/states.tsx";
import { setParams, useRoute } from "../router.ts";
import { useCall } from "../use-call.ts";
import { numberIn, placeHref } from "./links.ts";
import { MarkNote } from "./mark-note.tsx";
import { PageFrame } from "./page-frame.tsx";

interface PrintedPlaceProps {
  place: Place;
  /** Of the place that is likely to be shown next. */
  next?: Citation;
  /** The section's text is beside it, with its citation and the reader's doubts. */
  isBesideText?: boolean;
}

/** The page of a place, with its text marked. The address has `turned` once someone turns to another. */
export function PrintedPlace({ place, next, isBesideText }: PrintedPlaceProps): VNode {
  const turned = numberIn(useRoute().params.turned);
  const marks = useCall("locate_marks", place);
  const turnTo = (page: number): void => setParams({ turned: page }, { replace: true });
  return (
    <div class="pane">
      <Answered call={marks} keepsLast>
        {({ citation, page: first, boxes, outcome }) => {
          const page = turned ?? first;
          const markedPages = [...new Set(boxes.map((box) => box.page))];
          const others = markedPages.filter((other) => other !== page);
          return (
            <PageFrame
              query={{ spec: citation.file, page }}
              boxes={boxes}
              ahead={next?.page ? [{ spec: next.file, page: next.page }] : []}
              onTurn={turnTo}
              title={(picture) =>
                isBesideText ? (
                  picture && <CitationLink citation={picture.citation} />
                ) : (
                  <CitationLink citation={citation} href={placeHref(place)} />
                )
              }
              notes={() => (
                <>
                  {!isBesideText && <Notes notes={citation.readingProblems} />}
                  <MarkNote outcome={outcome} where="on the printed page" />
                  {others.length > 0 && (
                    <p class="page-others small">
                      The marked text is {markedPages.includes(page) && "also"} on
                      {others.map((other) => (
                        <button key={other} type="button" class="button small" onClick={() => turnTo(other)}>
                          page {other}
                        </button>
                      ))}
                    </p>
                  )}
                </>
              )}
            />
          );
        }}
      </Answered>
    </div>
  );
}
