/** Sums up messages by topic, as a tree of levels. It loads the payloads' libraries, so import it when first needed. */
import { describePayload, type Payload, SparkplugBirths } from "./payloads/describe-payload.ts";
import { isSparkplugTopic } from "./payloads/sparkplug.ts";

export interface TopicMessage {
  topic: string;
  /** It may be only the start, and is not kept. */
  payload: Buffer;
  /** Of the whole payload. */
  size: number;
  qos: number;
  isRetained: boolean;
  /** In seconds. */
  time: number;
  contentType?: string;
  /** A broker sent it, and not a publisher. */
  isDelivery?: boolean;
}

export interface TopicFacts {
  messages: number;
  /** How many of them a broker sent. */
  deliveries: number;
  /** How many had the retain flag. */
  retained: number;
  /** Of the payloads. */
  bytes: number;
  minSize: number;
  maxSize: number;
  /** The levels that were used. */
  qos: number[];
  firstTime: number;
  lastTime: number;
  last: Pick<Payload, "format" | "text" | "problem">;
}

/** A topic, or a level at which topics part. Levels with nothing of their own and one child are joined with it. */
export interface TopicNode {
  topic: string;
  /** The levels that it adds to its parent. */
  name: string;
  /** How many nodes stand above it. */
  depth: number;
  /** Of it and all below it. */
  total: { topics: number; messages: number; bytes: number };
  /** Nothing if no message had exactly this topic. */
  own?: TopicFacts;
}

export interface TopicSelection {
  where?: (topic: string) => boolean;
  /** Deeper nodes only count in the totals of those above. */
  maxDepth?: number;
  /** So do those below a node that is not open. */
  isOpen?: (topic: string) => boolean;
  offset?: number;
  limit?: number;
}

interface Entry extends Omit<TopicFacts, "qos" | "last"> {
  topic: string;
  qosBits: number;
  /** The start of the last payload, a character for each byte: a small Buffer would keep its whole pool alive. */
  kept: string;
  lastSize: number;
  contentType?: string;
  /** Sparkplug B, which can be read only in its order. */
  described?: TopicFacts["last"];
}

/** Sorted entries that share the first `shared` characters. */
interface Branch {
  start: number;
  end: number;
  shared: number;
  depth: number;
}

export const MAX_TOPICS = 200_000;
const MAX_NAME_CHARS = 16_000_000;
/** So much is kept of each last payload, and only the brief start once all of them come to `total`. */
const KEPT_BYTES = { each: 4096, brief: 64, total: 32_000_000 };
const QOS_LEVELS = [0, 1, 2];

export class TopicTree {
  /** Messages on topics for which there was no room. */
  messagesLeftOut = 0;
  private readonly entries = new Map<string, Entry>();
  /** The same entries. They stay sorted from one list to the next, so that only new ones cost time. */
  private readonly ordered: Entry[] = [];
  private sortedCount = 0;
  private readonly births = new SparkplugBirths();
  private nameChars = 0;
  private keptBytes = 0;

  get size(): number {
    return this.entries.size;
  }

  add({ topic, payload, size, qos, isRetained, time, contentType, isDelivery }: TopicMessage): void {
    const entry = this.entries.get(topic) ?? this.create(topic, time);
    if (!entry) return void this.messagesLeftOut++;
    entry.messages++;
    if (isDelivery) entry.deliveries++;
    if (isRetained) entry.retained++;
    entry.bytes += size;
    entry.minSize = Math.min(entry.minSize, size);
    entry.maxSize = Math.max(entry.maxSize, size);
    entry.qosBits |= 1 << qos;
    entry.lastTime = time;
    entry.lastSize = size;
    entry.contentType = contentType;
    this.keptBytes -= entry.kept.length;
    entry.kept = payload.toString("latin1", 0, this.keptBytes < KEPT_BYTES.total ? KEPT_BYTES.each : KEPT_BYTES.brief);
    this.keptBytes += entry.kept.length;
    if (isSparkplugTopic(topic))
      entry.described = brief(describePayload(payload, { topic, births: this.births, isCut: size > payload.length }));
  }

