/** Asks the fit's questions as the tools would, up to the point where ranking begins. */
import { type Fact, FORMS } from "../../bench/evidence.ts";
import { type NumberedText, readStored, type StoredQuestion, withQuotes } from "../../bench/questions.ts";
import type { Spec } from "../../src/library/spec.ts";
import type { MqttVersion } from "../../src/protocols/mqtt/versions.ts";
import type { Mode } from "../../src/search/options.ts";
import type { Retrieval } from "../../src/search/retrieve/retrieve.ts";
import { SearchEngine, type SearchPlan } from "../../src/search/search.ts";
import { standard } from "../../src/services/mqtt-standard.ts";
import type { Call } from "../../src/services/runtime.ts";
import { planLibrarySearch, planMqttSearch } from "../../src/services/search-plans.ts";

/** One form of a question. */
export interface Query extends Pick<StoredQuestion, "doc" | "version"> {
  text: string;
  /** Empty if the library has no answer. */
  facts: Fact[];
}

export async function readQueries(call: Call, specs: Spec[]): Promise<Query[]> {
  const queries: Query[] = [];
  for (const question of readStored("fit")) {
    const { doc, version, evidence } = question;
    const spec = version ? await standard(call, version as MqttVersion) : specs.find(({ file }) => file === doc);
    const facts = evidence.map((fact) => withQuotes(fact, spec!.derived(numberedTexts)));
    if (facts.some(({ quotes }) => quotes.length === 0)) console.log(`No longer in the text: ${question.question}`);
    else queries.push(...FORMS.map((form) => ({ doc, version, text: question[form], facts })));
  }
  return queries;
}

/** @param filter the files to search, in place of the whole library */
export async function retrieveFor(
  call: Call,
  { text: query, version }: Query,
  mode: Mode,
  filter?: string,
): Promise<{ plan: SearchPlan; retrievals: Retrieval[] }> {
  const plan = await (version
    ? planMqttSearch(call, { query, version: version as MqttVersion })
    : planLibrarySearch(call, { query, mode, filter }));
  return {
    plan,
    retrievals: await call.longLived.get(SearchEngine).retrieve({ ...plan, mode }, call.library.semantic),
  };
}

function numberedTexts(spec: Spec): NumberedText[] {
  return spec.headings.flatMap((_, position) => {
    const { section } = spec.cite(position);
    return spec.pieces(position).map(({ text }) => ({ section, text }));
  });
}
