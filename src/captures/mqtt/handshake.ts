/** Checks how a connection begins and ends: the order of packets, CONNACK against CONNECT, and authentication. */
import {
  CONNECT_FLAGS,
  FIRST_FAILURE,
  MQTT_FIELD,
  type MqttPacket,
  type Role,
  SESSION_TAKEN_OVER,
} from "../../protocols/mqtt/wire/packet.ts";
import { MISSING_FIELDS, type Rule, UNFLAGGED_FIELDS } from "../../protocols/mqtt/wire/rules.ts";
import { seconds } from "../journal.ts";
import type { Judge } from "./judge.ts";

/** The text says only that a side must close, and not how soon. After this long it gets a warning. */
const CLOSING_SECONDS = 5;
const CONTINUE = 0x18;
const REAUTHENTICATE = 0x19;
const METHOD = "Authentication Method";

/** Faults that leave a server no choice but to close. */
const FATAL = new Set<Rule | undefined>([
  "malformed",
  "packetType",
  "flags",
  "utf8",
  "propertyLength",
  "connectReserved",
  "willQosWithoutWill",
  "willQos3",
  "willRetainWithoutWill",
  "qos3",
  "emptySubscribe",
  "emptyUnsubscribe",
  "optionsReserved",
  ...MISSING_FIELDS,
  ...UNFLAGGED_FIELDS,
]);

/** 5.0 lets a server skip checks (§4.13.1), but for the faults that it is told to treat as malformed. */
const MUST_BE_DETECTED = new Set<Rule>([
  "secondConnect",
  "flagsPUBREL",
  "flagsSUBSCRIBE",
  "flagsUNSUBSCRIBE",
  "flagsDISCONNECT",
  "flagsAUTH",
  "optionsReserved",
]);

const REFUSALS: Record<string, Record<number, Rule>> = {
  "3.1.1": { 0x01: "openAfterVersion", 0x02: "openAfterClientId" },
  "5.0": {
    0x84: "openAfterVersion",
    0x85: "openAfterClientId",
    0x86: "openAfterCredentials",
    0x87: "openAfterCredentials",
    0x8c: "openAfterMethod",
  },
};

interface Moment {
  frame: number;
  time: number;
}

export class Handshake {
  private hasEmptyId = false;
  private hasMalformedConnect = false;
  private isAccepted = false;
  private isRefused = false;
  private isUnexpectedSession = false;
  private isReauthenticating = false;
  /** The frames of their DISCONNECT. */
  private clientLeft = 0;
  private serverLeft = 0;
  private mustClose: (Moment & { role: Role; after: string; rules: Rule[] }) | undefined = undefined;
  private fault: (Moment & { rules: Rule[] }) | undefined = undefined;

  constructor(
    private readonly judge: Judge,
    private isFromStart: boolean,
  ) {}

  /** @param bindsClient the client has heard CONNACK */
  read(packet: MqttPacket, sender: Role, bindsClient: boolean): void {
    const { judge } = this;
    const { name } = packet;
    const disconnected = sender === "client" ? this.clientLeft : this.serverLeft;
    if (disconnected)
      judge.broke(sender, `sent ${name} after its DISCONNECT`, ["afterDisconnect"], { related: [disconnected] });
    if (sender === "client") this.fromClient(packet, bindsClient);
    else this.fromServer(packet);
    if (name === "AUTH" && judge.connect && !packet.ranOut) this.authenticating(packet, sender);
    if (name !== "DISCONNECT") return;
    if (sender === "client") this.clientLeft = judge.journal.frame;
    else this.serverLeft = judge.journal.frame;
    const rules: Rule[] = ["openAfterDisconnect"];
    if (packet.reason >= FIRST_FAILURE)
      rules.push("openAfterError", ...(this.isReauthenticating ? ["openAfterReauth" as const] : []));
    if (packet.reason === SESSION_TAKEN_OVER) rules.push("openAfterTakeover");
    const { frame, time } = judge.journal;
    this.mustClose ??= { frame, time, role: sender, after: "its DISCONNECT", rules };
  }

