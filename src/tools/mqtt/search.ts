import { cleanLine } from "../../documents/clean-text.ts";
import type { Spec } from "../../library/shelf.ts";
import { type Citation, headingText } from "../../model/citation.ts";
import { SpecwireError } from "../../model/errors.ts";
import { withRegularLabels } from "../../protocols/mqtt/labels.ts";
import { versionsNamed } from "../../protocols/mqtt/version-names.ts";
import type { MqttVersion } from "../../protocols/mqtt/versions.ts";
import { labelPlaces } from "../../reading/mqtt/requirements.ts";
import { searchStandard } from "../../search/mqtt/search-standard.ts";
import { inStandardWords } from "../../search/mqtt/standard-words.ts";
import { type Evidence, pack } from "../../search/pack.ts";
import { parseQuery } from "../../search/query.ts";
import type { Hit } from "../../search/rank.ts";
import type { Mode } from "../../search/search.ts";
import type { Context } from "../tool.ts";
import { someOf } from "../wording.ts";
import { embedStandard, errataNotes, refuseOtherVersion, scopeOf, sectionOf, standard } from "./standard.ts";
import type { Args } from "./toolset.ts";

interface SearchAnswer {
  mode: Mode;
  results: { citation: Citation; whole: boolean }[];
  text: string;
}

const ONE_PART_CHARS = 6500;
const FURTHER_PART_CHARS = 2500;
const MAX_CHARS = 11_000;
const MAIN_RESULTS = 3;
const SEPARATOR = "\n\n";

export async function searchMqtt(args: Args<"search">, context: Context): Promise<SearchAnswer> {
  const { version, chapter, limit } = args;
  const { query, ids } = withRegularLabels(cleanLine(args.query));
  refuseOtherVersion(query, version);
  const spec = await standard(context, version);
  const within = chapter === undefined ? undefined : sectionOf(spec, chapter, version);
  const parts = parseQuery(inStandardWords(withoutVersion(query, version), version), [], [spec]);
  if (parts.length === 0) throw new SpecwireError("bad_input", "The query has no words.", "Give some key terms.");

  const mode = (await embedStandard(context, spec)) ? "hybrid" : "bm25";
  const narrowing = { within, normativeOnly: args.normative_only };
  const ranking = await searchStandard(spec, parts, mode, context.library.semantic, narrowing);
  const labelled = within === undefined ? ids.flatMap((id) => labelHits(spec, id)) : [];
  const hits = firstSections([...labelled, ...ranking.hits], limit);
  const absent = ids.filter((id) => !labelPlaces(spec.stored).has(id));
  const unknown = [...absent, ...ranking.unknown.filter((text) => !ids.includes(text))].map((text) =>
    text.slice(0, 60),
  );

  const head = [
    scopeOf(version),
    unknown.length > 0 && `Not in MQTT ${version}: ${someOf([...new Set(unknown)], 3)}.`,
    hits.length === 0 && "Nothing matches, which does not prove it silent. Try other words, or mqtt_spec_outline.",
  ]
    .filter(Boolean)
    .join("\n");
  const evidence = pack(hits, {
    topK: limit ?? MAIN_RESULTS + parts.length - 1,
    budget: Math.min(MAX_CHARS, ONE_PART_CHARS + FURTHER_PART_CHARS * (parts.length - 1)) - head.length,
    sizeOf: (shown) => renderEvidence(shown).length + SEPARATOR.length,
  });
  return {
    mode,
    results: evidence.map(({ citation, whole }) => ({ citation, whole })),
    text: [head, ...evidence.map(renderEvidence)].join(SEPARATOR),
  };
}

/** The version's own number says nothing more, and in "a 3.1.1 broker" it would be taken for a section's. */
function withoutVersion(query: string, version: MqttVersion): string {
  const rest = versionsNamed(query, true).reduce((text, named) => text.replace(named.text, "MQTT"), query);
  return version === "3.1.1"
    ? rest.replace(/(?<=\b(?:an?|the|my|our|in|for|under|with) )3\.1\.1(?!\.?\d)/gi, "")
    : rest;
}

/** The index cannot find a label that is misprinted. */
function labelHits(spec: Spec, id: string): Hit[] {
  const { sectionStart, passageStart } = spec.stored.layout;
  return (labelPlaces(spec.stored).get(id) ?? []).map(({ section, piece }) => {
    let passage = sectionStart[section + 1]! - 1;
    while (passageStart[passage]! > piece) passage--;
    return { spec, passage, section, score: 1, termValues: new Map() };
  });
}

function firstSections(hits: Hit[], limit: number | undefined): Hit[] {
  const sections = new Set([...new Set(hits.map(({ section }) => section))].slice(0, limit));
  return hits.filter(({ section }) => sections.has(section));
}

function renderEvidence({ spec, section, citation, text, whole }: Evidence): string {
  const { headings, sizes } = spec.stored.outline;
  const hasSubsections = spec.stored.layout.sectionEnd[section]! > section + 1;
  const extent = whole ? `whole${hasSubsections ? ", without subsections" : ""}` : `excerpt of ${sizes[section]} chars`;
  // Many sections are titled alike: "Payload", "Reason String".
  const packet = /^3\.\d+ ([A-Z]+)/.exec(citation.path[1] ?? "")?.[1];
  const where = packet && !headings[section]!.title.includes(packet) ? `in ${packet}; ` : "";
  return [
    `## ${headingText(headings[section]!)} (${where}${extent}) ${citation.link}`,
    text,
    ...errataNotes(spec, [section]).map((note) => `Note: ${note}`),
  ]
    .filter(Boolean)
    .join("\n");
}
