/** Checks what depends on time: Keep Alive, and answers that never come. */
import { quoted } from "../../protocols/field.ts";
import type { PacketName } from "../../protocols/mqtt/packets.ts";
import { MQTT_FIELD, type MqttPacket, type Role } from "../../protocols/mqtt/wire/packet.ts";
import { type Rule, rulesFor } from "../../protocols/mqtt/wire/rules.ts";
import { type Inference, seconds } from "../journal.ts";
import type { Judge } from "./judge.ts";

/** A packet that one side owes. */
export interface Debt {
  debtor: Role;
  due: PacketName;
  /** The topic or first filter that it is owed for. */
  subject?: string;
  /** Of the packet that asked for it. */
  frame: number;
  time: number;
}

/** The text sets no time for an answer. One that takes longer than this gets a warning. */
const PATIENCE_SECONDS = 10;
/** Brokers look for silent clients only every few seconds. */
const SWEEP_SECONDS = 6;
/** Timers and networks are not exact, so a client may overrun its Keep Alive by a share of it, or by some seconds. */
const SLACK = { percent: 10, seconds: 1.5, maxPercent: 50 };
/** A server must close after this many times the Keep Alive. */
const SERVER_LIMIT = 1.5;
const KEEP_ALIVE_TIMEOUT = 0x8d;
/** The packets that answer a message or request itself, and not a later step of QoS 2. */
const FIRST_ANSWERS = new Set<PacketName>(["CONNACK", "PUBACK", "PUBREC", "SUBACK", "UNSUBACK"]);

export class Liveness {
  /** What CONNECT asked for, and what holds once it is accepted. */
  private asked = 0;
  private keepAlive = 0;
  private isServers = false;
  /** When each side was last heard. */
  private clientHeard = Number.NaN;
  private serverHeard = Number.NaN;
  /** The silence that the client's latest bytes ended. */
  private endedSilence = 0;
  /** What the client sent before this time may not have been read when it came. */
  private unheardUntil = Number.NEGATIVE_INFINITY;
  private isOver = false;
  /** A client that the network has cut off is as silent as one that sends nothing. */
  private lastSilence: Inference | undefined = undefined;
  private connack: Debt | undefined = undefined;
  private pingresp: Debt | undefined = undefined;

  constructor(private readonly judge: Judge) {}

  /** Any byte counts, since a long packet takes its time. */
  clientActive(): void {
    const { time } = this.judge.journal;
    const silence = time - this.clientHeard;
    if (silence > this.keepAlive && this.keepAlive > 0) {
      const fault = this.faultIn(silence);
      if (fault && this.judge.isClientRemote) this.warnOfRemote(...fault);
      else if (fault) this.judge.broke("client", ...fault);
    }
    if (silence > 0) this.endedSilence = silence;
    this.clientHeard = time;
  }

  clientUnheard(): void {
    this.unheardUntil = this.judge.journal.time;
  }

  read(packet: MqttPacket, sender: Role): void {
    const { judge } = this;
    const { name } = packet;
    const { frame, time } = judge.journal;
    if (sender === "client") this.clientHeard = time;
    else this.serverHeard = time;
    const paid = name === "CONNACK" ? this.connack : name === "PINGRESP" ? this.pingresp : undefined;
    if (paid && !judge.hasLoss) judge.story.metrics?.answered(name, sender, paid.time);
    if (name === "CONNECT" && !judge.connack) {
      this.connack = { debtor: "server", due: "CONNACK", frame, time };
      this.asked = packet.number(MQTT_FIELD.keepAlive) || 0;
    } else if (name === "PINGREQ") this.pingresp ??= { debtor: "server", due: "PINGRESP", frame, time };
    else if (name === "PINGRESP") this.pingresp = undefined;
    else if (name === "CONNACK" && this.connack) {
      this.connack = undefined;
      this.isServers = packet.numeric("Server Keep Alive") !== undefined;
      this.keepAlive = packet.reason > 0 ? 0 : (packet.numeric("Server Keep Alive") ?? this.asked);
      // A client that waits for CONNACK is not being silent.
      this.clientHeard = time;
    }
    if (sender === "server" && this.keepAlive > 0 && !judge.hasLoss && !this.isOver) this.checkServer(packet);
    if (name === "DISCONNECT") this.isOver = true;
  }

