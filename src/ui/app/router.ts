/** A place is a screen and its parameters, as in #/read?spec=a2dp&section=4.3. The fragment works below any proxy's path. */
import { Store, useStore } from "./store.ts";

export interface Route {
  screen: string;
  params: Record<string, string | undefined>;
}

/** Those that are empty, false or undefined are left out. */
export type Params = Record<string, string | number | boolean | undefined>;

interface Move {
  /** Back skips the present place, as it should while someone types or steps through a list. */
  replace?: boolean;
}

/** In an MCP host's frame, where the address and the history are the host's. */
export const isFramed = window.parent !== window;

export const route = new Store(parse(isFramed ? "" : location.hash));

if (!isFramed) addEventListener("hashchange", () => route.set(parse(location.hash)));

export function useRoute(): Route {
  return useStore(route);
}

export function href(screen: string, params: Params = {}): string {
  const given = Object.entries(params).filter(([, value]) => value !== undefined && value !== "" && value !== false);
  const query = String(new URLSearchParams(given.map(([name, value]) => [name, String(value)])));
  return `#/${screen}${query && `?${query}`}`;
}

/** The present place, with some parameters changed. */
export function hrefWith(changes: Params): string {
  const { screen, params } = route.get();
  return href(screen, { ...params, ...changes });
}

export function navigate(target: string, { replace = false }: Move = {}): void {
  if (!isFramed && target !== location.hash) history[replace ? "replaceState" : "pushState"](null, "", target);
  route.set(parse(target));
}

export function setParams(changes: Params, move?: Move): void {
  navigate(hrefWith(changes), move);
}

export function parse(target: string): Route {
  const [, screen = "", query] = /^#\/([\w-]*)(?:\?(.*))?/s.exec(target) ?? [];
  return { screen, params: Object.fromEntries(new URLSearchParams(query)) };
}
