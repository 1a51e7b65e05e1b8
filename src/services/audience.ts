import { markdownHeading } from "../model/pieces.ts";

/** Who an answer is for. An agent gets it in pages, with hints that name tools; a person gets it whole, with commands. */
export interface Audience {
  /** How much to give of something that an agent gets `usual` of. */
  most(usual: number): number;
  /** An argument of the tool, as the caller gives it. */
  argument(name: string): string;
  /**
   * Rewords advice that names tools, and arguments in snake_case or backticks. It is for our own sentences,
   * never for a document's or a device's. Errors and a result's `notes` get it without asking.
   */
  hint(text: string): string;
  heading(level: number, text: string): string;
  /** For a terminal, where a list reads better as a table, and JSON with indents. */
  isLaidOut: boolean;
}

export const AGENT: Audience = {
  most: (usual) => usual,
  argument: (name) => name,
  hint: (text) => text,
  heading: markdownHeading,
  isLaidOut: false,
};

/** For a page, which has room for everything. */
export const WHOLE: Audience = { ...AGENT, most: () => Number.POSITIVE_INFINITY };

export function audienceOf({ audience = AGENT }: { audience?: Audience }): Audience {
  return audience;
}
