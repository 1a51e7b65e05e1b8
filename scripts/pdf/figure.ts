import type { Figure } from "./elements.ts";
import type { Strip } from "./flow.ts";
import { widthOf } from "./measure.ts";
import type { Pen } from "./pen.ts";
import { captionStrips } from "./prose.ts";
import { BLOCK_GAP, FONTS, type Font, PAGE, TEXT_WIDTH } from "./style.ts";

const BOX_HEIGHT = 20;
const STEP = 28;

export function figureStrips({ actors, messages, caption }: Figure): Strip[] {
  const height = (messages.length + 1) * STEP + BLOCK_GAP / 2;
  const lifeline = (actor: number): number => PAGE.left + ((actor + 0.5) * TEXT_WIDTH) / actors.length;
  const draw = (pen: Pen, top: number): void => {
    for (const [index, actor] of actors.entries()) {
      pen.rule(lifeline(index), top + BOX_HEIGHT, lifeline(index), top + height);
      labelledBox(pen, actor, FONTS.smallBold, lifeline(index), top);
    }
    for (const [index, { from, to, label }] of messages.entries()) {
      const y = top + (index + 1) * STEP;
      if (from === to) {
        labelledBox(pen, label, FONTS.margin, lifeline(from), y);
      } else {
        pen.text(label, FONTS.margin, (lifeline(from) + lifeline(to)) / 2, y + 2, "center");
        pen.arrow(lifeline(from), lifeline(to), y + 16);
      }
    }
  };
  return [{ height, gapBefore: BLOCK_GAP, keepWithNext: true, draw }, ...captionStrips(caption)];
}

function labelledBox(pen: Pen, label: string, font: Font, centre: number, top: number): void {
  const width = widthOf(label, font) + 24;
  pen.box(centre - width / 2, top, width, BOX_HEIGHT, "white");
  pen.text(label, font, centre, top + 5, "center");
}
