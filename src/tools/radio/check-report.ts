/** The results of a device's check, as data, for a terminal and for CI. */
import { groupBy } from "../../documents/grouping.ts";
import type { CheckResult, TableCheck } from "../../services/device-check/check-table.ts";
import type { DeviceVerdict } from "../../services/device-check/verdicts.ts";
import { joined, noteLines } from "../../services/wording.ts";
import { junitXml } from "../junit.ts";

export interface CheckReport extends TableCheck {
  device: string;
  summary: { pass: number; fail: number; not_checked: number };
}

const MAX_RESULTS = 300;
const BY_URGENCY: DeviceVerdict[] = ["fail", "not checked", "pass"];
const OUTCOMES = { pass: "passed", fail: "failed", "not checked": "skipped" } as const;

export function checkView(
  { device, specifications, results, notes }: Omit<CheckReport, "summary">,
  isWhole: boolean,
): CheckReport {
  const [fail, unchecked, pass] = BY_URGENCY.map((wanted) => results.filter(({ verdict }) => verdict === wanted));
  const summary = { pass: pass!.length, fail: fail!.length, not_checked: unchecked!.length };
  const shown = isWhole ? results : [...fail!, ...unchecked!, ...pass!].slice(0, MAX_RESULTS);
  const left = results.length - shown.length;
  const remarks = [
    specifications.length === 0 && "No service was held against its specification. Add those to the library.",
    left > 0 && `The last ${left} lines are left out. \`specwire ble check\` prints all.`,
  ].filter((remark) => remark !== false);
  return { device, summary, specifications, notes: [...remarks, ...notes], results: shown };
}

export function checkText({ device, summary, specifications, results, notes }: CheckReport): string {
  const line = ({ verdict, subject, text, clause, quote }: CheckResult): string =>
    joined([
      `  ${(verdict === "fail" ? "FAIL" : verdict).padEnd("not checked".length)}  ${subject}. ${oneLine(text)}${clause ? ` (${clause})` : ""}`,
      verdict === "fail" && quote?.replace(/^/gm, "    > "),
    ]);
  const groups = [...groupBy(results, ({ group }) => [group])].map(([group, lines]) =>
    joined([group, ...lines.map(line)]),
  );
  const against = specifications.length > 0 ? ` against ${specifications.join(", ")}` : "";
  const total = `${oneLine(device)}${against}: ${summary.fail} fail, ${summary.pass} pass, ${summary.not_checked} not checked.`;
  return joined([...groups, total, noteLines(notes)], "\n\n");
}

/** For words from a device or a snapshot, which must not pass for a line of ours. */
function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}]+/gu, " ");
}

export function checkJunit({ device, results }: CheckReport): string {
  const cases = results.map(({ group, subject, verdict, text, clause, quote }) => ({
    suite: group,
    name: subject,
    outcome: OUTCOMES[verdict],
    message: text,
    detail: joined([text, clause, quote]),
  }));
  return junitXml(device, cases);
}
