/** Checks what a server delivers against what the client subscribed to. */
import { quoted } from "../../protocols/field.ts";
import { FIRST_FAILURE, type MqttPacket } from "../../protocols/mqtt/wire/packet.ts";
import { inMqtt, type Rule } from "../../protocols/mqtt/wire/rules.ts";
import { isShared, matches, patternOf } from "../../protocols/mqtt/wire/topics.ts";
import type { Judge } from "./judge.ts";

export interface MqttSubscription {
  filter: string;
  pattern: string;
  isShared: boolean;
  /** As asked for, until SUBACK grants it. -1 if it was refused. */
  qos: number;
  hasId: boolean;
  mayRetain: boolean;
}

const MAX_SUBSCRIPTIONS = 200;
/** Brokers give prefixes such as $queue meanings of their own. */
const PRIVATE_PREFIX = /^\$(?!SYS\/|share\/)/;

export class MqttSubscriptions {
  /** All that the session ever had: after UNSUBSCRIBE a server may still deliver what it had queued. */
  private all: MqttSubscription[] = [];
  private isComplete = true;

  constructor(private readonly judge: Judge) {}

  /** A server may deliver before its SUBACK, so a subscription counts from the request on. */
  asked(packet: MqttPacket): MqttSubscription[] {
    const added = packet.filters!.map(({ text, options }) => ({
      filter: text,
      pattern: patternOf(text),
      isShared: isShared(text),
      qos: options & 3,
      hasId: packet.properties?.has("Subscription Identifier") ?? false,
      mayRetain: (options & 0x08) !== 0 || ((options >> 4) & 3) !== 2,
    }));
    this.isComplete &&= this.all.length + added.length <= MAX_SUBSCRIPTIONS && !packet.isPartial;
    this.isComplete &&= !packet.filters!.some(({ text }) => PRIVATE_PREFIX.test(text));
    if (this.isComplete) this.all = this.all.concat(added);
    return added;
  }

  granted(subscriptions: MqttSubscription[], codes: number[]): void {
    for (const [index, subscription] of subscriptions.entries()) {
      const code = codes[index] ?? subscription.qos;
      subscription.qos = code >= FIRST_FAILURE ? -1 : code;
    }
  }

  delivered(packet: MqttPacket, topic: string): void {
    const { judge } = this;
    // Some brokers subscribe a client that asks for nothing.
    if (!judge.isServerFresh || !this.isComplete || this.all.length === 0) return;
    const loosely = this.all.filter(({ qos, pattern }) => qos >= 0 && matches(pattern, topic));
    const matching = topic.startsWith("$") ? loosely.filter(({ pattern }) => pattern.startsWith("$")) : loosely;
    const broke = (text: string, ...rules: Rule[]): void =>
      judge.broke("server", `delivered ${quoted(topic)} ${text}`, rules);
    if (matching.length === 0) return this.assigned(topic, loosely.length > 0);
    if (matching.every(({ qos }) => qos < packet.qos)) {
      const granted = Math.max(...matching.map(({ qos }) => qos));
      const shared = matching.every((each) => each.isShared) ? (["aboveGrantedShared"] as const) : [];
      broke(`at QoS ${packet.qos}, above the granted QoS ${granted}`, "aboveGranted", ...shared);
    }
    if (matching.every(({ hasId }) => hasId) && !packet.properties?.has("Subscription Identifier"))
      broke("without its Subscription Identifier", "noSubscriptionId");
    if (packet.isRetained && !matching.some(({ mayRetain }) => mayRetain))
      broke("with RETAIN, though the subscription wants no retained messages", "unwantedRetain");
  }

  /** A server may subscribe a client of its own accord, so that the client's filters no longer explain what it gets. */
  private assigned(topic: string, matchesWildcard: boolean): void {
    const { judge } = this;
    this.isComplete = false;
    const delivered = `delivered ${quoted(topic)}`;
    if (matchesWildcard) {
      const text = `${delivered}, which a filter that begins with a wildcard must not match; it may have assigned a subscription`;
      return judge.broke("server", text, ["dollarTopic"], {}, "warning");
    }
    const text = `The server ${delivered}, which matches no filter of the client's: it may have assigned a subscription.`;
    judge.story.report("note", text, [inMqtt(judge.version, "4.5", "automatically assigned")], { key: "assigned" });
  }
}
