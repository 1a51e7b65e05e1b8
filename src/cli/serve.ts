import type { Command } from "commander";
import { SpecwireError } from "../model/errors.ts";
import type { HttpSettings } from "../model/settings.ts";
import { isWebUrl } from "../system/locations.ts";
import { settingsOf } from "./settings.ts";

interface ServeFlags {
  http?: boolean;
  ui?: boolean;
  allowSecrets?: boolean;
  host?: string;
  port?: string;
  allowHost?: string;
  bridge?: string;
}

/** The flags are the program's own, since the bare command serves too. */
export function addServeCommand(program: Command): void {
  program
    .option("--http", "serve Streamable HTTP in place of stdio (MCP_TRANSPORT=streamable-http)")
    .option("--allow-secrets", "let HTTP callers unmask a capture's keys with show_secrets")
    .option("--host <address>", "where to listen; all but loopback needs SPECWIRE_TOKEN (MCP_HOST, default: 127.0.0.1)")
    .option("--port <number>", "(MCP_PORT, default: 8000)")
    .option("--allow-host <names>", "comma-separated names under which clients or a proxy reach the server")
    .command("serve")
    .description("run the MCP server (also without a command, when stdin is not a terminal)")
    .option("--ui", "with --http, offer the viewer too; it needs SPECWIRE_TOKEN")
    .option("--bridge <url>", "only pass stdio on to the HTTP server at this URL")
    .action((_flags, command: Command) => serve(command));
}

export function wantsHttp(command: Command): boolean {
  const transport = process.env.MCP_TRANSPORT?.trim().toLowerCase() || "stdio";
  if (!/^(?:stdio|http|streamable[-_]http)$/.test(transport)) {
    throw new SpecwireError(
      "bad_input",
      `MCP_TRANSPORT "${transport}" is not offered.`,
      "Use stdio or streamable-http.",
    );
  }
  return command.optsWithGlobals<ServeFlags>().http ?? transport !== "stdio";
}

export async function serve(command: Command): Promise<void> {
  const flags = command.optsWithGlobals<ServeFlags>();
  if (flags.bridge)
    return (await import("../mcp/bridge.ts")).bridgeTo(serverUrl(flags.bridge), process.env.SPECWIRE_TOKEN);
  const settings = settingsOf(command);
  if (wantsHttp(command))
    return (await import("./team-server.ts")).serveTeam({ ...settings, http: httpSettings(flags, process.env) });
  if (flags.ui) throw new SpecwireError("bad_input", "--ui is for HTTP.", "Add --http, or run `specwire ui`.");
  if (flags.host || flags.port || flags.allowHost)
    throw new SpecwireError("bad_input", "--host, --port and --allow-host are for HTTP.", "Add --http.");
  (await import("../mcp/stdio.ts")).serveOverStdio(settings);
}

function httpSettings(flags: ServeFlags, env: NodeJS.ProcessEnv): HttpSettings {
  return {
    viewer: flags.ui,
    allowsSecrets: flags.allowSecrets,
    host: (flags.host ?? env.MCP_HOST)?.trim().replace(/^\[|\]$/g, "") || "127.0.0.1",
    port: portOf((flags.port ?? env.MCP_PORT)?.trim() || "8000"),
    token: env.SPECWIRE_TOKEN?.trim() || undefined,
    allowHosts:
      flags.allowHost
        ?.toLowerCase()
        .match(/[^,\s]+/g)
        ?.map((name) => name.replace(/:\d+$/, "")) ?? [],
  };
}

export function portOf(port: string): number {
  if (/^\d+$/.test(port) && Number(port) <= 65_535) return Number(port);
  throw new SpecwireError("bad_input", `"${port}" is no port.`, "Give a number up to 65535.");
}

export function serverUrl(url: string): URL {
  if (isWebUrl(url)) return new URL(url);
  throw new SpecwireError("bad_input", `"${url}" is no URL.`, "Write it as in http://bench:8000/mcp.");
}
