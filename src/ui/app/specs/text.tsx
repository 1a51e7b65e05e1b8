import type { ComponentChildren, VNode } from "preact";
import type { Runs } from "../../../services/section-view.ts";
import { placeHref } from "./links.ts";

const ELEMENTS = { struck: "del", raised: "sup", lowered: "sub" } as const;

/** A document's text, with its raised and struck words, links and marks. */
export function Text({ runs }: { runs: Runs }): VNode {
  return <>{runs.map(showRun)}</>;
}

function showRun({ text, style, link, isMarked }: Runs[number]): ComponentChildren {
  const Styled = style && ELEMENTS[style];
  const styled = Styled ? <Styled>{text}</Styled> : text;
  const shown = isMarked ? <mark>{styled}</mark> : styled;
  if (!link) return shown;
  return link.place ? (
    <a href={placeHref(link.place)} title={link.title}>
      {shown}
    </a>
  ) : (
    <span class="unresolved" title={link.title}>
      {shown}
    </span>
  );
}

export function plainText(runs: Runs): string {
  return runs.map(({ text }) => text).join("");
}
