import * as z from "zod";
import type { Audience } from "../../services/audience.ts";
import { type IndexStatus, indexStatus, reindex } from "../../services/inventory.ts";
import { unreadNotes } from "../../services/library-state.ts";
import { count, percent, someOf } from "../../services/wording.ts";
import { defineTool } from "../tool.ts";

const NAMES_SHOWN = 30;
/** Of all documents together. Each that is shown has at least one line. */
const PROBLEMS_SHOWN = 60;

export const checkIndexStatus = defineTool({
  name: "check_index_status",
  title: "Check the index",
  description:
    "Says which files are fresh, new, changed, removed or failed (and why), what may be misread, and how far indexing has come.",
  effect: "read",
  input: z.object({}),
  command: { name: "status", positional: [] },
  examples: [{}],
  run: (_, context) => indexStatus(context),
  render: renderStatus,
});

export const refreshIndex = defineTool({
  name: "refresh_index",
  title: "Refresh the index",
  description:
    "Indexes new and changed files now and retries failed ones. Seldom needed: changes are noticed by themselves.",
  effect: "cache",
  input: z.object({}),
  examples: [{}],
  run: (_, context) => reindex(context),
  render: renderStatus,
});

function renderStatus(status: IndexStatus, { most, hint }: Audience): string {
  const shown = most(NAMES_SHOWN);
  const { fresh, failed, embeddings, progress } = status;
  const listed = (label: string, names: string[]): string | false =>
    names.length > 0 && `${label}: ${someOf(names, shown)}`;
  const isStale =
    status.new.length + status.changed.length + status.removed.length > 0 ||
    status.scans.some(({ obstacle }) => !obstacle);
  const summary = progress
    ? `Indexing ${progress.phase}: ${percent(progress.share)}, ${progress.message}.`
    : isStale
      ? hint("The index is out of date: call refresh_index.")
      : "The index is up to date.";
  return [
    summary,
    `Library: ${status.folders.join(", ")}`,
    `Fresh: ${count(fresh.length, "file")}, ${count(status.documents, "document")}`,
    listed("New", status.new),
    listed("Changed", status.changed),
    listed("Removed", status.removed),
    ...failed.slice(0, shown).map(({ file, reason }) => `Failed: ${file}: ${hint(reason)}`),
    listed(
      "Failed too",
      failed.slice(shown).map(({ file }) => file),
    ),
    ...doubtfulLines(status.doubtful, most(PROBLEMS_SHOWN)),
    ...unreadNotes(status.unread),
    ...status.scans
      .slice(0, shown)
      .map(
        ({ file, pages, obstacle }) =>
          `Not read: ${count(pages, "scanned page")} of ${file}. ${hint(obstacle ?? "OCR is still to come.")}`,
      ),
    embeddings.unavailable
      ? `Keyword search only. ${hint(embeddings.unavailable)}`
      : `Embeddings: ${embeddings.embedded} of ${count(embeddings.total, "passage")}`,
    ...Object.entries(status.applied).map(([kind, names]) => listed(`Since the last refresh, ${kind}`, names)),
    ...status.problems.slice(0, shown).map(hint),
  ]
    .filter(Boolean)
    .join("\n");
}

function doubtfulLines(doubtful: IndexStatus["doubtful"], maxLines: number): string[] {
  const share = Math.max(1, Math.floor(maxLines / doubtful.length));
  const lines = doubtful.slice(0, maxLines).flatMap(({ file, problems }) => {
    const shown = problems.slice(0, share).map(({ message }) => `Check: ${file}: ${message}`);
    const more = problems.length - share;
    return more > 0 ? [...shown, `Check: ${file}: ${count(more, "more place")}, named where they are quoted.`] : shown;
  });
  const rest = doubtful.slice(maxLines).map(({ file }) => file);
  return rest.length > 0 ? [...lines, `Check too: ${someOf(rest, NAMES_SHOWN)}`] : lines;
}
