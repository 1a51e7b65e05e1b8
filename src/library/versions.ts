import type { Identity } from "../model/document.ts";
import type { Spec } from "./shelf.ts";

const DATE = /^\d{4}-\d\d-\d\d$/;

/** Positive if `a` is the later version. Dates decide only where numbers cannot: an old version may be reissued. */
export function compareVersions(a: Identity, b: Identity): number {
  const scheme = ({ version }: Identity): string => (DATE.test(version) ? "date" : /^\D*/.exec(version)![0]);
  if (scheme(a) !== scheme(b)) return a.date.localeCompare(b.date);
  const [first, second] = [numbersOf(a.version), numbersOf(b.version)];
  for (let index = 0; index < Math.max(first.length, second.length); index++) {
    const difference = (first[index] ?? 0) - (second[index] ?? 0);
    if (difference !== 0) return difference;
  }
  return 0;
}

/** "1.7" names 1.7, 1.7.0 and 1.7.2, but not 1.71. */
export function isVersion({ version }: Identity, wanted: string): boolean {
  const bare = wanted.toLowerCase().replace(/^v/, "");
  const own = version.toLowerCase();
  return own === bare || own.startsWith(`${bare}.`) || own.startsWith(`${bare}-`) || `${own}.0` === bare;
}

/** The specs of each family, the latest version first. */
export function families(specs: Spec[]): Spec[][] {
  const byFamily = new Map<string, Spec[]>();
  for (const spec of specs) byFamily.set(spec.family, [...(byFamily.get(spec.family) ?? []), spec]);
  return [...byFamily.values()].map((members) => members.sort((a, b) => compareVersions(b.identity, a.identity)));
}

/** All files of a family's latest version, given its members in order. */
export function latest(members: Spec[]): Spec[] {
  return members.filter((spec) => compareVersions(spec.identity, members[0]!.identity) === 0);
}

export function newestFirst(specs: Spec[]): Spec[] {
  return [...new Set([...families(specs).flatMap(latest), ...specs])];
}

function numbersOf(version: string): number[] {
  return (version.match(/\d+/g) ?? []).map(Number);
}
