/** MCP Apps: the viewer's page and capture views, in the window of a client that can show them. */
import { readFile } from "node:fs/promises";
import type { CallToolResult, ClientCapabilities, Tool as ListedTool } from "@modelcontextprotocol/server";
import type { Call } from "../services/runtime.ts";
import { builtFile } from "../system/build-info.ts";
import { EFFECTS } from "../tools/effects.ts";
import type { Resource, Tool } from "../tools/tool.ts";

const EXTENSION = "io.modelcontextprotocol/ui";
const MIME_TYPE = "text/html;profile=mcp-app";

/** By the tool whose call each shows. */
const VIEWS: Record<string, string> = { view_spec_page: "page", analyze_capture: "capture" };

const uriOf = (view: string): string => `ui://specwire/${view}.html`;

/** How a view gets its data. The host keeps it from the model. */
export const VIEW_CALL = {
  name: "call_from_view",
  description: "Only for specwire's own views.",
  inputSchema: {
    type: "object",
    properties: { tool: { type: "string" }, args: { type: "object" } },
    required: ["tool"],
  },
  annotations: EFFECTS.read,
  _meta: { ui: { visibility: ["app"] } },
} satisfies ListedTool;

export function showsApps(capabilities: ClientCapabilities | undefined): boolean {
  return capabilities?.extensions?.[EXTENSION] !== undefined;
}

export function withViews(tools: ListedTool[]): ListedTool[] {
  if (!tools.some(({ name }) => VIEWS[name])) return tools;
  const withView = (tool: ListedTool, view: string | undefined): ListedTool =>
    view ? { ...tool, _meta: { ui: { resourceUri: uriOf(view) } } } : tool;
  return [...tools.map((tool) => withView(tool, VIEWS[tool.name])), VIEW_CALL];
}

export function viewResources(tools: Tool[]): Resource[] {
  return tools.flatMap(({ name, title }) => {
    const view = VIEWS[name];
    if (!view) return [];
    const read = async (): Promise<string> =>
      (await readFile(builtFile("mcp-app.html"), "utf8")).replace('data-tool=""', `data-tool="${name}"`);
    return { uri: uriOf(view), name: `${view}-view`, description: title, mimeType: MIME_TYPE, read };
  });
}

export async function answerView(args: unknown, call: Call): Promise<CallToolResult> {
  const { answerFramedView } = await import("../tools/viewer/answer.ts");
  return { content: [{ type: "text", text: await answerFramedView(args, call) }] };
}
