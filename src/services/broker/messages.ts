/** Messages and gaps, as answers give them. */
import { isUtf8 } from "node:buffer";
import type { Publication } from "../../broker/client.ts";
import type { Gap } from "../../broker/listen.ts";
import { visibleLine } from "../../protocols/field.ts";
import { describePayload, type Payload, type SparkplugBirths } from "../../protocols/mqtt/payloads/describe-payload.ts";
import type { TopicMessage } from "../../protocols/mqtt/topic-tree.ts";
import { citeError } from "../clauses.ts";
import type { Call } from "../runtime.ts";

/** Those of 5.0, as answers give them and `mqtt_publish` takes them. */
export interface MessageProperties {
  content_type?: string;
  utf8?: boolean;
  message_expiry?: number;
  response_topic?: string;
  correlation_data?: string;
  user_properties?: string[];
}

export interface Message {
  /** Of its arrival, in ISO form. */
  time: string;
  topic: string;
  qos: number;
  /** It comes from the broker's store, and may be old. */
  isRetained: boolean;
  size: number;
  payload: Omit<Payload, "value"> & { value?: unknown };
  properties?: MessageProperties;
}

export interface GapReport {
  from: string;
  /** Nothing if the connection did not come back. */
  until?: string;
  cause: string;
}

export function messageOf(publication: Publication, maxChars: number, births?: SparkplugBirths): Message {
  const { topic, payload, qos, retain, properties } = publication;
  const { value, ...described } = describePayload(payload, {
    topic,
    contentType: properties?.contentType,
    births,
    maxChars,
  });
  return {
    time: new Date().toISOString(),
    topic,
    qos,
    isRetained: retain,
    size: payload.length,
    payload: { ...described, value: payload.length <= maxChars ? value : undefined },
    properties: propertiesOf(properties),
  };
}

export function propertiesOf(properties: Publication["properties"]): MessageProperties | undefined {
  if (!properties) return undefined;
  const { correlationData, userProperties } = properties;
  return {
    content_type: properties.contentType,
    utf8: properties.payloadFormatIndicator,
    message_expiry: properties.messageExpiryInterval,
    response_topic: properties.responseTopic,
    correlation_data: correlationData && correlationText(correlationData),
    user_properties:
      userProperties &&
      Object.entries(userProperties).flatMap(([name, values]) => [values].flat().map((one) => `${name}=${one}`)),
  };
}

export function topicMessageOf({ topic, payload, qos, retain, properties }: Publication): TopicMessage {
  const time = Date.now() / 1000;
  return { topic, payload, size: payload.length, qos, isRetained: retain, time, contentType: properties?.contentType };
}

const HEX_DATA = /^0x(?:[\da-f]{2})+$/i;

export function correlationBytes(text: string): Buffer {
  return HEX_DATA.test(text) ? Buffer.from(text.slice(2), "hex") : Buffer.from(text);
}

function correlationText(bytes: Buffer): string {
  const text = bytes.toString();
  return isUtf8(bytes) && visibleLine(text) === text && !HEX_DATA.test(text) ? text : `0x${bytes.toString("hex")}`;
}

export function gapOf({ from, until, cause }: Gap): GapReport {
  const end = until === undefined ? undefined : new Date(until).toISOString();
  return { from: new Date(from).toISOString(), until: end, cause: cause.message };
}

/** With its clause as the library has it. */
export async function reportGap(gap: Gap, call: Call): Promise<GapReport> {
  return { ...gapOf(gap), cause: await citeError(call, gap.cause) };
}
