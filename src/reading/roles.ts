/** The roles that a document names, and which of them a statement binds. */
import type { Statement } from "../documents/statement-types.ts";
import type { Spec } from "../library/spec.ts";
import { documentName } from "../model/citation.ts";
import { SpecwireError } from "../model/errors.ts";
import { type DocumentRole, roleGroupsOf, wordPattern } from "./role-names.ts";

/** Whether a statement is for the role asked for, only for another, or does not say. */
export type Addressee = "own" | "other" | "unstated";

export interface RoleFilter {
  /** As the document names them. */
  own: string[];
  others: string[];
  addressee(section: number, statement?: Statement): Addressee;
}

const KEYWORD =
  /\b(?:shall|must|should|may)\b|\b(?:is|are) (?:required|mandatory|optional|recommended|not allowed)\b/gi;
/** Between the names of one subject: "the HF and the AG", "a Client or Server", "Audio Gateway (AG)". */
const JOINS_NAMES = /^(?:s?,? (?:and|or|nor|and\/or) (?:(?:by )?(?:the|an?) )?|s?, (?:the )?|\/| \()$/i;
const BEFORE_KEYWORD =
  /^s?\)?(?: (?:role|devices?|unit|side|implementations?))?(?: \([^()]*\))?(?: (?:also|then|still|always))? $/;
/** "A packet from the Client MUST …" is about the packet. */
const OBJECT =
  /\b(?:from|to|for|of|by|with|on|in|at|between|towards?) (?:(?:both|either) )?(?:(?:the|an?|each|any|that) )?$/i;
/** "…, and shall then …" has the subject of the keyword before. */
const SAME_SUBJECT = /\b(?:and|or|but)(?: then)? $/;
const PASSIVE_AGENT = /^(?: not)?(?: \w+ly| only| always)? be (?:\w+ ){1,2}by (?:(?:both|either) )?(?:the |an? )?$/i;
const IMPERSONAL_AGENT = /^ for (?:the |an? )?$/i;
const OPENING = /^\W*(?:\w{1,2}[.)] )?(?:(?:if|when|once|after|where) )?(?:(?:the|an?) )?$/i;
const ROLE_TITLE = /\b(?:roles?|requirements|behaviou?r|conformance)\b/i;

interface Mention {
  roles: DocumentRole[];
  start: number;
  end: number;
}

export function roleNamesOf(spec: Spec): string[] {
  return [...new Set(spec.derived(roleGroupsOf).flatMap((group) => group.map(({ names }) => names[0]!)))];
}

/** @throws if the document names no such role */
export function roleFilters(specs: Spec[], typed: string): RoleFilter[] {
  const filters = specs.map((spec) => filterFor(spec, typed));
  if (filters.some(({ own }) => own.length > 0)) return filters;
  const spec = specs.at(-1)!;
  const names = roleNamesOf(spec);
  throw new SpecwireError(
    "not_found",
    `${documentName(spec.identity)} names no role "${typed}".`,
    names.length > 0 ? `Use one of: ${names.join(", ")}.` : "No roles were found in it: leave `role` out.",
  );
}

function filterFor(spec: Spec, typed: string): RoleFilter {
  const { group, own } = rolesNamed(spec.derived(roleGroupsOf), typed);
  const isOwn = (role: DocumentRole): boolean =>
    own.some((one) => one === role || role.covers.includes(one) || one.covers.includes(role));
  const mentionsIn = mentionFinder(group);
  const judge = (roles: DocumentRole[]): Addressee =>
    roles.length === 0 ? "unstated" : roles.some(isOwn) ? "own" : "other";
  const named = (text = ""): DocumentRole[] => mentionsIn(text).flatMap(({ roles }) => roles);
  const ofSection = (section: number): Addressee => {
    const titles = spec.ancestry(section).filter(({ title }) => ROLE_TITLE.test(title));
    return judge(titles.map(({ title }) => named(title)).findLast(({ length }) => length > 0) ?? []);
  };
  return {
    own: own.map(({ names }) => names[0]!),
    others: group.filter((role) => !isOwn(role)).map(({ names }) => names[0]!),
    addressee(section, statement) {
      // The sender must avoid an error, and the receiver must act on it.
      if (statement?.namesError) return "unstated";
      const text = (statement?.inherited ? statement.leadIn : statement?.text) ?? "";
      const subjects = statement?.cells ? [named(statement.column)] : subjectsIn(text, mentionsIn(text));
      const verdicts = subjects.map(judge);
      if (verdicts.includes("own")) return "own";
      if (verdicts.length > 0 && !verdicts.includes("unstated")) return "other";
      const around = ofSection(section);
      return around === "other" && named(text).some(isOwn) ? "unstated" : around;
    },
  };
}

