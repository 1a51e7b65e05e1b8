const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const YEAR = String.raw`(?<year>(?:19|20)\d\d)`;
const MONTH = String.raw`(?<month>(?:${MONTHS.join("|")})[a-z]*)\.?`;
/** As a pattern, where a year follows. */
export const MONTH_NAME = String.raw`(?:${MONTHS.join("|")})[a-z]*\.?(?= (?:\d\d?,? )?\d{4})`;
const DAY = String.raw`(?<day>\d\d?)(?:st|nd|rd|th)?`;
const LATE_DAY = "(?<day>1[3-9]|2\\d|3[01])";
const DATES = [
  String.raw`${YEAR}[-./](?<month>\d\d|[a-z]{3})[-./](?<day>\d\d)`,
  `${DAY}[ -]${MONTH},?[ -]${YEAR}`,
  `${MONTH} ${DAY},? ${YEAR}`,
  // Only a day past the twelfth tells these two orders apart.
  `${LATE_DAY}[/.](?<month>[01]?\\d)[/.]${YEAR}`,
  `(?<month>[01]?\\d)/${LATE_DAY}/${YEAR}`,
].map((date) => new RegExp(String.raw`\b${date}\b`, "i"));

/** As YYYY-MM-DD, or empty. */
export function firstDate(text: string): string {
  const matches = DATES.map((pattern) => pattern.exec(text)).filter((match) => match !== null);
  const { year, month, day } = matches.sort((a, b) => a.index - b.index)[0]?.groups ?? {};
  if (!year || !month || !day) return "";
  const monthNumber = Number(month) || MONTHS.indexOf(month.slice(0, 3).toLowerCase()) + 1;
  return `${year}-${String(monthNumber).padStart(2, "0")}-${day.padStart(2, "0")}`;
}
