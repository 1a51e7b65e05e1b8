/** Lists the test cases that cite a section, and says of one test case what it cites and what selects it. */
import { groupBy } from "../documents/grouping.ts";
import type { LibrarySnapshot } from "../library/snapshot.ts";
import { type Spec, WHOLE_DOCUMENT } from "../library/spec.ts";
import { documentName, formatCitation } from "../model/citation.ts";
import { findSection } from "../reading/find-section.ts";
import { type ListPage, type PageRequest, pageByCursor } from "../reading/paging.ts";
import type { SectionReadOptions } from "../reading/read-section.ts";
import { rowsSelecting } from "../reading/tests/mapping.ts";
import { isTestSuite, type TestCase, testCaseNamed, testCasesOf, textOf } from "../reading/tests/test-cases.ts";
import { linksOf, nearestLinks, type TestLink, type Trace, traceTests } from "../reading/tests/trace.ts";
import { LastResult } from "./last-result.ts";
import { citableSpecs, defaultSpecs, type ResolvedSpec, resolveSpec } from "./names.ts";
import type { Call } from "./runtime.ts";
import type { ListedTest, TestedSection } from "./test-wording.ts";
import { count, someOf } from "./wording.ts";

/** Of the references that a note names. */
const MAX_NAMED = 12;

export interface TestsAnswer {
  notes: string[];
  readingProblems: string[];
  /** The document or section whose tests these are. */
  of: string;
  total: number;
  tests: ListPage<ListedTest>;
}

export interface OpenedTest {
  spec: Spec;
  notes: string[];
  /** How to read its section. */
  view: Required<Pick<SectionReadOptions, "subsections" | "piecesOf">>;
  listed: ListedTest;
  links: TestLink[];
}

/** A test case with those of its references that an answer shows. */
interface Found {
  suite: Spec;
  testCase: TestCase;
  links: TestLink[];
}

class LastTrace extends LastResult<Trace> {}

/** Of a specification, the cases that cite it; of a suite, those that it holds. */
export async function listTests(
  call: Call,
  { spec: name, section }: { spec: string; section?: string },
  page: PageRequest<ListedTest>,
): Promise<TestsAnswer> {
  const { spec, snapshot, notes } = await resolveSpec(call, name);
  const root = section ? findSection(spec, section) : WHOLE_DOCUMENT;
  const { found, remarks } = isTestSuite(spec)
    ? { found: await heldBy(call, snapshot, spec, casesUnder(spec, section, root)), remarks: [] }
    : await citing(call, snapshot, spec, root);
  const binding = [spec.hash, "tests", root, ...suitesOf(call, snapshot).map(({ hash }) => hash)];
  return {
    notes: [...notes, ...remarks],
    readingProblems: spec.problemsUnder(root),
    of: section ? formatCitation({ ...spec.cite(root), page: 0 }) : documentName(spec.identity),
    total: found.length,
    tests: pageByCursor(found, binding, listed, page),
  };
}

/** The case with this id: in the document named, or else in any suite, as when the profile was named for its suite. */
export async function openTest(call: Call, named: ResolvedSpec, id: string): Promise<OpenedTest | undefined> {
  const { snapshot } = named;
  const candidates = isTestSuite(named.spec) ? [named.spec] : [named.spec, ...suitesOf(call, snapshot)];
  const suite = candidates.find((one) => testCaseNamed(one, id));
  if (!suite) return undefined;
  const testCase = testCaseNamed(suite, id)!;
  const [found] = await heldBy(call, snapshot, suite, [testCase]);
  const pieces = textOf(suite, testCase);
  const leavesRowsOut = pieces.length < suite.pieces(testCase.section).length;
  return {
    spec: suite,
    notes: [
      ...(suite === named.spec ? named.notes : []),
      ...(leavesRowsOut ? [`${testCase.id} shares this text with other test cases, whose rows are left out.`] : []),
    ],
    view: { subsections: false, piecesOf: () => pieces },
    listed: listed(found!),
    links: found!.links,
  };
}

/** For a checklist: the ids of the cases that cite a section. Those of a section around it say so. */
export async function testsBySection(
  call: Call,
  snapshot: LibrarySnapshot,
  spec: Spec,
): Promise<{ of: (section: number) => string; note?: string }> {
  const trace = await traceOf(call, snapshot, spec);
  const known = new Map<number, string>();
  const of = (section: number): string => {
    const { section: cited, links } = nearestLinks(spec, trace, section);
    if (!known.has(cited)) known.set(cited, [...new Set(links.map(({ testCase }) => testCase.id))].join(", "));
    const ids = known.get(cited)!;
    return ids && cited !== section ? `For all of §${spec.cite(cited).section}: ${ids}` : ids;
  };
  return { of, note: trace.unplaced.length > 0 ? unplacedNote(spec, trace.unplaced) : undefined };
}

