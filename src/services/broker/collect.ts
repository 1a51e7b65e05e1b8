/** Waits for messages, by count, time or content. */
import type { Publication, Qos } from "../../broker/client.ts";
import { type Gap, Listener } from "../../broker/listen.ts";
import {
  describePayload,
  MAX_STRUCTURED_BYTES,
  SparkplugBirths,
} from "../../protocols/mqtt/payloads/describe-payload.ts";
import { isSparkplugTopic } from "../../protocols/mqtt/payloads/sparkplug.ts";
import { audienceOf } from "../audience.ts";
import type { Call } from "../runtime.ts";
import { untilAborted } from "../waiting.ts";
import { type GapReport, type Message, messageOf, reportGap } from "./messages.ts";
import { checkFilter, resolveTarget, type Target } from "./targets.ts";

export interface CollectRequest extends Target {
  filter: string;
  count?: number;
  seconds?: number;
  contains?: string;
  retained: boolean;
  qos: number;
  max_chars: number;
}

interface Waited {
  broker: string;
  filter: string;
  seconds: number;
  /** Of the messages that were wanted. */
  received: number;
  /** Those without the content, or retained and not wanted. */
  passedOver: number;
  endedBy: "count" | "time" | "interruption";
  gaps: GapReport[];
}

export interface Collection extends Waited {
  /** The first that fit an answer. */
  messages: Message[];
}

const ANSWER_CHARS = 20_000;

export async function collectMessages(request: CollectRequest, call: Call): Promise<Collection> {
  const messages: Message[] = [];
  let room = audienceOf(call).most(ANSWER_CHARS);
  const waited = await watchMessages(request, call, (message) => {
    room -= JSON.stringify({ ...message, payload: message.payload.text }).length;
    if (room >= 0 || messages.length === 0) messages.push(message);
  });
  call.signal.throwIfAborted();
  return { ...waited, messages };
}

/** Without a count or a time, it goes on until the call's signal ends it. */
export async function watchMessages(
  request: CollectRequest,
  call: Call,
  onMessage: (message: Message) => void,
  onGap?: (gap: Gap) => void,
): Promise<Waited> {
  const { filter, count, seconds, contains, retained } = request;
  const target = resolveTarget(request, call.settings);
  checkFilter(filter, call.settings);
  const births = new SparkplugBirths();
  const enough = new AbortController();
  let [received, passedOver] = [0, 0];
  const hear = (publication: Publication): void => {
    if (enough.signal.aborted) return;
    const isWanted = (retained || !publication.retain) && (!contains || holds(publication, contains, births));
    if (isWanted) {
      onMessage(messageOf(publication, request.max_chars, births));
      if (++received === count) enough.abort();
      return;
    }
    passedOver++;
    // A birth names the metrics of the messages after it.
    if (isSparkplugTopic(publication.topic)) messageOf(publication, 0, births);
  };
  const subscription = { ...target, filter, qos: request.qos as Qos, onMessage: hear, onGap };
  const listener = await Listener.start(subscription, call.signal);
  const began = performance.now();
  call.progress({ share: 0, message: `Subscribed to ${filter} at ${target.broker.url}.` });
  await untilAborted(AbortSignal.any([call.signal, enough.signal]), seconds);
  const waited = (performance.now() - began) / 1000;
  await listener.close();
  return {
    broker: target.broker.url,
    filter,
    seconds: waited,
    received,
    passedOver,
    endedBy: enough.signal.aborted ? "count" : call.signal.aborted ? "interruption" : "time",
    gaps: await Promise.all(listener.gaps.map((gap) => reportGap(gap, call))),
  };
}

/** In its bytes or as it is decoded. White space does not count there, since JSON may be laid out in any way. */
function holds({ topic, payload, properties }: Publication, wanted: string, births: SparkplugBirths): boolean {
  if (payload.includes(wanted)) return true;
  const context = { topic, contentType: properties?.contentType, births, maxChars: MAX_STRUCTURED_BYTES };
  const { format, text } = describePayload(payload, context);
  const dense = (words: string): string => words.replace(/\s/g, "");
  return format !== "text" && format !== "empty" && dense(text).includes(dense(wanted));
}
