import { rowStatements, type TableFacts, tableFactsOf } from "../../documents/row-statements.ts";
import type { Spec } from "../../library/spec.ts";
import type { Table } from "../../model/document.ts";

/** A checklist or comparison names a row's cells by their headers, which is no quote. This finds the pieces that it means. */
export function rowsStating(spec: Spec, section: number, statement: string): number[] {
  const facts = new Map<Table, TableFacts>();
  return spec.pieces(section).flatMap((piece, index) => {
    const { cells, table } = piece;
    if (!cells || !table) return [];
    if (!facts.has(table)) facts.set(table, tableFactsOf(table));
    const own = rowStatements(piece, facts.get(table)!, spec.summary.keywordStyle);
    // A comparison adds the row's condition.
    return own.some(({ text, condition }) => statement === text || statement === `${text} — ${condition}`) ? index : [];
  });
}
