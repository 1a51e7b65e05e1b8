import { parseCaption, parseHeading, sectionRole, TEST_CASE_ID, UNLETTERED_APPENDIX } from "../conventions.ts";
import { numberPath, skippedBetween } from "../section-numbers.ts";
import { countDrawnNumbers } from "./drawn-numbers.ts";
import { isContentsEntry, type TextFlow } from "./flow.ts";
import type { Mark } from "./heading-marks.ts";
import type { Line } from "./lines.ts";
import { linesIn } from "./pages.ts";

interface Candidate extends Mark {
  path: number[];
  /** How much it looks like a heading. */
  weight: number;
}

/** How many false candidates may lie between two headings. */
const LOOK_BACK = 60;
const RESTART_COST = 2.5;
const MAX_SKIPPED = 12;
/** ETSI and ISO set the title on the line below. */
const ANNEX_LABEL = /^Annex ?[A-Z] \(\w+\):$/;

/** Headings by their look: numbered lines that stand out and count on from each other, and a few known titles. */
export function typesetHeadings(flow: TextFlow): Mark[] {
  const contentsPages = new Set(
    flow.pages.filter((page) => linesIn(page).filter(isContentsEntry).length >= 5).map((page) => page.number),
  );
  const drawn: Mark[] = [];
  const candidates: Candidate[] = [];
  const unnumbered: Mark[] = [];
  for (let at = 0; at < flow.items.length; at++) {
    const line = flow.lineAt(at);
    if (!line || line.text.length > 160 || isContentsEntry(line) || parseCaption(line.text)) continue;
    if (!flow.standsOut(line) && !parseHeading(line.text).number) continue;
    const mark = markAt(flow, at);
    if (!mark.number) {
      const isEntry = isContentsEntry(flow.lineAt(at + mark.span - 1)!);
      if (line.afterPicture && !isEntry && !flow.inPicture(line)) drawn.push(mark);
      else if (isKnownTitle(flow, line) && !continuesParagraph(flow, at) && !isEntry) unnumbered.push(mark);
    } else if (!contentsPages.has(line.page) || !isAmongContents(flow, at) || sectionRole(mark.title) === "contents") {
      const weight = headingWeight(flow, at, mark);
      if (weight > 0) candidates.push({ ...mark, path: numberPath(mark.number), weight });
    }
  }
  const chain = bestChain(candidates);
  // Nor is "Contents" right under a chapter's title a section: the chapter's text goes on after the list.
  const used = new Set(chain.flatMap((mark) => [mark.at + 1, mark.at + 2, mark.at + 3].slice(0, mark.span)));
  const marks = [
    ...chain,
    ...countDrawnNumbers(chain, drawn),
    ...unnumbered.filter((mark) => !used.has(mark.at) || TEST_CASE_ID.test(mark.title)),
  ];
  return (chain.length > 2 ? marks : [...marks, ...largeLines(flow, marks)]).sort((a, b) => a.at - b.at);
}

/** A heading runs on while the lines below it keep its type and could not have fitted on the line above. */
function headingSpan(flow: TextFlow, at: number): number {
  let span = 1;
  for (let line = flow.lineAt(at)!; span < 3 && flow.standsOut(line); span++) {
    const next = flow.lineAt(at + span);
    if (!next || next.size !== line.size || next.font.bold !== line.font.bold) break;
    const close = next.page === line.page && next.baseline - line.baseline < 1.5 * line.size;
    const hangs = Math.abs(next.left - flow.lineAt(at)!.secondWordLeft) < 2 && line.size > flow.bodySize + 0.6;
    if (
      !close ||
      !(flow.wrapsInto(line, next) || hangs || ANNEX_LABEL.test(line.text)) ||
      /^\d+(?:\.\d+)+ /.test(next.text)
    )
      break;
    line = next;
  }
  return span;
}

export function markAt(flow: TextFlow, at: number): Mark {
  const line = flow.lineAt(at)!;
  // ISO puts a term on the line below its number.
  const numberAlone = /^\d+(?:\.\d+)+$/.test(line.text) && flow.lineAt(at + 1)?.font.bold;
  const span = numberAlone ? 2 : headingSpan(flow, at);
  const texts = Array.from({ length: span }, (_, index) => flow.lineAt(at + index)!.text);
  // The term's line may begin with the number of its paragraph, in the margin.
  if (numberAlone && flow.lineAt(at + 1)!.left < line.left - line.size) texts[1] = texts[1]!.replace(/^1 /, "");
  const text = texts
    .map((part) => (/\w[-_/]$/.test(part) ? part : `${part} `))
    .join("")
    .trim();
  return { at, span, page: line.page, size: line.size, ...parseHeading(text) };
}

