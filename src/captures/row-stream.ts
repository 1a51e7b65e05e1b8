/** Lists too long to hold. */
import type { ReadOptions } from "./files/read-frames.ts";

/** Takes rows that are then no part of the result. It is a function, so the job must run in the caller's thread. */
export type OnRows<Row> = (rows: Row[]) => Promise<void>;

/** A shorter list comes in one piece, with its notes. */
const HELD_ROWS = 5000;

/** The reading option that empties `rows` into `onRows` whenever they have piled up. */
export function draining<Row>(rows: Row[], onRows?: OnRows<Row>): Pick<ReadOptions, "afterBatch"> {
  return onRows ? { afterBatch: async () => (rows.length > HELD_ROWS ? onRows(rows.splice(0)) : undefined) } : {};
}
