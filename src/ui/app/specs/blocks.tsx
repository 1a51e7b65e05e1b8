/** A section's paragraphs, lists, listings, tables and figures. */
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { LaidBlock } from "../../../reading/marks/section-text.ts";
import type { Runs, ShownSection } from "../../../services/section-view.ts";
import { Answered } from "../components/states.tsx";
import { placeHref } from "./links.ts";
import { plainText, Text } from "./text.tsx";
import { pictureWidth, usePicture } from "./use-picture.ts";

type Block<Kind> = Extract<LaidBlock<Runs>, { kind: Kind }>;

/** "•", "a)", "12." */
const MARKER = /^\S{1,5} /;
/** In CSS pixels: the column's width, and a page's in points. */
const [COLUMN, USUAL_PAGE] = [760, 612];

export function Blocks({ section }: { section: ShownSection }): VNode {
  const { blocks } = section;
  const show = (block: LaidBlock<Runs>, index: number): VNode | null => {
    switch (block.kind) {
      case "item": {
        if (blocks[index - 1]?.kind === "item") return null;
        const end = blocks.findIndex(({ kind }, at) => at > index && kind !== "item");
        return <List items={blocks.slice(index, end < 0 ? undefined : end) as Block<"item">[]} />;
      }
      case "table":
        return <Table table={block} />;
      case "figure":
        return <Figure figure={block} section={section} />;
      case "code":
        return (
          <pre>
            <Text runs={block.text} />
          </pre>
        );
      default:
        return (
          <p>
            <Text runs={block.text} />
          </p>
        );
    }
  };
  return <>{blocks.map(show)}</>;
}

/** Each item keeps the document's own marker, by which other text may refer to it. */
function List({ items }: { items: Block<"item">[] }): VNode {
  const showItem = ({ text: [first, ...rest], depth }: Block<"item">): VNode => {
    const marker = MARKER.exec(first?.text ?? "")?.[0] ?? "";
    return (
      <li style={{ "--depth": depth }}>
        <span class="list-marker">{marker}</span>
        <span>
          <Text runs={first ? [{ ...first, text: first.text.slice(marker.length) }, ...rest] : []} />
        </span>
      </li>
    );
  };
  return <ul>{items.map(showItem)}</ul>;
}

function Table({ table: { caption, header, rows, notes } }: { table: Block<"table"> }): VNode {
  // A wide table scrolls, also by keyboard.
  const focusable = { tabIndex: 0, role: "group", "aria-label": plainText(caption) || "Table" } as const;
  return (
    <figure>
      <Caption runs={caption} />
      <div class="table-scroller" {...focusable}>
        <table>
          {header.length > 0 && (
            <thead>
              <tr>
                {header.map((cell) =>
                  cell.length > 0 ? (
                    <th scope="col">
                      <Text runs={cell} />
                    </th>
                  ) : (
                    <td />
                  ),
                )}
              </tr>
            </thead>
          )}
          <tbody>
            {rows.map((cells) => (
              <tr>
                {cells.map(({ text, columns }) => (
                  <td colSpan={columns > 1 ? columns : undefined}>
                    <Text runs={text} />
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {notes.map((note) => (
        <p class="table-note">
          <Text runs={note} />
        </p>
      ))}
    </figure>
  );
}

function Figure({ figure, section }: { figure: Block<"figure">; section: ShownSection }): VNode {
  const { page, band, caption, text } = figure;
  const { place, citation } = section;
  return (
    <figure>
      <Caption runs={caption} />
      {band ? (
        <FigurePicture file={citation.file} figure={{ ...figure, band }} />
      ) : (
        <p class="figure-words">
          <Text runs={text} />{" "}
          {page > 0 ? (
            <a href={placeHref({ ...place, page }, { view: "page" })}>See it on page {page}.</a>
          ) : (
            <span class="muted">The picture itself is only in the original.</span>
          )}
        </p>
      )}
    </figure>
  );
}

function Caption({ runs }: { runs: Runs }): VNode | null {
  return runs.length === 0 ? null : (
    <figcaption>
      <Text runs={runs} />
    </figcaption>
  );
}

/** It is fetched when it comes near, and has its room before that, so that the text around it stays in place. */
function FigurePicture({
  file,
  figure,
}: {
  file: string;
  figure: Required<Pick<Block<"figure">, "band">> & Block<"figure">;
}): VNode {
  const { page, band, caption, text } = figure;
  const holder = useRef<HTMLDivElement>(null);
  const [isNear, setNear] = useState(false);
  useLayoutEffect(() => {
    const root = holder.current!.closest(".scrolls");
    const onChange: IntersectionObserverCallback = (entries) =>
      entries.some((one) => one.isIntersecting) && setNear(true);
    const observer = new IntersectionObserver(onChange, { root, rootMargin: "100% 0px" });
    observer.observe(holder.current!);
    return () => observer.disconnect();
  }, []);
  const picture = usePicture(isNear ? { spec: file, page, ...band, width: pictureWidth(COLUMN) } : undefined);
  const [width, height] = picture.data
    ? [picture.data.width, picture.data.height]
    : [USUAL_PAGE, band.bottom - band.top];
  return (
    <div ref={holder} class="figure-picture" style={{ aspectRatio: `${width} / ${height}` }}>
      {isNear && (
        <Answered call={picture}>
          {({ image }) => <img src={image} alt={plainText(text) || plainText(caption)} />}
        </Answered>
      )}
    </div>
  );
}
