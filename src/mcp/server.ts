import { type CallToolResult, type Tool as ListedTool, McpServer } from "@modelcontextprotocol/server";
import type { Library } from "../library/library.ts";
import { VERSION } from "../system/build-info.ts";
import { inputSchemaOf } from "../tools/arguments.ts";
import { enabledTools, instructionsFor } from "../tools/catalog.ts";
import { invoke } from "../tools/invoke.ts";
import type { ProgressUpdate, Tool } from "../tools/tool.ts";

/** Handlers are set by hand, so that arguments are checked by `invoke` alone, the same for server and CLI. */
export function createServer(library: Library): McpServer {
  const { settings } = library;
  const mcp = new McpServer({ name: "specwire", version: VERSION }, { instructions: instructionsFor(settings) });
  const { server } = mcp;
  server.registerCapabilities({ tools: {} });
  server.setRequestHandler("tools/list", () => ({ tools: enabledTools(settings).map(toListed) }));
  server.setRequestHandler("tools/call", async ({ params }, { mcpReq }): Promise<CallToolResult> => {
    const progressToken = params._meta?.progressToken;
    let reported = -1;
    const progress = ({ share, message }: ProgressUpdate): void => {
      // The protocol wants each value above the last.
      const value = Math.round(share * 1000) / 10;
      if (progressToken === undefined || value <= reported) return;
      reported = value;
      const notification = { progressToken, progress: value, total: 100, message };
      mcpReq.notify({ method: "notifications/progress", params: notification }).catch(() => {});
    };
    const context = { settings, library, signal: mcpReq.signal, progress, oneShot: false };
    const { ok, text } = await invoke(params.name, params.arguments ?? {}, context);
    return { content: [{ type: "text", text }], ...(ok ? {} : { isError: true }) };
  });
  return mcp;
}

function toListed(tool: Tool): ListedTool {
  const readOnly = { readOnlyHint: true };
  const writesCache = { readOnlyHint: false, destructiveHint: false, idempotentHint: true };
  return {
    name: tool.name,
    description: tool.description,
    inputSchema: inputSchemaOf(tool) as ListedTool["inputSchema"],
    annotations: { ...(tool.effect === "read" ? readOnly : writesCache), openWorldHint: false },
  };
}
