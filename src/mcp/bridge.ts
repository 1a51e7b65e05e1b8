import { StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { messageOf } from "../model/errors.ts";

/** Passes messages between stdio and a server's URL, for clients that can only start programs. */
export async function bridgeTo(url: URL, token: string | undefined): Promise<void> {
  const headers: Record<string, string> = token ? { authorization: `Bearer ${token}` } : {};
  const remote = new StreamableHTTPClientTransport(url, { requestInit: { headers } });
  const local = new StdioServerTransport();
  remote.onmessage = (message) => void local.send(message);
  local.onmessage = (message) =>
    void remote.send(message).catch((cause) => {
      if (!("method" in message && "id" in message)) return;
      const problem = `${url} did not answer (${messageOf(cause.cause ?? cause)}). Check the server, and SPECWIRE_TOKEN.`;
      return local.send({ jsonrpc: "2.0", id: message.id, error: { code: -32000, message: problem } });
    });
  process.stdin.on("close", () => process.exit(0));
  await Promise.all([remote.start(), local.start()]);
}
