import type { Daemon } from "../dbus/daemon.ts";
import { Turns } from "../turns.ts";
import { type Adapter, adapterNameOf } from "./adapters.ts";
import { Agent, type IsInvited, type PairingPrompt } from "./agent.ts";
import { PairingGuard } from "./pairing-guard.ts";

export type Reason = "pairable" | "discoverable";

interface Invitation {
  adapter: string;
  reason: Reason;
  closes: Date;
  timer: NodeJS.Timeout;
}

/** For a setting without a limit: the role of default agent is never taken for good. */
const USUAL_SECONDS = 180;
const MAX_SECONDS = 3600;

/** While an adapter invites pairing we are the default agent, so that the prompts come to us. */
export class PairingWindow {
  private invitations: Invitation[] = [];
  private agent: Agent | undefined;
  private readonly turns = new Turns();

  get prompt(): PairingPrompt | undefined {
    return this.agent?.prompt;
  }

  get open(): Omit<Invitation, "timer">[] {
    return this.agent?.client.closed.aborted ? [] : this.invitations.map(({ timer, ...invitation }) => invitation);
  }

  invite(bluez: Daemon, { name }: Adapter, reason: Reason, seconds: number): Promise<Date> {
    return this.turns.take("", async () => {
      if (!this.agent || this.agent.client.closed.aborted) {
        this.drop(() => true);
        const guard = PairingGuard.of(bluez);
        const isInvited: IsInvited = ({ path }, type) =>
          (type === "service" || !guard.refuses(path)) &&
          this.invitations.some(({ adapter }) => adapter === adapterNameOf(path));
        this.agent = await Agent.register(bluez, isInvited, () => {});
        guard.standBehind(this.agent);
      }
      await this.agent.becomeDefault();
      this.drop((invitation) => invitation.adapter === name && invitation.reason === reason);
      const ms = 1000 * Math.min(seconds || USUAL_SECONDS, MAX_SECONDS);
      const timer = setTimeout(() => this.withdraw(name, reason), ms).unref();
      const closes = new Date(Date.now() + ms);
      this.invitations.push({ adapter: name, reason, closes, timer });
      return closes;
    });
  }

  /** @param reason all of the adapter's invitations if there is none */
  withdraw(adapter: string, reason?: Reason): Promise<void> {
    return this.turns.take("", async () => {
      this.drop((invitation) => invitation.adapter === adapter && (!reason || invitation.reason === reason));
      if (this.invitations.length > 0) return;
      await this.agent?.unregister();
      this.agent = undefined;
    });
  }

  private drop(test: (invitation: Invitation) => boolean): void {
    for (const { timer } of this.invitations.filter(test)) clearTimeout(timer);
    this.invitations = this.invitations.filter((invitation) => !test(invitation));
  }
}
