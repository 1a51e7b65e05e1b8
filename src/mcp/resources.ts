import { ProtocolError, ProtocolErrorCode, type Server, UriTemplate } from "@modelcontextprotocol/server";
import { SpecwireError } from "../model/errors.ts";
import type { Resource, Surroundings, Toolset } from "../tools/tool.ts";

/** Lists and reads the resources of the toolsets that are on. */
export function serveResources(server: Server, toolsets: Toolset[], surroundings: Surroundings): void {
  const resources = toolsets.flatMap((toolset) => toolset.resources ?? []);
  if (resources.length === 0) return;
  const [templates, fixed] = [true, false].map((wanted) =>
    resources.filter(({ uri }) => UriTemplate.isTemplate(uri) === wanted),
  ) as [Resource[], Resource[]];
  const listed = ({ name, description, mimeType }: Resource) => ({ name, description, mimeType });

  server.registerCapabilities({ resources: toolsets.some(({ watch }) => watch) ? { subscribe: true } : {} });
  server.setRequestHandler("resources/list", () => ({
    resources: fixed.map((resource) => ({ uri: resource.uri, ...listed(resource) })),
  }));
  server.setRequestHandler("resources/templates/list", () => ({
    resourceTemplates: templates.map((resource) => ({ uriTemplate: resource.uri, ...listed(resource) })),
  }));
  server.setRequestHandler("resources/read", async ({ params: { uri } }, { mcpReq: { signal } }) => {
    for (const resource of resources) {
      const match = new UriTemplate(resource.uri).match(uri);
      if (!match) continue;
      try {
        const text = await resource.read(decoded(match), { ...surroundings, signal });
        return { contents: [{ uri, mimeType: resource.mimeType, text }] };
      } catch (error) {
        const isCallersFault =
          error instanceof SpecwireError ? error.code !== "unavailable" : error instanceof URIError;
        throw isCallersFault ? new ProtocolError(ProtocolErrorCode.InvalidParams, (error as Error).message) : error;
      }
    }
    const known = resources.map((resource) => resource.uri).join(", ");
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no resource ${uri}. Use one of: ${known}.`);
  });
}

function decoded(match: Record<string, string | string[]>): Record<string, string> {
  return Object.fromEntries(Object.entries(match).map(([name, value]) => [name, decodeURIComponent(String(value))]));
}

/** Tells a lasting connection of changes. The SDK filters them for a 2026 client; a 2025 client subscribes here. */
export function announceChanges(server: Server, era: string, toolsets: Toolset[], surroundings: Surroundings): void {
  const watches = [...new Set(toolsets.flatMap(({ watch }) => watch ?? []))];
  if (watches.length === 0) return;
  const subscribed = new Map<string, string>();
  const keyOf = (uri: string): string => uri.replace(/%3A/gi, ":").toLowerCase();
  server.setRequestHandler("resources/subscribe", ({ params: { uri } }) => subscribed.set(keyOf(uri), uri) && {});
  server.setRequestHandler("resources/unsubscribe", ({ params: { uri } }) => {
    subscribed.delete(keyOf(uri));
    return {};
  });
  const announce = (changed: string): void => {
    const uri = era === "modern" ? changed : subscribed.get(keyOf(changed));
    if (uri) server.sendResourceUpdated({ uri }).catch(() => {});
  };
  const stops = watches.map((watch) => watch(announce, surroundings));
  server.onclose = () => {
    for (const stop of stops) stop();
  };
}
