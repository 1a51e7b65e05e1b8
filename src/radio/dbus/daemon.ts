import { setMaxListeners } from "node:events";
import type { Duplex } from "node:stream";
import type { Message } from "dbus-native";
import { ChangeListeners, type Wait } from "../changes.ts";
import { BUS_DAEMON, type Bus, OBJECT_MANAGER, PROPERTIES } from "./bus.ts";
import { DaemonClient, openBus, type RemovalWatch } from "./daemon-client.ts";
import { type DaemonName, explainCall, stopped } from "./errors.ts";

type Values = Record<string, unknown>;

export interface ObjectChange {
  kind: "added" | "changed" | "removed";
  path: string;
  /** The interface, as in "Device1". */
  name: string;
  /** The properties that were added, changed or, on removal, last known. */
  values: Values;
}

/** A signal of one of the daemon's own interfaces. */
export interface Signal {
  path: string;
  /** As in "Device1.Disconnected". */
  method: string;
  body: unknown[];
}

const PING_MS = 5000;

/** One run of bluetoothd or obexd, with a copy of its objects that two match rules keep current. */
export class Daemon {
  readonly changes = new ChangeListeners<ObjectChange>();
  readonly signals = new ChangeListeners<Signal>();
  readonly client: DaemonClient;
  /** By interface, then by path. */
  private readonly objects = new Map<string, Map<string, Values>>();

  private constructor(
    private readonly bus: Bus,
    private readonly identity: DaemonName,
    private readonly owner: string,
  ) {
    this.client = new DaemonClient(bus, identity, owner, this.watchRemoval);
    setMaxListeners(0, bus.closed);
    bus.onSignal((signal) => this.receive(signal));
  }

  /** @param start have the bus start the daemon if it can */
  static async open(identity: DaemonName, start: boolean): Promise<Daemon> {
    const bus = await openBus(identity);
    const { name } = identity;
    try {
      const owners = `sender='${BUS_DAEMON}',member='NameOwnerChanged',arg0='${name}'`;
      const rules = [owners, `sender='${name}'`].map((rule) => bus.ask("AddMatch", "s", `type='signal',${rule}`));
      await Promise.all(rules);
      if (start && !(await bus.ask("NameHasOwner", "s", name))) await bus.ask("StartServiceByName", "su", name, 0);
      const daemon = new Daemon(bus, identity, await bus.ask("GetNameOwner", "s", name));
      await daemon.load();
      return daemon;
    } catch (error) {
      bus.close();
      throw explainCall(error, "GetManagedObjects", identity);
    }
  }

  /** Aborted when the daemon stops, or we close. */
  get gone(): AbortSignal {
    return this.bus.closed;
  }

  get<T>(name: string, path: string): T | undefined {
    return this.objects.get(name)?.get(path) as T | undefined;
  }

  /** The objects with an interface whose path is below `parent`. */
  all<T>(name: string, parent = ""): [path: string, values: T][] {
    return [...(this.objects.get(name) ?? [])].filter(([path]) => path.startsWith(`${parent}/`)) as [string, T][];
  }

  /** A connection delivers in order, so after this answer the copy holds every change made so far. */
  catchUp(): Promise<void> {
    return this.client.call("/", "org.freedesktop.DBus.Peer.Ping", [], { timeoutMs: PING_MS });
  }

  /**
   * Reads a property again, for a change that the daemon does not announce. The answer takes its place among the
   * signals, so that it undoes no later change, and one that we knew already is no change.
   */
  reread(name: string, path: string, property: string): Promise<void> {
    const full = `${this.identity.name}.${name}`;
    return this.bus.callThen(this.owner, path, `${PROPERTIES}.Get`, ["ss", full, property], (value) => {
      if (value !== this.get<Values>(name, path)?.[property]) this.change(path, full, { [property]: value }, []);
    });
  }

