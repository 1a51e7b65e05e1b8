/** From a call's arguments to a message that may be sent. */
import type { BrokerClient, Publication, Qos } from "../../broker/client.ts";
import { SpecwireError } from "../../model/errors.ts";
import type { Settings } from "../../model/settings.ts";
import { quoted } from "../../protocols/field.ts";
import { type Rule, referencesOf } from "../../protocols/mqtt/wire/rules.ts";
import { formatReference, ReferencedError } from "../../protocols/reference.ts";
import { requirePublishable } from "./access.ts";
import { correlationBytes, type MessageProperties } from "./messages.ts";
import { checkString, checkTopic, type Target } from "./targets.ts";

export interface PublishRequest extends Target, MessageProperties {
  topic: string;
  payload: string;
  encoding: "text" | "hex" | "base64";
  qos: number;
  retain: boolean;
  topic_alias?: number;
}

export function publicationOf(request: PublishRequest, settings: Settings): Publication {
  const { topic, response_topic: responseTopic, correlation_data: correlation } = request;
  checkTopic(topic, "topic");
  requirePublishable(settings, topic);
  if (responseTopic !== undefined) {
    checkTopic(responseTopic, "response topic");
    // Whoever answers publishes there, on our word.
    requirePublishable(settings, responseTopic, "response topic");
  }
  checkString(request.content_type ?? "", "content type");
  checkString(correlation ?? "", "correlation data");
  const properties = Object.entries({
    contentType: request.content_type,
    payloadFormatIndicator: request.utf8,
    messageExpiryInterval: request.message_expiry,
    responseTopic,
    correlationData: correlation === undefined ? undefined : correlationBytes(correlation),
    userProperties: request.user_properties?.length ? userPropertiesOf(request.user_properties) : undefined,
    topicAlias: request.topic_alias,
  }).filter(([, value]) => value !== undefined);
  return {
    topic,
    payload: bytesOf(request),
    qos: request.qos as Qos,
    retain: request.retain,
    properties: properties.length > 0 ? Object.fromEntries(properties) : undefined,
  };
}

/** What the broker's version or its CONNACK rules out is not sent. */
export function checkAgainst(
  { broker, version, limits }: BrokerClient,
  { qos, retain, properties }: Publication,
): void {
  if (version === "3.1.1" && properties) {
    const problem = `Properties need MQTT 5.0, and the connection to ${broker.url} is 3.1.1. Nothing was sent.`;
    throw new SpecwireError("bad_input", problem, "Leave them out.");
  }
  const refuse = (declaration: string, rule: Rule, remedy: string): never => {
    const reference = referencesOf([rule], "5.0")[0]!;
    const problem = `${broker.url} declares ${declaration} (${formatReference(reference)}). Nothing was sent.`;
    throw new ReferencedError(problem, remedy, [reference]);
  };
  const { maximumQoS = 2, retainAvailable = true, topicAliasMaximum = 0 } = limits;
  if (qos > maximumQoS) refuse(`a Maximum QoS of ${maximumQoS}`, "maximumQos", "Give a lower `qos`.");
  if (retain && !retainAvailable) refuse("that it retains nothing", "retainUnavailable", "Leave out `retain`.");
  if ((properties?.topicAlias ?? 0) > topicAliasMaximum)
    refuse(`a Topic Alias Maximum of ${topicAliasMaximum}`, "aliasAboveServer", "Leave out topic_alias.");
}

/** Node's decoders skip what they cannot read, which would send a device other bytes than were meant. */
function bytesOf({ payload, encoding }: PublishRequest): Buffer {
  if (encoding === "text") return Buffer.from(payload);
  const digits = payload.replace(encoding === "hex" ? /\b0x|[\s:,-]/gi : /\s|=+\s*$/g, "");
  const isValid =
    encoding === "hex"
      ? !/[^\da-f]/i.test(digits) && digits.length % 2 === 0
      : !/[^\w+/-]/.test(digits) && digits.length % 4 !== 1;
  const hasHalfByte = encoding === "hex" && /\b(?:0x)?[\da-f]\b/i.test(payload);
  if (isValid && !hasHalfByte) return Buffer.from(digits, encoding);
  const remedy = encoding === "hex" ? "Give two digits for each byte." : "Check it, or give another `encoding`.";
  throw new SpecwireError("bad_input", `The payload is not ${encoding}. Nothing was sent.`, remedy);
}

function userPropertiesOf(pairs: string[]): Record<string, string[]> {
  const properties: Record<string, string[]> = Object.create(null);
  for (const pair of pairs) {
    checkString(pair, "user property");
    const [, name, value] = /^([^=]*)=(.*)$/s.exec(pair) ?? [];
    if (name === undefined)
      throw new SpecwireError(
        "bad_input",
        `The user property ${quoted(pair)} has no value.`,
        "Write it as name=value.",
      );
    properties[name] = [...(properties[name] ?? []), value!];
  }
  return properties;
}
