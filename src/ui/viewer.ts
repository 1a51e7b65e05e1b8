/** The viewer's server side: its files, and a way to call tools and to hand them a dropped file. */
import type { ViewerFolder } from "../model/settings.ts";
import { examplesFolder } from "../services/examples.ts";
import type { Runtime } from "../services/runtime.ts";
import type { Route } from "../serving/http-server.ts";
import { assetRoute } from "./assets.ts";
import { callRoute } from "./calls.ts";
import { Uploads } from "./uploads.ts";

interface Viewer {
  /** Those whose files its calls name. */
  folders: ViewerFolder[];
  routes(runtime: Runtime): Route[];
}

export async function openViewer(): Promise<Viewer> {
  const uploads = await Uploads.open();
  return {
    folders: [
      { alias: "[dropped]", path: uploads.folder },
      { alias: "[examples]", path: examplesFolder("captures") },
    ],
    routes: (runtime) => [assetRoute(), callRoute(runtime), uploads.route(runtime.settings)],
  };
}
