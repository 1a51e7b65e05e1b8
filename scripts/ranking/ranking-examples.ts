/** What the ranking's weights are fitted to. */
import { normalise } from "../../bench/evidence.ts";
import type { Spec } from "../../src/library/spec.ts";
import type { Mode } from "../../src/search/options.ts";
import { featureMatrix } from "../../src/search/rank/feature-matrix.ts";
import type { Candidate } from "../../src/search/retrieve/candidates.ts";
import type { Call } from "../../src/services/runtime.ts";
import { type Query, retrieveFor } from "./asking.ts";
import type { Example } from "./softmax-fit.ts";

const TITLES_PER_DOCUMENT = 2;
/** A shorter opening may stand in other sections too. */
const MIN_OPENING_CHARS = 80;

/** People also type a section's title, for the text that opens it. */
export function titleQueries(specs: Spec[]): Query[] {
  return specs.flatMap((spec) => {
    const isUnique = (title: string): boolean => spec.headings.filter((other) => other.title === title).length === 1;
    const all = spec.headings.flatMap(({ number, title, role }, section): Query[] => {
      const opening = spec.pieces(section)[0]?.text ?? "";
      const isTelling = role === "body" && number.includes(".") && title.includes(" ") && isUnique(title);
      const facts = [{ section: number, quotes: [normalise(opening)] }];
      return isTelling && opening.length >= MIN_OPENING_CHARS ? [{ doc: spec.file, text: title, facts }] : [];
    });
    const step = Math.ceil(all.length / TITLES_PER_DOCUMENT);
    return all.filter((_, index) => index % step === step >> 1);
  });
}

export async function rankingExample(call: Call, query: Query, mode: Mode): Promise<Example> {
  const retrievals = (await retrieveFor(call, query, mode)).retrievals.filter((one) => one.mode === mode);
  const texts = retrievals.map(({ candidates }) => candidates.flatMap(textsOf));
  return {
    matrices: retrievals.map(featureMatrix),
    facts: query.facts.map(({ quotes }) =>
      texts.map((rows) => [...rows.keys()].filter((row) => quotes.some((quote) => rows[row]!.includes(quote)))),
    ),
  };
}

/** One for each row that the candidate has in the feature matrix. */
function textsOf({ member: { spec, layout }, passage }: Candidate): string[] {
  return spec.derived(normalisedPieces).slice(layout.passageStart[passage], layout.passageStart[passage + 1]);
}

/** Numbered as in the layout, where a section without text has one empty piece, and the contents have none. */
function normalisedPieces(spec: Spec): string[] {
  return spec.headings.flatMap(({ role }, section) => {
    const texts = spec.pieces(section).map(({ text }) => normalise(text));
    return role === "contents" ? [] : texts.length > 0 ? texts : [""];
  });
}
