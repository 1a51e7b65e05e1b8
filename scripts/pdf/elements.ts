/** What a specification is written in. */
export type Element = Heading | Paragraph | List | Table | Figure | { kind: "contents" } | { kind: "pageBreak" };

export interface Heading {
  kind: "heading";
  /** "3.2" or "Appendix A"; its dots give the level. Empty for an unnumbered heading. */
  number: string;
  title: string;
}

export interface Paragraph {
  kind: "paragraph";
  text: string;
}

export interface List {
  kind: "list";
  items: string[];
}

/** As in HTML, a row leaves out the cells that a span covers. */
export type Cell = string | { text: string; colSpan?: number; rowSpan?: number };

export interface Table {
  kind: "table";
  header: Cell[];
  rows: Cell[][];
  /** In full: "Table 3.1: Characteristics". */
  caption?: string;
  /** "C.1: Mandatory if…" */
  notes?: string[];
  /** Relative column widths. Equal by default. */
  widths?: number[];
}

/** A message sequence chart. */
export interface Figure {
  kind: "figure";
  actors: string[];
  /** `from` and `to` index `actors`. A message to oneself is drawn as an action box. */
  messages: { from: number; to: number; label: string }[];
  caption: string;
}

export const heading = (number: string, title: string): Heading => ({ kind: "heading", number, title });
export const paragraph = (text: string): Paragraph => ({ kind: "paragraph", text });
export const list = (...items: string[]): List => ({ kind: "list", items });
export const table = (fields: Omit<Table, "kind">): Table => ({ kind: "table", ...fields });
export const figure = (fields: Omit<Figure, "kind">): Figure => ({ kind: "figure", ...fields });
/** Lists every heading that follows it. */
export const contents: Element = { kind: "contents" };
export const pageBreak: Element = { kind: "pageBreak" };

export const levelOf = ({ number }: Heading): number => number.split(".").length;
