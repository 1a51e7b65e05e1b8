import * as z from "zod";
import { type Citation, headingText } from "../../model/citation.ts";
import type { MqttVersion } from "../../protocols/mqtt/versions.ts";
import type { Mode } from "../../search/options.ts";
import { DEFAULT_MAX_CHARS } from "../../search/options.ts";
import type { Evidence } from "../../search/pack/selection.ts";
import { TUNING } from "../../search/tuning.ts";
import { AGENT, audienceOf } from "../../services/audience.ts";
import { errataNotes } from "../../services/editions.ts";
import { scopeOf } from "../../services/mqtt-standard.ts";
import type { Ranked } from "../../services/search.ts";
import { joined } from "../../services/wording.ts";
import { listUnknown } from "../specs/search-notes.ts";
import { defineTool } from "../tool.ts";
import { shared, text, version } from "./shared.ts";

export interface MqttSearchAnswer {
  mode: Mode;
  /** The standard probably holds no answer. */
  doubtful: boolean;
  results: { citation: Citation; whole: boolean }[];
  text: string;
}

/** Each further part of a query brings one more main result. */
const MAIN_RESULTS = 3;
const SEPARATOR = "\n\n";

export const mqttSpecSearch = defineTool({
  ...shared,
  name: "mqtt_spec_search",
  title: "Search an MQTT standard",
  description: "Quotes the sections of one MQTT version that decide a question, each marked as whole or cut.",
  input: z.object({
    version,
    query: text.describe("Key terms, a section id or a label; separate a question's parts with ;"),
    chapter: z.string().optional().describe("Only within this section"),
    limit: z.int().min(1).max(20).optional().describe("Most sections to show"),
    normative_only: z.boolean().default(false).describe("Only sections that state requirements"),
  }),
  examples: [{ version: "5.0", query: "keepalive timeout; when is the LWT sent" }],

  async run({ normative_only, ...query }, context): Promise<MqttSearchAnswer> {
    const { searchMqtt } = await import("../../services/search.ts");
    const found = await searchMqtt(context, { ...query, normativeOnly: normative_only }, (ranked) => {
      const furtherParts = ranked.parts.length - 1;
      return {
        topK: query.limit ?? MAIN_RESULTS + furtherParts,
        maxChars: DEFAULT_MAX_CHARS,
        minDensity:
          TUNING.minDensity[ranked.parts.some(({ isSentence }) => isSentence) ? "mqttSentence" : "mqttKeywords"],
        notesSize: renderNotes(ranked, query.version).length,
        sizeOf: (evidence) => renderEvidence(evidence).length + SEPARATOR.length,
      };
    });
    const audience = audienceOf(context);
    const notes = audience.hint(renderNotes(found, query.version));
    return {
      mode: found.mode,
      doubtful: found.doubtful,
      results: found.evidence.map(({ citation, whole }) => ({ citation, whole })),
      text: [notes, ...found.evidence.map((evidence) => renderEvidence(evidence, audience))].join(SEPARATOR),
    };
  },
  render: (answer) => answer.text,
});

function renderNotes({ hits, unknown, doubtful }: Ranked, searched: MqttVersion): string {
  return joined([
    scopeOf(searched),
    unknown.length > 0 && `Not in MQTT ${searched}: ${listUnknown(unknown)}.`,
    doubtful && hits.length > 0 && "Nothing matches well. These are the nearest passages.",
    hits.length === 0 && "Nothing matches, which does not prove it silent. Try other words, or mqtt_spec_outline.",
  ]);
}

function renderEvidence({ spec, section, citation, text: quoted, whole }: Evidence, audience = AGENT): string {
  const heading = spec.heading(section);
  const wholeExtent = spec.subsectionCount(section) > 0 ? "whole, without subsections" : "whole";
  const extent = whole ? wholeExtent : `excerpt of ${spec.size(section)} chars`;
  // Many sections are titled alike: "Payload", "Reason String".
  const packet = /^3\.\d+ ([A-Z]+)/.exec(citation.path[1] ?? "")?.[1];
  const where = packet && !heading.title.includes(packet) ? `in ${packet}; ` : "";
  return joined([
    `${audience.heading(2, headingText(heading))} (${where}${extent}) ${citation.link}`,
    quoted,
    ...errataNotes(spec, [section]).map((note) => `Note: ${note}`),
  ]);
}
