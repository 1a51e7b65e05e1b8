import { json } from "node:stream/consumers";
import type { ProgressUpdate, Runtime } from "../services/runtime.ts";
import { MAX_BODY_BYTES, type Route, refuse } from "../serving/http-server.ts";
import { answerViewer, ViewerRequest } from "../tools/viewer/answer.ts";

/** The answer is lines of JSON: any progress, and then the outcome. A page cancels its call by hanging up. */
export function callRoute(runtime: Runtime): Route {
  return {
    path: /^\/api\/call$/,
    caller: "page",
    async handle(request, response) {
      if (!(Number(request.headers["content-length"]) <= MAX_BODY_BYTES))
        return refuse(response, { status: 413, message: "A call needs a Content-Length of at most 1 MB." });
      const asked = ViewerRequest.safeParse(await json(request).catch(() => undefined));
      if (!asked.success) return refuse(response, { status: 400, message: 'Send JSON with "tool" and "args".' });
      const hangUp = new AbortController();
      response.on("close", () => response.writableEnded || hangUp.abort());
      response.writeHead(200, {
        "content-type": "application/x-ndjson",
        "cache-control": "no-store",
        "x-content-type-options": "nosniff",
        // Else nginx holds the progress back.
        "x-accel-buffering": "no",
      });
      const progress = (update: ProgressUpdate): void => {
        if (!response.writableEnded) response.write(`${JSON.stringify({ progress: update })}\n`);
      };
      const call = { ...runtime, signal: hangUp.signal, progress, oneShot: false, waitsForIndex: false };
      response.end(`${await answerViewer(asked.data, call)}\n`);
    },
  };
}
