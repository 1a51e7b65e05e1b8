/** Where devices connect: TCP, or TLS with the user's certificate, and on request WebSocket over either. */
import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { createServer as createHttpServer, type IncomingMessage } from "node:http";
import { type AddressInfo, createServer, isIP, type Server, type Socket } from "node:net";
import { networkInterfaces } from "node:os";
import type { Duplex } from "node:stream";
import { createServer as createTlsServer, type TLSSocket } from "node:tls";
import type { Broker, ProxySettings } from "../../model/broker.ts";
import { messageOf, SpecwireError } from "../../model/errors.ts";
import { isLoopback } from "../../system/locations.ts";
import { readTlsFiles } from "../tls-files.ts";

export interface ListenOptions extends ProxySettings {
  port: number;
  isWebSocket: boolean;
}

export interface DeviceHandler {
  /** @param socket is below the stream, or is the stream */
  connected(stream: Duplex, socket: Socket): void;
  /** A device has been turned away. */
  failed(text: string): void;
}

export interface Listening {
  url: string;
  carrier: string;
  close(): void;
}

const MAX_CONNECTIONS = 10_000;
const BACKLOG = 2048;

export async function listenForDevices(
  options: ListenOptions,
  broker: Broker,
  handler: DeviceHandler,
): Promise<Listening> {
  const { host, port, tls, isWebSocket } = options;
  const accept = isWebSocket ? await webSocketsFor(handler) : (socket: Socket) => handler.connected(socket, socket);
  const welcome = (socket: Socket): void => {
    // Only now: a device that leaves during the TLS handshake must close its socket, to be noticed.
    socket.allowHalfOpen = true;
    accept(socket.setNoDelay().on("error", ignore));
  };
  const server: Server = tls.cert
    ? createTlsServer({ ...readTlsFiles(tls, "--proxy"), requestCert: tls.ca !== undefined }, welcome)
    : createServer(welcome);
  const sockets = new Set<Socket>();
  server.maxConnections = MAX_CONNECTIONS;
  server.on("connection", (socket: Socket) => {
    sockets.add(socket.on("error", ignore).on("close", () => sockets.delete(socket)));
  });
  server.on("drop", () => handler.failed(`A device was turned away: ${MAX_CONNECTIONS} connections are open.`));
  server.on("tlsClientError", (error, socket: TLSSocket) => {
    handler.failed(handshakeFailure(String(socket.authorizationError ?? error.code), tls));
    socket.destroy();
  });
  try {
    await once(server.listen({ host, port, backlog: BACKLOG }), "listening");
  } catch (cause) {
    const remedy = "Give another `port`, or 0 for any that is free. --proxy-host must be an address of this machine.";
    throw new SpecwireError("unavailable", `The proxy cannot listen (${messageOf(cause)}).`, remedy);
  }
  server.on("error", (error) => handler.failed(`A device could not be accepted (${error.message}).`));
  const bound = server.address() as AddressInfo;
  if (await leadsTo(broker, bound)) {
    server.close();
    throw new SpecwireError(
      "bad_input",
      `The proxy would forward to itself, at ${broker.url}.`,
      "Give another `port`.",
    );
  }
  const scheme = (isWebSocket ? "ws" : "mqtt") + (tls.cert ? "s" : "");
  return {
    url: `${scheme}://${bound.family === "IPv6" ? `[${bound.address}]` : bound.address}:${bound.port}`,
    carrier: [isWebSocket && "WebSocket", tls.cert && "TLS"].filter(Boolean).join(" over ") || "TCP",
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}

async function webSocketsFor(handler: DeviceHandler): Promise<(socket: Socket) => void> {
  const { WebSocketServer, createWebSocketStream } = await import("ws");
  const server = createHttpServer((_request, response) => response.writeHead(426, { connection: "close" }).end());
  const verifyClient = ({ req }: { req: IncomingMessage }): boolean => {
    if (hasOwnOrigin(req)) return true;
    handler.failed("A WebSocket was refused: its Origin is neither loopback nor the proxy's own IP address.");
    return false;
  };
  new WebSocketServer({ server, verifyClient, clientTracking: false }).on("connection", (webSocket, { socket }) =>
    handler.connected(createWebSocketStream(webSocket, { allowHalfOpen: false }).on("error", ignore), socket),
  );
  return (socket) => void server.emit("connection", socket);
}

/** Any page that the user's browser shows can open a WebSocket to loopback. Some devices send an Origin too. */
function hasOwnOrigin({ headers: { origin, host } }: IncomingMessage): boolean {
  if (origin === undefined) return true;
  const url = URL.canParse(origin) ? new URL(origin) : undefined;
  return !!url && (isLoopback(url.hostname) || (isIP(url.hostname.replace(/[[\]]/g, "")) > 0 && url.host === host));
}

function handshakeFailure(code: string, { cert, ca }: ProxySettings["tls"]): string {
  const why = /ALERT_(?:UNKNOWN_CA|BAD_CERT|CERTIFICATE)/.test(code)
    ? `It refused the certificate ${cert}: give it that certificate's CA, and connect by a name that it holds.`
    : /WRONG_VERSION|UNKNOWN_PROTOCOL|HTTP_REQUEST/.test(code)
      ? "It does not speak TLS."
      : ca && code !== "ECONNRESET"
        ? `It must show a valid certificate from ${ca}.`
        : `It may not trust the certificate ${cert}.`;
  return `A device's TLS handshake failed (${code}). ${why}`;
}

async function leadsTo({ host, port }: Broker, bound: AddressInfo): Promise<boolean> {
  if (port !== bound.port) return false;
  const isAny = (address: string): boolean => address === "0.0.0.0" || address === "::";
  const own = Object.values(networkInterfaces()).flatMap((entries) => entries?.map(({ address }) => address) ?? []);
  const targets = await lookup(host, { all: true }).catch(() => []);
  return targets.some(
    ({ address }) =>
      address === bound.address ||
      isAny(address) ||
      (isAny(bound.address) && (isLoopback(address) || own.includes(address))),
  );
}

function ignore(): void {}
