import { readdirSync, readFileSync } from "node:fs";
import { extname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { type Route, refuse } from "../serving/http-server.ts";
import { builtFile } from "../system/build-info.ts";

const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".woff2": "font/woff2",
  ".svg": "image/svg+xml",
};

/** Nothing inline and nothing from outside runs, and no script can turn text into markup. */
const CONTENT_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "font-src 'self'",
  "img-src 'self' data: blob:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
].join("; ");

const SAFETY_HEADERS = {
  "content-security-policy": CONTENT_POLICY,
  "x-content-type-options": "nosniff",
  "referrer-policy": "no-referrer",
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
};

/** All are read at the start: an upgrade of the package then cannot take a chunk from under an open page. */
export function assetRoute(): Route {
  const folder = builtFile("ui");
  const files = new Map(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name))]));
  return {
    path: /^(?:\/assets\/[^/]+)?$/,
    caller: "browser",
    async handle({ url, headers }, response) {
      const name = /^\/assets\/([^/?]+)/.exec(url!)?.[1] ?? "index.html";
      const content = files.get(name);
      if (!content) return refuse(response, { status: 404, message: "There is no such file. Reload the page." });
      const compresses = /\bgzip\b/.test(String(headers["accept-encoding"]));
      response.writeHead(200, {
        ...SAFETY_HEADERS,
        "content-type": TYPES[extname(name)],
        // Every other name holds a digest of its content.
        "cache-control": name === "index.html" ? "no-cache" : "max-age=31536000, immutable",
        vary: "accept-encoding",
        ...(compresses && { "content-encoding": "gzip" }),
      });
      response.end(compresses ? gzipSync(content, { level: 1 }) : content);
    },
  };
}
