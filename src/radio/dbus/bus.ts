import type { ConnectionOptions, Message, MessageBus } from "dbus-native";

export const PROPERTIES = "org.freedesktop.DBus.Properties";
export const OBJECT_MANAGER = "org.freedesktop.DBus.ObjectManager";
export const BUS_DAEMON = "org.freedesktop.DBus";
const SIGNAL = 4;
const DEFAULT_TIMEOUT_MS = 20_000;

export interface Limits {
  timeoutMs?: number;
  signal?: AbortSignal;
}

/** A signature followed by the values that it describes. A variant is such a pair too: ["s", "le"]. */
export type Body = [] | [signature: string, ...values: unknown[]];

/** The signature of the result, and a handler that gets the arguments and then the whole message. */
export type Method = [returns: string, handler: (...args: never[]) => unknown];

export function dbusError(name: string, message = name): Error {
  return Object.assign(new Error(message), { dbusName: name });
}

/** One connection to a message bus. */
export class Bus {
  private readonly closing = new AbortController();
  readonly closed = this.closing.signal;

  private constructor(private readonly client: MessageBus) {
    const { connection } = client;
    connection.on("error", () => connection.stream.destroy());
    connection.on("close", () => this.closing.abort());
  }

  static async open(transport: Pick<ConnectionOptions, "busAddress" | "stream">): Promise<Bus> {
    const { default: dbus } = await import("dbus-native");
    const bus = new Bus(
      dbus.createClient({ ...transport, plainValues: true, returnBigInt: false, timeout: DEFAULT_TIMEOUT_MS }),
    );
    try {
      await bus.ask("GetId");
      return bus;
    } catch (error) {
      bus.close();
      throw (error as Error).cause ?? error;
    }
  }

  /** @param method with its interface, as in org.bluez.Device1.Pair */
  async call<T>(destination: string, path: string, method: string, body: Body = [], limits: Limits = {}): Promise<T> {
    const [signature, ...values] = body;
    const message = { destination, path, ...split(method), signature, body: values };
    const options = { timeout: limits.timeoutMs, signal: limits.signal };
    return (await this.client.invoke(message, options)) as T;
  }

  /** Hands over the reply before any later message is looked at, which a promise would not. */
  callThen(destination: string, path: string, method: string, use: (reply: unknown) => void): Promise<void> {
    return new Promise((done, fail) => {
      const message = { destination, path, ...split(method) };
      this.client.invoke(message, (error: unknown, reply: unknown) => (error ? fail(error) : done(use(reply))));
    });
  }

  /** Calls the bus daemon itself. */
  ask<T>(member: string, ...body: Body): Promise<T> {
    return this.call(BUS_DAEMON, "/org/freedesktop/DBus", `${BUS_DAEMON}.${member}`, body);
  }

  onSignal(listener: (message: Message) => void): void {
    this.client.connection.on("message", (message) => message.type === SIGNAL && listener(message));
  }

  serve(path: string, name: string, methods: Record<string, Method>): void {
    for (const [member, [returns, handler]] of Object.entries(methods)) {
      const answer = async (...args: unknown[]) => {
        const result = await handler(...(args as never[]));
        return returns ? result : null;
      };
      this.client.setMethodCallHandler(path, name, member, [answer, returns]);
    }
  }

  /** BlueZ and obexd then drop all that this connection began: scans, agents, subscriptions, sessions. */
  close(): void {
    const { stream } = this.client.connection;
    // A reply that a handler has just given is still on its way to the socket.
    setImmediate(() => stream.destroy());
    this.closing.abort();
  }
}

function split(name: string): { interface: string; member: string } {
  const dot = name.lastIndexOf(".");
  return { interface: name.slice(0, dot), member: name.slice(dot + 1) };
}
