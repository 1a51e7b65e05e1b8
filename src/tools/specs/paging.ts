import { PAGE_CHARS } from "../../reading/paging.ts";
import { audienceOf } from "../../services/audience.ts";
import type { Context } from "../tool.ts";

/** The size of a list's page. An export has the whole list, as a command does. */
export function pageChars(context: Context): number {
  return context.format ? Number.POSITIVE_INFINITY : audienceOf(context).most(PAGE_CHARS);
}
