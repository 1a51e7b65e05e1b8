import { once } from "node:events";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { afterAll } from "vitest";
import { startCli } from "./specwire.ts";

const running = [];
afterAll(() => {
  for (const child of running) child.kill("SIGKILL");
});

/** The built server on a free loopback port. */
export async function startHttpServer(args, options = {}) {
  const { child, done } = startCli(["serve", "--http", "--port", "0", ...args], options);
  running.push(child);
  const failed = done.then(({ stderr }) => Promise.reject(new Error(stderr)));
  const [line] = await Promise.race([once(child.stderr, "data"), failed]);
  return { url: /http:\S+/.exec(line)[0], child, done };
}

export async function connectHttp(url, { token = "", clientOptions = {} } = {}) {
  const client = new Client({ name: "test", version: "1" }, clientOptions);
  const requestInit = { headers: token ? { authorization: `Bearer ${token}` } : {} };
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }));
  const call = async (name, args = {}) => {
    const { content, isError = false } = await client.callTool({ name, arguments: args });
    return { text: content[0].text, isError };
  };
  return { client, call };
}
