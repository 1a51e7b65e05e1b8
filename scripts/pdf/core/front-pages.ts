import { contentsEntry } from "../contents.ts";
import { heading } from "../elements.ts";
import { flow, type Placed, type Strip } from "../flow.ts";
import { titlePageStrips } from "../furniture.ts";
import { headingStrip, textStrips } from "../prose.ts";
import { BLOCK_GAP, PAGE } from "../style.ts";
import { type CoreEntry, partLabel } from "./structure.ts";

export const CORE = { title: "Bluetooth Core Specification", version: "6.2", date: "2025-11-03" } as const;

const NOTICE =
  "This is a synthetic stand-in, generated for tests and benchmarks. It is not the Bluetooth Core Specification, and nearly all of its text is meaningless.";

const onPage = (page: number, strips: Strip[]): Placed[] => flow(strips, { page, y: PAGE.top }).placed;

export function coverPages(): Placed[] {
  const lines = [`Version: v${CORE.version}`, `Version Date: ${CORE.date}`, NOTICE];
  const noticePage = (page: number, title: string): Placed[] =>
    onPage(page, [headingStrip(heading("", title)), ...textStrips(NOTICE)]);
  return [
    ...onPage(1, titlePageStrips(CORE.title, lines)),
    ...noticePage(2, "Version History"),
    ...noticePage(3, "Disclaimer and Copyright Notice"),
  ];
}

export function volumeTitlePage({ page, name, volume }: CoreEntry): Placed[] {
  return onPage(page, titlePageStrips(name, ["Specification of the Bluetooth® System", `Volume ${volume}`]));
}

export function partTitlePage(part: CoreEntry, volume: CoreEntry): Placed[] {
  const [space, ...title] = titlePageStrips(part.name.toUpperCase(), ["This Part is synthetic."]);
  return onPage(part.page, [...textStrips(`${volume.name}\nPart ${part.part}`), space!, ...title]);
}

/** Spreads the entries over exactly the pages that the real contents take. */
export function contentsPages(title: string, entries: CoreEntry[], firstPage: number, lastPage: number): Placed[] {
  const pageCount = lastPage - firstPage + 1;
  if (pageCount < 1) return [];
  const titleStrip = headingStrip(heading("", title));
  const strips = [
    { ...titleStrip, height: titleStrip.height + BLOCK_GAP },
    ...entries.map((entry) => contentsEntry(heading(labelOf(entry), entry.name), () => entry.page)),
  ];
  const share = (index: number): number => Math.ceil((index * strips.length) / pageCount);
  return Array.from({ length: pageCount }, (_, index) => {
    const own = strips.slice(share(index), share(index + 1));
    const spare = own.reduce((room, strip) => room - strip.height, PAGE.bottom - PAGE.top);
    const gap = Math.min(6, spare / own.length);
    let y: number = PAGE.top;
    return own.map((strip) => {
      const item = { strip, page: firstPage + index, y };
      y += strip.height + gap;
      return item;
    });
  }).flat();
}

function labelOf(entry: CoreEntry): string {
  if (entry.kind === "volume") return partLabel(entry);
  return entry.kind === "part" ? `Part ${entry.part}` : entry.number;
}
