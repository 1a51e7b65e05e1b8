/** Topic Names and Topic Filters. */
import type { Rule } from "./rules.ts";

export function hasWildcard(topic: string): boolean {
  return topic.includes("#") || topic.includes("+");
}

export function isShared(filter: string): boolean {
  return filter.startsWith("$share/");
}

/** The levels that a filter matches with, which in a Shared Subscription follow the ShareName. */
export function levelsOf(filter: string): string[] {
  return filter.split("/").slice(isShared(filter) ? 2 : 0);
}

export function filterFaults(filter: string): [Rule, string][] {
  const levels = filter.split("/");
  const faults: [Rule, string][] = [];
  if (filter === "") faults.push(["emptyTopic", "is empty"]);
  if (levels.some((level, index) => level.includes("#") && (level !== "#" || index < levels.length - 1))) {
    faults.push(["multiLevel", "has a # that is not the whole last level"]);
  }
  if (levels.some((level) => level.includes("+") && level !== "+"))
    faults.push(["singleLevel", "has a + that is not a whole level"]);
  if (!isShared(filter)) return faults;
  if (levels[1] === "") faults.push(["emptyShareName", "has an empty ShareName"]);
  else if (hasWildcard(levels[1]!) || levelsOf(filter).join("/") === "") {
    faults.push(["shareName", "needs a ShareName without wildcards, then / and a filter"]);
  }
  return faults;
}

/** Without the rule for topics that begin with $. */
export function matches(filter: string[], topic: string[]): boolean {
  for (const [index, level] of filter.entries()) {
    if (level === "#") return true;
    if (index >= topic.length || (level !== "+" && level !== topic[index])) return false;
  }
  return filter.length === topic.length;
}
