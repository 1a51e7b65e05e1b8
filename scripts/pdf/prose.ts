import { type Heading, levelOf } from "./elements.ts";
import type { Strip } from "./flow.ts";
import { widthOf, wrap } from "./measure.ts";
import { BLOCK_GAP, FONTS, type Font, headingFont, PAGE, TEXT_WIDTH } from "./style.ts";

const BULLET_INDENT = 14;

export function headingStrip(heading: Heading): Strip {
  const level = levelOf(heading);
  const font = headingFont(level);
  const indent = heading.number ? widthOf(heading.number, font) + font.size : 0;
  const lines = wrap(heading.title, font, TEXT_WIDTH - indent);
  return {
    height: lines.length * font.leading,
    gapBefore: level === 1 ? 2 * BLOCK_GAP : BLOCK_GAP,
    keepWithNext: true,
    draw(pen, y) {
      pen.text(heading.number, font, PAGE.left, y);
      pen.lines(lines, font, PAGE.left + indent, y);
    },
  };
}

export function textStrips(text: string, font: Font = FONTS.body, gap: number = BLOCK_GAP, marker = ""): Strip[] {
  const indent = marker ? BULLET_INDENT : 0;
  return wrap(text, font, TEXT_WIDTH - indent).map((line, index) => ({
    height: font.leading,
    gapBefore: index === 0 ? gap : 0,
    draw(pen, y) {
      if (index === 0) pen.text(marker, font, PAGE.left, y);
      pen.text(line, font, PAGE.left + indent, y);
    },
  }));
}

export const listStrips = (items: string[]): Strip[] =>
  items.flatMap((item, index) => textStrips(item, FONTS.body, index === 0 ? BLOCK_GAP : BLOCK_GAP / 2, "•"));

export const captionStrips = (caption: string): Strip[] => textStrips(caption, FONTS.caption, BLOCK_GAP / 2);
