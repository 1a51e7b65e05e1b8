/** A tree of topics in words. */
import { quoted } from "../../protocols/field.ts";
import type { TopicFacts, TopicNode } from "../../protocols/mqtt/topic-tree.ts";
import { count, joined } from "../../services/wording.ts";

const MAX_NAME_CHARS = 200;
const MAX_INDENT = 12;

/** @param isAlone its parent is not shown above it, so it gets its whole topic */
export function topicLine({ topic, name, depth, total, own }: TopicNode, isAlone = false): string {
  const label = `${"  ".repeat(Math.min(depth, MAX_INDENT))}${quoted(isAlone ? topic : name, MAX_NAME_CHARS)}`;
  const below = (!own || total.topics > 1) && ` (${count(total.topics, "topic")}, ${count(total.messages, "message")})`;
  return joined([label, below, own && `: ${trafficText(own)}; last: ${lastText(own)}`], "");
}

export function trafficText({ messages, deliveries, retained, minSize, maxSize, qos }: TopicFacts): string {
  const facts = [
    `${count(messages, "message")}${deliveries > 0 ? ` (${deliveries} from the broker)` : ""}`,
    minSize === maxSize ? count(maxSize, "byte") : `${minSize}–${maxSize} bytes`,
    `QoS ${qos.join("/")}`,
    retained > 0 && `${retained} retained`,
  ];
  return joined(facts, ", ");
}

export function lastText({ last }: TopicFacts): string {
  return last.problem ? `${last.text} (${last.problem})` : last.text;
}
