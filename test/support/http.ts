import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { afterAll } from "vitest";
import { PATIENT, startCli } from "./specwire.ts";

const running = [];
afterAll(async () => {
  for (const { child } of running) child.kill("SIGKILL");
  await Promise.all(running.map(({ done }) => done));
});

/** The built server on a free loopback port. */
export async function startHttpServer(args, options = {}) {
  const { child, done } = startCli(["serve", "--http", "--port", "0", ...args], options);
  running.push({ child, done });
  const url = await new Promise((listening, failed) => {
    child.stderr.on("data", (text) => /Serving MCP at /.test(text) && listening(/http:\S+/.exec(text)[0]));
    done.then(({ stderr }) => failed(new Error(stderr)));
  });
  return { url, child, done };
}

export async function connectHttp(url, { token = "", clientOptions = {} } = {}) {
  const client = new Client({ name: "test", version: "1" }, clientOptions);
  const requestInit = { headers: token ? { authorization: `Bearer ${token}` } : {} };
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }), PATIENT);
  const call = async (name, args = {}) => {
    const { content, isError = false } = await client.callTool({ name, arguments: args }, PATIENT);
    return { text: content[0].text, isError };
  };
  return { client, call };
}
