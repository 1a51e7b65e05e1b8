/** Tools that only the viewer calls. No model sees them, and they are no part of the released interface. */
import type { Tool } from "../tool.ts";
import { tools as broker } from "./broker.ts";
import { tools as captures } from "./captures.ts";
import { tools as checklists } from "./checklists.ts";
import { tools as library } from "./library.ts";
import { tools as setup } from "./setup.ts";
import { tools as specs } from "./specs.ts";

/** Each group is on while its toolset is. */
const GROUPS = [
  { toolset: undefined, tools: setup },
  { toolset: "specs", tools: library },
  { toolset: "specs", tools: specs },
  { toolset: "specs", tools: checklists },
  { toolset: "broker", tools: broker },
  { toolset: "wire", tools: captures },
] as const;

export type ViewerTool = (typeof GROUPS)[number]["tools"][number];

export function findViewerTool(name: string): { tool: Tool; toolset?: string } | undefined {
  const all = GROUPS.flatMap(({ toolset, tools }) => tools.map((tool: Tool) => ({ tool, toolset })));
  return all.find(({ tool }) => tool.name === name);
}
