import { isMqtt } from "../library/mqtt/acceptance.ts";
import { specsMatching, specsNamed } from "../library/naming.ts";
import type { Shelf, Spec } from "../library/shelf.ts";
import { families, isVersion, latest } from "../library/versions.ts";
import { documentName } from "../model/citation.ts";
import { mqttVersionsIn } from "../protocols/mqtt/version-names.ts";
import { findMentions, type Mention } from "./mentions.ts";

export interface Scope {
  specs: Spec[];
  mentions: Mention[];
  /** Versions that were asked for and are not there, by the family that answers in their place. */
  absent: Map<string, string>;
}

/** Which version of each specification answers: the query's, else the filter's, else the pinned, else the newest. */
export function chooseScope(shelf: Shelf, query: string, filter: string | undefined, pins: string[]): Scope {
  const filtered = filter ? specsMatching(shelf, filter) : [];
  const available = filtered.length > 0 ? filtered : shelf.specs;
  const mentions = findMentions(query, available);
  const absent = new Map<string, string>();
  const looseVersions = [...query.matchAll(/(?<![\w.])(?:v|version\s*)(\d+(?:\.\d+)+)/gi)].map((match) => match[1]!);

  const specs = families(available).flatMap((members) => {
    const { family, identity } = members[0]!;
    if (isMqtt(identity)) return mqttScope(members, query, filtered.length > 0, pins);
    const own = mentions.filter((mention) => mention.specs.includes(members[0]!));
    const asked = own.flatMap((mention) => mention.versions);
    const inVersions = (versions: string[]): Spec[] =>
      versions.flatMap((version) => latest(members.filter((spec) => isVersion(spec.identity, version))));
    const noteAbsent = (versions: string[], source: string): void => {
      const missing = versions.find((version) => inVersions([version]).length === 0);
      if (missing) absent.set(family, `${documentName({ ...identity, version: missing })}${source}`);
    };
    // A test suite has revisions of its own, whichever version of its specification is meant.
    if (!isTestDocument(members[0]!) || asked.some((version) => /^p/i.test(version))) noteAbsent(asked, "");
    const named = inVersions(asked.length === 0 && (own.length > 0 || mentions.length === 0) ? looseVersions : asked);
    if (named.length > 0) return [...new Set(named)];
    if (filtered.length > 0) return members;

    const pinned = pins.flatMap((pin) => {
      const [name = "", version = ""] = pin.split("@");
      return specsNamed(members, `${name}@${identity.version}`).length > 0 ? version : [];
    });
    noteAbsent(pinned, ", which --pin names,");
    return inVersions(pinned).length > 0 ? [...new Set(inVersions(pinned))] : latest(members);
  });
  return { specs, mentions, absent };
}

/** Only a version that the query, the filter or a pin names, and of each only the first copy. */
function mqttScope(members: Spec[], query: string, isFiltered: boolean, pins: string[]): Spec[] {
  const named = mqttVersionsIn(query);
  const versions: string[] = named.length > 0 ? named : mqttVersionsIn(pins.join());
  const firsts = versions.flatMap((version) => members.find(({ identity }) => identity.version === version) ?? []);
  return isFiltered ? members : firsts;
}

export function isTestDocument({ identity }: Spec): boolean {
  return /\.(?:TS|ICS|IXIT)$/.test(identity.shortName);
}
