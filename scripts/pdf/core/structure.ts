import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Bookmark } from "../pen.ts";
import { PAGE } from "../style.ts";

/** A bookmark of the real Core Specification, with its place in the numbering. */
export interface CoreEntry extends Bookmark {
  kind: "cover" | "volume" | "part" | "section";
  volume?: number;
  /** "F" */
  part?: string;
  /** "3.4.1.1" or "Appendix A". Empty for all but numbered sections. */
  number: string;
  /** The bookmark's title without its number or its "Part F: ". */
  name: string;
  /** The last page before the next bookmark's. Below `page` when the two share a page. */
  lastPage: number;
}

const KINDS = ["cover", "volume", "part"] as const;
const LABEL = /^(?:Vol (?<volume>\d+): |Part (?<part>[A-Z]): |(?<number>[^\u2003]+)\u2003)?(?<name>.*)$/;

/** Every bookmark, in reading order. */
export async function readStructure(structureDir: string): Promise<CoreEntry[]> {
  const file = (await readdir(structureDir)).find((name) => name.endsWith(".xml"));
  if (!file) throw new Error(`${structureDir} holds no .xml file of bookmarks.`);
  const xml = await readFile(join(structureDir, file), "utf8");
  const bookmarks = [...xml.matchAll(/<ITEM [^>]*>/g)].map(([tag]) => bookmarkOf(tag));
  let volume: number | undefined;
  let part: string | undefined;
  return bookmarks.map((bookmark, index) => {
    const label = LABEL.exec(bookmark.title)!.groups!;
    const kind = KINDS[bookmark.level - 1] ?? "section";
    if (kind === "volume") volume = Number(label.volume);
    if (kind !== "section") part = label.part;
    const number = label.number?.replace(/\s+/g, " ").trim() ?? "";
    // Nothing records where the last section ends, so it gets one more page.
    const lastPage = (bookmarks[index + 1]?.page ?? bookmark.page + 2) - 1;
    return { ...bookmark, kind, volume, part, number, name: label.name!, lastPage };
  });
}

function bookmarkOf(tag: string): Bookmark {
  const attribute = (name: string): string => new RegExp(` ${name}="([^"]*)"`).exec(tag)?.[1] ?? "";
  const targetFromBottom = Number(attribute("PARMA").split(",")[1]);
  return {
    title: attribute("NAME").replaceAll("&amp;", "&"),
    level: Number(attribute("INDENT")),
    page: Number(attribute("PAGE")) + 1,
    y: Math.max(PAGE.top, PAGE.height - targetFromBottom),
  };
}

/** "Vol 3, Part F", or "Vol 3" on a Volume's title page. */
export const partLabel = ({ volume, part }: CoreEntry): string => `Vol ${volume}${part ? `, Part ${part}` : ""}`;
