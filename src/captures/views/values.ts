/** The view of an attribute's or a topic's values over time. */

import { describePayload, SparkplugBirths } from "../../protocols/mqtt/payloads/describe-payload.ts";
import { isSparkplugTopic } from "../../protocols/mqtt/payloads/sparkplug.ts";
import { attributeName } from "../bluetooth/attributes.ts";
import type { AttPdu, SeenAttribute } from "../bluetooth/link.ts";
import { draining } from "../row-stream.ts";
import { Accesses, type Operation, serverName, uuidDigits, valueText } from "./att-accesses.ts";
import { isDeclaration } from "./gatt-table.ts";
import { type NamedNumber, numbersInLayer, numbersInPayload } from "./numbers.ts";
import { type CapturedMessage, type Reader, readForView } from "./read-view.ts";
import { type Subject, subjectOf, type ViewOptions, type ViewPage } from "./subject.ts";

export interface ValueRow {
  frame: number;
  /** Seconds since the first frame. */
  time: number;
  connection?: number;
  /** The server of an attribute, or the sender of a message. */
  device: string;
  /** A broker's message is `delivered`. */
  operation: Operation | "published" | "delivered";
  handle?: number;
  uuid?: string;
  name?: string;
  topic?: string;
  qos?: number;
  isRetained?: boolean;
  text: string;
  /** At most the first 512 bytes of a payload, and nothing of a value that may hold a secret. */
  hex?: string;
  numbers: NamedNumber[];
}

export interface ValueOptions extends ViewOptions {
  /** As `OnRows`, with the time of the first frame. */
  onRows?: (rows: ValueRow[], start: number) => Promise<void>;
}

type Names = Pick<ValueRow, "uuid" | "name">;

const NO_NAMES: Names = {};
const MAX_PAYLOAD = { bytes: 512, chars: 2000 };

/** Reads only as far as the page needs. */
export async function listValues(
  path: string,
  { filter, offset, limit, onRows, ...options }: ValueOptions,
): Promise<ViewPage<ValueRow>> {
  const rows: ValueRow[] = [];
  let matches = 0;
  const isOnPage = (): boolean => ++matches > offset && matches <= offset + limit;
  const reader = valueReader(subjectOf(filter), (row) => rows.push(row), { isWanted: isOnPage });
  const isDone = (): boolean => matches > offset + limit;
  let firstTime = 0;
  const onStart = (time: number): void => {
    firstTime = time;
  };
  const streaming = draining(rows, onRows && ((found) => onRows(found, firstTime)));
  const { start, notes } = await readForView(path, { ...options, ...streaming, onStart }, { ...reader, isDone });
  if (matches === 0)
    notes.push(
      "No value matches: `view` gatt and `view` topics show what there is. A UUID or name needs its discovery in the capture.",
    );
  return { rows, more: isDone(), start, notes };
}

interface Economies {
  /** Is asked of each value that matches, before the costly work on it. */
  isWanted?(): boolean;
  /** Only values with numbers are passed on, and their text and bytes may be left out. */
  numbersOnly?: boolean;
}

export function valueReader(
  subject: Subject,
  onValue: (row: ValueRow) => void,
  { isWanted = () => true, numbersOnly }: Economies,
): Reader {
  const [reader, births] = [new Accesses(), new SparkplugBirths()];

  const names = new WeakMap<SeenAttribute, Names>();
  const namesOf = (attribute: SeenAttribute): Names => {
    if (!names.has(attribute))
      names.set(attribute, { uuid: uuidDigits(attribute.uuid), name: attributeName(attribute.uuid) });
    return names.get(attribute)!;
  };

  const onAtt = (event: AttPdu, time: number): void => {
    const { link, server } = event;
    const [frame, connection, device] = [link.journal.frame, link.story.id, serverName(link, server)];
    for (const access of reader.read(event).accesses) {
      const { operation, handle, attribute, decoded } = access;
      if (isDeclaration(attribute?.uuid) || !subject.hasConnection(connection)) continue;
      if (numbersOnly && !decoded) continue;
      const { uuid, name } = attribute ? namesOf(attribute) : NO_NAMES;
      if (!subject.hasAttribute(device, { handle, uuid, name }) || !isWanted()) continue;
      const numbers = decoded && (decoded.holdsSecret || !access.value?.type.secret) ? numbersInLayer(decoded) : [];
      const { text, hex } = numbersOnly ? { text: "" } : valueText(access);
      onValue({ frame, time, connection, device, operation, handle, uuid, name, text, hex, numbers });
    }
  };

  const onMessage = (message: CapturedMessage): void => {
    const { frame, time, connection, from, topic, qos, isRetained, payload, size, contentType } = message;
    const isShown = subject.hasConnection(connection) && subject.hasTopic(topic) && isWanted();
    // Every birth must be read, for the messages after it.
    if (!isShown && !isSparkplugTopic(topic)) return;
    const isCut = size > payload.length;
    const described = describePayload(payload, { topic, contentType, births, isCut, maxChars: MAX_PAYLOAD.chars });
    if (!isShown) return;
    onValue({
      frame,
      time,
      connection,
      device: from,
      operation: message.isDelivery ? "delivered" : "published",
      topic,
      qos,
      isRetained,
      text: described.problem ? `${described.text} (${described.problem})` : described.text,
      hex: numbersOnly ? undefined : payload.toString("hex", 0, MAX_PAYLOAD.bytes),
      numbers: isCut ? [] : numbersInPayload(described, payload),
    });
  };

  return { onAtt, onMessage };
}