  /** One page of the nodes, each before its children. `count` is that of all pages. */
  list({ where, isOpen, maxDepth = Infinity, offset = 0, limit = Infinity }: TopicSelection = {}): {
    nodes: TopicNode[];
    count: number;
  } {
    if (this.sortedCount < this.size) this.sortedCount = this.ordered.sort(byLevels).length;
    const sorted = where ? this.ordered.filter(({ topic }) => where(topic)) : this.ordered;
    const nodes: TopicNode[] = [];
    const pending = branchesIn(sorted, { start: 0, end: sorted.length, shared: 0, depth: 0 }).reverse();
    let count = 0;
    for (let branch = pending.pop(); branch; branch = pending.pop()) {
      const { start, end, shared, depth } = branch;
      const first = sorted[start]!;
      const topic = commonLevels(first.topic, sorted[end - 1]!.topic, shared);
      const own = first.topic === topic ? first : undefined;
      if (++count > offset && nodes.length < limit) {
        const total = totalOf(sorted.slice(start, end));
        nodes.push({ topic, name: topic.slice(shared), depth, total, own: own && factsOf(own) });
      }
      if (end - start === 1 || depth >= maxDepth || isOpen?.(topic) === false) continue;
      const below = { start: own ? start + 1 : start, end, shared: topic.length + 1, depth: depth + 1 };
      for (const child of branchesIn(sorted, below).reverse()) pending.push(child);
    }
    return { nodes, count };
  }

  factsOf(topic: string): TopicFacts | undefined {
    const entry = this.entries.get(topic);
    return entry && factsOf(entry);
  }

  private create(topic: string, time: number): Entry | undefined {
    if (this.entries.size >= MAX_TOPICS || this.nameChars + topic.length > MAX_NAME_CHARS) return undefined;
    this.nameChars += topic.length;
    const entry: Entry = {
      topic,
      messages: 0,
      deliveries: 0,
      retained: 0,
      bytes: 0,
      minSize: Infinity,
      maxSize: 0,
      qosBits: 0,
      firstTime: time,
      lastTime: time,
      kept: "",
      lastSize: 0,
    };
    this.entries.set(topic, entry);
    this.ordered.push(entry);
    return entry;
  }
}

const SLASH = "/".charCodeAt(0);

/** The separator comes before every character, so that "a/b" follows "a" and not "a-b". */
function byLevels({ topic: one }: Entry, { topic: other }: Entry): number {
  const at = firstDifference(one, other, 0);
  if (at === one.length || at === other.length) return one.length - other.length;
  const rank = (topic: string): number => (topic.charCodeAt(at) === SLASH ? -1 : topic.charCodeAt(at));
  return rank(one) - rank(other);
}

function firstDifference(one: string, other: string, from: number): number {
  let at = from;
  while (at < one.length && one.charCodeAt(at) === other.charCodeAt(at)) at++;
  return at;
}

/** The whole levels with which both begin. */
function commonLevels(first: string, last: string, shared: number): string {
  const at = firstDifference(first, last, shared);
  const isWhole = at === first.length && (at === last.length || last[at] === "/");
  return isWhole ? first : first.slice(0, first.lastIndexOf("/", at - 1));
}

/** Parts the entries by their next level. */
function branchesIn(sorted: Entry[], { start, end, shared, depth }: Branch): Branch[] {
  const branches: Branch[] = [];
  let previous: string | undefined;
  for (let index = start; index < end; index++) {
    const { topic } = sorted[index]!;
    const slash = topic.indexOf("/", shared);
    const level = topic.slice(shared, slash < 0 ? undefined : slash);
    if (level === previous) branches.at(-1)!.end++;
    else branches.push({ start: index, end: index + 1, shared, depth });
    previous = level;
  }
  return branches;
}

function totalOf(entries: Entry[]): TopicNode["total"] {
  const sum = (key: "messages" | "bytes"): number => entries.reduce((total, entry) => total + entry[key], 0);
  return { topics: entries.length, messages: sum("messages"), bytes: sum("bytes") };
}

function factsOf({ topic, qosBits, kept, lastSize, contentType, described, ...counts }: Entry): TopicFacts {
  const context = { topic, contentType, isCut: lastSize > kept.length };
  return {
    ...counts,
    qos: QOS_LEVELS.filter((level) => qosBits & (1 << level)),
    last: described ?? brief(describePayload(Buffer.from(kept, "latin1"), context)),
  };
}

function brief({ format, text, problem }: Payload): TopicFacts["last"] {
  return { format, text, problem };
}
