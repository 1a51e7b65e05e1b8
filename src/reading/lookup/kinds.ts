export const LOOKUP_KINDS = [
  "value",
  "uuid",
  "opcode",
  "error",
  "command",
  "term",
  "table",
  "figure",
  "requirement",
  "test_case",
] as const;

export type LookupKind = (typeof LOOKUP_KINDS)[number];