  /** The client's FIN follows on its last bytes, so none were lost on their way. */
  clientClosed(): void {
    this.lastSilence?.corroborate();
  }

  silenceBeyondKeepAlive(): number | undefined {
    const silence = this.judge.journal.time - this.clientHeard;
    return this.keepAlive > 0 && silence > this.keepAlive ? silence : undefined;
  }

  finish(isClosed: boolean, debts: Debt[]): void {
    const { judge } = this;
    if (isClosed) this.suspectClient(this.silenceBeyondKeepAlive() ?? 0);
    this.isOver = true;
    for (const debt of [this.connack, this.pingresp, ...debts]) {
      if (!debt) continue;
      const { debtor, due, subject, frame, time } = debt;
      const waited = (isClosed ? judge.journal.time : Math.max(this.clientHeard || 0, this.serverHeard || 0)) - time;
      if ((debtor === "client" ? this.whileHeard(waited) : waited) < PATIENCE_SECONDS) continue;
      const rules: Rule[] = [
        ...rulesFor("due", due),
        ...(debtor === "client" && FIRST_ANSWERS.has(due) ? ["dueFromClient" as const] : []),
      ];
      const text = `sent no ${due}${subject ? ` for ${quoted(subject, 60)}` : ""} in the ${seconds(waited)} until the ${isClosed ? "connection closed" : "connection's last packet"}`;
      judge.broke(debtor, text, rules, { frame, time }, "warning");
    }
  }

  /** As much of the last so many seconds as the client was listened to. */
  private whileHeard(duration: number): number {
    return Math.min(duration, this.judge.journal.time - this.unheardUntil);
  }

  private suspectClient(silence: number): void {
    const fault = this.faultIn(silence);
    if (fault && this.judge.isClientRemote) this.warnOfRemote(...fault);
    else if (fault) this.lastSilence = this.judge.suspect("client", ...fault);
  }

  private warnOfRemote(text: string, rules: Rule[]): void {
    const doubt = "as seen at the server, where a network that stalls looks the same";
    this.judge.broke("client", `${text}, ${doubt}`, rules, {}, "warning");
  }

  private faultIn(silence: number): [text: string, rules: Rule[]] | undefined {
    const { keepAlive, judge } = this;
    const slack = Math.min(
      Math.max(SLACK.seconds, (keepAlive * SLACK.percent) / 100),
      (keepAlive * SLACK.maxPercent) / 100,
    );
    if (keepAlive === 0 || this.whileHeard(silence) < keepAlive + slack || judge.hasLoss || this.isOver)
      return undefined;
    const text = `sent nothing for ${seconds(silence)}, with a ${this.isServers ? "Server " : ""}Keep Alive of ${keepAlive} s`;
    return [text, ["clientSilent", ...(this.isServers ? ["serverKeepAlive" as const] : [])]];
  }

  private checkServer(packet: MqttPacket): void {
    const { keepAlive, judge } = this;
    const current = judge.journal.time - this.clientHeard;
    if (packet.name === "DISCONNECT") {
      this.suspectClient(current);
      const silence = Math.max(current, current < 1 ? this.endedSilence : 0);
      if (packet.reason === KEEP_ALIVE_TIMEOUT && silence < keepAlive - 1 && !this.isServers) {
        const text = `gave Keep Alive timeout after ${seconds(silence)}, with a Keep Alive of ${keepAlive} s; the client's packets may not have reached it`;
        judge.broke("server", text, ["droppedEarly"], {}, "warning");
      }
      return;
    }
    const silence = Math.max(current, this.endedSilence);
    if (silence <= SERVER_LIMIT * keepAlive + SWEEP_SECONDS) return;
    this.endedSilence = 0;
    judge.broke("server", `carried on after ${seconds(silence)} of silence, with a Keep Alive of ${keepAlive} s`, [
      "servedAfterSilence",
    ]);
  }
}
