import { ChangeListeners } from "../changes.ts";
import { dbusError, type Method } from "../dbus/bus.ts";
import type { Daemon } from "../dbus/daemon.ts";
import { Turns } from "../turns.ts";
import { type Adapter, listAdapters } from "./adapters.ts";
import type { Agent } from "./agent.ts";
import { setProperty } from "./properties.ts";

const PATH = "/org/specwire/guard";
const MANAGER = "/org/bluez";
/** With it, every kind of pairing asks us something that can be refused, where others only have a passkey shown. */
const CAPABILITY = "KeyboardOnly";
const QUESTIONS = ["RequestAuthorization", "RequestConfirmation", "RequestPasskey", "RequestPinCode"];
const NOTICES = ["DisplayPasskey", "DisplayPinCode", "Cancel", "Release"];

/**
 * When a device says that a value needs encryption, BlueZ begins to pair, and asks the default agent. It cannot be told
 * not to, and gives no other sign. So for as long as a request lasts, the default agent is one that refuses.
 */
export class PairingGuard {
  private static readonly ofRun = new WeakMap<Daemon, PairingGuard>();
  /** The paths of the devices with which a pairing was refused. */
  readonly refusals = new ChangeListeners<string>();
  /** The path of the device, for each request that has not ended. */
  private readonly guarded: string[] = [];
  private isRegistered = false;
  /** By the adapter's path. BlueZ makes every adapter pairable for a new default agent, and none when the last goes. */
  private wasPairable = new Map<string, boolean>();
  private front: Agent | undefined;
  private readonly turns = new Turns();

  private constructor(private readonly bluez: Daemon) {
    const reject = (): never => {
      throw dbusError("org.bluez.Error.Rejected");
    };
    const refuse = (device: string): never => {
      this.refusals.emit(device);
      return reject();
    };
    const methods = [
      ...QUESTIONS.map((name): [string, Method] => [name, ["", refuse]]),
      ...NOTICES.map((name): [string, Method] => [name, ["", () => {}]]),
    ];
    bluez.client.serve(PATH, "Agent1", { ...Object.fromEntries(methods), AuthorizeService: ["", reject] });
  }

  static of(bluez: Daemon): PairingGuard {
    if (!PairingGuard.ofRun.has(bluez)) PairingGuard.ofRun.set(bluez, new PairingGuard(bluez));
    return PairingGuard.ofRun.get(bluez)!;
  }

  /**
   * Work that overlaps shares one registration. It begins at once, and must await `raise` before it sends. Its result
   * does not wait for the guard to be lowered.
   */
  async during<T>(device: string, work: (raise: () => Promise<void>) => Promise<T>): Promise<T> {
    this.guarded.push(device);
    try {
      return await work(() => this.turns.take("", () => this.raise()));
    } finally {
      this.guarded.splice(this.guarded.indexOf(device), 1);
      void this.lowerIf(() => this.guarded.length === 0);
    }
  }

  /** Waits while the guard is being raised or lowered, when the adapters' settings are not the user's. */
  settled(): Promise<void> {
    return this.turns.take("", async () => {});
  }

  /** For the end of the process, which may come in the middle of a request. */
  close(): Promise<void> {
    return this.lowerIf(() => true);
  }

  /**
   * BlueZ has no way to pass a prompt on to another program's agent. But one of ours can keep the default role, and so
   * hear from the other devices, if it asks `refuses` first.
   */
  standBehind(agent: Agent): void {
    this.front = agent;
    this.wasPairable.clear();
  }

  /** Whether a pairing with the device must be refused. If so, the request that caused it is told. */
  refuses(device: string): boolean {
    const isGuarded = this.guarded.includes(device);
    if (isGuarded) this.refusals.emit(device);
    return isGuarded;
  }

  private async raise(): Promise<void> {
    if (this.isRegistered) return;
    const { client } = this.bluez;
    this.wasPairable = new Map(listAdapters(this.bluez).map(({ path, state }) => [path, state.Pairable]));
    await Promise.all([
      client.call(MANAGER, "AgentManager1.RegisterAgent", ["os", PATH, CAPABILITY]),
      client.call(MANAGER, "AgentManager1.RequestDefaultAgent", ["o", PATH]),
    ]);
    this.isRegistered = true;
    // It may have been unregistered by now.
    await this.front?.becomeDefault().catch(() => {});
  }

  private lowerIf(isDue: () => boolean): Promise<void> {
    return this.turns.take("", async () => (this.isRegistered && isDue() ? this.lower() : undefined)).catch(() => {});
  }

  /** BlueZ gives the role back to the agent that had it. */
  private async lower(): Promise<void> {
    const { bluez } = this;
    const isPairable = (path: string): boolean => bluez.get<Adapter["state"]>("Adapter1", path)?.Pairable ?? false;
    // One that is off by now was switched off by someone else, or by its timeout.
    const wanted = [...this.wasPairable].map(([path, was]) => ({ path, pairable: was && isPairable(path) }));
    this.isRegistered = false;
    await bluez.client.call(MANAGER, "AgentManager1.UnregisterAgent", ["o", PATH]);
    await Promise.allSettled(
      wanted.map(async ({ path, pairable }) => {
        // bluetoothd changes the setting after it has answered, but before it takes another call.
        await bluez.reread("Adapter1", path, "Pairable");
        if (isPairable(path) !== pairable) await setProperty(bluez, path, "Adapter1.Pairable", pairable, bluez.gone);
      }),
    );
  }
}
