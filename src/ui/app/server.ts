/** The way to the viewer's own server. */
import type { ViewerRequest } from "../../tools/viewer/answer.ts";
import { type Answer, CallError, type CallOptions } from "./api.ts";
import { forgetToken, token } from "./token.ts";

const UNREACHABLE = "specwire does not answer. Start it again, and open the address that it prints.";

export async function callServer(request: ViewerRequest, { signal, onProgress }: CallOptions): Promise<Answer> {
  const response = await post("api/call", JSON.stringify(request), signal);
  for await (const line of linesOf(response)) {
    const message = JSON.parse(line);
    if (!message.progress) return message;
    onProgress?.(message.progress);
  }
  throw new CallError("unavailable", UNREACHABLE);
}

/** @returns the path under which tools find the file, for as long as the server runs */
export async function upload(file: File, signal?: AbortSignal): Promise<string> {
  const response = await post(`api/upload?${new URLSearchParams({ name: file.name })}`, file, signal);
  return (await response.json()).path;
}

async function post(url: string, body: BodyInit, signal?: AbortSignal): Promise<Response> {
  const headers = { authorization: `Bearer ${token.get()}` };
  const response = await fetch(url, { method: "POST", headers, body, signal }).catch(unreachable);
  if (response.ok) return response;
  if (response.status === 401) forgetToken();
  // A proxy's error page is not JSON.
  const refusal = await response.json().catch(() => undefined);
  throw new CallError("unavailable", refusal?.error?.message ?? `The server answered with ${response.status}.`);
}

async function* linesOf(response: Response): AsyncGenerator<string> {
  const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
  let begun = "";
  for (;;) {
    const { value } = await reader.read().catch(unreachable);
    if (value === undefined) return;
    const lines = value.split("\n");
    lines[0] = begun + lines[0];
    begun = lines.pop()!;
    yield* lines;
  }
}

function unreachable(): never {
  throw new CallError("unavailable", UNREACHABLE);
}
