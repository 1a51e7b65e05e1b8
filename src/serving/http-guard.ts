import { timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { localhostAllowedHostnames, validateHostHeader, validateOriginHeader } from "@modelcontextprotocol/server";
import { SpecwireError } from "../model/errors.ts";
import type { HttpSettings } from "../model/settings.ts";
import { sha256 } from "../system/files.ts";
import { isLoopback } from "../system/locations.ts";
import { needsToken } from "../tools/catalog.ts";

export interface HttpRefusal {
  status: number;
  message: string;
  headers?: Record<string, string>;
}

/** Who asks: an MCP client, the viewer's own page, or a browser that fetches the viewer's code, which is no secret. */
export type Caller = "client" | "page" | "browser";

/** @throws if the server would offer, without a token, more than a local user's specifications */
export function requireSafeSetup({ host, token, allowHosts, viewer }: HttpSettings, toolsets: string[]): void {
  const remedy = "Set SPECWIRE_TOKEN to a long random secret, which clients send as a bearer token.";
  const exposure = [
    !isLoopback(host) && `Serving on ${host}`,
    allowHosts.length > 0 && `Serving as ${allowHosts[0]}`,
    toolsets.some(needsToken) && "Serving the radio or broker tools over HTTP",
    viewer && "Serving the viewer",
  ].find(Boolean);
  if (exposure && !token) throw new SpecwireError("bad_input", `${exposure} needs a token.`, remedy);
}

/** Host and Origin keep web pages out, which a browser would otherwise let reach a local server. */
export function refusalOf(
  { headers }: IncomingMessage,
  { host, token, allowHosts }: HttpSettings,
  caller: Caller,
): HttpRefusal | undefined {
  const names = [...localhostAllowedHostnames(), host, ...allowHosts];
  // On a network a machine goes by many names. There the token is the guard, unless the names are listed.
  const checksHost = isLoopback(host) || allowHosts.length > 0;
  if (checksHost && !validateHostHeader(headers.host, names).ok) {
    return { status: 403, message: "This Host is not allowed. Name it with --allow-host." };
  }
  const isOwnPage = caller !== "client" && URL.parse(headers.origin ?? "")?.host === headers.host;
  if (!isOwnPage && !validateOriginHeader(headers.origin, names).ok) {
    return { status: 403, message: "This Origin is not allowed. Name it with --allow-host." };
  }
  const given = /^Bearer +(.+)$/i.exec(headers.authorization ?? "")?.[1] ?? "";
  if (!token || caller === "browser" || isSameSecret(given, token)) return undefined;
  return {
    status: 401,
    message: "Send the server's token as Authorization: Bearer.",
    headers: { "www-authenticate": "Bearer" },
  };
}

export function isSameSecret(given: string, secret: string): boolean {
  return timingSafeEqual(Buffer.from(sha256(given)), Buffer.from(sha256(secret)));
}
