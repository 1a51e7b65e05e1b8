/** How specifications mark their parts, whatever the file format. */
import type { SectionRole } from "../model/document.ts";
import { withoutFootnoteMarks } from "../model/marks.ts";

/** "Table 3.1: …", "Figure 2-4 - …", "Table 5 Flags"; not "Table 3.1 shows …". */
const CAPTION =
  /^(Table|TABLE|Figure|FIGURE|Fig\.) ?((?:[A-Z][.-]?)?\d+(?:[.\-‑–‐]\d+)*[a-z]?)(?:\s*:| \([Cc]ont|\.?\s*[-–—]\s|\.?\s+(?=[A-Z\d“"])|$)/;

export function parseCaption(text: string): { kind: "table" | "figure"; label: string } | undefined {
  const match = CAPTION.exec(text);
  return match ? { kind: match[1]!.startsWith("T") ? "table" : "figure", label: match[2]! } : undefined;
}

/** The start of a line that qualifies the table above it: "C.1: …", "M: …", "Note 2: …", "* …". */
export const TABLE_NOTE =
  /^(?:C\.? ?\d+[a-z]?\b|(?:[MOXC]|N\/A)(?:\.?\d+|\*+)? ?(?:[:=]|[-–] )|Notes?(?: \d+)? ?[:.]|NOTE(?: \d+)?:|\*+ ?\S|\[\^[^\]]+\] ?\S)/;

/** A cell that says whether a feature is required: M, O, X or C.1, perhaps with the mark of a note. */
export const STATUS =
  /^(?:(M|Mandatory)|(O|Optional)|(X|E|Excluded)|(?:C|O(?=\.))(?:\.? ?\d+[a-z]?)?(?:[,/] ?C\.? ?\d+)*)(?:\d|\*+| ?\((?:[Nn]ote )?\d\)|(?: ?\[\^[^\]]+\])+)?$/;

/** The start of a note that defines statuses: "C.1: …", "C.2, C.3 …", "O: …". */
export const STATUS_NOTE = /^(?:[CO]\.? ?\d+[a-z]?\b(?:, ?C\.? ?\d+)*|[MOXC]\d?\**(?=:))/;

/** "C1/C. 2" uses C.1 and C.2. */
export function conditionsIn(status: string): string[] {
  const names = withoutFootnoteMarks(status).split(/[,/]/);
  return names.map((name) => name.replace(/[\s.*]/g, "").replace(/(?=\d)/, "."));
}

export function conditionsDefinedBy(note: string): string[] {
  const start = STATUS_NOTE.exec(note)?.[0];
  return start ? conditionsIn(start) : [];
}

export const TEST_CASE_ID = /\b[A-Z][A-Z\d]*(?:\/[A-Za-z\d_-]+)*\/B[VI]-\d+-[A-Z]\b/;

const APPENDIX = /^(?:Appendix|APPENDIX|Annex|ANNEX) ([A-Z](?:\.\d+)*)(?![\p{L}\d])[.:]?\s*[-–—:]?\s*(.*)$/u;
/** One without a letter: "Appendix 2 Examples", "Annex: Codes". */
export const UNLETTERED_APPENDIX = /^(?:Appendix|Annex)(?: \d{1,2}\b(?!\.\d)|:| [-–—]|$)/i;
const NUMBERED =
  /^(?:(?:Chapter|CHAPTER) (?=\d+[.:]? +[^\p{Ll}]))?(\d{1,3}(?:\.\d{1,3})*[a-z]?|[A-Z](?:\.\d{1,3})+)\.?(?:\s*:\s+|\s+|(?=[A-Z][a-z]{3})|(?<=\.\d\d)(?=[A-Z]\p{L}))(\S.*)$/u;
const DAY_OF_MONTH = /^\d\d? (?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*,? \d{4}\b/;

/** Splits "4.2.1 Title", "1 : Title" or "Appendix B: Title". Any other text is all title. */
export function parseHeading(printed: string): { number: string; title: string } {
  // In large type, the space before the letter can be too narrow to be read as one.
  const text = printed.replace(/^(Annex|Appendix)(?=[A-Z]\b)/, "$1 ");
  const appendix = APPENDIX.exec(text);
  // "Appendix B" stays in the title, since a bare "B" does not say what it is.
  if (appendix) return { number: appendix[1]!, title: appendix[1]!.length > 1 ? appendix[2]! : text };
  const numbered = DAY_OF_MONTH.test(text) ? null : NUMBERED.exec(text);
  return numbered ? { number: numbered[1]!, title: numbered[2]! } : { number: "", title: text };
}

const ROLES: [SectionRole, RegExp][] = [
  [
    "contents",
    /^(?:.*\btable of contents|contents|list of (?:figures|tables)|(?:table of )?(?:figures|tables)|index)$/i,
  ],
  [
    "history",
    /^(?:(?:change and )?(?:revision|version|document|change) history(?: and acknowledge?ments)?|history|(?:list of )?contributors|authors?'s? address(?:es)?|acknowledge?ments(?: \(.*\)| for .*)?)$/i,
  ],
  [
    "front",
    /^(?:disclaimer.*|status of this memo|(?:full )?copyright(?: notice| statement)?|(?:legal )?notices?|intellectual property(?: rights| disclaimer)?)$/i,
  ],
  ["references", /^(?:(?:normative|non[- ]normative|informative) )?references$|^bibliography$/i],
];

/** A section that is not the specification proper passes its role to all below it. */
export function sectionRole(title: string, parentRole: SectionRole = "body"): SectionRole {
  const bare = title.replace(/^(?:Appendix|Annex|Part) [A-Z]\b[.:\s–-]*|\(?(?:non[- ]normative|informative)\):?/gi, "");
  return ROLES.find(([, pattern]) => pattern.test(bare.trim()))?.[0] ?? parentRole;
}
