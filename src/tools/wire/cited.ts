/** Layers and findings with their references turned into clauses. */
import type { Remark } from "../../captures/journal.ts";
import type { FieldDetail, LayerDetail } from "../../protocols/describe.ts";
import type { Reference } from "../../protocols/reference.ts";
import type { Clause, Clauses } from "./clauses.ts";

type Citing<T> = Omit<T, "reference"> & { citation?: string };

export type CitedLayer = Omit<Citing<LayerDetail>, "fields"> & { fields: Citing<FieldDetail>[] };
/** The first clause is the one that governs, and the one that is quoted. */
export type Cited<T extends Remark> = Omit<T, "references"> & { clauses: Clause[] };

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

export function citeFinding<T extends Remark>({ references, ...finding }: T, clauses: Clauses): Cited<T> {
  return { ...finding, clauses: references.map((reference, index) => clauses.of(reference, index === 0)) };
}
