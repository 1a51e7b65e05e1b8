import { homedir, tmpdir } from "node:os";
import { dirname } from "node:path";
import type { Settings } from "../model/settings.ts";
import { builtFile } from "../system/build-info.ts";

/**
 * A remote caller learns no path of the server but those of the library and --allow-path. An answer quotes
 * documents, where "/tmp" or "/root" may be the document's own words; an error can name any folder.
 */
export function withoutPrivatePaths(answer: string, settings: Settings, isError: boolean): string {
  if (!settings.http) return answer;
  const text = (settings.viewerFolders ?? []).reduce((all, { alias, path }) => all.replaceAll(path, alias), answer);
  const shared = [...settings.folders.map((folder) => folder.path), ...settings.allowPaths];
  const own = [settings.cacheDir, settings.modelDir, settings.sources, dirname(builtFile("x"))];
  const hidden = [...own, ...(isError ? [homedir(), process.cwd(), tmpdir()] : [])].filter(
    (path) => path && path.length > 3,
  ) as string[];
  if (!hidden.some((path) => text.includes(path))) return text;
  const anyOf = [...shared, ...hidden].sort((a, b) => b.length - a.length).map((path) => path.replace(/\W/g, "\\$&"));
  const paths = new RegExp(String.raw`(${anyOf.join("|")})(?:[/\\][^\s,;)'"]*[^\s,;.:)'"])?(?![\w-])`, "g");
  return text.replace(paths, (path, folder: string) => (shared.includes(folder) ? path : "[a folder of the server]"));
}
