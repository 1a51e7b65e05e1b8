/** What a live watch holds at this moment: some rows of its tree, or one topic's messages and numbers. */

import { visibleLine } from "../../protocols/field.ts";
import { PAYLOAD_CHARS } from "../../protocols/mqtt/payloads/text.ts";
import type { TopicFacts, TopicNode } from "../../protocols/mqtt/topic-tree.ts";
import type { MqttVersion } from "../../protocols/mqtt/versions.ts";
import { filterMatches, hasWildcard } from "../../protocols/mqtt/wire/topics.ts";
import type { Call } from "../runtime.ts";
import { count } from "../wording.ts";
import { HISTORY, type KeptMessage } from "./histories.ts";
import { type GapReport, reportGap } from "./messages.ts";
import { treeNotes } from "./topics.ts";
import { type WatchRequest, watchFor } from "./watches.ts";

export interface TreeRequest extends WatchRequest {
  /** A part of a topic in any case, or a topic filter. */
  text?: string;
  /** All nodes are closed, and not open, unless toggled. */
  collapsed: boolean;
  toggled: string[];
  offset: number;
  limit: number;
}

export interface LiveTree {
  version: MqttVersion;
  /** In seconds since 1970. */
  startedAt: number;
  topicCount: number;
  messageCount: number;
  rowCount: number;
  offset: number;
  rows: (TopicNode & { isOpen: boolean })[];
  latestGap?: GapReport;
  notes: string[];
}

export interface TopicRequest extends WatchRequest {
  topic: string;
  /** The id of the message to give in full. By default, the latest. */
  message?: number;
  /** The number to plot. By default, the first. */
  number?: string;
}

export interface LiveTopicDetail {
  /** Nothing if no message had exactly this topic. */
  facts?: TopicFacts;
  /** Newest first. */
  history: (Pick<KeptMessage, "id" | "time" | "isRetained"> & { text: string })[];
  message?: Omit<KeptMessage, "numbers">;
  /** The names of the numbers in its messages. */
  numbers: string[];
  series?: { name: string; times: number[]; values: number[] };
  notes: string[];
}

const MAX_NUMBER_NAMES = 200;

export async function liveTree(request: TreeRequest, call: Call): Promise<LiveTree> {
  const { text, collapsed, offset, limit } = request;
  const watch = watchFor(request, call);
  const { version, gaps } = await watch.listener;
  const { tree, startedAt, messageCount, latestGap } = watch;
  const toggled = new Set(request.toggled);
  const isOpen = (topic: string): boolean => collapsed === toggled.has(topic);
  const { nodes, count: rowCount } = tree.list({ where: text ? matching(text) : undefined, isOpen, offset, limit });
  return {
    version,
    startedAt,
    topicCount: tree.size,
    messageCount,
    rowCount,
    offset,
    rows: nodes.map((node) => ({ ...node, name: visibleLine(node.name, PAYLOAD_CHARS), isOpen: isOpen(node.topic) })),
    notes: [...treeNotes(tree), ...(gaps.length > 1 ? [`The connection was lost ${gaps.length} or more times.`] : [])],
    latestGap: latestGap && (await reportGap(latestGap, call)),
  };
}

export async function liveTopic(request: TopicRequest, call: Call): Promise<LiveTopicDetail> {
  const { tree, histories, listener } = watchFor(request, call);
  await listener;
  const facts = tree.factsOf(request.topic);
  const messages = histories.follow(request.topic);
  const shown = messages.find(({ id }) => id === request.message) ?? messages.at(-1);
  const names = [...new Set(messages.flatMap(({ numbers }) => numbers.map(({ name }) => name)))];
  const plotted = request.number !== undefined && names.includes(request.number) ? request.number : names[0];
  const notes = [
    facts &&
      facts.messages > messages.length &&
      `Of ${count(facts.messages, "message")}, the last ${messages.length} are kept.`,
    shown && shown.size > HISTORY.payloadBytes && `Only the first ${HISTORY.payloadBytes} bytes of a payload are kept.`,
    names.length > MAX_NUMBER_NAMES && `The first ${MAX_NUMBER_NAMES} of ${names.length} numbers can be plotted.`,
  ];
  return {
    facts,
    history: messages
      .map(({ id, time, isRetained, payload }) => ({
        id,
        time,
        isRetained,
        text: visibleLine(payload.text, PAYLOAD_CHARS),
      }))
      .reverse(),
    message: shown,
    numbers: names.slice(0, MAX_NUMBER_NAMES),
    series: plotted === undefined ? undefined : seriesOf(messages, plotted),
    notes: notes.filter((note) => typeof note === "string"),
  };
}

function matching(text: string): (topic: string) => boolean {
  const part = text.toLowerCase();
  const isFilter = hasWildcard(text);
  return (topic) => topic.toLowerCase().includes(part) || (isFilter && filterMatches(text, topic));
}

/** A retained value may be days older than its arrival, and so has no place on the axis. */
function seriesOf(messages: KeptMessage[], name: string): LiveTopicDetail["series"] {
  const points = messages
    .filter(({ isRetained }) => !isRetained)
    .flatMap(({ time, numbers }) => numbers.filter((each) => each.name === name).map(({ value }) => ({ time, value })));
  return { name, times: points.map(({ time }) => time), values: points.map(({ value }) => value) };
}
