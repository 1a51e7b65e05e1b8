/** The escape sequences that this terminal gets. */
import picocolors from "picocolors";

export type Style = ReturnType<typeof picocolors.createColors> & { link(text: string, url: string): string };

/** A link comes from a file's name or a document, so nothing in it may end the sequence. */
const SAFE_URL = /^(?:file|https?):[!-~]+$/;

export function styleOf({ NO_COLOR, TERM, FORCE_HYPERLINK }: NodeJS.ProcessEnv): Style {
  const hasColour = !NO_COLOR && TERM !== "dumb";
  // Terminals without OSC 8 pass over it, but for Linux's console.
  const hasLinks = FORCE_HYPERLINK ? FORCE_HYPERLINK !== "0" : hasColour && TERM !== "linux";
  return {
    ...picocolors.createColors(hasColour),
    link: (text, url) => (hasLinks && SAFE_URL.test(url) ? `\x1b]8;;${url}\x07${text}\x1b]8;;\x07` : text),
  };
}
