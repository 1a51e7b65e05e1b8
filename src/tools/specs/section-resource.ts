import { AGENT } from "../../services/audience.ts";
import { suggestSpecs } from "../../services/names.ts";
import type { Runtime } from "../../services/runtime.ts";
import { suggestSections } from "../../services/sections.ts";
import { parseArguments } from "../arguments.ts";
import type { Completer, Context, Resource, Tool } from "../tool.ts";
import { getSpecSection } from "./get-spec-section.ts";

const RESOURCE_CHARS = 40_000;

function contextOf(runtime: Runtime, signal = new AbortController().signal): Context {
  return { ...runtime, signal, progress: () => {}, oneShot: false, waitsForIndex: false };
}

export const completeSpecOrSection: Completer = async ({ name, value }, { spec }, runtime) => {
  if (name === "spec") return suggestSpecs(contextOf(runtime), value);
  return name === "section" && spec ? suggestSections(contextOf(runtime), spec, value) : [];
};

export const sectionResource: Resource = {
  uri: "spec://section/{spec}/{section}",
  name: "Specification section",
  description: "A section with its subsections, verbatim and with its citation.",
  mimeType: "text/markdown",
  complete: completeSpecOrSection,
  async read({ spec, section }, { signal, ...runtime }) {
    const tool: Tool = getSpecSection;
    const args = parseArguments(tool, { spec, section, max_chars: RESOURCE_CHARS });
    return tool.render!(await tool.run(args, contextOf(runtime, signal)), AGENT);
  },
};
