/** What the team server and the viewer share: the listener, its guards and limits, and how it stops. */
import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, SpecwireError } from "../model/errors.ts";
import type { HttpSettings, Settings } from "../model/settings.ts";
import { closeRuntime, type Runtime } from "../services/runtime.ts";
import { VERSION } from "../system/build-info.ts";
import { type Caller, type HttpRefusal, refusalOf } from "./http-guard.ts";
import { beginServing } from "./lifetime.ts";

export interface Route {
  /** Without the query and a closing slash. */
  path: RegExp;
  caller: Caller;
  handle(request: IncomingMessage, response: ServerResponse): Promise<void>;
}

interface Listening extends HttpSettings {
  /** If the port is taken, any other will do. */
  mayMove?: boolean;
}

export const MAX_BODY_BYTES = 1024 * 1024;
const MAX_REQUESTS = 256;
const REQUEST_TIMEOUT_MS = 30_000;
/** A dropped capture can be large, and a network slow. */
const UPLOAD_TIMEOUT_MS = 600_000;
/** Longer than nginx's, so that a proxy never reuses a connection that is just closing. */
const KEEP_ALIVE_MS = 75_000;
const DRAIN_MS = 10_000;

const NOT_FOUND: HttpRefusal = { status: 404, message: "The endpoint is /mcp." };
const STOPPING: HttpRefusal = { status: 503, message: "The server is stopping.", headers: { connection: "close" } };
const OVERLOADED: HttpRefusal = {
  status: 503,
  message: `${MAX_REQUESTS} requests are under way. Try again shortly.`,
  headers: { "retry-after": "1" },
};

/** @returns the server's origin */
export async function serveHttp(
  settings: Settings,
  http: Listening,
  routesOf: (runtime: Runtime) => Promise<Route[]>,
): Promise<string> {
  const requestTimeout = http.viewer ? UPLOAD_TIMEOUT_MS : REQUEST_TIMEOUT_MS;
  const server = createServer({ requestTimeout, keepAliveTimeout: KEEP_ALIVE_MS });
  let open = 0;
  const { runtime } = beginServing(settings, async () => {
    server.close();
    // Other people's calls may finish. Whoever stops their own viewer does not want to wait.
    const deadline = performance.now() + (settings.http ? DRAIN_MS : 0);
    while (open > 0 && performance.now() < deadline) await sleep(20);
  });
  const routes = await routesOf(runtime);

  server.on("request", (request, response) => {
    // A connection that was busy when the server closed can still bring requests.
    if (!server.listening) return refuse(response, STOPPING);
    const path = request.url!.replace(/\/?(?:\?.*)?$/, "");
    if (path === "/health")
      return reply(response, 200, { status: "ok", version: VERSION, indexing: runtime.library.isBusy });
    const route = routes.find((each) => each.path.test(path));
    const refusal = refusalOf(request, http, route?.caller ?? "client");
    if (refusal) return refuse(response, refusal);
    if (!route) return refuse(response, NOT_FOUND);
    if (open >= MAX_REQUESTS) return refuse(response, OVERLOADED);
    open++;
    response.on("close", () => open--);
    route.handle(request, response).catch(() => response.destroy());
  });

  try {
    await listen(server, http);
  } catch (cause) {
    await closeRuntime(runtime);
    const remedy = settings.http ? "Choose another --port or --host." : "Choose another --port.";
    throw new SpecwireError("unavailable", `Cannot listen: ${messageOf(cause)}.`, remedy, { cause });
  }
  const { port } = server.address() as AddressInfo;
  return `http://${http.host.includes(":") ? `[${http.host}]` : http.host}:${port}`;
}

async function listen(server: Server, { port, host, mayMove }: Listening): Promise<void> {
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    if (!mayMove) throw error;
    await once(server.listen(0, host), "listening");
  }
}

export function refuse(response: ServerResponse, { status, message, headers }: HttpRefusal): void {
  reply(response, status, { jsonrpc: "2.0", id: null, error: { code: -32000, message } }, headers);
}

export function reply(response: ServerResponse, status: number, body: unknown, headers: object = {}): void {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}
