import { ChangeListeners } from "../changes.ts";
import { type Daemon, DaemonKeeper, type ObjectChange } from "../dbus/daemon.ts";
import type { DaemonName } from "../dbus/errors.ts";
import { confirmLink } from "./connections.ts";
import { deviceAt } from "./devices.ts";
import { Discovery } from "./discovery.ts";
import { followLinks } from "./link-loss.ts";
import { Pairings } from "./pairing.ts";
import { PairingGuard } from "./pairing-guard.ts";
import { PairingWindow } from "./pairing-window.ts";
import { Subscriptions } from "./subscriptions.ts";

export const BLUEZ: DaemonName = {
  bus: "system",
  name: "org.bluez",
  program: "bluetoothd",
  howToStart:
    "Install BlueZ (`sudo apt install bluez`) and run `sudo systemctl start bluetooth`; it starts only if there is an adapter.",
};

/** Every object of a run of bluetoothd comes with it and goes with it. */
export type BluezChange = ObjectChange & { bluez: Daemon };

const RETRY_MS = 2000;

/** All that we have going on with bluetoothd. */
export class Bluetooth {
  readonly discovery = new Discovery();
  readonly pairings = new Pairings();
  readonly window = new PairingWindow();
  readonly subscriptions = new Subscriptions();
  private readonly changes = new ChangeListeners<BluezChange>();
  private readonly keeper = new DaemonKeeper(BLUEZ, (bluez) => this.follow(bluez));
  private guard: PairingGuard | undefined;
  private isConnected = false;

  /** bluetoothd, with every change that it has made so far. */
  async daemon(): Promise<Daemon> {
    await this.guard?.settled();
    return this.keeper.get();
  }

  /** Reports changes to adapters and devices, over restarts of bluetoothd too. */
  watch(listener: (change: BluezChange) => void): () => void {
    const connect = (): void => void (this.isConnected || this.daemon().catch(() => {}));
    const timer = setInterval(connect, RETRY_MS).unref();
    const unlisten = this.changes.listen(listener);
    connect();
    return () => {
      clearInterval(timer);
      unlisten();
    };
  }

  async close(): Promise<void> {
    await this.guard?.close();
    await this.keeper.close();
  }

  private follow(bluez: Daemon): void {
    const announce = (kind: ObjectChange["kind"]): void => {
      this.isConnected = kind === "added";
      for (const name of ["Adapter1", "Device1"])
        for (const [path, values] of bluez.all<ObjectChange["values"]>(name))
          this.changes.emit({ kind, path, name, values, bluez });
    };
    this.guard = PairingGuard.of(bluez);
    followLinks(bluez);
    announce("added");
    bluez.changes.listen((change) => {
      const resolved = change.values.ServicesResolved === true && deviceAt(bluez, change.path);
      if (resolved) confirmLink(bluez, resolved);
      if (change.name === "Adapter1" || change.name === "Device1") this.changes.emit({ ...change, bluez });
    });
    bluez.gone.addEventListener("abort", () => announce("removed"));
  }
}
