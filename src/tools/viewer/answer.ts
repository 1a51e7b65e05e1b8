/** A call of the viewer's, the same from its own server and through an MCP host. */
import * as z from "zod";
import { AGENT, type Audience } from "../../services/audience.ts";
import type { Call } from "../../services/runtime.ts";
import { findTool } from "../catalog.ts";
import { pageHints } from "../command-hints.ts";
import { invoke } from "../invoke.ts";
import { withoutPrivatePaths } from "../private-paths.ts";

export const ViewerRequest = z.object({
  tool: z.string(),
  args: z.record(z.string(), z.unknown()).default({}),
  format: z.string().optional(),
});

export type ViewerRequest = z.output<typeof ViewerRequest>;

/** A screen asks for the pages that it needs, and its user can run a command but call no tool. */
const VIEWER: Audience = { ...AGENT, hint: pageHints };

/** @returns the outcome as JSON, with the bytes among the data's own fields in base64 */
export async function answerViewer({ tool, args, format }: ViewerRequest, call: Call): Promise<string> {
  const outcome = await invoke(tool, args, { ...call, format, isViewer: true, audience: VIEWER });
  if (!outcome.ok) return JSON.stringify(outcome);
  if (format) return JSON.stringify({ ok: true, text: outcome.text });
  const answer = { ok: true, data: withBytesAsText(outcome.data) };
  const json = JSON.stringify(answer);
  const hide = (text: string): string => withoutPrivatePaths(text, call.settings, false);
  // Hiding string by string keeps the JSON whole. It is slow, and seldom needed.
  if (hide(json) === json) return json;
  return JSON.stringify(answer, (_, value) => (typeof value === "string" ? hide(value) : value));
}

/** A view in an MCP host only reads this machine. Else a tool that the host would ask the user about could pass unseen. */
export async function answerFramedView(given: unknown, call: Call): Promise<string> {
  const request = ViewerRequest.safeParse(given).data;
  const tool = request && (await findTool(request.tool, call.settings, true).catch(() => undefined));
  if (request && (!tool || tool.effect === "read")) return answerViewer(request, call);
  return JSON.stringify({ ok: false, code: "bad_input", text: "A view can only read. Use `specwire ui` for this." });
}

function withBytesAsText(data: unknown): unknown {
  if (typeof data !== "object" || data === null || Array.isArray(data)) return data;
  const asText = (value: unknown): unknown =>
    value instanceof Uint8Array ? Buffer.from(value).toString("base64") : value;
  return Object.fromEntries(Object.entries(data).map(([name, value]) => [name, asText(value)]));
}
