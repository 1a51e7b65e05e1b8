/** What a view's filter names: a handle, a UUID, a name, a device or a topic, and perhaps a connection. */
import { assignedNumbersNamed } from "../../protocols/bluetooth/assigned-numbers/lookup.ts";
import { dashedUuid, shortUuid } from "../../protocols/bluetooth/assigned-numbers/uuid.ts";
import { matches, patternOf } from "../../protocols/mqtt/wire/topics.ts";
import type { CaptureOptions } from "../dissect.ts";
import { uuidDigits } from "./att-accesses.ts";

export interface ViewOptions extends CaptureOptions {
  filter?: string;
  offset: number;
  limit: number;
}

export interface ViewPage<Row> {
  rows: Row[];
  /** Another row follows these. */
  more: boolean;
  /** The time of the first frame, in seconds since 1970. */
  start: number;
  notes: string[];
}

export interface Subject {
  hasConnection(id: number | undefined): boolean;
  /** Whether a connection's label holds the filter's text, such as an address. */
  isIn(label: string): boolean;
  hasTopic(topic: string): boolean;
  hasAttribute(device: string, attribute: { handle: number; uuid?: string; name?: string }): boolean;
}

const CONNECTION = /(?:^|\s)conn(?:ection)?[:=](\d+)(?=\s|$)/i;
/** Four digits are hex, as a UUID's are. */
const HANDLE = /^(?:handle[\s:=]*)?(?:(\d{1,3})|(?:0x)?([\da-f]{1,4}))$/i;

export function subjectOf(filter = ""): Subject {
  const connection = CONNECTION.exec(filter)?.[1];
  const text = filter
    .replace(CONNECTION, "")
    .trim()
    .replace(/^["“'](.*)["”']$/, "$1");
  const [pattern, words] = [patternOf(text), plain(text)];
  return {
    hasConnection: (id) => connection === undefined || id === Number(connection),
    isIn: (label) => words === "" || plain(label).includes(words),
    hasTopic: (topic) => text === "" || matches(pattern, topic),
    hasAttribute: text === "" ? () => true : attributeTest(text),
  };
}

function attributeTest(text: string): Subject["hasAttribute"] {
  const [, decimal, digits] = HANDLE.exec(text) ?? [];
  const wantedHandle = decimal ? Number(decimal) : Number.parseInt(digits ?? "", 16);
  const words = plain(text).replace(/^0x/, "");
  const short = shortUuid(text);
  const named = assignedNumbersNamed((name) => plain(name) === words, ["characteristic", "descriptor"]);
  const uuids = [...named.map(({ value }) => value), short ?? dashedUuid(words)].map(uuidDigits);
  // A name that is whole stands for itself alone: Temperature is not also Temperature Type.
  const isPartOfName = named.length === 0 && !decimal && !digits && words !== "";
  return (device, { handle, uuid, name }) =>
    handle === wantedHandle ||
    (uuid !== undefined && uuids.includes(uuid)) ||
    (isPartOfName && (plain(device) === words || plain(`${name ?? ""} ${uuid ?? ""}`).includes(words)));
}

function plain(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}
