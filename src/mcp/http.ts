import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, type McpServerFactory } from "@modelcontextprotocol/server";
import type { Runtime } from "../services/runtime.ts";
import { MAX_BODY_BYTES, type Route } from "../serving/http-server.ts";
import { enabledToolsets } from "../tools/catalog.ts";
import { watchesOf } from "./resource-changes.ts";
import { createServer } from "./server.ts";

/** These last, and count as requests, so they must leave room for calls. */
const MAX_SUBSCRIPTIONS = 64;

/** Streamable HTTP without sessions: any replica can answer any request. */
export async function mcpRoute(runtime: Runtime): Promise<Route> {
  const limits = { maxRequestBodySize: MAX_BODY_BYTES };
  // A subscription of 2025 belongs to a session.
  const serverFor: McpServerFactory = ({ era }) => createServer(runtime, { maySubscribe: era === "modern" });
  const mcp = createMcpHandler(serverFor, { ...limits, maxSubscriptions: MAX_SUBSCRIPTIONS });
  for (const watch of watchesOf(await enabledToolsets(runtime.settings)))
    watch((uri) => mcp.notify.resourceUpdated(uri), runtime);
  return { path: /^\/mcp$/, caller: "client", handle: toNodeHandler(mcp, limits) };
}
