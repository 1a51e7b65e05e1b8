import { messageOf, SpecwireError } from "../model/errors.ts";
import { ReferencedError } from "../protocols/reference.ts";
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
  const text = outcome.ok ? outcome.text : await withOffToolsNoted(outcome.text, context.settings);
  return { ...outcome, text: withoutPrivatePaths(text, context.settings, !outcome.ok) };
}

async function attempt(name: string, given: Record<string, unknown>, context: Context): Promise<Outcome> {
  let wordError: Tool["wordError"];
  try {
    const tool = await findTool(name, context.settings, context.isViewer);
    wordError = tool.wordError;
    const args = parseArguments(tool, given);
    const data = await context.library.healing(() => tool.run(args, context));
    if (context.isViewer && !context.format) return { ok: true, text: "", data };
    const format = tool.formats?.[context.format ?? ""] ?? (tool.render ? undefined : JSON.stringify);
    const text = format ? format(data) : withReadingNotes(tool.render!(data), data);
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
