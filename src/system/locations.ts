/** Paths and addresses as people type and paste them. */
import { homedir } from "node:os";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { messageOf, SpecwireError } from "../model/errors.ts";

/** No shell removes the quotes or expands the "~" in what an MCP client or a variable gives. */
export function absolutePath(typed: string): string {
  const path = typed.trim().replace(/^(["'])(.*)\1$/, "$2");
  if (!/^file:\/\//i.test(path)) return resolve(path.replace(/^~(?=$|[/\\])/, () => homedir()));
  try {
    return resolve(fileURLToPath(path));
  } catch (cause) {
    throw new SpecwireError("bad_input", `${path} names no file (${messageOf(cause)}).`, "Give its path.", { cause });
  }
}

export function isWebUrl(text: string): boolean {
  return /^https?:\/\//i.test(text) && URL.canParse(text);
}

export function urlBelow(site: string, name: string): string {
  return `${site.replace(/\/+$/, "")}/${name}`;
}

export function isLoopback(host: string): boolean {
  return /^(?:localhost|127(?:\.\d+){3}|::1|\[::1\])$/i.test(host);
}
