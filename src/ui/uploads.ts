import { createWriteStream, rmSync } from "node:fs";
import { mkdtemp, realpath } from "node:fs/promises";
import type { IncomingMessage } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { LRUCache } from "lru-cache";
import { messageOf } from "../model/errors.ts";
import type { Settings } from "../model/settings.ts";
import { type Route, refuse, reply } from "../serving/http-server.ts";
import { safeFileName } from "../system/files.ts";
import { withoutPrivatePaths } from "../tools/private-paths.ts";

const GB = 2 ** 30;
const MAX_FILE_BYTES = 2 * GB;
const MAX_KEPT = { max: 1000, maxSize: 4 * GB };

const removeFolder = (folder: string): void => rmSync(folder, { recursive: true, force: true });

/** Dropped files, in a private folder that goes with the process. The oldest make room for new ones. */
export class Uploads {
  private readonly kept = new LRUCache<string, true>({
    ...MAX_KEPT,
    dispose: (_, path) => removeFolder(dirname(path)),
  });

  private constructor(readonly folder: string) {}

  static async open(): Promise<Uploads> {
    const folder = await realpath(await mkdtemp(join(tmpdir(), "specwire-ui-")));
    process.on("exit", () => removeFolder(folder));
    return new Uploads(folder);
  }

  route(settings: Settings): Route {
    return {
      path: /^\/api\/upload$/,
      caller: "page",
      handle: async (request, response) => {
        const size = Number(request.headers["content-length"]);
        if (!(size <= MAX_FILE_BYTES))
          return refuse(response, { status: 413, message: "A dropped file can have 2 GB. Open this one by its path." });
        try {
          reply(response, 200, { path: withoutPrivatePaths(await this.save(request, size), settings, false) });
        } catch (error) {
          const problem = `The file was not stored (${messageOf(error).split(",")[0]}).`;
          refuse(response, { status: 507, message: `${problem} Make room in the temporary folder.` });
        }
      },
    };
  }

  private async save(request: IncomingMessage, size: number): Promise<string> {
    const name = new URL(request.url!, "http://localhost").searchParams.get("name") || "file";
    // A folder of its own keeps the file's name, and keeps a team's members from guessing each other's.
    const path = join(await mkdtemp(join(this.folder, "/")), safeFileName(name));
    this.kept.set(path, true, { size: size + 1 });
    try {
      await pipeline(request, createWriteStream(path));
      return path;
    } catch (error) {
      this.kept.delete(path);
      throw error;
    }
  }
}