/** By a whole name, or else by a word of it: "Server" is the Unicast Server. */
function rolesNamed(groups: DocumentRole[][], typed: string): { group: DocumentRole[]; own: DocumentRole[] } {
  const plain = (name: string): string =>
    name
      .toLowerCase()
      .replace(/^the |\s*\(.*\)| (?:role|unit)s?$|s$/g, "")
      .replace(/[^\p{L}\p{N}]/gu, "");
  const tests = [
    (name: string) => plain(name) === plain(typed),
    (name: string) => name.split(" ").some((word) => plain(word) === plain(typed)),
  ];
  for (const test of tests) {
    const group = groups.find((roles) => roles.some(({ names }) => names.some(test)));
    if (group) return { group, own: group.filter(({ names }) => names.some(test)) };
  }
  return { group: [], own: [] };
}

/** Names that are joined by "and" or "or" make one mention. */
function mentionFinder(group: DocumentRole[]): (text: string) => Mention[] {
  const byName = new Map(group.flatMap((role) => role.names.map((name) => [name.toLowerCase(), role])));
  const pattern = new RegExp(wordPattern([...byName.keys()]), "gi");
  return (text) => {
    const mentions: Mention[] = [];
    for (const { 0: name, index } of group.length > 0 ? text.matchAll(pattern) : []) {
      const [role, last] = [byName.get(name.toLowerCase())!, mentions.at(-1)];
      const between = last ? text.slice(last.end, index) : "";
      // In "if it is sent to the AG, the HF shall", the comma ends a clause.
      if (last && JOINS_NAMES.test(between) && (!between.endsWith(", the ") || last.roles.length > 1)) {
        last.roles.push(role);
        last.end = index + name.length;
      } else mentions.push({ roles: [role], start: index, end: index + name.length });
    }
    return mentions;
  };
}

/** For each keyword, the roles that it binds; none where the sentence does not show them plainly. */
function subjectsIn(text: string, mentions: Mention[]): DocumentRole[][] {
  const subjects: DocumentRole[][] = [];
  const opener = mentions[0] && OPENING.test(text.slice(0, mentions[0].start)) ? mentions[0] : undefined;
  for (const { 0: keyword, index } of text.matchAll(KEYWORD)) {
    const [before, end] = [text.slice(0, index), index + keyword.length];
    const near = mentions.findLast((mention) => mention.end <= index);
    const next = mentions.find((mention) => mention.start >= end);
    const toNext = text.slice(end, next?.start ?? end);
    if (next && (PASSIVE_AGENT.test(toNext) || IMPERSONAL_AGENT.test(toNext))) subjects.push(next.roles);
    else if (near && BEFORE_KEYWORD.test(before.slice(near.end)) && !OBJECT.test(text.slice(0, near.start))) {
      subjects.push(near.roles);
    } else if (SAME_SUBJECT.test(before) && subjects.length > 0) subjects.push(subjects.at(-1)!);
    else if (/\bit $/.test(before) && !/^(?: not)? be\b/i.test(text.slice(end))) subjects.push(opener?.roles ?? []);
    else subjects.push([]);
  }
  return subjects;
}