  finish(isClosed: boolean): void {
    const { mustClose, judge } = this;
    // A capture that lacks the opening of the connection may be filtered, and lack its closing too.
    if (!mustClose || (!isClosed && !this.isFromStart)) return;
    const waited = judge.journal.time - mustClose.time;
    if (waited <= CLOSING_SECONDS) return;
    judge.broke(
      mustClose.role,
      `left the connection open for ${seconds(waited)} after ${mustClose.after}`,
      mustClose.rules,
      { frame: mustClose.frame, time: mustClose.time },
      "warning",
    );
  }

  private fromClient(packet: MqttPacket, bindsClient: boolean): void {
    const { judge } = this;
    const { name } = packet;
    const connect = judge.connect;
    const fatal = packet.breaches?.find(({ rules }) => FATAL.has(rules[0]));
    if (fatal) this.fault ??= { ...this.now(), rules: fatal.rules };
    if (name === "CONNECT" && connect) {
      judge.broke("client", "sent a second CONNECT", ["secondConnect"], { related: [connect.frame] });
      this.fault ??= { ...this.now(), rules: ["secondConnect"] };
    } else if (name === "CONNECT") {
      const flags = packet.number(MQTT_FIELD.connectFlags);
      this.hasMalformedConnect = fatal !== undefined;
      judge.greet("client", flags, packet.properties);
      judge.isClientFresh = judge.isServerFresh = (flags & CONNECT_FLAGS.clean) !== 0;
      this.hasEmptyId = packet.field(MQTT_FIELD.clientIdentifier)?.length === 0;
    } else if (!connect) {
      if (this.isFromStart && !judge.hasLoss)
        judge.broke("client", `began with ${name}, not CONNECT`, ["connectFirst"]);
      this.isFromStart = false;
    } else if (name === "DISCONNECT") {
      if (packet.numeric("Session Expiry Interval") && !connect.hasSessionExpiry) {
        judge.broke("client", "set a Session Expiry Interval in DISCONNECT, having none in CONNECT", [
          "lateSessionExpiry",
        ]);
      }
    } else if (!judge.connack && !judge.hasLoss && name !== "AUTH" && connect.authenticationMethod !== undefined) {
      judge.broke("client", `sent ${name} during enhanced authentication, before CONNACK`, ["beforeAuthenticated"]);
    } else if (this.isUnexpectedSession && bindsClient) {
      this.isUnexpectedSession = false;
      judge.broke("client", "carried on after Session Present, though it had no session", ["carriedOnWithoutState"]);
    }
  }

  private fromServer(packet: MqttPacket): void {
    const { judge, fault } = this;
    const { name } = packet;
    const connack = judge.connack;
    if (name === "CONNACK") {
      if (connack) judge.broke("server", "sent a second CONNACK", ["secondConnack"], { related: [connack.frame] });
      else if (!packet.ranOut) this.acknowledged(packet);
      else judge.greet("server", 0, undefined);
      return;
    }
    if (this.isRefused) {
      judge.broke("server", `sent ${name} after refusing the connection`, [
        name === "DISCONNECT" ? "earlyDisconnect" : "servedAfterRefusal",
      ]);
    } else if (!connack && name !== "AUTH" && judge.connect && !judge.hasLoss) {
      judge.broke("server", `sent ${name} before CONNACK`, [
        "connackFirst",
        ...(name === "DISCONNECT" ? ["earlyDisconnect" as const] : []),
      ]);
    } else if (fault && name !== "DISCONNECT" && judge.journal.time - fault.time > CLOSING_SECONDS) {
      const rules: Rule[] = [
        "servedAfterViolation",
        ...(fault.rules[0] === "flags" ? ["servedAfterFlags" as const] : []),
      ];
      const mayBeUndetected = judge.version === "5.0" && !fault.rules.some((rule) => MUST_BE_DETECTED.has(rule));
      const text = `carried on after the client's violation in frame ${fault.frame}${mayBeUndetected ? ", which it may not check for" : ""}`;
      judge.broke("server", text, rules, { related: [fault.frame] }, mayBeUndetected ? "warning" : "violation");
      this.fault = undefined;
    }
  }

