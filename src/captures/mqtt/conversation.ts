/** The story of one MQTT connection, with its failures. What it breaks is left to the checks. */
import { quoted } from "../../protocols/field.ts";
import {
  CONNECT_FLAGS,
  type Dialect,
  FIRST_FAILURE,
  MQTT_FIELD,
  type MqttPacket,
  type Role,
  SESSION_TAKEN_OVER,
} from "../../protocols/mqtt/wire/packet.ts";
import { atLabel, type MqttBreach, referencesOf } from "../../protocols/mqtt/wire/rules.ts";
import type { Reference } from "../../protocols/reference.ts";
import { type Story, seconds } from "../journal.ts";
import { Deliveries } from "./deliveries.ts";
import { Handshake } from "./handshake.ts";
import { Judge } from "./judge.ts";
import { Limits } from "./limits.ts";
import { Liveness } from "./liveness.ts";
import { MqttSubscriptions } from "./subscriptions.ts";

const TALLIES = { client: "PUBLISH from the client", server: "PUBLISH from the server", unknown: "PUBLISH" };
const FAILURES: Partial<Record<MqttPacket["name"], string>> = {
  CONNACK: "refused the connection",
  DISCONNECT: "disconnected",
  SUBACK: "refused a subscription",
};
const NO_BREACHES: MqttBreach[] = [];
/** A violation longer ago than this is not why the server closes. */
const RECENT_SECONDS = 5;

class Checks {
  readonly handshake: Handshake;
  readonly liveness: Liveness;
  readonly limits: Limits;
  readonly subscriptions: MqttSubscriptions;
  readonly deliveries: Deliveries;

  constructor(
    readonly judge: Judge,
    isFromStart: boolean,
  ) {
    this.handshake = new Handshake(judge, isFromStart);
    this.liveness = new Liveness(judge);
    this.limits = new Limits(judge);
    this.subscriptions = new MqttSubscriptions(judge);
    this.deliveries = new Deliveries(judge, this.subscriptions);
  }
}

export class Conversation {
  private readonly checks: Checks | undefined;
  private identity: string | undefined = undefined;
  private hasWill = false;
  /** A DISCONNECT or a refusal has said why it ends. */
  private isExplained = false;
  private isClosed = false;
  private hasConnect = false;
  private hasHeardServer = false;
  /** The frame that showed that bytes are missing. */
  private lostAt: number | undefined = undefined;
  private unread: string[] | undefined = undefined;
  /** The frame of a later CONNECT with the same Client Identifier. */
  private rival: number | undefined = undefined;
  /** The name and the frame of the client's latest packet. */
  private lastFromClient: string | undefined = undefined;
  private lastClientFrame = 0;

  /** @param isFromStart the capture holds the connection's first byte */
  constructor(
    readonly story: Story,
    dialect: Dialect,
    private readonly broker: string,
    private readonly clients: Map<string, Conversation>,
    private readonly isFromStart: boolean,
  ) {
    this.checks =
      dialect === "5.0" || dialect === "3.1.1" ? new Checks(new Judge(story, dialect), isFromStart) : undefined;
  }

  clientIsRemote(): void {
    if (this.checks) this.checks.judge.isClientRemote = true;
  }

  /** @param heard how many of the other side's bytes the sender had acknowledged */
  read(packet: MqttPacket, heard: number): void {
    const { checks } = this;
    const { sender } = packet;
    this.tell(packet);
    this.measure(packet);
    if (!checks) {
      packet.unread = "MQTT packets that are listed but not judged";
      return;
    }
    const { judge } = checks;
    for (const breach of packet.breaches ?? NO_BREACHES) {
      const text = sender ? `The ${sender}'s ${breach.text}` : breach.text;
      // A server must pass the indicator on unaltered, and need not check it.
      if (sender === "server" && breach.rules[0] === "payloadFormat")
        judge.report(sender, { ...breach, text: `${text} The fault may be the publisher's.` }, {}, "warning");
      else judge.report(sender, { ...breach, text });
    }
    // What could not be read of a packet may have been anything.
    if (!sender || (packet.ranOut && packet.isPartial)) return this.lost(sender !== undefined);
    checks.limits.hear(packet, sender, heard);
    checks.handshake.read(packet, sender, checks.limits.bindsClient);
    checks.liveness.read(packet, sender);
    if (packet.ranOut || packet.name === "Reserved" || (packet.name === "PUBLISH" && packet.qos === 3))
      return this.lost(false);
    const topic = checks.limits.read(packet, sender);
    packet.topic = topic ?? packet.topic;
    if (judge.hasLoss) return;
    if (topic && sender === "server") checks.subscriptions.delivered(packet, topic);
    checks.deliveries.read(packet, sender, checks.limits.bindsClient);
  }

  clientActive(): void {
    this.checks?.liveness.clientActive();
  }

  clientUnheard(): void {
    this.checks?.liveness.clientUnheard();
  }

