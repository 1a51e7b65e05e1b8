import { keywordsIn } from "../../documents/requirements.ts";
import type { SemanticIndex } from "../../library/semantic-index.ts";
import type { Spec } from "../../library/shelf.ts";
import { ancestry } from "../../model/citation.ts";
import { labelsIn } from "../../protocols/mqtt/labels.ts";
import type { QueryPart } from "../query.ts";
import type { Hit, Ranking } from "../rank.ts";
import { type Mode, search } from "../search.ts";

export interface Narrowing {
  /** Only this section and those below it. */
  within?: number;
  normativeOnly: boolean;
}

const DEPTH = 60;

/** Ranks one standard's passages. Each part's best hit that is left scores 1, as without narrowing. */
export async function searchStandard(
  spec: Spec,
  parts: QueryPart[],
  mode: Mode,
  semantic: SemanticIndex,
  narrowing: Narrowing,
): Promise<Omit<Ranking, "doubtful">> {
  const depth = narrowing.within !== undefined || narrowing.normativeOnly ? spec.stored.summary.passageCount : DEPTH;
  const hits: Hit[] = [];
  const unknown: string[] = [];
  for (const part of parts) {
    const ranking = await search([spec], [part], mode, semantic, depth);
    const kept = ranking.hits.filter(({ section }) => isSearched(spec, section, narrowing, part));
    hits.push(...kept.map((hit) => ({ ...hit, score: hit.score / kept[0]!.score })));
    unknown.push(...ranking.unknown);
  }
  return { hits: hits.sort((a, b) => b.score - a.score), unknown };
}

function isSearched({ stored }: Spec, section: number, { within, normativeOnly }: Narrowing, part: QueryPart): boolean {
  const { headings } = stored.outline;
  const { number } = headings[section]!;
  // Appendix B repeats the chapters' statements without their conditions.
  const isWithin =
    within === undefined
      ? number !== "" && (number !== "B" || /appendix b\b/i.test(part.text))
      : section >= within && section < stored.layout.sectionEnd[within]!;
  if (!isWithin || !normativeOnly) return isWithin;
  if (ancestry(headings, section).some(({ title }) => /non.normative/i.test(title))) return false;
  return stored.section(section).pieces.some(({ text }) => isNormative(text));
}

/** 5.0 words many rules as "It is a Protocol Error to …", with neither keyword nor label. */
function isNormative(text: string): boolean {
  if (/^Non.normative/i.test(text)) return false;
  return (
    labelsIn(text).length > 0 ||
    keywordsIn(text, "capitals").length > 0 ||
    /\bis a (?:Protocol Error|Malformed Packet)/.test(text)
  );
}
