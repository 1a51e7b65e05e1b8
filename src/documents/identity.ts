/** Names a document by weighing what its cover, running headers, history, file name and metadata say. */
import type { Identity, ReadingProblem } from "../model/document.ts";
import { withoutFootnoteMarks, withoutStruck } from "../model/marks.ts";
import { cleanLine } from "./clean-text.ts";
import { firstDate, MONTH_NAME } from "./dates.ts";
import { identityProblems, missingVersionDoubt, titleDoubt, versionDoubt } from "./identity-doubts.ts";
import { designationIn, isCustomary, MAX_NAME_CHARS, shortNameFor } from "./short-names.ts";
import { asTestDocument, testDocumentIdentity } from "./test-identity.ts";
import {
  coverEvidence,
  fileEvidence,
  historyEvidence,
  historyOnCover,
  isPrinted,
  runningEvidence,
  unpacked,
  VERSION_NUMBER,
  type VersionEvidence,
  WEIGHTS,
  weigh,
} from "./version-evidence.ts";

export interface IdentityClues {
  fileName?: string;
  metadataTitle?: string;
  /** Its running headers and footers. */
  running?: string[];
  /** The rows of its revision history. */
  history?: string[][];
  /** Its title was told by the size of its type, not marked as one. */
  isTitleGuessed?: boolean;
}

export interface Identified {
  identity: Identity;
  /** What leaves it in doubt. */
  problems: ReadingProblem[];
}

/** What may follow a title's own version. After anything else, as in "MQTT 5.0 Porting Guide", it is the subject's. */
const AFTER_VERSION = String.raw`(?:[\s,:–-]*(?:\(?[\d/-]+\)?|${MONTH_NAME}|(?:protocol )?specification|standard|draft|final|(?:plus )?errata.*|\+ \w+))*\.?$`;
const LABELLED_IN_TITLE = new RegExp(
  String.raw`[,\s–-]*\b(?:Version|Revision|Rev\.|v)\s*(${VERSION_NUMBER})${AFTER_VERSION}`,
  "i",
);
const ENDS_TITLE = new RegExp(String.raw`(?<!\bT[SR])[,\s]+(?=\d+\.\d)(${VERSION_NUMBER})${AFTER_VERSION}`, "i");
const ABOUT_ANOTHER = /\b(?:supplement|addendum|amendment) (?:to|for)\b/i;
/** Errata are named in the title, and OASIS's stages before a standard on a line of their own. */
const ERRATA = /\b(?:plus )?errata(?: \d+)?/i;
const STAGE = /^(?:Committee Specification(?: Draft)?|Working Draft|Candidate OASIS Standard) \d+\b/m;
/** From 2015 to 2019 the SIG's covers left this word out of the title. */
const BLUETOOTH_KIND = /^Bluetooth ?®? ?(Profile|Service|Protocol) Specification$/im;
/** A chip's data sheet speaks of Bluetooth too, and its revision 12 is no 1.2. */
const SIG_COVER = /Bluetooth ?®? ?(?:SIG|DOC|(?:\w+ )?Specification)\b|@bluetooth\.org/i;
/** These count their versions in whole numbers. */
const COUNTED = /supplement|properties|numbers|addendum|errat/i;

/**
 * @param printedTitle the title as the document shows it, perhaps with a version in it
 * @param cover the lines of its first page
 */
export function identify(printedTitle: string, cover: string[], clues: IdentityClues = {}): Identity {
  return weighIdentity(printedTitle, cover, clues).identity;
}

/** An RFC has no versions: a revision gets a new number. */
export function rfcIdentity(number: string | undefined, title: string): Identified | undefined {
  if (!number) return undefined;
  const shortName = `RFC ${Number(number)}`;
  return { identity: { title: title.replace(/^RFC ?\d+\W+/, ""), shortName, version: "", date: "" }, problems: [] };
}

