/** A printed page with its marks, and the controls to turn and enlarge it. */
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { formatCitation } from "../../../model/citation.ts";
import type { PageBox } from "../../../reading/pictures/printed-text.ts";
import { Answered } from "../components/states.tsx";
import { useSize } from "../components/use-size.ts";
import { Control } from "./control.tsx";
import { showMark } from "./show-mark.ts";
import { type PagePicture, type PictureArgs, pictureWidth, usePicture } from "./use-picture.ts";

export type PageQuery = Omit<PictureArgs, "width">;

interface PageFrameProps {
  query: PageQuery;
  /** In place of those that come with the picture. Those of other pages are left out. */
  boxes?: PageBox[];
  /** What is likely to be asked for next, besides the pages on either side. */
  ahead?: PageQuery[];
  onTurn(page: number, file: string): void;
  /** The start of the toolbar, and what goes below it. */
  title(picture: PagePicture | undefined): ComponentChildren;
  notes?(picture: PagePicture | undefined): ComponentChildren;
}

/** Of the pane's width. */
const ZOOMS = [0.5, 0.75, 1, 1.25, 1.5, 2, 3];
/** In CSS pixels: around the page, and the most that it takes unless enlarged. */
const [MARGIN, MAX_FITTED] = [16, 960];
/** In points, around a marked line. */
const PADDING = 1;

export function PageFrame({ query, boxes, ahead = [], onTurn, title, notes }: PageFrameProps): VNode {
  const scroller = useRef<HTMLElement>(null);
  const paneWidth = useSize(scroller, "clientWidth");
  const [zoom, setZoom] = useState(1);

  const cssWidth = Math.floor(zoom * Math.min(MAX_FITTED, paneWidth - 2 * MARGIN));
  const width = pictureWidth(cssWidth);
  const picture = usePicture(paneWidth > 0 ? { ...query, width } : undefined, (shown) => {
    const beside = neighbours(shown).map((page) => ({ spec: shown.citation.file, page, highlight: query.highlight }));
    return [...ahead, ...beside].map((next) => ({ ...next, width }));
  });
  const { data, loading } = picture;
  const page = query.page ?? data?.citation.page;
  // The last picture stays until the next is there, and other pages' marks must never lie on it.
  const isCurrent = !loading || (data?.citation.file === query.spec && data.citation.page === page && !query.figure);
  const marks = data && isCurrent ? (boxes ?? data.boxes).filter((box) => box.page === data.citation.page) : [];

  useLayoutEffect(() => {
    if (isCurrent) showMark(scroller.current!, scroller.current!.querySelector(".page-marks g:has(rect)"));
  }, [JSON.stringify(marks), data?.citation.file, data?.citation.page, cssWidth]);

  const turn = (step: number): (() => void) | undefined =>
    data && page && isWithin(data, page + step) ? () => onTurn(page + step, data.citation.file) : undefined;
  const enlarge = (step: number): (() => void) | undefined => {
    const next = ZOOMS[ZOOMS.indexOf(zoom) + step];
    return next ? () => setZoom(next) : undefined;
  };
  const onKeyDown = ({ key, ctrlKey, metaKey, altKey }: KeyboardEvent): void => {
    const arrows = zoom <= 1 && { ArrowLeft: turn(-1), ArrowRight: turn(1) };
    const actions: Record<string, (() => void) | undefined> = { ...arrows, "+": enlarge(1), "-": enlarge(-1) };
    if (!ctrlKey && !metaKey && !altKey) actions[key]?.();
  };
  const focusable = { tabIndex: 0, onKeyDown };

  return (
    <div class="pane page-frame">
      <div class="toolbar page-tools">
        <div class="grow">{title(data)}</div>
        <span class="page-controls">
          <Control icon="left" label="Previous page" onClick={turn(-1)} />
          <span class="small muted number">{page && data ? `${page} / ${data.pages.lastPage}` : ""}</span>
          <Control icon="right" label="Next page" onClick={turn(1)} />
          <Control icon="minus" label="Zoom out" onClick={enlarge(-1)} />
          <button type="button" class="button quiet small number" title="Fit the width" onClick={() => setZoom(1)}>
            {100 * zoom}%
          </button>
          <Control icon="plus" label="Zoom in" onClick={enlarge(1)} />
        </span>
      </div>
      {notes?.(data)}
      <section ref={scroller} class="scrolls page-desk" aria-label="Printed page" aria-busy={loading} {...focusable}>
        <Answered call={picture} keepsLast>
          {(shown) => <Paper picture={shown} marks={marks} cssWidth={cssWidth} />}
        </Answered>
      </section>
    </div>
  );
}

function Paper({ picture, marks, cssWidth }: { picture: PagePicture; marks: PageBox[]; cssWidth: number }): VNode {
  const { image, width, height, area, citation, caption } = picture;
  const viewBox = [area.left, area.top, area.right - area.left, area.bottom - area.top].join(" ");
  return (
    <div class="paper" style={{ width: `${cssWidth}px`, aspectRatio: `${width} / ${height}` }}>
      <img src={image} alt={caption ?? formatCitation(citation)} />
      <svg class="page-marks" viewBox={viewBox} preserveAspectRatio="none" aria-hidden="true">
        <g>
          {marks.map(({ left, top, right, bottom }) => (
            <rect
              key={`${left} ${top}`}
              x={left - PADDING}
              y={top - PADDING}
              width={right - left + 2 * PADDING}
              height={bottom - top + 2 * PADDING}
              rx={PADDING}
            />
          ))}
        </g>
      </svg>
    </div>
  );
}

function neighbours(picture: PagePicture): number[] {
  const { page } = picture.citation;
  return [page + 1, page - 1].filter((other) => isWithin(picture, other));
}

function isWithin({ pages }: PagePicture, page: number): boolean {
  return pages.page <= page && page <= pages.lastPage;
}
