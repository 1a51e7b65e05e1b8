import type { Identity } from "../../model/document.ts";
import { identify } from "../identity.ts";
import { linesIn, type Page } from "./pages.ts";

/** The Core's running header, which names it in excerpts too. */
const CORE_HEADER = /^BLUETOOTH (?:CORE )?SPECIFICATION Version (\d\.\d)\b.*\bVol \d/i;
/** Lines that say what kind of document follows, in type as large as its title. */
const NOT_A_TITLE =
  /^(?:Bluetooth ?®? ?(?:(?:Profile |Service |Protocol )?Specification|Test Suite|Document|DOC)?|Part [A-Z](?::\d+)?|Draft|Specification)$/i;
const STATUS_LINE = /\b(?:standard|draft|abstract|https?|version|revision|release|(?:19|20)\d\d)\b/i;
const SUBTITLE_SIZE = 16;

/** From the cover and the running headers; a PDF's metadata and file name are too often left over from a template. */
export function identifyPdf(pages: Page[]): Identity {
  const running = [...new Set(pages.slice(0, 6).flatMap((page) => page.furniture))];
  const cover = pages.find((page) => page.items.length > 0) ?? pages[0]!;
  const core = running.find((text) => CORE_HEADER.test(text));
  if (core) return identify("Bluetooth Core Specification", [`Version ${CORE_HEADER.exec(core)![1]}`, ...running]);
  return identify(coverTitle(cover), [...coverText(cover), ...running]);
}

export function coverText(cover: Page): string[] {
  return cover.items.flatMap((item) =>
    item.kind === "line" ? item.text : item.slots.map((row) => row.flatMap((cell) => cell.lines).join(" ")),
  );
}

/** The largest text, and a large subtitle: a series' name alone would make its documents look like versions of one. */
function coverTitle(cover: Page): string {
  const lines = linesIn(cover).filter((line) => /\p{L}{2}/u.test(line.text) && !NOT_A_TITLE.test(line.text));
  const largest = Math.max(...lines.map((line) => line.size));
  const start = lines.findIndex((line) => line.size > largest - 0.6);
  const title = lines.slice(start, start + 1);
  for (const line of lines.slice(start + 1, start + 5)) {
    const runsOn = line.size > largest - 0.6 && line.baseline - title.at(-1)!.baseline < 2.2 * largest;
    const last = title.at(-1)!;
    const isNext = last.size > largest - 0.6 ? !STATUS_LINE.test(last.text) : line.size === last.size;
    if (!runsOn && (!isNext || line.size < SUBTITLE_SIZE || STATUS_LINE.test(line.text))) break;
    title.push(line);
  }
  return (
    title
      .map((line) => line.text)
      .join(" ")
      .slice(0, 200) || "Untitled"
  );
}
