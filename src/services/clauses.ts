/** Where the references of protocols meet the user's library. Only text read from a document is ever a quotation. */

import type { Remark } from "../captures/journal.ts";
import type { LibrarySnapshot } from "../library/snapshot.ts";
import type { Spec } from "../library/spec.ts";
import { type Citation, formatCitation } from "../model/citation.ts";
import { SpecwireError } from "../model/errors.ts";
import type { FieldDetail, LayerDetail } from "../protocols/describe.ts";
import { formatReference, type Reference, ReferencedError } from "../protocols/reference.ts";
import { MAX_QUOTE_CHARS, quotePassage, quoteStatement } from "../reading/quotation.ts";
import { sectionByTitle } from "../reading/section-by-title.ts";
import { editionsCalled } from "./editions.ts";
import { updateLibrary } from "./library-state.ts";
import { specsWithShortName } from "./names.ts";
import type { Call } from "./runtime.ts";
import { joined, shortened } from "./wording.ts";

export interface Clause {
  /** "Core 5.4, Vol 3, Part H, §3.5.5, p. 1588" */
  text: string;
  label?: string;
  /** These two only where the library has the document. */
  citation?: Citation;
  quote?: string;
}

type Citing<T> = Omit<T, "reference"> & { citation?: string };

export type CitedLayer = Omit<Citing<LayerDetail>, "fields"> & { fields: Citing<FieldDetail>[] };
/** The first clause is the one that governs, and the one that is quoted. */
export type Cited<T extends Remark> = Omit<T, "references" | "restsOn"> & { clauses: Clause[] };

/** A server answers from what is indexed by then. */
const BRIEF_READING_MS = 1000;

export class Clauses {
  readonly notes: string[] = [];
  private readonly specs = new Map<string, Spec[]>();
  private readonly known = new Map<string, Clause>();

  /** Looks only for the documents that these references name, and never fetches one. */
  static async for(call: Call, references: Reference[], pins = call.settings.pins): Promise<Clauses> {
    const clauses = new Clauses();
    let snapshot: Promise<LibrarySnapshot> | undefined;
    const indexed = (): Promise<LibrarySnapshot> => {
      snapshot ??= updateLibrary(
        call,
        "keywords",
        call.waitsForIndex ? undefined : BRIEF_READING_MS - call.library.readingMs,
      );
      return snapshot;
    };
    try {
      for (const reference of references) {
        if (!clauses.specs.has(keyOf(reference)))
          clauses.specs.set(keyOf(reference), await documentsFor(call, reference, indexed, pins));
      }
      if (snapshot && (await snapshot).pending.length > 0)
        clauses.notes.push("The library is still being indexed, so some clauses may not be quoted yet.");
    } catch (error) {
      if (!(error instanceof SpecwireError)) throw error;
      clauses.notes.push(`Clauses are cited but not quoted. ${error.message}`);
    }
    return clauses;
  }

  /** @param quotes whether to quote it too; the page is then that of the quotation */
  of(reference: Reference, quotes = false): Clause {
    const key = [formatReference(reference), quotes, quotes && reference.focus].join();
    if (!this.known.has(key)) this.known.set(key, this.find(reference, quotes));
    return this.known.get(key)!;
  }

  private find(reference: Reference, quotes: boolean): Clause {
    const { label } = reference;
    for (const spec of this.specs.get(keyOf(reference)) ?? []) {
      const place = label ? spec.editions?.findLabel(spec, label)[0] : undefined;
      const section = label ? place?.section : sectionOf(spec, reference);
      if (section === undefined) continue;
      const pieces = quotes ? spec.pieces(section) : [];
      const quote =
        place && quotes
          ? quoteStatement(pieces, spec.editions!.statementAt(spec, place), reference)
          : quotePassage(pieces, reference.focus);
      const citation = spec.cite(section, quote ?? (place && spec.pieces(section)[place.piece]));
      const text = formatCitation(citation) + (label ? ` [${label}]` : "");
      return { text, label, citation, quote: quote && shortened(quote.text, MAX_QUOTE_CHARS) };
    }
    return { text: formatReference(reference), label };
  }
}

/** An error's message, with its references as the library has them. A clause is quoted if it alone can be meant. */
export async function citeError(call: Call, error: Error): Promise<string> {
  if (!(error instanceof ReferencedError) || error.references.length === 0) return error.message;
  const { message, references } = error;
  const lookUp = async (): Promise<Clause[]> => {
    const clauses = await Clauses.for(call, references);
    return references.map((reference) => clauses.of(reference, references.length === 1));
  };
  // Trouble with the library, or a cancelled wait for it, must not hide why the radio failed.
  const cited = await call.library.healing(lookUp).catch(() => undefined);
  if (!cited) return message;
  const text = references.reduce(
    (text, reference, index) => text.replace(`(${formatReference(reference)})`, () => `(${cited[index]!.text})`),
    message,
  );
  return joined([text, cited[0]?.quote?.replace(/^/gm, "> ")]);
}

function keyOf({ document, version }: Reference): string {
  return `${document} ${version}`;
}

/** The pinned or else the newest version, unless the standard's versions are all in use: then only the one named. */
async function documentsFor(
  call: Call,
  { document, version }: Reference,
  indexed: () => Promise<LibrarySnapshot>,
  pins: string[],
): Promise<Spec[]> {
  const official = editionsCalled(call, document);
  if (official) {
    const spec = official.indexed(version) ?? official.copyIn((await indexed()).specs, version);
    return spec ? [spec] : [];
  }
  return specsWithShortName(await indexed(), document, pins);
}

function sectionOf(spec: Spec, reference: Reference): number | undefined {
  const { headings } = spec;
  const { part = "", section = "", title } = reference;
  if (title) return sectionByTitle(spec, { part, number: section, title });
  const position = spec.editions ? headings.findIndex(({ number }) => number === section) : -1;
  return position < 0 ? undefined : position;
}

export function referencesIn(layers: LayerDetail[], findings: Remark[]): Reference[] {
  const ofLayers = layers.flatMap((layer) => [layer, ...layer.fields]).flatMap(({ reference }) => reference ?? []);
  return [...ofLayers, ...findings.flatMap(({ references }) => references)];
}

export function citeLayer({ fields, ...layer }: LayerDetail, clauses: Clauses): CitedLayer {
  const citing = <T extends { reference?: Reference }>({ reference, ...rest }: T): Citing<T> => ({
    ...rest,
    citation: reference && clauses.of(reference).text,
  });
  return { ...citing(layer), fields: fields.map(citing) };
}

/** The clause behind each citation of those layers and their fields, by the citation's text. */
export function quoteLayers(layers: LayerDetail[], clauses: Clauses): Record<string, Clause> {
  return Object.fromEntries(
    referencesIn(layers, []).map((reference) => [clauses.of(reference).text, clauses.of(reference, true)]),
  );
}

export function citeFinding<T extends Remark>({ references, restsOn, ...finding }: T, clauses: Clauses): Cited<T> {
  const cited = references.map((reference, index) => clauses.of(reference, index === 0));
  const { citation, quote = "" } = cited[0] ?? {};
  const differs = restsOn && citation && !quote.includes(restsOn.words);
  return { ...finding, ...(differs && { text: restsOn.otherwise }), clauses: cited };
}
