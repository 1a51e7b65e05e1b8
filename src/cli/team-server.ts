import { mcpRoute } from "../mcp/http.ts";
import type { HttpSettings, Settings } from "../model/settings.ts";
import { requireSafeSetup } from "../serving/http-guard.ts";
import { serveHttp } from "../serving/http-server.ts";

export async function serveTeam(settings: Settings & { http: HttpSettings }): Promise<void> {
  const { http } = settings;
  requireSafeSetup(http, settings.toolsets);
  const viewer = http.viewer ? await (await import("../ui/viewer.ts")).openViewer() : undefined;
  const origin = await serveHttp({ ...settings, viewerFolders: viewer?.folders }, http, async (runtime) => [
    await mcpRoute(runtime),
    ...(viewer?.routes(runtime) ?? []),
  ]);
  console.error(`Serving MCP at ${origin}/mcp`);
  if (viewer) console.error(`Serving the viewer at ${origin}/`);
}
