import type { Pen } from "./pen.ts";
import { PAGE } from "./style.ts";

/** A slice of content that no page break divides: a line, a table row, a figure. */
export interface Strip {
  height: number;
  /** Dropped at the top of a page. */
  gapBefore?: number;
  keepWithNext?: boolean;
  breakBefore?: boolean;
  /** Drawn first when this strip opens a page: its table's header. */
  repeat?: Strip;
  draw(pen: Pen, y: number): void;
}

export interface Position {
  /** Counted from 1. */
  page: number;
  y: number;
}

export interface Placed extends Position {
  strip: Strip;
}

interface Flow {
  placed: Placed[];
  end: Position;
}

/** Gives each strip its place. Nothing is drawn, so a caller can try content and discard it. */
export function flow(strips: Strip[], start: Position): Flow {
  const placed: Placed[] = [];
  let { page, y } = start;
  const put = (strip: Strip): void => {
    placed.push({ strip, page, y });
    y += strip.height;
  };
  for (const [index, strip] of strips.entries()) {
    if (y > PAGE.top && (strip.breakBefore || y + keptHeight(strips, index) > PAGE.bottom)) {
      page += 1;
      y = PAGE.top;
      if (strip.repeat) put(strip.repeat);
    } else if (y > PAGE.top) {
      y += strip.gapBefore ?? 0;
    }
    if (y + strip.height > PAGE.bottom) throw new Error(`A row or figure on page ${page} is taller than the page.`);
    put(strip);
  }
  return { placed, end: { page, y } };
}

function keptHeight(strips: Strip[], first: number): number {
  let height = 0;
  for (let index = first; index < strips.length; index++) {
    const strip = strips[index]!;
    height += (strip.gapBefore ?? 0) + strip.height;
    if (!strip.keepWithNext) break;
  }
  return height;
}
