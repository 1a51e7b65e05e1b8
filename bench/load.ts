import { Agent, request } from "node:http";

export interface Load {
  perSecond: number;
  errors: string[];
}

const HEADERS = {
  "content-type": "application/json",
  accept: "application/json, text/event-stream",
  "mcp-protocol-version": "2025-11-25",
};

/** Plain requests, since the official client would take more of two cores than the server under test. */
export function postJsonRpc(url: string, method: string, params: unknown, agent?: Agent): Promise<string> {
  return new Promise((answered, failed) => {
    const sent = request(url, { method: "POST", headers: HEADERS, agent }, async (response) => {
      const chunks = await response.toArray().catch((error) => void failed(error));
      answered(`${response.statusCode} ${Buffer.concat(chunks ?? [])}`);
    });
    sent.on("error", failed).end(JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }));
  });
}

/** Each client sends its next keyword search as soon as it has the last answer. */
export async function searchLoad(url: string, queries: string[], clients: number, seconds: number): Promise<Load> {
  const agent = new Agent({ keepAlive: true });
  const start = performance.now();
  const errors: string[] = [];
  let sent = 0;
  const client = async (): Promise<void> => {
    while (performance.now() - start < 1000 * seconds && errors.length < 100) {
      const params = {
        name: "search_specifications",
        arguments: { query: queries[sent++ % queries.length], mode: "bm25" },
      };
      const answer = await postJsonRpc(url, "tools/call", params, agent).catch(String);
      if (!answer.startsWith("200 ") || !answer.includes('"content"') || answer.includes('"isError":true'))
        errors.push(answer.slice(0, 300));
    }
  };
  await Promise.all(Array.from({ length: clients }, client));
  agent.destroy();
  return { perSecond: (1000 * sent) / (performance.now() - start), errors };
}
