import { blockStrips } from "./blocks.ts";
import { contentsEntry } from "./contents.ts";
import { type Element, type Heading, heading, levelOf } from "./elements.ts";
import { flow, type Placed, type Strip } from "./flow.ts";
import { drawFooter, drawHeader, type MarginLine, titlePageStrips } from "./furniture.ts";
import { type Bookmark, Pen } from "./pen.ts";
import { headingStrip } from "./prose.ts";
import { PAGE } from "./style.ts";

export * from "./elements.ts";

interface Spec {
  title: string;
  /** The paragraphs under the title on page 1. Without them there is no cover. */
  coverLines?: string[];
  /** Not drawn on the cover. */
  header?(page: number, pageCount: number): MarginLine[];
  footer?(page: number, pageCount: number): MarginLine[];
  /** True by default. */
  bookmarks?: boolean;
  /** "" gives an encrypted file that opens without asking. */
  userPassword?: string;
  content: Element[];
}

const PAGE_BREAK: Strip = { height: 0, breakBefore: true, draw() {} };

export async function typesetSpec(spec: Spec): Promise<Buffer> {
  const { placed, bookmarks } = layOut(spec);
  const pageCount = placed.at(-1)?.page ?? 1;
  const pen = new Pen(spec.title, spec.userPassword);
  for (let page = 1; page <= pageCount; page++) {
    const isCover = page === 1 && spec.coverLines !== undefined;
    pen.newPage();
    if (!isCover) drawHeader(pen, spec.header?.(page, pageCount) ?? []);
    for (const item of placed) if (item.page === page) item.strip.draw(pen, item.y);
    drawFooter(pen, spec.footer?.(page, pageCount) ?? []);
  }
  return pen.finish(spec.bookmarks === false ? [] : bookmarks);
}

function layOut({ title, coverLines, content }: Spec): { placed: Placed[]; bookmarks: Bookmark[] } {
  const headings = content.flatMap((element, index) =>
    element.kind === "heading" ? [{ element, index, strip: headingStrip(element) }] : [],
  );
  const placeOf = (strip: Strip): Placed => placed.find((item) => item.strip === strip)!;
  const strips = content.flatMap((element, index): Strip[] => {
    switch (element.kind) {
      case "heading":
        return [headings.find((entry) => entry.index === index)!.strip];
      case "pageBreak":
        return [PAGE_BREAK];
      case "contents":
        return [
          headingStrip(heading("", "Contents")),
          ...headings
            .filter((entry) => entry.index > index)
            .map((entry) => contentsEntry(entry.element, () => placeOf(entry.strip).page)),
        ];
      default:
        return blockStrips(element);
    }
  });
  const cover = coverLines ? [...titlePageStrips(title, coverLines), PAGE_BREAK] : [];
  const { placed } = flow([...cover, ...strips], { page: 1, y: PAGE.top });
  return { placed, bookmarks: headings.map(({ element, strip }) => bookmarkOf(element, placeOf(strip))) };
}

function bookmarkOf(element: Heading, { page, y }: Placed): Bookmark {
  return { title: `${element.number} ${element.title}`.trim(), level: levelOf(element), page, y };
}
