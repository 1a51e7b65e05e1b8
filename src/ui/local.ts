/** `specwire ui`: the viewer for the user of this machine, who may read what the command line may. */
import { randomBytes } from "node:crypto";
import type { Settings } from "../model/settings.ts";
import { isSameSecret } from "../serving/http-guard.ts";
import { type Route, refuse, reply, serveHttp } from "../serving/http-server.ts";
import { openViewer } from "./viewer.ts";

interface LocalViewer {
  opensBrowser: boolean;
  port?: number;
  token?: string;
  capture?: string;
}

/** The same each time, so that bookmarks last. */
const USUAL_PORT = 8421;

export async function serveLocalViewer(settings: Settings, options: LocalViewer): Promise<void> {
  const { opensBrowser, port, token = newSecret(), capture } = options;
  const viewer = await openViewer();
  const ticket = newSecret();
  const http = { host: "127.0.0.1", port: port ?? USUAL_PORT, mayMove: port === undefined, token, allowHosts: [] };
  const origin = await serveHttp(settings, { ...http, viewer: true }, async (runtime) => [
    ticketRoute(ticket, token),
    ...viewer.routes(runtime),
  ]);
  // A browser sends no fragment, so no proxy or log sees the secret.
  const addressWith = (secret: Record<string, string>): string =>
    `${origin}/#/${capture ? "captures" : ""}?${new URLSearchParams({ ...(capture && { file: capture }), ...secret })}`;
  process.stdout.write(`${addressWith({ token })}\n`);
  console.error("The viewer is at that address. Press Ctrl+C to stop it.");
  if (opensBrowser) await openBrowser(addressWith({ ticket }));
}

function newSecret(): string {
  return randomBytes(24).toString("base64url");
}

/** Other users can read a browser's command line. So it holds a ticket, which gives the token once. */
function ticketRoute(ticket: string, token: string): Route {
  let isUsed = false;
  return {
    path: /^\/api\/ticket$/,
    caller: "browser",
    async handle({ headers }, response) {
      if (isUsed || !isSameSecret(String(headers["x-ticket"]), ticket))
        return refuse(response, { status: 401, message: "Open the address that `specwire ui` printed." });
      isUsed = true;
      reply(response, 200, { token }, { "cache-control": "no-store" });
    },
  };
}

async function openBrowser(address: string): Promise<void> {
  const { default: open } = await import("open");
  // Without a browser, as over SSH, the printed address is the way in.
  await open(address).catch(() => {});
}