export function weighIdentity(printedTitle: string, printedCover: string[], clues: IdentityClues): Identified {
  const inForce = (text: string): string => withoutFootnoteMarks(withoutStruck(text));
  const revisions = historyOnCover(printedCover);
  const history = [...revisions.map((line) => line.split(" ")), ...(clues.history ?? [])];
  const cover = printedCover.filter((line) => !revisions.includes(line)).map(inForce);
  const running = clues.running?.map(inForce) ?? [];
  const fullTitle = cleanLine(
    inForce(printedTitle)
      .replace(/[®™](?=\))/g, "")
      .replace(/[®™]|(?<=\p{Ll})TM\b/gu, " "),
  );
  const text = [...cover, ...running].join("\n");
  const date = firstDate(text);

  const inTitle = versionInTitle(fullTitle);
  const isOwn = (line: string): boolean => !fullTitle.includes(line);
  const isSubjects = (version: string): boolean => !inTitle && fullTitle.split(" ").includes(version);
  const isPacked = SIG_COVER.test(text) && !COUNTED.test(fullTitle);
  const evidence = [
    ...(inTitle ? [inTitle.evidence] : []),
    ...coverEvidence(cover.filter(isOwn)),
    ...runningEvidence(running.map((line) => line.replace(fullTitle, ""))),
    ...historyEvidence(history, date),
    ...fileEvidence(clues.fileName, clues.metadataTitle).filter(({ version }) => !isSubjects(version)),
  ].map((clue) => (isPacked ? { ...clue, version: unpacked(clue.version) } : clue));
  const designation = designationIn([fullTitle, ...cover.slice(0, 3)], running, [clues.fileName, clues.metadataTitle]);
  // Anyone can rename a file, and metadata is often left over from a template: neither outweighs a printed date or number.
  const verdict = evidence.some(isPrinted) || !(date || designation?.isStandard) ? weigh(evidence) : undefined;
  const endsInOwnVersion = inTitle !== undefined && verdict?.support.some(({ source }) => source === "its title");
  const title = withKind(titleCase(endsInOwnVersion ? fullTitle.slice(0, inTitle.index) : fullTitle, text), text);

  const testDocument = testDocumentIdentity(title, [...cover, ...running], date);
  if (testDocument) return { identity: testDocument, problems: [] };
  const edition = ERRATA.exec(endsInOwnVersion ? fullTitle.slice(inTitle.index) : "")?.[0] ?? STAGE.exec(text)?.[0];
  const ownName = shortNameFor(title, text);
  const named = {
    title,
    shortName: designation && (designation.isStandard || ownName.length > MAX_NAME_CHARS) ? designation.name : ownName,
    version: designation?.version ?? verdict?.version ?? date,
    ...(edition ? { edition } : {}),
    date,
  };
  const identity = asTestDocument(named, cover);
  if (designation?.version || (designation?.isStandard && !verdict)) return { identity, problems: [] };

  const others = [running.join(" "), cover.filter(isOwn).join(" "), clues.fileName ?? "", clues.metadataTitle ?? ""];
  const doubts = [
    clues.isTitleGuessed && !isCustomary(title) && titleDoubt(named, others),
    verdict ? versionDoubt(verdict, !clues.isTitleGuessed) : missingVersionDoubt(cover, evidence),
    clues.isTitleGuessed && !identity.version && "No version or date was found in it.",
  ];
  return { identity, problems: identityProblems(doubts.filter(Boolean).join(" ")) };
}

function versionInTitle(title: string): { evidence: VersionEvidence; index: number } | undefined {
  const labelled = LABELLED_IN_TITLE.exec(title);
  const match = labelled ?? ENDS_TITLE.exec(title);
  if (!match?.index || (ABOUT_ANOTHER.test(title) && /specification$/i.test(title))) return undefined;
  const weight = labelled ? WEIGHTS.labelled : WEIGHTS.endsTitle;
  return { evidence: { version: match[1]!, source: "its title", weight }, index: match.index };
}

function withKind(title: string, coverText: string): string {
  const kind = BLUETOOTH_KIND.exec(coverText)?.[1];
  return kind && !/\b(?:Profile|Service|Protocol|Model|Specification)s?\b/i.test(title) ? `${title} ${kind}` : title;
}

const SMALL_WORDS = /^(?:AND|OVER|OF|THE|FOR|TO|IN|ON|WITH)$/;
const ACRONYM = /^(?:[^AEIOUY]+|HID|GATT|ATT|USB|OBEX|LE|IP|AT|API|.*\d.*)$/;

/** A word stays in capitals if the cover's sentences write it so. */
function titleCase(title: string, coverText: string): string {
  if (/\p{Ll}|\d{3}|^\S+$/u.test(title)) return title;
  const acronyms = new Set(coverText.match(/(?<=\p{Ll} )[A-Z]{2,}(?= \p{Ll})/gu));
  return title.replace(/(?<![(\w])\w+/g, (word, offset: number) => {
    if (offset > 0 && SMALL_WORDS.test(word)) return word.toLowerCase();
    return ACRONYM.test(word) || acronyms.has(word) ? word : word[0] + word.slice(1).toLowerCase();
  });
}
