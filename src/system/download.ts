import { messageOf, SpecwireError } from "../model/errors.ts";

const STALL_TIMEOUT_MS = 30_000;

/** Follows redirects, and honours HTTP_PROXY, HTTPS_PROXY and NO_PROXY, which Node's own fetch does not. */
export async function download(
  url: string,
  options: { maxBytes: number; remedy: string; signal?: AbortSignal },
): Promise<Buffer> {
  const { EnvHttpProxyAgent, fetch } = await import("./http-client.ts");
  const dispatcher = new EnvHttpProxyAgent({ headersTimeout: STALL_TIMEOUT_MS, bodyTimeout: STALL_TIMEOUT_MS });
  try {
    const response = await fetch(url, { dispatcher, signal: options.signal });
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of response.body ?? []) {
      size += chunk.length;
      if (size > options.maxBytes) throw new Error(`it is larger than ${options.maxBytes} bytes`);
      chunks.push(chunk);
    }
    return Buffer.concat(chunks);
  } catch (error) {
    const reason = messageOf((error as Error).cause ?? error) || messageOf(error);
    throw new SpecwireError("unavailable", `Could not download ${url}: ${reason}.`, options.remedy, { cause: error });
  } finally {
    await dispatcher.destroy();
  }
}