/** The pinned or newest revision of each. */
function suitesOf(call: Call, snapshot: LibrarySnapshot): Spec[] {
  return defaultSpecs(snapshot, call).filter(isTestSuite);
}

function traceOf(call: Call, snapshot: LibrarySnapshot, spec: Spec): Promise<Trace> {
  const suites = suitesOf(call, snapshot);
  const versions = snapshot.specs.filter(({ family }) => family === spec.family);
  const key = [spec, ...suites, ...versions].map(({ hash, file }) => hash + file).join();
  return call.longLived.get(LastTrace).get(key, () => traceTests(spec, suites, versions, call.signal));
}

function casesUnder(suite: Spec, name: string | undefined, root: number): TestCase[] {
  const named = testCaseNamed(suite, name ?? "");
  return named ? [named] : testCasesOf(suite).filter(({ section }) => suite.contains(root, section));
}

async function heldBy(call: Call, snapshot: LibrarySnapshot, suite: Spec, cases: TestCase[]): Promise<Found[]> {
  const links = groupBy(await linksOf(suite, citableSpecs(snapshot, call), call.signal), ({ testCase }) => [testCase]);
  return cases.map((testCase) => ({ suite, testCase, links: links.get(testCase) ?? [] }));
}

/** The cases that cite the section or its subsections, and then those that cite a section around it. */
async function citing(
  call: Call,
  snapshot: LibrarySnapshot,
  spec: Spec,
  root: number,
): Promise<{ found: Found[]; remarks: string[] }> {
  const trace = await traceOf(call, snapshot, spec);
  const linksTo = (sections: number[]): TestLink[] => sections.flatMap((section) => trace.bySection.get(section) ?? []);
  const around = [...trace.bySection.keys()].filter((section) => section !== root && spec.contains(section, root));
  const within = linksTo(spec.subtree(root));
  const byCase = groupBy([...within, ...linksTo(around.sort((a, b) => b - a))], ({ testCase }) => [testCase]);
  const wider = byCase.size - new Set(within.map(({ testCase }) => testCase)).size;
  const remarks = [
    trace.bySection.size + trace.unplaced.length === 0 && noSuiteNote(spec, suitesOf(call, snapshot)),
    wider > 0 && `The last ${wider} cite only a section around this one, and may test another part of it.`,
    trace.unplaced.length > 0 && unplacedNote(spec, trace.unplaced),
  ];
  return {
    found: [...byCase].map(([testCase, links]) => ({ suite: links[0]!.suite, testCase, links })),
    remarks: remarks.filter((remark) => remark !== false),
  };
}

function noSuiteNote(spec: Spec, suites: Spec[]): string {
  const names = suites.map(({ identity }) => documentName(identity));
  const held = names.length > 0 ? ` It has ${someOf(names, MAX_NAMED)}.` : "";
  return `No test suite in the library cites ${spec.identity.shortName}: add its suite.${held}`;
}

function unplacedNote(spec: Spec, unplaced: TestLink[]): string {
  const cases = new Set(unplaced.map(({ testCase }) => testCase));
  const byVersion = groupBy(unplaced, (link) => [versionCited(link)]);
  const places = [...byVersion].map(([version, links]) => {
    const numbers = [...new Set(links.map(({ reference }) => reference.number))];
    return `${someOf(numbers, MAX_NAMED)} of version ${version}`;
  });
  const remedy = unplaced.some(({ document }) => document.absentVersion) ? " Add the version cited to place them." : "";
  return `${count(cases.size, "test case")} may be missing. They cite places that were not found in ${documentName(spec.identity)}: ${places.join("; ")}.${remedy}`;
}

function versionCited({ document }: TestLink): string | undefined {
  return document.absentVersion ?? document.spec?.identity.version;
}

function listed({ suite, testCase: { id, title, section, piece }, links }: Found): ListedTest {
  const sections = links.map((link): TestedSection => {
    const { reference, place } = link;
    const version = versionCited(link);
    return {
      reference: reference.text,
      ...(place ? { citation: place.spec.cite(place.section) } : {}),
      ...(version && version !== place?.spec.identity.version ? { citedVersion: version } : {}),
    };
  });
  const rows = new Map(rowsSelecting(suite, id).map(({ expression, feature }) => [expression, feature]));
  const selectedBy = [...rows].map(([items, feature]) => ({ items, feature }));
  return { id, title, citation: suite.cite(section, piece), sections, selectedBy };
}
