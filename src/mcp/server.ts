import {
  type CallToolResult,
  type Tool as ListedTool,
  McpServer,
  ProtocolError,
  ProtocolErrorCode,
} from "@modelcontextprotocol/server";
import type { ProgressUpdate, Runtime } from "../services/runtime.ts";
import { VERSION } from "../system/build-info.ts";
import { inputSchemaOf } from "../tools/arguments.ts";
import { enabledToolsets, instructionsFor } from "../tools/catalog.ts";
import { EFFECTS } from "../tools/effects.ts";
import { invoke, type Outcome } from "../tools/invoke.ts";
import type { Tool } from "../tools/tool.ts";
import { answerView, showsApps, VIEW_CALL, withViews } from "./apps.ts";
import { capabilitiesOf } from "./capabilities.ts";
import { ElicitedUser } from "./elicitation.ts";
import { servePrompts } from "./prompts.ts";
import { serveResources } from "./resources.ts";

/** Handlers are set by hand, so that arguments are checked by `invoke` alone, the same for server and CLI. */
export async function createServer(runtime: Runtime, { maySubscribe = true } = {}): Promise<McpServer> {
  const { settings } = runtime;
  const toolsets = await enabledToolsets(settings);
  const tools = toolsets.flatMap((toolset) => toolset.tools);
  const mcp = new McpServer({ name: "specwire", version: VERSION }, { instructions: await instructionsFor(settings) });
  const { server } = mcp;
  server.registerCapabilities({ tools: {} });
  server.setRequestHandler("tools/list", (_, request) => {
    const listed = tools.map(toListed);
    return { tools: showsApps(capabilitiesOf(server, request)) ? withViews(listed) : listed };
  });
  server.setRequestHandler("tools/call", async ({ params }, request) => {
    const { mcpReq } = request;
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
    const user = ElicitedUser.of(server, request);
    const context = { ...runtime, signal: mcpReq.signal, progress, oneShot: false, waitsForIndex: false, user };
    if (params.name === VIEW_CALL.name && showsApps(capabilitiesOf(server, request)))
      return answerView(params.arguments, context);
    const outcome = await invoke(params.name, params.arguments ?? {}, context);
    // A tool that is only off stays a result, which the model reads: it says how to turn the tool on.
    if (!outcome.ok && outcome.code === "not_found" && !tools.some(({ name }) => name === params.name))
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, outcome.text);
    if (user?.request) return user.request;
    return toResult(outcome);
  });
  serveResources(server, toolsets, runtime, maySubscribe);
  servePrompts(server, toolsets, runtime);
  return mcp;
}

function toResult(outcome: Outcome): CallToolResult {
  const content: CallToolResult["content"] = [{ type: "text", text: outcome.text }];
  if (!outcome.ok) return { content, isError: true };
  if (outcome.image)
    content.push({ type: "image", mimeType: "image/png", data: Buffer.from(outcome.image).toString("base64") });
  return { content };
}

function toListed(tool: Tool): ListedTool {
  return {
    name: tool.name,
    title: tool.title,
    description: tool.description,
    inputSchema: inputSchemaOf(tool) as ListedTool["inputSchema"],
    annotations: EFFECTS[tool.effect],
  };
}
