/** Calls tools by name, with their declarations' types. The way there is the server's own API, or an MCP host. */
import type { z } from "zod";
import type { ProgressUpdate } from "../../services/runtime.ts";
import type { DeclaredTool } from "../../tools/registry.ts";
import type { ViewerRequest } from "../../tools/viewer/answer.ts";
import type { ViewerTool } from "../../tools/viewer/toolset.ts";

type Tools = { [Tool in DeclaredTool | ViewerTool as Tool["name"]]: Tool };
type BytesAsBase64<Data> = { [Field in keyof Data]: Data[Field] extends Uint8Array ? string : Data[Field] };

export type ToolName = keyof Tools;
export type ArgsOf<Name extends ToolName> = z.input<Tools[Name]["input"]>;
export type DataOf<Name extends ToolName> = BytesAsBase64<Awaited<ReturnType<Tools[Name]["run"]>>>;

export interface CallOptions {
  signal?: AbortSignal;
  onProgress?: (update: ProgressUpdate) => void;
}

export type Answer = { ok: true; data?: unknown; text?: string } | { ok: false; code: string; text: string };
export type Transport = (request: ViewerRequest, options: CallOptions) => Promise<Answer>;

/** Its message names the cause and the remedy. */
export class CallError extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

let transport: Transport;

export function setTransport(chosen: Transport): void {
  transport = chosen;
}

export async function call<Name extends ToolName>(
  tool: Name,
  args: ArgsOf<Name>,
  options: CallOptions = {},
): Promise<DataOf<Name>> {
  return (await send({ tool, args }, options)).data as DataOf<Name>;
}

/** Saves a tool's answer in one of its `formats`, as the command's --format prints it. */
export async function download<Name extends ToolName>(
  tool: Name,
  args: ArgsOf<Name>,
  format: string,
  fileName: string,
): Promise<void> {
  const { text = "" } = await send({ tool, args, format }, {});
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: fileName }).click();
  URL.revokeObjectURL(href);
}

async function send(request: ViewerRequest, options: CallOptions): Promise<Answer & { ok: true }> {
  const answer = await transport(request, options);
  if (!answer.ok) throw new CallError(answer.code, answer.text);
  return answer;
}
