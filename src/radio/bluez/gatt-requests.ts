/** Sends what a device must answer: one request at a time, without ever pairing, and truthful about a lost link. */
import { messageOf, SpecwireError } from "../../model/errors.ts";
import { unlessAborted } from "../../system/abort.ts";
import type { Daemon } from "../dbus/daemon.ts";
import { Refusal } from "../dbus/errors.ts";
import { Turns } from "../turns.ts";
import { connect, disconnect } from "./connections.ts";
import type { Device } from "./devices.ts";
import { hasLostLink, notConnected, UNPAIR } from "./link-loss.ts";
import { PairingGuard } from "./pairing-guard.ts";
import { awaitServices } from "./service-discovery.ts";

/** A value that the device gives only on a link with more security than this one has. */
export class NeedsPairing extends SpecwireError {}

export interface GattRequest<T> {
  /** As in "Reading 0x2A19". */
  action: string;
  send(limits: { signal: AbortSignal; timeoutMs: number }): Promise<T>;
}

/** A little under the 30 s after which BlueZ gives up, and words that as an error from the device. */
const ANSWER_MS = 29_000;
/**
 * BlueZ fails a request in these words if it cannot send it: when the link ends, a moment before it says that it has,
 * and at times when it has begun to pair, a moment before it asks the agent.
 */
const MAY_BE_UNSENT = /ATT error: 0x0e|^Operation failed$|^Not connected$/i;
/** How long that moment can be. The kernel keeps a link for 2 s after its ATT channel has closed. */
const SEQUEL_MS = 4000;
const PAIRING_BEGAN = Symbol("pairing began");

export class GattRequests {
  private static readonly ofRun = new WeakMap<Daemon, GattRequests>();
  /** ATT has one request under way at a time, and BlueZ refuses a second write where it could queue it. */
  private readonly turns = new Turns();
  private readonly guard: PairingGuard;

  private constructor(private readonly bluez: Daemon) {
    this.guard = PairingGuard.of(bluez);
  }

  static of(bluez: Daemon): GattRequests {
    if (!GattRequests.ofRun.has(bluez)) GattRequests.ofRun.set(bluez, new GattRequests(bluez));
    return GattRequests.ofRun.get(bluez)!;
  }

  ask<T>(device: Device, request: GattRequest<T>, signal: AbortSignal): Promise<T> {
    // A request cannot be taken back. So only the caller leaves on a cancel, and the guard stays until the device answers.
    const guarded = this.guard.during(device.path, (raise) =>
      this.inTurn(device, () => raise().then(() => this.answer(device, request, signal)), signal),
    );
    return unlessAborted(guarded, signal);
  }

  /** For a command, which has no answer and so cannot cause a pairing. */
  inTurn<T>(device: Device, work: () => Promise<T>, signal: AbortSignal): Promise<T> {
    return this.turns.take(device.path, async () => {
      await awaitServices(this.bluez, device, signal);
      return work();
    });
  }

  /** BlueZ may never answer once a pairing has failed or the link has ended. */
  private async answer<T>(device: Device, { action, send }: GattRequest<T>, signal: AbortSignal): Promise<T> {
    signal.throwIfAborted();
    const ending = new AbortController();
    const stops = [
      this.guard.refusals.listen((path) => path === device.path && ending.abort(PAIRING_BEGAN)),
      this.bluez.changes.listen(() => hasLostLink(device) && ending.abort(notConnected(device))),
    ];
    try {
      return await send({ signal: ending.signal, timeoutMs: ANSWER_MS });
    } catch (error) {
      if (error instanceof Refusal && MAY_BE_UNSENT.test(error.detail))
        await this.bluez.until(() => ending.signal.aborted, { timeoutMs: SEQUEL_MS, alsoWhen: ending.signal });
      if (ending.signal.reason === PAIRING_BEGAN) throw await this.needsPairing(device, action, signal);
      throw this.explain(error, device, action);
    } finally {
      for (const stop of stops) stop();
    }
  }

  private explain(error: unknown, device: Device, action: string): unknown {
    if (!(error instanceof Refusal)) return error;
    if (error.reason === "Timeout") {
      const problem = `${action} got no answer within ${ANSWER_MS / 1000} s, although the link is up. Either the firmware did not answer, or the value needs pairing and the device did not go along with BlueZ's attempt.`;
      return new Refusal("Timeout", "", problem, "Disconnect and connect again, and try bt_pair.");
    }
    if (!hasLostLink(device) || !(error.reason === "Dropped" || MAY_BE_UNSENT.test(error.detail))) return error;
    const { problem, references } = notConnected(device);
    const remedy = "Call bt_connect. If this happens each time, the value may need a pairing that the device refuses.";
    return new Refusal("Dropped", "", `${action} got no answer. ${problem}`, remedy, { references });
  }

  /** After a failed pairing the kernel holds back all ATT traffic, so only a new link is of use. */
  private async needsPairing(device: Device, action: string, signal: AbortSignal): Promise<NeedsPairing> {
    const { Paired } = device.state;
    const link = await disconnect(this.bluez, device, signal)
      .then(() => connect(this.bluez, device, "auto", signal))
      .then(
        () => "That ended the link, which has been made again.",
        (error) => `That ended the link, which could not be made again: ${messageOf(error)}`,
      );
    const need = Paired ? "a stronger pairing than the present one" : "pairing";
    const problem = `${action} needs ${need}. BlueZ began to pair, which was refused, since only bt_pair may. ${link}`;
    const remedy = Paired ? `To pair with a passkey or a compared number, ${UNPAIR}` : "Call bt_pair first.";
    return new NeedsPairing("unavailable", problem, remedy);
  }
}
