/** Checks each side against what the other declared in CONNECT or CONNACK. Only 5.0 has such declarations. */

import { quoted } from "../../protocols/field.ts";
import type { PropertyName } from "../../protocols/mqtt/properties.ts";
import { MQTT_FIELD, type MqttPacket, type Role } from "../../protocols/mqtt/wire/packet.ts";
import { inMqtt, type Rule, rulesFor } from "../../protocols/mqtt/wire/rules.ts";
import { hasWildcard, isShared } from "../../protocols/mqtt/wire/topics.ts";
import { type Judge, otherRole } from "./judge.ts";

const ALIAS_INVALID = 0x94;
const QOS_NOT_SUPPORTED = 0x9b;
const MAX_KEPT_TOPIC = 1024;

const PROBLEM_INFORMATION: PropertyName[] = ["Reason String", "User Property"];

const FEATURES: [property: PropertyName, section: string, isUsed: (packet: MqttPacket) => unknown][] = [
  ["Wildcard Subscription Available", "3.2.2.3.11", ({ filters }) => filters!.some(({ text }) => hasWildcard(text))],
  ["Subscription Identifier Available", "3.2.2.3.12", ({ properties }) => properties?.has("Subscription Identifier")],
  ["Shared Subscription Available", "3.2.2.3.13", ({ filters }) => filters!.some(({ text }) => isShared(text))],
];

/** The Topic Aliases of one side. */
interface Aliases {
  topics: Map<number, string | undefined>;
  hasBadOne: boolean;
}

export class Limits {
  /** A client may send before CONNACK reaches it, and cannot keep to what it has not heard. */
  bindsClient = false;
  private serverAcknowledges = false;
  private aliases: Partial<Record<Role, Aliases>> | undefined = undefined;
  private highestQos = 0;

  constructor(private readonly judge: Judge) {}

  /** @param heard how many of the other side's bytes the sender had acknowledged */
  hear({ name }: MqttPacket, sender: Role, heard: number): void {
    if (name === "CONNACK") this.serverAcknowledges = heard > 0;
    if (sender === "client")
      this.bindsClient ||= this.judge.connack !== undefined && (heard > 0 || !this.serverAcknowledges);
  }

  /** @returns the topic of a PUBLISH, also where an alias stands for it */
  read(packet: MqttPacket, sender: Role): string | undefined {
    const { judge } = this;
    const { name } = packet;
    if (judge.version !== "5.0") return packet.topic;
    const isBound = sender === "client" ? this.bindsClient : judge.connect !== undefined;
    if (isBound) this.size(packet, sender);
    if (name === "PUBLISH") {
      if (sender === "client") this.published(packet, isBound);
      return this.topicOf(packet, sender, isBound);
    }
    if (name === "SUBSCRIBE" && isBound) this.subscribed(packet);
    if (name === "DISCONNECT") this.disconnected(packet, sender);
    else if (sender === "server" && name !== "CONNACK" && judge.connect?.wantsProblemInformation === false) {
      const extra = PROBLEM_INFORMATION.find((property) => packet.properties?.has(property));
      if (extra)
        judge.broke("server", `put a ${extra} in ${name}, though Request Problem Information is 0`, [
          "problemInformation",
        ]);
    }
    return undefined;
  }

  private size({ name, size, properties }: MqttPacket, sender: Role): void {
    const maximum = this.judge.greetingTo(sender)!.maximumPacketSize;
    if (!maximum || size <= maximum) return;
    const rules: Rule[] =
      sender === "client" ? ["tooLargeForServer"] : ["tooLargeForClient", ...rulesFor("oversize", name)];
    if (properties?.has("Reason String")) rules.push(...rulesFor("reason", name));
    if (properties?.has("User Property")) rules.push(...rulesFor("user", name));
    this.broke(sender, `sent a ${name} of ${size} bytes, above the Maximum Packet Size of ${maximum}`, rules);
  }

  private published({ qos, isRetained }: MqttPacket, isBound: boolean): void {
    this.highestQos = Math.max(this.highestQos, qos);
    if (!isBound) return;
    const { maximumQos: maximum, isRetainAvailable } = this.judge.connack!;
    if (qos > maximum)
      this.broke("client", `published at QoS ${qos}, above the Maximum QoS of ${maximum}`, ["maximumQos"]);
    if (isRetained && !isRetainAvailable) {
      this.broke("client", "set RETAIN, though Retain Available is 0", ["retainUnavailable"]);
    }
  }

  private subscribed(packet: MqttPacket): void {
    for (const [property, section, isUsed] of FEATURES) {
      if (!this.judge.connack?.unavailable?.includes(property) || !isUsed(packet)) continue;
      const text = `The client's SUBSCRIBE uses a feature although ${property} is 0.`;
      this.judge.report("client", { text, rules: [], references: [inMqtt("5.0", section, "receives a SUBSCRIBE")] });
    }
  }

  private topicOf(packet: MqttPacket, sender: Role, isBound: boolean): string | undefined {
    const { judge } = this;
    const { topic } = packet;
    const alias = packet.numeric("Topic Alias");
    if (alias === undefined) return topic;
    const maximum = judge.greetingTo(sender)?.topicAliasMaximum ?? 0;
    this.aliases ??= {};
    this.aliases[sender] ??= { topics: new Map(), hasBadOne: false };
    const aliases = this.aliases[sender];
    if (alias === 0 || alias > maximum) aliases.hasBadOne = true;
    if (isBound && alias > maximum) {
      const [above, any]: Rule[] =
        sender === "client" ? ["aliasAboveServer", "aliasToServer"] : ["aliasAboveClient", "aliasToClient"];
      this.broke(
        sender,
        `sent Topic Alias ${alias}, with a Topic Alias Maximum of ${maximum}`,
        maximum === 0 ? [any!, above!] : [above!],
      );
    }
    const known = aliases.topics;
    if (topic) known.set(alias, topic.length <= MAX_KEPT_TOPIC ? topic : undefined);
    else if (alias > 0 && !known.has(alias) && judge.connect && !judge.hasLoss) {
      aliases.hasBadOne = true;
      judge.broke(sender, `used Topic Alias ${alias}, which it had not defined on this connection`, ["aliasUnknown"]);
    }
    if (topic || judge.hasLoss) return topic;
    const field = packet.field(MQTT_FIELD.topicAlias);
    if (field) field.note = known.get(alias) && `${alias} for ${quoted(known.get(alias)!)}`;
    return known.get(alias);
  }

  private disconnected({ reason }: MqttPacket, sender: Role): void {
    const { judge } = this;
    const other = otherRole(sender);
    if (judge.hasLoss || !judge.connack || !judge.connect) return;
    if (reason === ALIAS_INVALID && this.aliases?.[other]?.hasBadOne === false) {
      judge.broke(sender, "refused a Topic Alias that is within its own maximum", [
        sender === "client" ? "aliasRefusedByClient" : "aliasRefusedByServer",
      ]);
    }
    if (
      reason === QOS_NOT_SUPPORTED &&
      sender === "server" &&
      this.highestQos > 0 &&
      this.highestQos <= judge.connack.maximumQos
    ) {
      judge.broke("server", `refused QoS ${this.highestQos} without having declared a lower Maximum QoS`, [
        "undeclaredQos",
      ]);
    }
  }

  private broke(sender: Role, text: string, rules: Rule[]): void {
    this.judge.broke(sender, text, rules, { related: [this.judge.greetingTo(sender)!.frame] });
  }
}
