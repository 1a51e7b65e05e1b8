/** What Bluetooth's assigned numbers say that a key means, with or without a library. */
import { fingerprint } from "../../documents/clean-text.ts";
import { RANKS } from "../../documents/keys.ts";
import { tableText } from "../../model/pieces.ts";
import { KINDS, type Kind, UUID_KINDS } from "../../protocols/bluetooth/assigned-numbers/facts.ts";
import {
  type AssignedNumber,
  assignedNumbers,
  assignedNumbersNamed,
  deviceClassParts,
} from "../../protocols/bluetooth/assigned-numbers/lookup.ts";
import { fullUuid } from "../../protocols/bluetooth/assigned-numbers/uuid.ts";
import { characteristicMeanings } from "./characteristic.ts";
import { countHints, type MeaningCandidate, widthCost } from "./meanings.ts";
import type { Interpretation } from "./query.ts";

const OTHER_WORDS: Partial<Record<Kind, string>> = {
  company: "identifier id manufacturer vendor",
  "advertising data type": "AD EIR",
  "coding format": "codec",
  "core version": "HCI LMP",
};

const OFTEN_LEFT_OUT =
  / Service$| \(.*\)$|(?:,? (?:Inc|Ltd|Co|Corp|Corporation|LLC|GmbH|AG|AB|ASA|B\.V|S\.A|Limited)\.?)+$/i;

/** A company's name more likely asks for its identifier than for a UUID that it holds. */
const MEMBER_SERVICE_COST = 0.5;
/** Nearly every small number is one of these, which is seldom what is asked. */
const DENSE_KINDS: Kind[] = ["company", "appearance"];
const DENSE_KIND_COST = 0.2;

export function assignedCandidates(interpretation: Interpretation, uuidsOnly: boolean): MeaningCandidate[] {
  const { key, text, value } = interpretation;
  const kinds: readonly Kind[] = uuidsOnly || (value !== undefined && text.includes("-")) ? UUID_KINDS : KINDS;
  const numbers =
    value !== undefined
      ? kinds.flatMap((kind) => assignedNumbers(kind, value))
      : key.startsWith("name:")
        ? named(text).filter(({ kind }) => kinds.includes(kind))
        : [];
  return [
    ...numbers.map((number) => toCandidate(number, interpretation)),
    ...(uuidsOnly ? [] : deviceClass(interpretation)),
  ];
}

function named(name: string): AssignedNumber[] {
  const wanted = fingerprint(name);
  const letters = [...new Set(wanted)];
  return assignedNumbersNamed((known) => {
    // Few of the thousands of names pass this quick test.
    const lower = known.toLowerCase();
    if (!letters.every((letter) => lower.includes(letter))) return false;
    return [known, known.replace(OFTEN_LEFT_OUT, "")].some((form) => fingerprint(form) === wanted);
  });
}

function toCandidate(
  { kind, hex, value, name, citation }: AssignedNumber,
  interpretation: Interpretation,
): MeaningCandidate {
  const isUuid = (UUID_KINDS as readonly Kind[]).includes(kind);
  const columns = { Value: hex, Name: name, ...(isUuid ? { "Full UUID": fullUuid(value) } : {}) };
  // A UUID means one thing everywhere, while most small values are some company's too.
  const isExact =
    interpretation.value === undefined
      ? fingerprint(name) === fingerprint(interpretation.text)
      : isUuid && value > 0xfff;
  return {
    cost:
      (isExact ? RANKS.definition - 1 : RANKS.row) +
      widthCost(interpretation, hex) +
      (kind === "member service" ? MEMBER_SERVICE_COST : 0) +
      (DENSE_KINDS.includes(kind) && interpretation.value !== undefined ? DENSE_KIND_COST : 0),
    hintsMatched: countHints(interpretation, () => `${kind} ${OTHER_WORDS[kind] ?? ""} ${isUuid ? "UUID GATT" : ""}`),
    isMention: false,
    show: () => ({ citation, label: kind, text: tableText(Object.keys(columns), [Object.values(columns)]) }),
    related: (specs) =>
      kind === "characteristic" || kind === "descriptor" ? characteristicMeanings(value, name, specs) : [],
  };
}

/** Any 24 bits could be a Class of Device, so it takes six digits or words that say so. */
function deviceClass(interpretation: Interpretation): MeaningCandidate[] {
  const { value = -1, digits } = interpretation;
  const hintsMatched = countHints(interpretation, () => "class of device CoD");
  const parts =
    value >= 0 && value <= 0xffffff && (hintsMatched > 0 || (digits === 6 && value % 4 === 0))
      ? deviceClassParts(value)
      : [];
  if (!parts.some(({ field }) => field === "major")) return [];
  const rows = parts.map(({ field, name, citation }) => [
    `${field} class`,
    name,
    `§${citation.section}, p. ${citation.page}`,
  ]);
  const { citation } = parts.find(({ field }) => field === "major")!;
  const show = () => ({ citation, label: "class of device", text: tableText(["Field", "Name", "From"], rows) });
  return [{ cost: RANKS.row, hintsMatched, isMention: false, show }];
}
