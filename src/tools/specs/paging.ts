import * as z from "zod";
import { makeCursor, readCursor } from "../../reading/cursor.ts";

export const cursorArgument = z.string().max(100).optional();

/** The size of a page of a list, in characters. */
export const PAGE_CHARS = 10_000;

interface Paged<T> {
  items: T[];
  /** How many come after these. */
  left: number;
  nextCursor?: string;
}

interface Paging<T, R> {
  cursor?: string;
  /** What the list depends on, so that a cursor serves no other. */
  binding: unknown[];
  show: (item: T) => R;
  sizeOf: (shown: R) => number;
  maxChars?: number;
}

export function pageOf<T, R>(
  all: T[],
  { cursor, binding, show, sizeOf, maxChars = PAGE_CHARS }: Paging<T, R>,
): Paged<R> {
  let [next = 0] = cursor ? readCursor(cursor, binding) : [];
  const items: R[] = [];
  for (let size = 0; next < all.length; next++) {
    const shown = show(all[next]!);
    size += sizeOf(shown) + 1;
    if (size > maxChars && items.length > 0) break;
    items.push(shown);
  }
  const left = all.length - next;
  return { items, left, ...(left > 0 ? { nextCursor: makeCursor([next], binding) } : {}) };
}

export function continuation({ left, nextCursor }: Paged<unknown>): string {
  return nextCursor ? `${left} more: call again with cursor "${nextCursor}".` : "";
}
