import { messageOf, SpecwireError } from "../model/errors.ts";
import { ReferencedError } from "../protocols/reference.ts";
import { type Audience, audienceOf } from "../services/audience.ts";
import { parseArguments } from "./arguments.ts";
import { findTool, withOffToolsNoted } from "./catalog.ts";
import { withoutPrivatePaths } from "./private-paths.ts";
import { withReadingNotes } from "./reading-notes.ts";
import type { Context, Tool } from "./tool.ts";

export type Outcome =
  | { ok: true; text: string; data: unknown; image?: Uint8Array; fails?: boolean }
  | { ok: false; text: string; code: string };

/** Every call from either front end comes through here. It does not throw. */
export async function invoke(name: string, given: Record<string, unknown>, context: Context): Promise<Outcome> {
  const outcome = await attempt(name, given, context);
  // A command's hint has the flag that turns a tool on.
  const text = outcome.ok
    ? outcome.text
    : (context.audience?.hint(outcome.text) ?? (await withOffToolsNoted(outcome.text, context.settings)));
  return { ...outcome, text: withoutPrivatePaths(text, context.settings, !outcome.ok) };
}

async function attempt(name: string, given: Record<string, unknown>, context: Context): Promise<Outcome> {
  let wordError: Tool["wordError"];
  try {
    const tool = await findTool(name, context.settings, context.isViewer);
    wordError = tool.wordError;
    const args = parseArguments(tool, given, context.audience);
    const data = await context.library.healing(() => tool.run(args, context));
    const audience = audienceOf(context);
    if (context.isViewer && !context.format) return { ok: true, text: "", data: withNotesWorded(data, audience) };
    const text = tool.formats?.[context.format ?? ""]?.(data) ?? render(tool, data, audience);
    return { ok: true, text, data, image: tool.image?.(data), fails: tool.fails?.(data) };
  } catch (error) {
    if (error instanceof ReferencedError) {
      const { citeError } = await import("../services/clauses.ts");
      return { ok: false, text: await citeError(context, error), code: error.code };
    }
    if (error instanceof SpecwireError)
      return { ok: false, text: wordError?.(error.message, given) ?? error.message, code: error.code };
    if (context.signal.aborted) return { ok: false, text: "Cancelled.", code: "cancelled" };
    console.error(error);
    return {
      ok: false,
      text: `${name} failed: ${messageOf(error)}. This is a defect; stderr has the trace.`,
      code: "defect",
    };
  }
}

function render(tool: Tool, data: unknown, audience: Audience): string {
  if (!tool.render) return JSON.stringify(data, null, audience.isLaidOut ? 2 : undefined);
  return withReadingNotes(tool.render(withNotesWorded(data, audience), audience), data, audience);
}

function withNotesWorded(data: unknown, { hint }: Audience): unknown {
  const { notes } = (data ?? {}) as { notes?: string[] };
  return notes ? { ...(data as object), notes: notes.map(hint) } : data;
}
