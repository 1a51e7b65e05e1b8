/** What Bluetooth's assigned numbers say that a key means, with or without a library. */
import { fingerprint } from "../../documents/clean-text.ts";
import { groupBy } from "../../documents/grouping.ts";
import { RANKS } from "../../documents/keys.ts";
import { headerLines, rowText } from "../../model/pieces.ts";
import { KINDS, type Kind, UUID_KINDS } from "../../protocols/bluetooth/assigned-numbers/facts.ts";
import {
  type AssignedNumber,
  assignedNumbers,
  assignedNumbersNamed,
  deviceClassParts,
} from "../../protocols/bluetooth/assigned-numbers/lookup.ts";
import { fullUuid } from "../../protocols/bluetooth/assigned-numbers/uuid.ts";
import { type Candidate, hintsAmong, widthCost } from "./meanings.ts";
import type { Reading } from "./question.ts";

const OTHER_WORDS: Partial<Record<Kind, string>> = {
  company: "identifier id manufacturer vendor",
  "advertising data type": "AD EIR",
  "coding format": "codec",
  "core version": "HCI LMP",
};

const OFTEN_LEFT_OUT =
  / Service$| \(.*\)$|(?:,? (?:Inc|Ltd|Co|Corp|Corporation|LLC|GmbH|AG|AB|ASA|B\.V|S\.A|Limited)\.?)+$/i;

let byName: Map<string, AssignedNumber[]> | undefined;

export function assignedCandidates(reading: Reading, uuidsOnly: boolean): Candidate[] {
  const { key, text, value } = reading;
  const kinds: readonly Kind[] = uuidsOnly || (value !== undefined && text.includes("-")) ? UUID_KINDS : KINDS;
  const numbers =
    value !== undefined
      ? kinds.flatMap((kind) => assignedNumbers(kind, value))
      : key.startsWith("name:")
        ? named(text).filter(({ kind }) => kinds.includes(kind))
        : [];
  return [...numbers.map((number) => toCandidate(number, reading)), ...(uuidsOnly ? [] : deviceClass(reading))];
}

function named(name: string): AssignedNumber[] {
  byName ??= groupBy(
    assignedNumbersNamed(() => true),
    (number) => new Set([number.name, number.name.replace(OFTEN_LEFT_OUT, "")].map(fingerprint)),
  );
  return byName.get(fingerprint(name)) ?? [];
}

function toCandidate({ kind, hex, value, name, citation }: AssignedNumber, reading: Reading): Candidate {
  const isUuid = (UUID_KINDS as readonly Kind[]).includes(kind);
  const columns = { Value: hex, Name: name, ...(isUuid ? { "Full UUID": fullUuid(value) } : {}) };
  // A UUID means one thing everywhere, while most small values are some company's too.
  const isExact =
    reading.value === undefined ? fingerprint(name) === fingerprint(reading.text) : isUuid && value > 0xfff;
  return {
    cost:
      (isExact ? RANKS.definition - 1 : RANKS.row) + widthCost(reading, hex) + Number(kind === "member service") / 2,
    hinted: hintsAmong(reading, () => `${kind} ${OTHER_WORDS[kind] ?? ""} ${isUuid ? "UUID GATT" : ""}`),
    isMention: false,
    show: () => ({ citation, label: kind, text: tableText(Object.keys(columns), [Object.values(columns)]) }),
  };
}

/** Any 24 bits could be a Class of Device, so it takes six digits or words that say so. */
function deviceClass(reading: Reading): Candidate[] {
  const { value = -1, digits } = reading;
  const hinted = hintsAmong(reading, () => "class of device CoD");
  const parts =
    value >= 0 && value <= 0xffffff && (hinted > 0 || (digits === 6 && value % 4 === 0)) ? deviceClassParts(value) : [];
  if (!parts.some(({ field }) => field === "major")) return [];
  const rows = parts.map(({ field, name, citation }) => [
    `${field} class`,
    name,
    `§${citation.section}, p. ${citation.page}`,
  ]);
  const { citation } = parts.find(({ field }) => field === "major")!;
  const show = () => ({ citation, label: "class of device", text: tableText(["Field", "Name", "From"], rows) });
  return [{ cost: RANKS.row, hinted, isMention: false, show }];
}

function tableText(header: string[], rows: string[][]): string {
  return [...headerLines(header), ...rows.map(rowText)].join("\n");
}
