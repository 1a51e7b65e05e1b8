interface Hints {
  readOnlyHint: boolean;
  destructiveHint?: boolean;
  idempotentHint?: boolean;
  openWorldHint: boolean;
}

/** What a tool can do to the world, as MCP annotations. */
export const EFFECTS = {
  /** Reads what is on this machine. */
  read: { readOnlyHint: true, openWorldHint: false },
  /** Changes only specwire's own index. */
  cache: { readOnlyHint: false, destructiveHint: false, idempotentHint: true, openWorldHint: false },
  /** Asks devices over the radio, and changes nothing on them. */
  observe: { readOnlyHint: true, openWorldHint: true },
  /** Sets a state that can be set back. */
  set: { readOnlyHint: false, destructiveHint: false, idempotentHint: true, openWorldHint: true },
  /** Does something anew on each call. */
  act: { readOnlyHint: false, destructiveHint: false, idempotentHint: false, openWorldHint: true },
  /** Can remove or overwrite data. */
  destroy: { readOnlyHint: false, destructiveHint: true, idempotentHint: false, openWorldHint: true },
} satisfies Record<string, Hints>;

export type Effect = keyof typeof EFFECTS;

export function allowedWhenReadOnly(effect: Effect): boolean {
  return EFFECTS[effect].readOnlyHint || effect === "cache";
}
