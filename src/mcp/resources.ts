import { ProtocolError, ProtocolErrorCode, type Server, UriTemplate } from "@modelcontextprotocol/server";
import type { Runtime } from "../services/runtime.ts";
import type { Resource, Toolset } from "../tools/tool.ts";
import { showsApps, viewResources } from "./apps.ts";
import { capabilitiesOf } from "./capabilities.ts";
import { guarded } from "./guarded.ts";

/** Lists and reads the resources of the toolsets that are on. */
export function serveResources(server: Server, toolsets: Toolset[], runtime: Runtime, maySubscribe: boolean): void {
  const resources = toolsets.flatMap((toolset) => toolset.resources ?? []);
  const views = viewResources(toolsets.flatMap(({ tools }) => tools));
  if (resources.length + views.length === 0) return;
  const templates = resources.filter(({ uri }) => UriTemplate.isTemplate(uri));
  const fixed = resources.filter((resource) => !templates.includes(resource));
  const listed = ({ name, description, mimeType }: Resource) => ({ name, description, mimeType });

  server.registerCapabilities({
    resources: maySubscribe && toolsets.some(({ watch }) => watch) ? { subscribe: true } : {},
  });
  server.setRequestHandler("resources/list", (_, request) => {
    const offered = showsApps(capabilitiesOf(server, request)) ? [...fixed, ...views] : fixed;
    return { resources: offered.map((resource) => ({ uri: resource.uri, ...listed(resource) })) };
  });
  server.setRequestHandler("resources/templates/list", () => ({
    resourceTemplates: templates.map((resource) => ({ uriTemplate: resource.uri, ...listed(resource) })),
  }));
  server.setRequestHandler("resources/read", async ({ params: { uri } }, { mcpReq: { signal } }) => {
    for (const resource of [...resources, ...views]) {
      const match = new UriTemplate(resource.uri).match(uri);
      if (!match) continue;
      const text = await guarded(runtime, () => resource.read(decoded(match), { ...runtime, signal }));
      return { contents: [{ uri, mimeType: resource.mimeType, text }] };
    }
    const known = resources.map((resource) => resource.uri).join(", ");
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no resource ${uri}. Use one of: ${known}.`);
  });
}

function decoded(match: Record<string, string | string[]>): Record<string, string> {
  return Object.fromEntries(Object.entries(match).map(([name, value]) => [name, decodeURIComponent(String(value))]));
}
