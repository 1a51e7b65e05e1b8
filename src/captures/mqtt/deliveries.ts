/** Follows each Packet Identifier from its first use to its last acknowledgement. */
import type { PacketName } from "../../protocols/mqtt/packets.ts";
import { ACKNOWLEDGEMENTS, FIRST_FAILURE, type MqttPacket, type Role } from "../../protocols/mqtt/wire/packet.ts";
import { type Rule, rulesFor } from "../../protocols/mqtt/wire/rules.ts";
import { type Judge, otherRole } from "./judge.ts";
import type { Debt } from "./liveness.ts";
import type { MqttSubscription, MqttSubscriptions } from "./subscriptions.ts";

interface Flight extends Debt {
  id: number;
  /** Its place among the packets that the next answer must keep the order of. */
  order: number;
  size: number;
  isResent: boolean;
  filterCount: number;
  subscriptions: MqttSubscription[] | undefined;
}

/** The identifiers that one side has given out. */
class Ledger {
  publishes = 0;
  highestId = 0;
  /** Each sending may then get an answer of its own. */
  hasResent = false;
  /** Identifiers that were sent twice on this connection. A second answer may come when one is in use again. */
  resentIds: Set<number> | undefined = undefined;
  /** Identifiers of acknowledgements that belong to no PUBLISH. A PUBREC or PUBREL must be answered all the same. */
  strayIds: Set<number> | undefined = undefined;
  lastRefused = 0;
  lastAnswered = "";
  /** Most devices wait for each answer, and so never need the map. This flight is older than all in it. */
  private single: Flight | undefined = undefined;
  private further: Map<number, Flight> | undefined = undefined;

  get flights(): Flight[] {
    return [...(this.single ? [this.single] : []), ...(this.further?.values() ?? [])];
  }

  flight(id: number): Flight | undefined {
    return this.single?.id === id ? this.single : this.further?.get(id);
  }

  add(flight: Flight): void {
    if (this.single || this.further?.size) this.further = (this.further ?? new Map()).set(flight.id, flight);
    else this.single = flight;
  }

  remove(id: number): void {
    if (this.single?.id === id) this.single = undefined;
    else this.further?.delete(id);
  }

  clear(): void {
    this.single = this.further = undefined;
  }
}

/** What holds for a side that declares none. */
const DEFAULT_RECEIVE_MAXIMUM = 65_535;
const ID_NOT_FOUND = 0x92;

export class Deliveries {
  private readonly client = new Ledger();
  private readonly server = new Ledger();
  /** The order of the latest packet that got each kind of answer from the client. */
  private answered: Record<string, number> | undefined = undefined;
  private order = 0;

  constructor(
    private readonly judge: Judge,
    private readonly subscriptions: MqttSubscriptions,
  ) {}

  /** @param bindsClient the client has heard CONNACK */
  read(packet: MqttPacket, sender: Role, bindsClient: boolean): void {
    const { name } = packet;
    if (name === "PUBLISH") {
      if (packet.qos > 0 && packet.id > 0) this.published(packet, sender, sender === "server" || bindsClient);
    } else if (name === "SUBSCRIBE" || name === "UNSUBSCRIBE") this.requested(packet, sender);
    else if (name === "SUBACK" || name === "UNSUBACK") this.confirmed(packet, sender);
    else if (ACKNOWLEDGEMENTS.has(name) && packet.id > 0) this.acknowledged(packet, sender);
  }

  waiting(): Debt[] {
    return [...this.client.flights, ...this.server.flights];
  }

  /** The topic or filter that the code at that position of an acknowledgement is about. */
  subjectOf({ id, name }: MqttPacket, sender: Role, position: number): { subject?: string; frame: number } | undefined {
    const flight = this.ledgerOf(name === "PUBREL" ? sender : otherRole(sender)).flight(id);
    if (!flight) return undefined;
    const subject = position === 0 ? flight.subject : flight.subscriptions?.[position]?.filter;
    return { subject, frame: flight.frame };
  }

  forget(): void {
    this.client.clear();
    this.server.clear();
  }

  private ledgerOf(role: Role): Ledger {
    return role === "client" ? this.client : this.server;
  }

