import type { PropertyName } from "../../protocols/mqtt/properties.ts";
import type { MqttVersion } from "../../protocols/mqtt/versions.ts";
import type { MqttPacket, Role } from "../../protocols/mqtt/wire/packet.ts";
import { breachOf, type MqttBreach, type Rule } from "../../protocols/mqtt/wire/rules.ts";
import type { Details, Inference, Journal, Severity, Story } from "../journal.ts";

const SUBSCRIPTION_FEATURES: PropertyName[] = [
  "Wildcard Subscription Available",
  "Subscription Identifier Available",
  "Shared Subscription Available",
];

export function otherRole(role: Role): Role {
  return role === "client" ? "server" : "client";
}

/** What is kept of CONNECT or CONNACK: the limits and features that its sender declared. */
class Greeting {
  readonly maximumPacketSize: number | undefined;
  readonly receiveMaximum: number | undefined;
  readonly topicAliasMaximum: number;
  readonly maximumQos: number;
  readonly isRetainAvailable: boolean;
  readonly wantsProblemInformation: boolean;
  readonly wantsResponseInformation: boolean;
  readonly hasSessionExpiry: boolean;
  readonly authenticationMethod: string | undefined;
  /** The kinds of subscription that it says are not available. */
  readonly unavailable: PropertyName[] | undefined;

  constructor(
    readonly frame: number,
    readonly flags: number,
    properties: MqttPacket["properties"],
  ) {
    const numeric = (name: PropertyName): number | undefined => properties?.get(name) as number | undefined;
    this.maximumPacketSize = numeric("Maximum Packet Size");
    this.receiveMaximum = numeric("Receive Maximum");
    this.topicAliasMaximum = numeric("Topic Alias Maximum") ?? 0;
    this.maximumQos = numeric("Maximum QoS") ?? 2;
    this.isRetainAvailable = numeric("Retain Available") !== 0;
    this.wantsProblemInformation = numeric("Request Problem Information") !== 0;
    this.wantsResponseInformation = Boolean(numeric("Request Response Information"));
    this.hasSessionExpiry = Boolean(numeric("Session Expiry Interval"));
    this.authenticationMethod = properties?.get("Authentication Method") as string | undefined;
    const unavailable = SUBSCRIPTION_FEATURES.filter((name) => numeric(name) === 0);
    this.unavailable = unavailable.length > 0 ? unavailable : undefined;
  }
}

/**
 * What the checks of one connection share, and how they report. A capture may have thousands open, and each packet then
 * waits for memory once for each object of its connection. So the checks keep to plain fields, and make the rest when needed.
 */
export class Judge {
  readonly journal: Journal;
  connect: Greeting | undefined = undefined;
  connack: Greeting | undefined = undefined;
  /** Packets are missing from the capture, so nothing follows from what was not seen. */
  hasLoss = false;
  /** Its packets were timed after they had crossed a network, which may have held them up. */
  isClientRemote = false;
  /** A proxy has kept packets from the server or held up its own, so its conduct cannot be told from these. */
  sparesServer = false;
  /** Whether a side is known to have begun with no session state. */
  isClientFresh = false;
  isServerFresh = false;
  /** The client's latest violation, which may be why the server closes. */
  offence: { frame: number; time: number; breach: MqttBreach } | undefined = undefined;

  constructor(
    readonly story: Story,
    readonly version: MqttVersion,
  ) {
    this.journal = story.journal;
  }

  greet(role: Role, flags: number, properties: MqttPacket["properties"]): void {
    const greeting = new Greeting(this.journal.frame, flags, properties);
    if (role === "client") this.connect = greeting;
    else this.connack = greeting;
  }

  /** What the other side declared to this one. */
  greetingTo(role: Role): Greeting | undefined {
    return role === "client" ? this.connack : this.connect;
  }

  /** @param text continues "The client …" */
  broke(role: Role, text: string, rules: Rule[], details?: Details, severity?: Severity): void {
    if (role === "server" && this.sparesServer) return;
    const breach = breachOf(this.version, `The ${role} ${text}.`, rules);
    if (breach) this.report(role, breach, details, severity);
  }

  report(role: Role | undefined, breach: MqttBreach, details: Details = {}, severity: Severity = "violation"): void {
    const { text, references } = breach;
    this.story.report(severity, text, references, { key: this.keyOf(role, breach), ...details });
    if (role === "client" && severity === "violation")
      this.offence = { frame: details.frame ?? this.journal.frame, time: this.journal.time, breach };
  }

  /** As `broke`, where TCP's numbers do not yet show that the side sent nothing more. */
  suspect(role: Role, text: string, rules: Rule[]): Inference | undefined {
    const breach = breachOf(this.version, `The ${role} ${text}.`, rules);
    return breach && this.story.infer("violation", breach.text, breach.references, { key: this.keyOf(role, breach) });
  }

  private keyOf(role: Role | undefined, { rules, references }: MqttBreach): string {
    return `${this.version} ${role} ${rules.join() || references[0]!.section}`;
  }
}