  private acknowledged(packet: MqttPacket): void {
    const { judge } = this;
    const { properties, reason } = packet;
    const connect = judge.connect;
    const isPresent = (packet.number(MQTT_FIELD.connectAcknowledgeFlags) & 1) !== 0;
    judge.greet("server", Number(isPresent), properties);
    if (reason > 0) {
      this.isRefused = true;
      const particular = REFUSALS[judge.version]![reason];
      const rules: Rule[] = ["openAfterRefusal", ...(particular ? [particular] : [])];
      if (connect?.authenticationMethod !== undefined) rules.push("openAfterAuth");
      this.mustClose ??= { ...this.now(), role: "server", after: "refusing it", rules };
      return;
    }
    this.isAccepted = true;
    judge.isServerFresh = !isPresent;
    if (!connect) return;
    const broke = (isBroken: unknown, text: string, rule: Rule): void =>
      void (isBroken && judge.broke("server", text, [rule], { related: [connect.frame] }));
    const isClean = (connect.flags & CONNECT_FLAGS.clean) !== 0;
    const hasWill = (connect.flags & CONNECT_FLAGS.will) !== 0;
    const method = connect.authenticationMethod;
    this.isUnexpectedSession = isClean && isPresent;
    broke(this.hasMalformedConnect, "accepted a malformed CONNECT", "acceptedMalformed");
    if (this.hasMalformedConnect) this.fault = undefined;
    broke(isClean && isPresent, "set Session Present, though the client asked for a clean start", "presentAfterClean");
    broke(
      this.hasEmptyId && !properties?.has("Assigned Client Identifier"),
      "accepted an empty Client Identifier and assigned none",
      "noAssignedId",
    );
    broke(this.hasEmptyId && !isClean, "accepted an empty Client Identifier without CleanSession", "acceptedEmptyId");
    broke(
      hasWill && ((connect.flags >> 3) & 3) > (packet.numeric("Maximum QoS") ?? 3),
      "accepted a Will above its Maximum QoS",
      "acceptedWillQos",
    );
    const retainsWill = hasWill && connect.flags & CONNECT_FLAGS.willRetain;
    broke(
      retainsWill && packet.numeric("Retain Available") === 0,
      "accepted a retained Will, though it retains nothing",
      "acceptedWillRetain",
    );
    broke(
      properties?.has("Response Information") && !connect.wantsResponseInformation,
      "sent Response Information unasked",
      "responseInformation",
    );
    broke(
      method === undefined && properties?.has(METHOD),
      "named an Authentication Method, though the client had none",
      "serverAuthUnasked",
    );
    broke(
      method !== undefined && properties?.get(METHOD) !== method,
      "accepted without repeating the Authentication Method",
      "authMethod",
    );
  }

  private authenticating(packet: MqttPacket, sender: Role): void {
    const { judge } = this;
    const { reason } = packet;
    const method = judge.connect!.authenticationMethod;
    if (method === undefined) {
      return judge.broke(sender, "sent AUTH, though CONNECT named no Authentication Method", [
        sender === "client" ? "clientAuthUnasked" : "serverAuthUnasked",
      ]);
    }
    // A successful AUTH may be two bytes long, and then has no properties at all.
    if (packet.size > 2 && packet.properties?.get(METHOD) !== method) {
      judge.broke(sender, "sent AUTH without the Authentication Method of CONNECT", [
        reason === REAUTHENTICATE ? "reauthMethod" : "authMethod",
      ]);
    }
    if (judge.hasLoss) return;
    if (this.isAccepted) this.isReauthenticating = reason !== 0;
    else if (reason !== CONTINUE) {
      judge.broke(sender, "sent AUTH before CONNACK without Continue authentication", [
        sender === "client" ? "clientAuthCode" : "serverAuthCode",
      ]);
    }
  }

  private now(): Moment {
    const { frame, time } = this.judge.journal;
    return { frame, time };
  }
}
