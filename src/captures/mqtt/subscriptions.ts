/** Checks what a server delivers against what the client subscribed to. */
import { quoted } from "../../protocols/field.ts";
import type { MqttPacket } from "../../protocols/mqtt/wire/packet.ts";
import type { Rule } from "../../protocols/mqtt/wire/rules.ts";
import { isShared, levelsOf, matches } from "../../protocols/mqtt/wire/topics.ts";
import type { Judge } from "./judge.ts";

export interface Subscription {
  levels: string[];
  isShared: boolean;
  /** As asked for, until SUBACK grants it. -1 if it was refused. */
  qos: number;
  hasId: boolean;
  mayRetain: boolean;
}

/** What all subscriptions that match a topic allow. */
interface Allowance extends Omit<Subscription, "levels"> {
  isMatched: boolean;
  /** A filter matches but for the rule that a wildcard does not stand for a leading $. */
  isDollarMatch: boolean;
}

const MAX_SUBSCRIPTIONS = 200;
const MAX_REMEMBERED_TOPICS = 64;
/** Brokers give prefixes such as $queue meanings of their own. */
const PRIVATE_PREFIX = /^\$(?!SYS\/|share\/)/;

export class Subscriptions {
  /** All that the session ever had: after UNSUBSCRIBE a server may still deliver what it had queued. */
  private readonly all: Subscription[] = [];
  private isComplete = true;
  private allowances: Map<string, Allowance> | undefined = undefined;

  constructor(private readonly judge: Judge) {}

  /** A server may deliver before its SUBACK, so a subscription counts from the request on. */
  asked(packet: MqttPacket): Subscription[] {
    const added = packet.filters!.map(({ text, options }) => ({
      levels: levelsOf(text),
      isShared: isShared(text),
      qos: options & 3,
      hasId: packet.properties?.has("Subscription Identifier") ?? false,
      mayRetain: (options & 0x08) !== 0 || ((options >> 4) & 3) !== 2,
    }));
    this.isComplete &&= this.all.length + added.length <= MAX_SUBSCRIPTIONS && !packet.isPartial;
    this.isComplete &&= !packet.filters!.some(({ text }) => PRIVATE_PREFIX.test(text));
    if (this.isComplete) this.all.push(...added);
    this.allowances = undefined;
    return added;
  }

  granted(subscriptions: Subscription[], codes: number[]): void {
    for (const [index, subscription] of subscriptions.entries()) {
      const code = codes[index] ?? subscription.qos;
      subscription.qos = code >= 0x80 ? -1 : code;
    }
    this.allowances = undefined;
  }

  delivered(packet: MqttPacket, topic: string): void {
    const { judge } = this;
    // Some brokers subscribe a client that asks for nothing.
    if (!judge.isFresh.server || !this.isComplete || this.all.length === 0) return;
    const { isMatched, isDollarMatch, qos, isShared: shared, hasId, mayRetain } = this.allowanceFor(topic);
    const broke = (text: string, ...rules: Rule[]): void =>
      judge.broke("server", `delivered ${quoted(topic)} ${text}`, rules);
    if (!isMatched) {
      return isDollarMatch
        ? broke("for a filter that begins with a wildcard", "dollarTopic")
        : broke("to a client with no filter for it", "unsubscribedTopic");
    }
    if (packet.qos > qos)
      broke(
        `at QoS ${packet.qos}, above the granted QoS ${qos}`,
        "aboveGranted",
        ...(shared ? ["aboveGrantedShared" as const] : []),
      );
    if (hasId && !packet.properties?.has("Subscription Identifier"))
      broke("without its Subscription Identifier", "noSubscriptionId");
    if (packet.isRetained && !mayRetain)
      broke("with RETAIN, though the subscription wants no retained messages", "unwantedRetain");
  }

  private allowanceFor(topic: string): Allowance {
    const known = this.allowances?.get(topic);
    if (known) return known;
    const levels = topic.split("/");
    const loosely = this.all.filter((each) => each.qos >= 0 && matches(each.levels, levels));
    const matching = loosely.filter((each) => !topic.startsWith("$") || each.levels[0] === levels[0]);
    const allowance = {
      isMatched: matching.length > 0,
      isDollarMatch: loosely.length > 0,
      qos: Math.max(...matching.map(({ qos }) => qos)),
      isShared: matching.every((each) => each.isShared),
      hasId: matching.every((each) => each.hasId),
      mayRetain: matching.some((each) => each.mayRetain),
    };
    this.allowances ??= new Map();
    if (this.allowances.size < MAX_REMEMBERED_TOPICS) this.allowances.set(topic, allowance);
    return allowance;
  }
}
