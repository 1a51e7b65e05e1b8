import type { Identity } from "../model/document.ts";
import { cleanLine } from "./clean-text.ts";
import { shortNameFor } from "./short-names.ts";

const VERSION_NUMBER = String.raw`\d+(?:\.\d+)*(?:-?(?:rc|draft|alpha|beta)\.?\d*|[a-z]?(?:r\d+)?)(?!\w|\.\d)`;
/** What may follow a title's own version. After anything else, as in "MQTT 5.0 Porting Guide", it is the subject's. */
const AFTER_VERSION = String.raw`(?:[\s,:–-]*(?:\(?[\d-]+\)?|(?:protocol )?specification|standard|draft|final|(?:plus )?errata.*|\+ \w+))*\.?$`;
const VERSION_IN_TITLE = new RegExp(
  String.raw`[,\s]*(?:\b(?:Version|Revision|Rev\.|v)\s*|\s(?=\d+\.\d))(${VERSION_NUMBER})${AFTER_VERSION}`,
  "i",
);
const TEST_DOCUMENT_REVISION = /\b(?:Revision|Version)\s*:?\s*(\w+\.(?:TS|ICS|IXIT))\.(p\d+|\d+(?:\.\d+)+)/;
const STATED_VERSIONS = [
  new RegExp(String.raw`(?:^|[^\w\s]\s*)(?:Version|Revision|Rev\.|Release)\s*:?\s*v?(${VERSION_NUMBER})(?!-)`, "im"),
  new RegExp(String.raw`\b(?:Version|Revision)\s*:?\s*v?(${VERSION_NUMBER})(?!-)`, "i"),
  /\b(?:Revision|Rev\.?):? ([A-Z])\b/,
  /\b[Vv](\d+(?:\.\d+)+)\b/,
];
/** Errata are named in the title, and OASIS's stages before a standard on a line of their own. */
const ERRATA = /\b(?:plus )?errata(?: \d+)?/i;
const STAGE = /^(?:Committee Specification(?: Draft)?|Working Draft|Candidate OASIS Standard) \d+\b/m;
/** Bluetooth's covers until 2013 write 1.0 as "V10r00". */
const PACKED_VERSION = /\bV(\d)(\d)(\d)?(?:r\d+)?\b/;
const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const MONTH = `(?<month>(?:${MONTHS.join("|")})[a-z]*)`;
const DATES = [
  /\b(?<year>(?:19|20)\d\d)-(?<month>\d\d|[a-z]{3})-(?<day>\d\d)\b/i,
  new RegExp(String.raw`\b(?<day>\d\d?) ${MONTH},? (?<year>(?:19|20)\d\d)\b`, "i"),
  new RegExp(String.raw`\b${MONTH} (?<day>\d\d?),? (?<year>(?:19|20)\d\d)\b`, "i"),
];

/**
 * Names a document from its own words.
 * @param printedTitle the title as the document shows it, perhaps with a version in it
 * @param cover the lines of its first page, then its running headers
 */
export function identify(printedTitle: string, cover: string[]): Identity {
  const coverText = cover.join("\n");
  const fullTitle = cleanLine(printedTitle.replace(/[®™]/g, " "));
  const inTitle = VERSION_IN_TITLE.exec(fullTitle);
  const title = titleCase(inTitle?.index ? fullTitle.slice(0, inTitle.index) : fullTitle);
  const date = firstDate(coverText);

  const testDocument = TEST_DOCUMENT_REVISION.exec(coverText);
  if (testDocument) {
    const shortName = testDocument[1]!;
    const kind = shortName.endsWith(".TS") ? "Test Suite" : shortName.split(".")[1];
    return { title: `${title} ${kind}`, shortName, version: testDocument[2]!, date };
  }
  const titled = inTitle?.[1];
  const isOwn = (line: string): boolean => !/licen[cs]e/i.test(line) && (inTitle !== null || !fullTitle.includes(line));
  const stated = statedVersion(cover.filter(isOwn).join("\n"));
  // A cover may say "Profile 1.7" in the title and "Revision V1.7.0" below it.
  const version = titled && !stated?.startsWith(titled) ? titled : stated;
  const edition = ERRATA.exec(inTitle?.[0] ?? "")?.[0] ?? STAGE.exec(coverText)?.[0];
  return { title, shortName: shortNameFor(title), version: version ?? date, ...(edition ? { edition } : {}), date };
}

function statedVersion(coverText: string): string | undefined {
  const [labelled, ...looser] = STATED_VERSIONS.map((pattern) => pattern.exec(coverText)?.[1]);
  const packed = /bluetooth/i.test(coverText) ? PACKED_VERSION.exec(coverText) : null;
  return labelled ?? packed?.slice(1).filter(Boolean).join(".") ?? looser.find(Boolean);
}

function firstDate(text: string): string {
  const matches = DATES.map((pattern) => pattern.exec(text)).filter((match) => match !== null);
  const { year, month, day } = matches.sort((a, b) => a.index - b.index)[0]?.groups ?? {};
  if (!year || !month || !day) return "";
  const monthNumber = Number(month) || MONTHS.indexOf(month.slice(0, 3).toLowerCase()) + 1;
  return `${year}-${String(monthNumber).padStart(2, "0")}-${day.padStart(2, "0")}`;
}

const SMALL_WORDS = /^(?:AND|OVER|OF|THE|FOR|TO|IN|ON)$/;
const ACRONYM = /^(?:[^AEIOUY]+|HID|GATT|ATT|USB|OBEX|LE|IP|AT|API|.*\d.*)$/;

function titleCase(title: string): string {
  if (/\p{Ll}|\d{3}/u.test(title)) return title;
  return title.replace(/(?<![(\w])\w+/g, (word, offset: number) => {
    if (offset > 0 && SMALL_WORDS.test(word)) return word.toLowerCase();
    return ACRONYM.test(word) ? word : word[0] + word.slice(1).toLowerCase();
  });
}
