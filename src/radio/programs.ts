import { accessSync, constants } from "node:fs";
import { delimiter, join } from "node:path";

/** Looks in the usual folders too, since an MCP client may give no PATH. */
export function findProgram(
  name: string,
  folders = ["/usr/local/bin", "/usr/bin", "/usr/sbin", "/sbin"],
): string | undefined {
  const onPath = (process.env.PATH ?? "").split(delimiter).filter((folder) => folder.startsWith("/"));
  return [...onPath, ...folders].map((folder) => join(folder, name)).find(isExecutable);
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
