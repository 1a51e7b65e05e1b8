/** Tokens and elements take a hundred times the memory of their text, so a source is parsed a stretch at a time. */

export interface Stretch {
  text: string;
  /** It begins with further rows of the last stretch's table, under a copy of its head. */
  continuesTable: boolean;
}

const STRETCH_CHARS = 100_000;
/** A heading or an outermost item, but for one of a list that numbers all as 1. */
const OPENS_BLOCK = /^(?:#+|[-*+]|(?!1\.)\d+\.) /;
const FENCE = /^\s*(`{3,}(?!.*`)|~{3,})/;
const CONTAINER_TAG = /<(\/?)(?:table|[oud]l|pre|div|details|del|script|style)[\s>]|<!--|(-->)/gi;
const FILLED_ROW = /^(?=.*\|)(?![#>\s]|[-*+] ).*[\p{L}\d]/u;
const DELIMITER_ROW = /^(?=.*\|)(?=.*-)[-:| ]+$/;

/** Cuts before a heading, an item, a paragraph or a table's row, where no listing or element is open. */
export function stretchesOf(markdown: string): Stretch[] {
  const cuts = [{ start: 0, head: "" }];
  let fence = "";
  let openElements = 0;
  let previous = "";
  /** Of the table that the line is in. */
  let head = "";
  for (const { 0: line, index } of markdown.matchAll(/^.*$/gm)) {
    if (!line.includes("|") || OPENS_BLOCK.test(line)) head = "";
    if (!fence && openElements === 0 && index - cuts.at(-1)!.start > STRETCH_CHARS) {
      if (head ? FILLED_ROW.test(previous) && FILLED_ROW.test(line) : opensBlock(line, previous))
        cuts.push({ start: index, head });
    }
    if (!head && DELIMITER_ROW.test(line) && isHeaderOf(previous, line)) head = `${previous}\n${line}\n`;
    previous = line;
    const marker = FENCE.exec(line)?.[1];
    if (marker && !fence) fence = marker;
    else if (marker?.startsWith(fence) && line.trim() === marker) fence = "";
    for (const [, slash, commentEnd] of fence ? [] : line.replace(/`[^`]*`/g, "").matchAll(CONTAINER_TAG)) {
      openElements = Math.max(0, openElements + (slash || commentEnd ? -1 : 1));
    }
  }
  return cuts.map(({ start, head }, position) => ({
    text: head + markdown.slice(start, cuts[position + 1]?.start),
    continuesTable: head !== "",
  }));
}

function opensBlock(line: string, previous: string): boolean {
  return OPENS_BLOCK.test(line) || (previous.trim() === "" && /^[^\s\d]/.test(line));
}

function isHeaderOf(line: string, delimiterRow: string): boolean {
  return FILLED_ROW.test(line) && line.split("|").length === delimiterRow.split("|").length;
}