  private published(packet: MqttPacket, sender: Role, isBound: boolean): void {
    const { judge } = this;
    const { id, qos } = packet;
    const ledger = this.ledgerOf(sender);
    const earlier = ledger.flight(id);
    if (earlier) return this.again(packet, sender, earlier);
    if (packet.isDup && id === ledger.lastRefused)
      judge.broke(sender, `sent PUBLISH ${id} again after it was refused`, ["resentAfterRefusal"]);
    else if (
      packet.isDup &&
      id > ledger.highestId &&
      (sender === "client" ? judge.isClientFresh : judge.isServerFresh)
    ) {
      const rules: Rule[] = [
        qos === 1 ? "firstDupQos1" : "firstDupQos2",
        ...(sender === "server" ? ["forwardedDup" as const] : []),
      ];
      judge.broke(sender, `set DUP on the first sending of PUBLISH ${id}`, rules);
    }
    if (packet.isDup) ledger.hasResent = true;
    if (id === ledger.lastRefused) ledger.lastRefused = 0;
    ledger.highestId = Math.max(ledger.highestId, id);
    this.open(packet, sender, qos === 1 ? "PUBACK" : "PUBREC");
    const maximum = judge.greetingTo(sender)?.receiveMaximum;
    if (++ledger.publishes > (maximum || DEFAULT_RECEIVE_MAXIMUM) && isBound) {
      const text = `has ${ledger.publishes} unacknowledged messages, above the Receive Maximum of ${maximum}`;
      judge.broke(sender, text, [sender === "client" ? "quotaClient" : "quotaServer"]);
    }
  }

  private open(packet: MqttPacket, sender: Role, due: PacketName, subscriptions?: MqttSubscription[]): void {
    const { frame, time } = this.judge.journal;
    const filterCount = packet.isPartial ? Number.NaN : (packet.filters?.length ?? 0);
    const flight = {
      id: packet.id,
      debtor: otherRole(sender),
      due,
      subject: packet.topic ?? packet.filters?.[0]?.text,
      frame,
      time,
      order: ++this.order,
      size: packet.size,
      isResent: false,
      filterCount,
      subscriptions,
    };
    this.ledgerOf(sender).add(flight);
  }

  /** A packet with an identifier that is still in use: sent again, or a new one. */
  private again(packet: MqttPacket, sender: Role, earlier: Flight): void {
    const { name, id, qos } = packet;
    const isPublish = name === "PUBLISH";
    const isAlike = packet.size === earlier.size;
    const broke = (text: string, ...rules: Rule[]): void =>
      this.judge.broke(sender, text, rules, { related: [earlier.frame] });
    const ledger = this.ledgerOf(sender);
    ledger.hasResent = true;
    ledger.resentIds = (ledger.resentIds ?? new Set<number>()).add(id);
    if (isPublish && packet.isDup && earlier.due === "PUBCOMP")
      return broke(`sent PUBLISH ${id} again after its PUBREL`, "resentAfterPubrel");
    if (isPublish ? packet.isDup : isAlike && this.judge.version === "3.1.1") {
      if (!isPublish) return;
      this.keepOrder("Resent", sender, earlier, packet);
      return broke(`sent PUBLISH ${id} again on the same connection`, "resent");
    }
    const rules: Rule[] = [sender === "client" ? "idInUseClient" : "idInUseServer"];
    if (isPublish) rules.push(qos === 1 ? "idInUseQos1" : "idInUseQos2");
    if (earlier.due === "PUBCOMP") rules.push("idUntilPubcomp");
    else if (isPublish && isAlike) rules.push("resentWithoutDup");
    broke(`gave ${name} the Packet Identifier ${id}, which was still waiting for ${earlier.due}`, ...rules);
  }

  private acknowledged(packet: MqttPacket, sender: Role): void {
    const { judge } = this;
    const { name, id, reason } = packet;
    const owner = name === "PUBREL" ? sender : otherRole(sender);
    const ledger = this.ledgerOf(owner);
    const flight = ledger.flight(id);
    if (!flight || flight.subscriptions) return this.stray(packet, sender, ledger);
    if (name === flight.due) judge.story.metrics?.answered(name, sender, flight.time);
    if (name !== flight.due) {
      const isRepeat = flight.due === "PUBCOMP" ? name !== "PUBACK" : flight.due === "PUBREL" && name === "PUBREC";
      if (isRepeat) return this.repeated(packet, sender, ledger, flight);
      if (this.mayAnswerEarlier(ledger, id)) return;
      const rule = name === "PUBREL" || name === "PUBCOMP" ? rulesFor("due", name) : rulesFor("due", flight.due);
      judge.broke(sender, `sent ${name} ${id} where ${flight.due} was due`, rule, { related: [flight.frame] });
    } else if (name !== "PUBCOMP" && !this.mayAnswerEarlier(ledger, id)) this.keepOrder(name, sender, flight, packet);

    if (name === "PUBREL" || (name === "PUBREC" && reason < FIRST_FAILURE)) {
      flight.debtor = otherRole(sender);
      flight.due = name === "PUBREL" ? "PUBCOMP" : "PUBREL";
      flight.frame = judge.journal.frame;
      flight.time = judge.journal.time;
      flight.order = ++this.order;
      return;
    }
    if (reason >= FIRST_FAILURE && name !== "PUBCOMP") ledger.lastRefused = id;
    ledger.remove(id);
    ledger.publishes--;
  }

