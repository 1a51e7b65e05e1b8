/** The latest messages of each topic of a live watch, within one budget of memory. */
import type { Publication } from "../../broker/client.ts";
import { type NamedNumber, numbersInPayload } from "../../captures/views/numbers.ts";
import { describePayload, type Payload, SparkplugBirths } from "../../protocols/mqtt/payloads/describe-payload.ts";
import { isSparkplugTopic } from "../../protocols/mqtt/payloads/sparkplug.ts";
import { type Message, propertiesOf } from "./messages.ts";

export const HISTORY = { messages: 1000, payloadBytes: 1 << 16, topicBytes: 4_000_000, allBytes: 64_000_000 };
/** About what a message takes besides its payload. */
const MESSAGE_BYTES = 200;

export interface KeptMessage extends Omit<Message, "time" | "topic" | "payload"> {
  /** Counted from 1 over all topics. */
  id: number;
  /** Of its arrival, in seconds since 1970. */
  time: number;
  payload: Omit<Payload, "value">;
  numbers: NamedNumber[];
}

type Decoded = Pick<KeptMessage, "payload" | "numbers">;

interface Entry {
  facts: Omit<KeptMessage, keyof Decoded>;
  /** The payload's start, a character for each byte: a small Buffer would keep its whole chunk alive. */
  start: string;
  /** Sparkplug B, which can be read only in its order. */
  decoded?: Decoded;
  weight: number;
}

interface History {
  entries: Entry[];
  weight: number;
}

export class Histories {
  /** How many messages a topic keeps that is not followed. It is halved whenever the budget is spent. */
  depth = HISTORY.messages;
  /** The topic that was read last, which keeps its full history. */
  private followed: string | undefined = undefined;
  private readonly byTopic = new Map<string, History>();
  private readonly births = new SparkplugBirths();
  private weight = 0;
  private lastId = 0;

  constructor(private readonly budget = HISTORY.allBytes) {}

  add({ topic, payload, qos, retain, properties }: Publication): void {
    const time = Date.now() / 1000;
    const facts = {
      id: ++this.lastId,
      time,
      qos,
      isRetained: retain,
      size: payload.length,
      properties: propertiesOf(properties),
    };
    const start = payload.toString("latin1", 0, HISTORY.payloadBytes);
    const decoded = isSparkplugTopic(topic) ? decode(topic, payload, facts, this.births) : undefined;
    const extras = facts.properties || decoded ? JSON.stringify([facts.properties, decoded]).length : 0;
    const weight = MESSAGE_BYTES + topic.length + start.length + extras;
    const history = this.byTopic.get(topic) ?? { entries: [], weight: 0 };
    this.byTopic.set(topic, history);
    history.entries.push({ facts, start, decoded, weight });
    history.weight += weight;
    this.weight += weight;
    this.trim(topic, history);
    while (this.weight > this.budget && this.depth > 0) {
      this.depth = Math.floor(this.depth / 2);
      for (const [name, each] of this.byTopic) this.trim(name, each);
    }
  }

  /** Oldest first. */
  follow(topic: string): KeptMessage[] {
    const previous = this.followed;
    this.followed = topic;
    if (previous !== undefined && this.byTopic.has(previous)) this.trim(previous, this.byTopic.get(previous)!);
    return (this.byTopic.get(topic)?.entries ?? []).map(({ facts, start, decoded }) => ({
      ...facts,
      ...(decoded ?? decode(topic, Buffer.from(start, "latin1"), facts)),
    }));
  }

  private trim(topic: string, history: History): void {
    const depth = topic === this.followed ? HISTORY.messages : this.depth;
    while (history.entries.length > depth || history.weight > HISTORY.topicBytes) {
      const { weight } = history.entries.shift()!;
      history.weight -= weight;
      this.weight -= weight;
    }
    if (history.entries.length === 0) this.byTopic.delete(topic);
  }
}

function decode(topic: string, bytes: Buffer, { size, properties }: Entry["facts"], births?: SparkplugBirths): Decoded {
  const isCut = size > bytes.length;
  const context = { topic, contentType: properties?.content_type, births, isCut, maxChars: HISTORY.payloadBytes };
  const described = describePayload(bytes, context);
  const { format, text, problem } = described;
  return { payload: { format, text, problem }, numbers: isCut ? [] : numbersInPayload(described, bytes) };
}