  disturbed(): void {
    // Either side may now close for a reason that the proxy gave it.
    this.isExplained = true;
    if (this.checks) this.checks.judge.sparesServer = true;
  }

  lost(isWorthSaying = true): void {
    // Even a connection that is not judged may have lost its DISCONNECT.
    if (!this.checks && isWorthSaying) this.lostAt ??= this.story.journal.frame;
    if (!this.checks || this.checks.judge.hasLoss) return;
    this.checks.judge.hasLoss = true;
    this.checks.deliveries.forget();
    if (!isWorthSaying) return;
    this.lostAt = this.story.journal.frame;
    this.story.tell(`bytes missing from the capture at frame ${this.story.journal.frame}`);
    this.story.journal.note(
      "Where a connection's bytes are missing from the capture, its later packets are only checked one by one.",
    );
  }

  /** An end sent more after its malformed packet in that frame. */
  skipped(end: string, frame: number): void {
    if (this.unread?.includes(end)) return;
    this.unread = [...(this.unread ?? []), end];
    this.lost(false);
    this.story.tell(`bytes from ${end} not judged after its malformed packet in frame ${frame}`);
    this.story.journal.note(
      "After a malformed MQTT packet it is unknown where the next begins, so what that side sends later is not decoded or judged.",
    );
  }

  /** @param by nothing if it is unknown which end is the client */
  closed(by: Role | undefined, isReset: boolean): void {
    if (!this.isClosed) this.firstClosed(by, isReset);
    if (by === "client" && !isReset && !this.checks?.judge.hasLoss) this.checks?.liveness.clientClosed();
  }

  private firstClosed(by: Role | undefined, isReset: boolean): void {
    const { story, checks } = this;
    const how = `${isReset ? "reset" : "closed"} by ${by ? `the ${by}` : "one side"}`;
    story.ending = story.ending ? `${story.ending}, ${how}` : how;
    this.finish(true);
    if (this.isExplained || !by || this.lostAt !== undefined || checks?.judge.hasLoss) return;
    const act = `The ${by} ${isReset ? "reset" : "closed"} the connection`;
    // Its DISCONNECT may lie before the capture.
    if (!this.lastFromClient) return;
    if (by === "server") return this.dropped(act);
    const references = checks && this.hasWill ? [atLabel(checks.judge.version, "3.1.2-8")] : [];
    story.report("warning", `${act} without DISCONNECT.${this.hasWill ? " Its Will is now due." : ""}`, references);
  }

  end(): void {
    if (!this.isClosed) this.finish(false);
  }

  private finish(isClosed: boolean): void {
    this.isClosed = true;
    this.tellGaps();
    if (this.identity && this.clients.get(this.identity) === this) this.clients.delete(this.identity);
    if (!this.checks || this.checks.judge.hasLoss) return;
    const { handshake, liveness, deliveries } = this.checks;
    handshake.finish(isClosed);
    liveness.finish(isClosed, deliveries.waiting());
  }

  /** TCP's numbers are the evidence, for this connection alone. */
  private tellGaps(): void {
    const { story, lostAt } = this;
    const { coverage } = story.journal;
    if (!this.hasConnect && (lostAt === undefined || !this.isFromStart))
      coverage.mention("begun late", `connection ${story.id} was open already`);
    if (lostAt === undefined) return;
    const unheard = !this.lastFromClient ? "client" : !this.hasHeardServer ? "server" : undefined;
    const evidence = `TCP shows that bytes of connection ${story.id} are missing at frame ${lostAt}`;
    if (coverage.has("cut")) coverage.lacks("cut", evidence, story);
    else if (unheard) coverage.lacks("one direction", `${evidence}, and it holds no packet of the ${unheard}`, story);
    else coverage.lacks("removed", evidence, story);
  }

  /** The server closed without a word, as in 3.1.1 it must. */
  private dropped(act: string): void {
    const { story, checks, rival, lastFromClient, lastClientFrame } = this;
    const report = (key: string, why: string, references: Reference[], related: number[]): void =>
      void story.report("error", `${act} ${why}.${this.parties()}`, references, { key: `dropped ${key}`, related });
    const version = checks?.judge.version;
    const offence = this.recentOffence();
    const silence = checks?.liveness.silenceBeyondKeepAlive();
    if (rival && version) {
      const why = `after another connection used its Client Identifier in frame ${rival}`;
      report("takeover", why, [atLabel(version, version === "5.0" ? "3.1.4-3" : "3.1.4-2")], [rival]);
    } else if (silence && version) {
      const why = `after ${seconds(silence)} of silence from the client`;
      report("silence", why, referencesOf(["servedAfterSilence"], version), []);
    } else if (offence) {
      const { frame, breach } = offence;
      report(breach.rules.join(), `after the client's violation in frame ${frame}`, breach.references.slice(0, 1), [
        frame,
      ]);
    } else {
      const why = `and gave no reason; the client's last packet was ${lastFromClient} in frame ${lastClientFrame}`;
      report(lastFromClient!, why, [], [lastClientFrame]);
    }
  }

