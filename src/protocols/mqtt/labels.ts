/** The labels of normative statements, such as [MQTT-3.1.2-22]. */

export interface Label {
  /** As it should be written. */
  id: string;
  /** As it stands in the text, which for a few is misprinted: "MQTT-4.2-1", "MQTT-3-8.3-4", "T-3.2.2-8". */
  printed: string;
}

const NUMBERS = String.raw`\d+(?:[.-]{1,2} ?\d+){2,3}`;
const PRINTED = new RegExp(String.raw`(?:MQT)?T- ?(${NUMBERS})(?= ?\])`, "g");
const TYPED = new RegExp(String.raw`^\W*(?:(?:MQT)?T\W*)?(${NUMBERS})\W*$`, "i");
const IN_QUERY = /(?<![a-z])(?:(?:MQTT[- ]?|T-)\d+[.-]\d+(?:\.\d+)?\.?-\d+|MQTT-\d+(?:\.\d+){3})(?![\d.]\d)/gi;

export function labelsIn(text: string): Label[] {
  return [...text.matchAll(PRINTED)].map(([printed, numbers]) => ({ id: idOf(numbers!), printed }));
}

/** The id for a label typed on its own, with or without brackets and prefix. */
export function parseLabel(text: string): string | undefined {
  const numbers = TYPED.exec(text.replace(/\p{Pd}/gu, "-"))?.[1];
  return numbers && idOf(numbers);
}

/** Writes each label in a query as it should be written. */
export function withRegularLabels(query: string): { query: string; ids: string[] } {
  const ids: string[] = [];
  return { query: query.replace(IN_QUERY, (typed) => ids[ids.push(idOf(typed)) - 1]!), ids };
}

function idOf(text: string): string {
  const numbers = text.match(/\d+/g)!.map(Number);
  const ordinal = numbers.pop();
  return `MQTT-${[...numbers, 0].slice(0, 3).join(".")}-${ordinal}`;
}
