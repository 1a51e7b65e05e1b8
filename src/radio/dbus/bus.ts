import type { ConnectionOptions, Message, MessageBus } from "dbus-native";

export const PROPERTIES = "org.freedesktop.DBus.Properties";
export const OBJECT_MANAGER = "org.freedesktop.DBus.ObjectManager";
export const BUS_DAEMON = "org.freedesktop.DBus";
const SIGNAL = 4;
const DEFAULT_TIMEOUT_MS = 20_000;

export interface CallLimits {
  timeoutMs?: number;
  signal?: AbortSignal;
}

/** A signature followed by the values that it describes. A variant is such a pair too: ["s", "le"]. */
export type Body = [] | [signature: string, ...values: unknown[]];

/** The signature of the result, and a handler that gets the arguments and then the whole message. */
export type Method = [returns: string, handler: (...args: never[]) => unknown];

export interface PublishedObject {
  properties: Record<string, [signature: string, value: unknown]>;
  methods?: Record<string, [takes: string, method: Method]>;
}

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
  async call<T>(
    destination: string,
    path: string,
    method: string,
    body: Body = [],
    limits: CallLimits = {},
  ): Promise<T> {
    const [signature, ...values] = body;
    const message = { destination, path, ...split(method), signature, body: values };
    const options = { timeout: limits.timeoutMs, signal: limits.signal };
    return (await this.client.invoke(message, options)) as T;
  }

  /** Hands over the reply before any later message is looked at, which a promise would not. */
  callThen(
    destination: string,
    path: string,
    method: string,
    body: Body,
    use: (reply: unknown) => void,
  ): Promise<void> {
    const [signature, ...values] = body;
    return new Promise((done, fail) => {
      const message = { destination, path, ...split(method), signature, body: values };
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
    for (const [member, method] of Object.entries(methods))
      this.client.setMethodCallHandler(path, name, member, [answering(method), method[0]]);
  }

  /** An object that has properties too. Its methods are given with the signature of their arguments. */
  publish(path: string, name: string, { properties, methods = {} }: PublishedObject): void {
    const [values, handlers] = [Object.entries(properties), Object.entries(methods)];
    const object = Object.fromEntries([
      ...values.map(([property, [, value]]) => [property, value]),
      ...handlers.map(([member, [, method]]) => [member, answering(method)]),
    ]);
    this.client.exportInterface(object, path, {
      name,
      properties: Object.fromEntries(values.map(([property, [type]]) => [property, { type, access: "read" }])),
      methods: Object.fromEntries(handlers.map(([member, [takes, [returns]]]) => [member, [takes, returns, [], []]])),
    });
  }

  /** Lets others list the objects that are published below a path. */
  publishTree(path: string): void {
    this.client.exportObjectManager(path);
  }

  announce(path: string, name: string, changed: Record<string, unknown>): void {
    this.client.emitPropertiesChanged(path, name, changed);
  }

  /** BlueZ and obexd then drop all that this connection began: scans, agents, subscriptions, sessions. */
  close(): void {
    const { stream } = this.client.connection;
    // A reply that a handler has just given is still on its way to the socket.
    setImmediate(() => stream.destroy());
    this.closing.abort();
  }
}

function answering([returns, handler]: Method): (...args: unknown[]) => Promise<unknown> {
  return async (...args) => {
    const result = await handler(...(args as never[]));
    return returns ? result : null;
  };
}

function split(name: string): { interface: string; member: string } {
  const dot = name.lastIndexOf(".");
  return { interface: name.slice(0, dot), member: name.slice(dot + 1) };
}
