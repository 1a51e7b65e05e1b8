import { randomUUID } from "node:crypto";
import { dbusError, type Method } from "../dbus/bus.ts";
import type { Daemon } from "../dbus/daemon.ts";
import type { DaemonClient } from "../dbus/daemon-client.ts";
import { type Device, deviceAt } from "./devices.ts";

export type PromptType =
  "confirmation" | "passkey" | "pin" | "display_passkey" | "display_pin" | "authorization" | "service";

/** Something that BlueZ wants a person to decide, type or read. */
export interface PairingPrompt {
  id: string;
  type: PromptType;
  device: Device;
  passkey?: number;
  pin?: string;
  uuid?: string;
  time: Date;
  accept(value?: number | string): void;
  reject(): void;
}

export type IsInvited = (device: Device, type: PromptType) => boolean;

const AGENT_PATH = "/org/specwire/agent";
const MANAGER = "/org/bluez";

/** A pairing agent on a connection of its own. It rejects every device that is not invited. */
export class Agent {
  /** BlueZ asks an agent one thing at a time. */
  prompt: PairingPrompt | undefined;

  private constructor(
    readonly client: DaemonClient,
    private readonly bluez: Daemon,
    private readonly isInvited: IsInvited,
    private readonly changed: () => void,
  ) {}

  static async register(bluez: Daemon, isInvited: IsInvited, changed: () => void): Promise<Agent> {
    const agent = new Agent(await bluez.aside(), bluez, isInvited, changed);
    const { client } = agent;
    client.serve(AGENT_PATH, "Agent1", agent.methods());
    client.closed.addEventListener("abort", () => agent.prompt?.reject());
    await agent.manage("RegisterAgent", "os", "KeyboardDisplay");
    return agent;
  }

  becomeDefault(): Promise<void> {
    return this.manage("RequestDefaultAgent", "o");
  }

  /** BlueZ gives the default role back to the agent that had it. */
  async unregister(): Promise<void> {
    this.prompt?.reject();
    await this.manage("UnregisterAgent", "o").catch(() => {});
    this.client.close();
  }

  private async manage(method: string, signature: string, ...more: string[]): Promise<void> {
    try {
      await this.client.call(MANAGER, `AgentManager1.${method}`, [signature, AGENT_PATH, ...more], { timeoutMs: 5000 });
    } catch (error) {
      this.client.close();
      throw error;
    }
  }

  private methods(): Record<string, Method> {
    let shown = "";
    const show = (path: string, type: PromptType, details: Partial<PairingPrompt>): void => {
      // A keyboard reports each key press with the same passkey.
      const text = `${path} ${details.passkey ?? details.pin}`;
      if (text !== shown) this.ask(path, type, details).catch(() => {});
      shown = text;
    };
    const withdraw: Method = ["", () => this.prompt?.reject()];
    return {
      RequestConfirmation: ["", (path: string, passkey: number) => this.ask(path, "confirmation", { passkey })],
      RequestPasskey: ["u", (path: string) => this.ask(path, "passkey")],
      RequestPinCode: ["s", (path: string) => this.ask(path, "pin")],
      RequestAuthorization: ["", (path: string) => this.ask(path, "authorization")],
      AuthorizeService: ["", (path: string, uuid: string) => this.ask(path, "service", { uuid })],
      DisplayPasskey: ["", (path: string, passkey: number) => show(path, "display_passkey", { passkey })],
      DisplayPinCode: ["", (path: string, pin: string) => show(path, "display_pin", { pin })],
      Cancel: withdraw,
      Release: withdraw,
    };
  }

  private ask(path: string, type: PromptType, details: Partial<PairingPrompt> = {}): Promise<unknown> {
    const rejected = dbusError("org.bluez.Error.Rejected");
    const device = deviceAt(this.bluez, path);
    if (!device || !this.isInvited(device, type)) throw rejected;
    this.prompt?.reject();
    return new Promise((resolve, fail) => {
      const settle = (answer: () => void): void => {
        if (this.prompt !== prompt) return;
        this.prompt = undefined;
        unwatch();
        answer();
        this.changed();
      };
      const prompt: PairingPrompt = {
        ...details,
        id: randomUUID(),
        type,
        device,
        time: new Date(),
        accept: (value) => settle(() => resolve(value)),
        reject: () => settle(() => fail(rejected)),
      };
      // BlueZ does not always withdraw a prompt when its pairing ends.
      const unwatch = this.bluez.changes.listen(({ kind, name, path: changed, values }) => {
        if (changed !== path || name !== "Device1") return;
        if (kind === "removed" || values.Connected === false || (values.Paired && type !== "service")) prompt.reject();
      });
      this.prompt = prompt;
      this.changed();
    });
  }
}