  /** Waits for `check` to give a value, and gives nothing when the time is up. */
  until<T>(check: () => T, limits: Wait): Promise<T | undefined> {
    const unlessGone = (): T => {
      if (this.gone.aborted) throw stopped(this.identity);
      return check();
    };
    return this.changes.until(unlessGone, { ...limits, alsoWhen: this.gone });
  }

  /** A connection of its own, for something that the daemon ties to its caller and undoes when that closes. */
  async aside(stream?: Duplex): Promise<DaemonClient> {
    const client = new DaemonClient(await openBus(this.identity, stream), this.identity, this.owner, this.watchRemoval);
    const close = (): void => client.close();
    this.gone.addEventListener("abort", close);
    client.closed.addEventListener("abort", () => this.gone.removeEventListener("abort", close));
    if (this.gone.aborted) close();
    return client;
  }

  private readonly watchRemoval: RemovalWatch = (path, removed) =>
    this.changes.listen((change) => {
      const isLast = (): boolean => ![...this.objects.values()].some((paths) => paths.has(path));
      if (change.kind === "removed" && change.path === path && isLast()) removed();
    });

  private load(): Promise<void> {
    return this.bus.callThen(this.owner, "/", `${OBJECT_MANAGER}.GetManagedObjects`, [], (tree) => {
      this.objects.clear();
      for (const [path, interfaces] of Object.entries(tree as Values)) this.add(path, interfaces as Values);
    });
  }

  private receive({ sender, path, interface: source, member, body = [] }: Message): void {
    if (sender === BUS_DAEMON && member === "NameOwnerChanged" && body[1] === this.owner) this.bus.close();
    if (sender !== this.owner) return;
    if (source === PROPERTIES) this.change(path!, ...(body as [string, Values, string[]]));
    else if (member === "InterfacesAdded") this.add(...(body as [string, Values]));
    else if (member === "InterfacesRemoved") this.remove(...(body as [string, string[]]));
    else this.signals.emit({ path: path!, method: `${this.shortName(source!)}.${member}`, body });
  }

  private add(path: string, interfaces: Values): void {
    for (const [full, values] of Object.entries(interfaces) as [string, Values][]) {
      const name = this.shortName(full);
      if (!name) continue;
      if (!this.objects.has(name)) this.objects.set(name, new Map());
      this.objects.get(name)!.set(path, values);
      this.changes.emit({ kind: "added", path, name, values });
    }
  }

  private change(path: string, full: string, changed: Values, invalidated: string[]): void {
    const name = this.shortName(full);
    const known = this.get<Values>(name, path);
    const values = { ...Object.fromEntries(invalidated.map((property) => [property, undefined])), ...changed };
    if (known) Object.assign(known, values);
    this.changes.emit({ kind: "changed", path, name, values });
  }

  private remove(path: string, interfaces: string[]): void {
    for (const name of interfaces.map((full) => this.shortName(full))) {
      const values = this.get<Values>(name, path);
      this.objects.get(name)?.delete(path);
      if (values) this.changes.emit({ kind: "removed", path, name, values });
    }
  }

  private shortName(full: string): string {
    return full.startsWith(`${this.identity.name}.`) ? full.slice(this.identity.name.length + 1) : "";
  }
}

/** Gives the current run of a daemon, and connects again after a restart. */
export class DaemonKeeper {
  private current: Promise<Daemon> | undefined;

  constructor(
    private readonly identity: DaemonName,
    private readonly opened: (daemon: Daemon) => void,
  ) {}

  async get(start = false): Promise<Daemon> {
    const known = this.current;
    const daemon = await known?.catch(() => undefined);
    if (daemon) {
      await daemon.catchUp().catch((error) => {
        if (!daemon.gone.aborted) throw error;
      });
      if (!daemon.gone.aborted) return daemon;
    }
    if (this.current === known) {
      this.current = Daemon.open(this.identity, start).then((fresh) => {
        this.opened(fresh);
        return fresh;
      });
    }
    return this.current!;
  }

  async close(): Promise<void> {
    (await this.current?.catch(() => undefined))?.client.close();
  }
}