  /** MQTT 3.1.1 lets a side resend at any time, which it may have done before the capture began. */
  private mayAnswerEarlier(ledger: Ledger, id: number): boolean {
    return ledger.resentIds?.has(id) || (this.judge.version === "3.1.1" && !this.judge.connect);
  }

  private stray({ name, id, reason }: MqttPacket, sender: Role, ledger: Ledger): void {
    const { judge } = this;
    const isAnswer = (name === "PUBREL" || name === "PUBCOMP") && ledger.strayIds?.has(id);
    if (name === "PUBREC" || name === "PUBREL") ledger.strayIds = (ledger.strayIds ?? new Set<number>()).add(id);
    else ledger.strayIds?.delete(id);
    if (isAnswer) return;
    if (name === "PUBREL" && id === ledger.lastRefused)
      return judge.broke(sender, `sent PUBREL ${id} for a refused message`, ["duePUBREL"]);
    // A side that has kept its session may finish a message of an earlier connection.
    if (judge.isClientFresh && judge.isServerFresh && !ledger.hasResent && reason !== ID_NOT_FOUND)
      judge.broke(sender, `sent ${name} ${id}, which belongs to no open PUBLISH`, ["unknownPublishId"]);
  }

  /** A second PUBREC or PUBREL, which is owed a second answer. */
  private repeated({ name, id }: MqttPacket, sender: Role, ledger: Ledger, flight: Flight): void {
    if (name === "PUBREL" && !ledger.hasResent)
      this.judge.broke(sender, `sent PUBREL ${id} again on the same connection`, ["resent"], {
        related: [flight.frame],
      });
    ledger.hasResent = true;
  }

  /** Only a client is bound to keep the order. */
  private keepOrder(kind: string, sender: Role, flight: Flight, { name, id }: MqttPacket): void {
    if (sender !== "client") return;
    this.answered ??= { PUBACK: 0, PUBREC: 0, PUBREL: 0, Resent: 0 };
    const { answered } = this;
    // A client may go through its messages a second time.
    const isOutOfOrder = flight.order < answered[kind]! && !(kind === "Resent" && flight.isResent);
    if (kind === "Resent") flight.isResent = true;
    if (isOutOfOrder)
      this.judge.broke(sender, `sent ${name} ${id} after that of a later message`, rulesFor("order", kind), {
        related: [flight.frame],
      });
    answered[kind] = Math.max(answered[kind]!, flight.order);
  }

  private requested(packet: MqttPacket, sender: Role): void {
    const isSubscribe = packet.name === "SUBSCRIBE";
    const subscriptions = isSubscribe ? this.subscriptions.asked(packet) : [];
    const earlier = this.ledgerOf(sender).flight(packet.id);
    if (earlier) this.again(packet, sender, earlier);
    else this.open(packet, sender, isSubscribe ? "SUBACK" : "UNSUBACK", subscriptions);
  }

  private confirmed({ name, id, codes, isPartial }: MqttPacket, sender: Role): void {
    const { judge } = this;
    const ledger = this.ledgerOf(otherRole(sender));
    const flight = ledger.flight(id);
    const isSuback = name === "SUBACK";
    if (flight?.due !== name) {
      if (!judge.connect || ledger.hasResent) return;
      if (ledger.lastAnswered === `${name} ${id}`)
        return judge.broke(sender, `sent a second ${name} ${id}`, [isSuback ? "splitSuback" : "splitUnsuback"]);
      return judge.broke(sender, `sent ${name} ${id}, which answers no request`, [
        isSuback ? "unknownSubscribeId" : "unknownUnsubscribeId",
      ]);
    }
    ledger.remove(id);
    judge.story.metrics?.answered(name, sender, flight.time);
    ledger.lastAnswered = `${name} ${id}`;
    if (isSuback) this.subscriptions.granted(flight.subscriptions!, codes);
    if (isPartial || Number.isNaN(flight.filterCount) || codes.length === flight.filterCount) return;
    const text = `answered ${flight.filterCount} filters with ${codes.length} codes in ${name} ${id}`;
    judge.broke(sender, text, [isSuback ? "subackCount" : "codeUNSUBACK"], { related: [flight.frame] });
  }
}
