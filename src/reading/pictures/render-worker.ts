import { readFileSync } from "node:fs";
import { parentPort } from "node:worker_threads";
import { Pdf } from "../../documents/pdf/pdfium.ts";
import { renderPage } from "../../documents/pdf/render.ts";
import { messageOf } from "../../model/errors.ts";
import { sha256 } from "../../system/files.ts";
import type { RenderReply, RenderRequest } from "./renderer.ts";

const reply = (message: RenderReply): void => parentPort!.postMessage(message);
let open: { hash: string; pdf: Pdf } | undefined;

parentPort!.on("message", async (request: RenderRequest) => {
  try {
    if (open?.hash !== request.hash) {
      const bytes = readFileSync(request.path);
      if (!request.hash.startsWith(sha256(bytes))) return reply({ failure: "the file has just changed" });
      open?.pdf.close();
      open = { hash: request.hash, pdf: await Pdf.open(bytes) };
    }
    reply(renderPage(open.pdf, request));
  } catch (error) {
    reply({ failure: messageOf(error) });
  }
});
