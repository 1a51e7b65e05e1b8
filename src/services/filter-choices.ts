/** What a document's checklist or comparison can be narrowed to. */
import { WHOLE_DOCUMENT } from "../library/spec.ts";
import { type OutlineRow, outlineRow, sectionsBelow } from "../reading/outline.ts";
import { roleNamesOf } from "../reading/roles.ts";
import { resolveSpec } from "./names.ts";
import type { Call } from "./runtime.ts";

const SECTION_DEPTH = 3;

export async function filterChoices(call: Call, name: string): Promise<{ roles: string[]; sections: OutlineRow[] }> {
  const { spec } = await resolveSpec(call, name);
  const sections = sectionsBelow(spec, WHOLE_DOCUMENT, SECTION_DEPTH)
    .filter(({ section }) => spec.heading(section).role === "body")
    .map((entry) => outlineRow(spec, entry));
  return { roles: roleNamesOf(spec), sections };
}
