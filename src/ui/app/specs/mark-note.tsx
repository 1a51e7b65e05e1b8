import type { VNode } from "preact";
import type { MarkOutcome } from "../../../services/places.ts";
import { Notes } from "../components/states.tsx";

/** Says so when the marks are not simply those of the text that was asked for. */
export function MarkNote({ outcome, where }: { outcome: MarkOutcome; where: string }): VNode | null {
  if (outcome === "not found") return <Notes notes={[`The text was not found ${where}, so nothing is marked.`]} />;
  if (outcome === "partly") return <Notes notes={[`Only a part of the text was found ${where}.`]} />;
  if (outcome === "several") return <Notes tone="info" notes={[`The text stands ${where} more than once.`]} />;
  return null;
}
