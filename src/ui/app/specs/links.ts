/** The addresses of places in documents. */
import { type Citation, citedSection } from "../../../model/citation.ts";
import type { Place } from "../../../services/places.ts";
import { href, type Params, type Route, route } from "../router.ts";

/** Keeps an address within what browsers and proxies take. */
const MAX_QUOTE_CHARS = 2000;

/** From one place in the reader to the next, the printed page stays open. */
export function placeHref(place: Place, more: Params = {}): string {
  const { screen, params } = route.get();
  return href("read", { ...place, view: screen === "read" && params.view, ...more });
}

export function citationHref(citation: Citation, quote?: string): string {
  const { file: spec, page } = citation;
  return placeHref({
    spec,
    section: citedSection(citation),
    page: page || undefined,
    quote: quote?.slice(0, MAX_QUOTE_CHARS),
  });
}

/** Whether its link leads to a web page, which a browser will open, unlike a file. */
export function isPublished({ link }: Citation): boolean {
  return /^https?:\/\//.test(link);
}

export function placeIn({ spec = "", section, page, pieces, quote, find, nth }: Route["params"]): Place {
  return { spec, section, page: numberIn(page), pieces, quote, find, nth: numberIn(nth) };
}

export function numberIn(param: string | undefined): number | undefined {
  return /^[1-9]\d*$/.test(param ?? "") ? Number(param) : undefined;
}
