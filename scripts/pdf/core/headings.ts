import { heading } from "../elements.ts";
import type { Placed, Strip } from "../flow.ts";
import { headingStrip } from "../prose.ts";
import { BLOCK_GAP, PAGE } from "../style.ts";
import type { CoreEntry } from "./structure.ts";

const CHAPTER_LEVEL = 4;
const BELOW_CHAPTER = 30;

/** A real target marks the end of what precedes the heading, so the heading stands one gap lower. */
export function placeHeading(section: CoreEntry, earliestY: number): Placed {
  const y = Math.max(section.y, earliestY);
  return { strip: stripOf(section), page: section.page, y: y > PAGE.top ? y + BLOCK_GAP : y };
}

function stripOf({ level, number, name }: CoreEntry): Strip {
  if (level !== CHAPTER_LEVEL) return headingStrip(heading(number, name));
  const strip = headingStrip(heading(number, name.toUpperCase()));
  return {
    height: strip.height + BELOW_CHAPTER,
    draw(pen, y) {
      strip.draw(pen, y);
      pen.rule(PAGE.left, y + strip.height + 6, PAGE.right, y + strip.height + 6);
    },
  };
}
