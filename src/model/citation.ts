import type { Heading, Identity, Located, ReadingProblem } from "./document.ts";

export interface Citation {
  /** The short name: "HFP". */
  document: string;
  title: string;
  version: string;
  edition?: string;
  file: string;
  /** "Vol 3, Part F", or empty. */
  part: string;
  /** The section's number or, when it has none, that of the nearest numbered section around it. */
  section: string;
  /** Headings from the outermost down to the section, with their numbers. */
  path: string[];
  /** The section's title when it has no number of its own. */
  unnumbered?: string;
  /** Pages of the quoted text, not of the heading. 0 in a document without pages. */
  page: number;
  lastPage: number;
  /** As printed on those pages, where that differs. */
  printedPage?: string;
  link: string;
  /** Why the quoted text may be incomplete or misread, if the reader's checks found a reason. */
  readingProblems?: string[];
}

/** What must be known of a document to cite it. */
interface Citable {
  identity: Identity;
  file: string;
  url: string;
  printedPages: Record<number, string>;
  headings: Heading[];
  problems: ReadingProblem[];
}

/** `linkPage` is where the deciding text stands, if that is not the first page quoted. */
export function cite(source: Citable, sectionIndex: number, quoted?: Located & { linkPage?: number }): Citation {
  const chain = ancestry(source.headings, sectionIndex);
  const heading = chain.at(-1)!;
  const { page, lastPage = page }: Located = quoted ?? heading;
  const printed = (pdfPage: number): string => source.printedPages[pdfPage] ?? String(pdfPage);
  const printedPage = range(printed(page), printed(lastPage));
  const fragment = page
    ? `#page=${quoted?.linkPage ?? page}`
    : heading.anchor
      ? `#${encodeURIComponent(heading.anchor)}`
      : "";
  const problems = source.problems.filter((problem) => concerns(problem, [sectionIndex, sectionIndex], page, lastPage));
  return {
    document: source.identity.shortName,
    title: source.identity.title,
    version: source.identity.version,
    ...(source.identity.edition ? { edition: source.identity.edition } : {}),
    file: source.file,
    part: heading.part,
    section: chain.findLast(({ number }) => number)?.number ?? "",
    path: chain.map(headingText),
    ...(heading.number ? {} : { unnumbered: heading.title }),
    page,
    lastPage,
    ...(printedPage === range(page, lastPage) ? {} : { printedPage }),
    link: source.url + fragment,
    ...(problems.length > 0 ? { readingProblems: describeProblems(source.identity, problems) } : {}),
  };
}

/** Whether a problem lies in these sections and on these pages, as far as it names either. */
export function concerns(problem: ReadingProblem, sections: [number, number], page: number, lastPage: number): boolean {
  const { section = sections[0] } = problem;
  const isOnPages = !problem.page || (problem.page <= lastPage && (problem.lastPage ?? problem.page) >= page);
  return isOnPages && sections[0] <= section && section <= sections[1];
}

export function describeProblems(identity: Identity, problems: ReadingProblem[]): string[] {
  return problems.map(({ message }) => `${documentName(identity)}: ${message}`);
}

/** "Core 6.2, Vol 3, Part F, §3.4.1.1, p. 1505" */
export function formatCitation(citation: Citation): string {
  const { document, version, edition, part, section, unnumbered, page, printedPage } = citation;
  return [
    documentName({ shortName: document, version, edition }),
    part,
    section && `§${section}`,
    unnumbered && `“${unnumbered}”`,
    page && formatPages(citation) + (printedPage ? ` (printed ${printedPage})` : ""),
  ]
    .filter(Boolean)
    .join(", ");
}

/** As a `section` argument. With its title, a number means one section even where a document uses it twice. */
export function citedSection({ part, section, unnumbered, path }: Citation): string {
  const heading = path.at(-1);
  if (heading === undefined) return "";
  // The heading of a Volume or Part is named by that alone.
  if (part && unnumbered && !section && /^(?:Vol|Part)/.test(unnumbered)) return part;
  return [part, unnumbered && section ? `${section} > ${unnumbered}` : heading].filter(Boolean).join(", ");
}

export function formatPages({ page, lastPage = page }: Located): string {
  return `${page === lastPage ? "p." : "pp."} ${range(page, lastPage)}`;
}

export function documentName({
  shortName,
  version,
  edition,
}: Pick<Identity, "shortName" | "version" | "edition">): string {
  return [shortName, version, edition].filter(Boolean).join(" ");
}

export function headingText({ number, title }: Pick<Heading, "number" | "title">): string {
  // "Appendix B: Codes" has its number in it.
  return title.split(/[ .:]/, 2)[1] === number && /^A(?:ppendix|nnex) /i.test(title)
    ? title
    : `${number} ${title}`.trim();
}

/** The section's heading, preceded by those of the sections around it. */
export function ancestry<T extends Heading>(headings: T[], sectionIndex: number): T[] {
  const chain: T[] = [];
  for (let heading = headings[sectionIndex]; heading; heading = headings[heading.parent]) chain.unshift(heading);
  return chain;
}

function range<T>(first: T, last: T): string {
  return first === last ? `${first}` : `${first}–${last}`;
}
