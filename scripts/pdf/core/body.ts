import { blockStrips } from "../blocks.ts";
import { flow, type Placed, type Position, type Strip } from "../flow.ts";
import { textStrips } from "../prose.ts";
import { BLOCK_GAP, FONTS, PAGE } from "../style.ts";
import { placeLines, splitAtHeadings } from "./excerpts.ts";
import { Filler, openingSentence } from "./filler.ts";
import { placeHeading } from "./headings.ts";
import type { CoreEntry } from "./structure.ts";

/** Blocks that may fail to fit before a gap counts as full. */
const MAX_MISSES = 4;

/** Pins a Part's headings to their real places, and fills the room between them. */
export function placeSections(sections: CoreEntry[], excerpts: Map<number, string[]>): Placed[] {
  const placed: Placed[] = [];
  const tableCounts = new Map<string, number>();
  let previous: Placed | undefined;
  for (const [index, section] of sections.entries()) {
    const heading = placeHeading(section, previous?.page === section.page ? previous.y + previous.strip.height : 0);
    const next = sections[index + 1];
    const end = next && next.y > PAGE.top ? next : { page: section.lastPage, y: PAGE.bottom };
    const start = { page: heading.page, y: heading.y + heading.strip.height };
    placed.push(heading);
    previous = heading;

    const fill = fillerFor(section, tableCounts);
    let from: Position = start;
    for (let page = start.page; page <= end.page; page++) {
      const lines = excerpts.get(page);
      if (!lines) continue;
      const onPage = sections.filter((other) => other.page === page);
      const run = splitAtHeadings(lines, onPage)[onPage.indexOf(section) + 1]!;
      const top = page === start.page ? start.y : PAGE.top;
      placed.push(...fill(from, { page: page - 1, y: PAGE.bottom }, from === start));
      placed.push(...placeLines(run, page, top, page === end.page ? end.y : PAGE.bottom));
      from = { page: page + 1, y: PAGE.top };
    }
    placed.push(...fill(from, end, from === start));
  }
  return placed;
}

type Fill = (from: Position, end: Position, opens: boolean) => Placed[];

function fillerFor(section: CoreEntry, tableCounts: Map<string, number>): Fill {
  const filler = new Filler(section);
  const chapter = section.number.replace("Appendix ", "").split(".")[0]!;
  return (from, end, opens) => {
    const placed: Placed[] = [];
    let at = from;
    const add = (strips: Strip[]): boolean => {
      const trial = flow(strips, at);
      if (trial.end.page > end.page || (trial.end.page === end.page && trial.end.y > end.y)) return false;
      placed.push(...trial.placed);
      at = trial.end;
      return true;
    };
    // The narrow gap lets the sentence fit where the real section has a single line.
    if (opens && !add(textStrips(openingSentence(section), FONTS.body, BLOCK_GAP / 2))) return [];
    // "[This section is no longer used]"
    if (/^\[This /.test(section.name)) return placed;
    for (let misses = 0; misses < MAX_MISSES; ) {
      const tableNumber = (tableCounts.get(chapter) ?? 0) + 1;
      const block = misses === 0 ? filler.block(`${chapter}.${tableNumber}`) : filler.paragraph(MAX_MISSES - misses);
      if (!add(blockStrips(block))) misses += 1;
      else if (block.kind === "table") tableCounts.set(chapter, tableNumber);
    }
    return placed;
  };
}
