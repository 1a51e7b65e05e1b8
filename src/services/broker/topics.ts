/** Listens for a while, and sums up what a broker holds and carries. */
import { setTimeout as sleep } from "node:timers/promises";
import type { Publication } from "../../broker/client.ts";
import { Listener } from "../../broker/listen.ts";
import { SpecwireError } from "../../model/errors.ts";
import { MAX_TOPICS, type TopicFacts, type TopicNode, TopicTree } from "../../protocols/mqtt/topic-tree.ts";
import { audienceOf } from "../audience.ts";
import type { Call } from "../runtime.ts";
import { type GapReport, reportGap, topicMessageOf } from "./messages.ts";
import { checkFilter, resolveTarget, type Target } from "./targets.ts";

export interface TopicsRequest extends Target {
  filter: string;
  seconds: number;
  depth?: number;
  offset: number;
  limit: number;
}

export interface LiveTopic extends TopicNode {
  /** What the broker had stored when the listening began. */
  retained?: TopicFacts["last"];
  /** Messages a second, without those from the store. */
  rate?: number;
}

interface Heard {
  broker: string;
  filter: string;
  /** When the listening ended, in ISO form, and how long it took. */
  time: string;
  seconds: number;
  topicCount: number;
  retainedCount: number;
  messageCount: number;
  gaps: GapReport[];
  notes: string[];
}

export interface TopicsPage extends Heard {
  nodes: LiveTopic[];
  offset: number;
  /** Of all pages. */
  nodeCount: number;
  nextOffset?: number;
}

interface Survey {
  heard: Heard;
  all: TopicTree;
  stored: TopicTree;
}

/** Retained messages that come with pauses shorter than this are waited for, up to the limit. */
const RETAINED = { pauseMs: 300, limitMs: 60_000 };
const PAGE_CHARS = 20_000;
/** About what a line takes besides its topic and values. */
const LINE_CHARS = 60;

/** Further pages come from the same listening as the first, so that none skips or repeats a topic. */
class LastSurvey {
  survey: Survey | undefined;
  key = "";

  async close(): Promise<void> {
    this.survey = undefined;
  }
}

export async function listTopics(request: TopicsRequest, call: Call): Promise<TopicsPage> {
  const { filter, depth = Number.POSITIVE_INFINITY, offset, limit } = request;
  const last = call.longLived.get(LastSurvey);
  const key = JSON.stringify([resolveTarget(request, call.settings).broker.name, filter]);
  const survey = (offset > 0 && last.key === key && last.survey) || (await listen(request, call));
  Object.assign(last, { key, survey });

  const { nodes, count } = survey.all.list({ maxDepth: depth - 1, offset, limit });
  if (offset > 0 && offset >= count)
    throw new SpecwireError("not_found", `The tree has only ${count} lines.`, "Give a lower `offset`.");
  const page = fitting(withLiveFacts(nodes, survey), audienceOf(call).most(PAGE_CHARS));
  const end = offset + page.length;
  return { ...survey.heard, nodes: page, offset, nodeCount: count, nextOffset: end < count ? end : undefined };
}

async function listen(request: TopicsRequest, call: Call): Promise<Survey> {
  const { filter } = request;
  const { signal, settings } = call;
  const target = resolveTarget(request, settings);
  checkFilter(filter, settings);
  const [all, stored] = [new TopicTree(), new TopicTree()];
  let [messageCount, storedMessages] = [0, 0];
  const onMessage = (publication: Publication): void => {
    const message = topicMessageOf(publication);
    all.add(message);
    messageCount++;
    if (!message.isRetained) return;
    stored.add(message);
    storedMessages++;
  };
  // At a higher QoS, brokers drop what exceeds a queue of about a thousand.
  const listener = await Listener.start({ ...target, filter, qos: 0, onMessage }, signal);
  const began = performance.now();
  let isStoreRead = false;
  try {
    await sleep(Math.max(0, 1000 * request.seconds - RETAINED.pauseMs), undefined, { signal });
    for (const deadline = performance.now() + RETAINED.limitMs; !isStoreRead && performance.now() < deadline; ) {
      const before = storedMessages;
      await sleep(RETAINED.pauseMs, undefined, { signal });
      await listener.catchUp();
      isStoreRead = storedMessages === before;
    }
  } finally {
    await listener.close();
  }
  const notes = [
    !isStoreRead && "Retained messages were still coming when the time ran out. Give a narrower filter.",
    ...treeNotes(all),
  ];
  const heard: Heard = {
    broker: target.broker.url,
    filter,
    time: new Date().toISOString(),
    seconds: (performance.now() - began) / 1000,
    topicCount: all.size,
    retainedCount: stored.size,
    messageCount,
    gaps: await Promise.all(listener.gaps.map((gap) => reportGap(gap, call))),
    notes: notes.filter((note) => note !== false),
  };
  return { heard, all, stored };
}

export function treeNotes(tree: TopicTree): string[] {
  const notes = [
    tree.messagesLeftOut > 0 &&
      `${tree.messagesLeftOut} messages are left out: the tree holds at most ${MAX_TOPICS} topics. Give a narrower filter.`,
    tree.size === 0 && "A broker's access rules can hide topics without saying so, and # leaves out $SYS/#.",
  ];
  return notes.filter((note) => note !== false);
}

function withLiveFacts(nodes: TopicNode[], { stored, heard }: Survey): LiveTopic[] {
  const shown = new Set(nodes.map(({ topic }) => topic));
  const storedNodes = stored.list({ where: (topic) => shown.has(topic) }).nodes;
  const retained = new Map(storedNodes.map(({ topic, own }) => [topic, own?.last]));
  return nodes.map((node) => ({
    ...node,
    retained: retained.get(node.topic),
    rate: node.own && (node.own.messages - node.own.retained) / heard.seconds,
  }));
}

function fitting(nodes: LiveTopic[], room: number): LiveTopic[] {
  let size = 0;
  return nodes.filter(({ topic, own, retained, rate }, index) => {
    size += LINE_CHARS + topic.length + (retained?.text.length ?? 0) + (rate ? own!.last.text.length : 0);
    return index === 0 || size <= room;
  });
}
