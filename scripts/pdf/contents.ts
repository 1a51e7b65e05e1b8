import { type Heading, levelOf } from "./elements.ts";
import type { Strip } from "./flow.ts";
import { widthOf, wrap } from "./measure.ts";
import { FONTS, PAGE } from "./style.ts";

const PAGE_NUMBER_WIDTH = 30;

/** `page` is asked when drawing, because contents are laid out before the pages that they list. */
export function contentsEntry(heading: Heading, page: () => number): Strip {
  const level = levelOf(heading);
  const font = level === 1 ? FONTS.smallBold : FONTS.small;
  const numberX = PAGE.left + (level - 1) * 14;
  const titleX = numberX + (heading.number ? widthOf(heading.number, font) + font.size : 0);
  const leaderEnd = PAGE.right - PAGE_NUMBER_WIDTH;
  const lines = wrap(heading.title, font, leaderEnd - titleX - 20);
  return {
    height: lines.length * font.leading,
    gapBefore: level === 1 ? 8 : 2,
    draw(pen, y) {
      const lastY = y + (lines.length - 1) * font.leading;
      const room = leaderEnd - titleX - widthOf(lines.at(-1)!, font) - 4;
      pen.text(heading.number, font, numberX, y);
      pen.lines(lines, font, titleX, y);
      pen.text(".".repeat(Math.max(0, room / widthOf(".", font))), font, leaderEnd, lastY, "right");
      pen.text(String(page()), font, PAGE.right, lastY, "right");
    },
  };
}
