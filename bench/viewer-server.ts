/** `specwire ui`, called as its page calls it. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { z } from "zod";
import type { ViewerTool } from "../src/tools/viewer/toolset.ts";
import { BIN } from "./servers.ts";

type Tools = { [Tool in ViewerTool as Tool["name"]]: Tool };

export interface ViewerServer {
  call<Name extends keyof Tools>(
    tool: Name,
    args: z.input<Tools[Name]["input"]>,
  ): Promise<Awaited<ReturnType<Tools[Name]["run"]>>>;
  /** With the token. */
  address: string;
  close(): void;
}

/** Returns once the library is indexed. */
export async function startViewerServer(args: string[]): Promise<ViewerServer> {
  const child = spawn(process.execPath, [BIN, "ui", "--no-open", "--port", "0", ...args]);
  const address = String((await once(child.stdout, "data"))[0]).trim();
  const headers = { authorization: `Bearer ${address.split("token=")[1]}` };
  const call: ViewerServer["call"] = async (tool, toolArgs) => {
    const body = JSON.stringify({ tool, args: toolArgs });
    const response = await fetch(new URL("/api/call", address), { method: "POST", headers, body });
    const answer = JSON.parse((await response.text()).trim().split("\n").at(-1)!);
    if (!answer.ok) throw new Error(`${body}: ${answer.text}`);
    return answer.data;
  };
  while ((await call("list_document_choices", {})).isIndexing) await sleep(500);
  return { call, address, close: () => child.kill() };
}
