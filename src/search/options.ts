/** What a search can be asked. Apart from the engine, which a start that only lists the tools does not load. */

export const MODES = ["hybrid", "bm25", "semantic"] as const;
export type Mode = (typeof MODES)[number];

export const MAX_QUERY_LENGTH = 4000;

/** The most that an answer takes unless more is asked for. Most take half of it or less. */
export const DEFAULT_MAX_CHARS = 12_000;