function isKnownTitle(flow: TextFlow, { text, size }: Line): boolean {
  if (UNLETTERED_APPENDIX.test(text)) return size > flow.bodySize + 0.6;
  return TEST_CASE_ID.exec(text)?.index === 0 || sectionRole(text.replace(/:$/, "")) !== "body";
}

/** A chapter may open with contents of its own, but its title is in large type and ends in no page number. */
function isAmongContents(flow: TextFlow, at: number): boolean {
  const { text, size } = flow.lineAt(at)!;
  const precedesEntry = [flow.lineAt(at + 1), flow.lineAt(at + 2)].some((line) => line && isContentsEntry(line));
  return /\s\d+$/.test(text) || (precedesEntry && size < flow.bodySize + 5);
}

function continuesParagraph(flow: TextFlow, at: number): boolean {
  const [before, line] = [flow.lineAt(at - 1), flow.lineAt(at)!];
  return (
    before !== undefined &&
    before.size === line.size &&
    flow.followsClosely(before, line) &&
    flow.wrapsInto(before, line)
  );
}

function headingWeight(flow: TextFlow, at: number, { number, title }: Mark): number {
  const line = flow.lineAt(at)!;
  const levels = number.split(".").length;
  if (!/^[^\p{Ll}]|^\p{Ll}+[\p{Lu}\d_]/u.test(title) && levels === 1) return 0;
  if (!/\p{L}/u.test(title) || /^0/.test(number)) return 0;
  // A contents entry without leader dots, or a row of an unruled table.
  if (line.widestGap > 3 * line.size && !/^A(?:ppendix|nnex)/i.test(line.text)) return 0;
  if (line.size > flow.bodySize + 0.6) return 3;
  if (continuesParagraph(flow, at) && !line.font.bold) return 0;
  if (flow.standsOut(line)) return flow.inPicture(line) || levels === 1 ? 0.8 : 2;
  // The deepest headings are often in plain or italic type; only their numbers can tell.
  const plausible = levels >= 3 || (levels === 2 && line.font !== flow.bodyFont);
  return plausible && line.size > flow.bodySize - 2.1 && /^[^\p{Ll}]/u.test(title) && !/[.,;:]$/.test(title) ? 0.6 : 0;
}

/** The heaviest sequence of candidates whose numbers follow each other, where gaps and restarts cost. */
function bestChain(candidates: Candidate[]): Candidate[] {
  const totals: number[] = [];
  const previous: number[] = [];
  let bestEnd = -1;
  candidates.forEach((candidate, index) => {
    // An excerpt may begin at any number; each Part of the Core begins again at 1.
    const restartCost = candidate.number === "1" ? RESTART_COST : 3 * RESTART_COST;
    const restarted = (totals[bestEnd] ?? 0) - restartCost;
    const fresh = candidate.number === "1" ? 0 : -1;
    let [total, from] = restarted > fresh ? [restarted, bestEnd] : [fresh, -1];
    for (let before = Math.max(0, index - LOOK_BACK); before < index; before++) {
      const skipped = skippedBetween(candidates[before]!.path, candidate.path);
      const linked = totals[before]! - Math.min(2.5, 0.7 * skipped);
      if (skipped <= MAX_SKIPPED && linked >= total) [total, from] = [linked, before];
    }
    totals.push(total + candidate.weight);
    previous.push(from);
    if (totals[index]! > (totals[bestEnd] ?? 0)) bestEnd = index;
  });
  const chain: Candidate[] = [];
  for (let index = bestEnd; index >= 0; index = previous[index]!) chain.push(candidates[index]!);
  return chain.reverse();
}

/** For a document that does not number its sections. */
function largeLines(flow: TextFlow, known: Mark[]): Mark[] {
  const marks: Mark[] = [];
  for (let at = 0; at < flow.items.length; at++) {
    const line = flow.lineAt(at);
    if (!line || line.size < flow.bodySize + 1.5 || !/\p{L}{2}/u.test(line.text) || flow.inPicture(line)) continue;
    const mark = markAt(flow, at);
    if (!known.some((other) => other.at === at)) marks.push(mark);
    at += mark.span - 1;
  }
  return marks;
}
