/** BR/EDR pairing, as the host sees it. */
import { hciError } from "../../protocols/bluetooth/hci/errors.ts";
import { CLAUSES } from "../../protocols/bluetooth/references.ts";
import type { Layer } from "../../protocols/layer.ts";
import type { Finding } from "../journal.ts";
import { failure, type Link } from "./link.ts";

const UNDECIDED = "Numeric Comparison or Just Works";
const LEGACY = "a legacy PIN";
const DISPLAY_YES_NO = 1;

/** The packets that begin a step, with the method that they imply. */
const STEPS: Record<string, [step: string, method?: string]> = {
  "PIN Code Request": ["PIN entry", LEGACY],
  "IO Capability Request": ["the IO capability exchange"],
  "IO Capability Response": ["the IO capability exchange"],
  "User Confirmation Request": ["user confirmation", UNDECIDED],
  "User Passkey Request": ["passkey entry", "Passkey Entry"],
  "User Passkey Notification": ["passkey entry", "Passkey Entry"],
  "Remote OOB Data Request": ["the check of out-of-band data", "Out of Band"],
};
const REFUSAL = /^(?:PIN Code|IO Capability|User \w+|Remote OOB Data) Request Negative Reply$/;

export class ClassicPairing {
  private attempt?: { frame: number; step: string; method?: string; capabilities: number[]; refusal?: string };
  private failed?: Finding;

  constructor(readonly link: Link) {}

  static begins({ name }: Layer): boolean {
    return name in STEPS;
  }

  read(layer: Layer): Link {
    const { name } = layer;
    const [step, method] = STEPS[name] ?? [];
    if (step) {
      this.attempt ??= { frame: this.link.journal.frame, step, capabilities: [] };
      Object.assign(this.attempt, { step, method: method ?? this.attempt.method });
      this.failed = undefined;
    }
    const { attempt } = this;
    if (attempt && layer.field("IO Capability")) attempt.capabilities.push(layer.number("IO Capability"));
    if (attempt && REFUSAL.test(name)) attempt.refusal = `${this.link.names[0]} refused.`;
    if (attempt && name === "User Confirmation Request Reply")
      attempt.refusal = `${this.link.names[0]} confirmed, so the peer did not.`;
    if (name === "Link Key Notification" && attempt) this.paired(layer);
    return this.link;
  }

  /** Reports an event's failure as that of the pairing, if it is. */
  explains(layer: Layer): boolean {
    if (layer.name !== "Simple Pairing Complete" && layer.name !== "Authentication Complete") return false;
    const { attempt, failed, link } = this;
    // The controller says it twice.
    if (failed && !attempt) {
      if (failed.count === 1) failed.related.push(link.journal.frame);
      this.failed = undefined;
      return true;
    }
    if (!attempt) return false;
    const meaning = hciError(layer.number("Status"));
    const text = `${this.progress("failed")}: ${failure(meaning)} ${attempt.refusal ?? ""}`.trim();
    this.failed = link.story.report("error", text, [meaning.reference, layer.reference!], { related: [attempt.frame] });
    link.story.tell("pairing failed");
    this.attempt = undefined;
    return true;
  }

  abandon(cause: string | undefined): void {
    if (!this.attempt || !cause) return;
    const text = `${this.progress("did not finish")}: ${cause}. ${this.attempt.refusal ?? ""}`.trim();
    this.link.story.report("error", text, [CLAUSES.classicMethod], { related: [this.attempt.frame] });
  }

  private progress(outcome: string): string {
    const { method, step } = { ...this.attempt!, method: this.method() };
    return `Pairing${method ? ` by ${method}` : ""} ${outcome} at ${step}`;
  }

  /** The host is asked to confirm in both methods; they differ in whether both users see the number. */
  private method(isAuthenticated?: boolean): string | undefined {
    const { method, capabilities } = this.attempt!;
    if (method !== UNDECIDED) return method;
    if (isAuthenticated) return "Numeric Comparison";
    if (capabilities.some((io) => io !== DISPLAY_YES_NO)) return "Just Works";
    if (capabilities.length < 2) return UNDECIDED;
    return isAuthenticated === false ? "Just Works" : "Numeric Comparison";
  }

  private paired(notification: Layer): void {
    const keyType = notification.field("Key Type")!;
    const isAuthenticated = keyType.value === 5 || keyType.value === 8;
    const method = this.method(isAuthenticated) ?? "Secure Simple Pairing";
    const isWeak = method === LEGACY || keyType.value === 3;
    const protection = isAuthenticated
      ? "authenticated"
      : isWeak
        ? "not authenticated by Secure Simple Pairing, and open to an eavesdropper"
        : "unauthenticated, so without MITM protection";
    const references = method === LEGACY ? [notification.reference!] : [CLAUSES.classicMethod, notification.reference!];
    const doubt =
      method === UNDECIDED ? " The peer's IO capability, which decides the method, is not in the capture." : "";
    const text = `Paired by ${method}: ${protection}. Key type: ${keyType.phrase}.${doubt}`;
    this.link.story.report(isWeak ? "warning" : "note", text, references, { related: [this.attempt!.frame] });
    this.link.story.tell(`paired by ${method}`);
    this.attempt = undefined;
  }
}