  private recentOffence(): Judge["offence"] {
    const offence = this.checks?.judge.offence;
    return offence && this.story.journal.time - offence.time <= RECENT_SECONDS ? offence : undefined;
  }

  private measure(packet: MqttPacket): void {
    const { metrics } = this.story;
    const { name, sender, size } = packet;
    if (!metrics) return;
    metrics.carried(sender ?? "both sides", size);
    if (name === "CONNECT") {
      metrics.set("keepAliveSeconds", packet.field(MQTT_FIELD.keepAlive)?.value);
      metrics.set("clientReceiveMaximum", packet.numeric("Receive Maximum"));
    } else if (name === "CONNACK") {
      metrics.set("keepAliveSeconds", packet.numeric("Server Keep Alive"));
      metrics.set("serverReceiveMaximum", packet.numeric("Receive Maximum"));
    }
  }

  private tell(packet: MqttPacket): void {
    const { story } = this;
    const { name, sender } = packet;
    if (sender === "client") {
      this.lastFromClient = name;
      this.lastClientFrame = story.journal.frame;
    } else this.hasHeardServer = true;
    if (name === "PUBLISH")
      return story.count(sender === "client" ? TALLIES.client : sender ? TALLIES.server : TALLIES.unknown);
    if (name === "PINGREQ") story.count("PINGREQ");
    else if (name === "CONNECT") this.connecting(packet);
    else if (packet.filters?.[0])
      story.tell(`${name} ${quoted(packet.filters[0].text, 40)}${packet.filters.length > 1 ? " and more" : ""}`);
    else if (name === "CONNACK") story.tell(outcomeOf(packet));
    else if (name === "DISCONNECT") story.ending = `DISCONNECT${sender ? ` from the ${sender}` : ""}`;
    if (name === "DISCONNECT" || (name === "CONNACK" && packet.reason > 0)) this.isExplained = true;
    if (packet.codes.some((code) => code >= FIRST_FAILURE) || (name === "CONNACK" && packet.reason > 0))
      this.failed(packet);
  }

  private connecting(packet: MqttPacket): void {
    const field = packet.field(MQTT_FIELD.clientIdentifier);
    const clientId = field?.type.secret ? undefined : field?.text;
    this.hasConnect = true;
    const flags = packet.number(MQTT_FIELD.connectFlags);
    if (clientId === undefined) return;
    this.hasWill = (flags & CONNECT_FLAGS.will) !== 0;
    const traits = [
      `Keep Alive ${packet.number(MQTT_FIELD.keepAlive)} s`,
      flags & CONNECT_FLAGS.clean && "clean",
      this.hasWill && "with a Will",
    ];
    this.story.tell(`CONNECT as ${quoted(clientId, 40)} (${traits.filter(Boolean).join(", ")})`);
    if (!clientId || this.identity) return;
    this.identity = `${this.broker} ${clientId.slice(0, 200)}`;
    const earlier = this.clients.get(this.identity);
    if (earlier) earlier.rival = this.story.journal.frame;
    this.clients.set(this.identity, this);
  }

  private failed(packet: MqttPacket): void {
    const { name, sender } = packet;
    const codes = packet.fields.filter(
      ({ type }) => type.key === MQTT_FIELD.reasonCode || type.key === MQTT_FIELD.returnCode,
    );
    const said = packet.properties?.get("Reason String");
    const recent = sender === "server" ? this.recentOffence()?.frame : undefined;
    for (const [position, code] of codes.entries()) {
      if (code.value < FIRST_FAILURE && name !== "CONNACK") continue;
      const asked = sender && packet.id > 0 ? this.checks?.deliveries.subjectOf(packet, sender, position) : undefined;
      const subject = asked?.subject ? ` ${name === "SUBACK" ? "to" : "for"} ${quoted(asked.subject, 60)}` : "";
      const what = `${sender ? `The ${sender}` : "One side"} ${FAILURES[name] ?? `answered with ${name}`}${subject}: ${code.phrase}`;
      const cause = code.value === SESSION_TAKEN_OVER ? this.rival : (recent ?? asked?.frame);
      const reference = code.type.cite?.(code.value);
      const text = `${what}${said ? `, ${quoted(String(said))}` : ""}.${this.parties()}`;
      this.story.report("error", text, reference ? [reference] : [], { key: what, related: cause ? [cause] : [] });
    }
  }

  private parties(): string {
    const clientId = this.identity?.slice(this.broker.length + 1);
    return clientId ? ` The client is ${quoted(clientId, 40)}, at the broker ${this.broker}.` : "";
  }
}

function outcomeOf(connack: MqttPacket): string {
  if (connack.reason > 0) return "refused";
  return connack.number(MQTT_FIELD.connectAcknowledgeFlags) & 1 ? "session resumed" : "accepted";
}
