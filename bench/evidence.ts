import { readFileSync } from "node:fs";
import { median } from "./measure.ts";

export interface Fact {
  doc?: string;
  section: string;
  quotes: string[];
}

export interface Question {
  id: string;
  doc: string;
  version?: string;
  question: string;
  terms: string;
  evidence: Fact[];
}

export const FORMS = ["terms", "question"] as const;

export interface Answered {
  question: Question;
  form: (typeof FORMS)[number];
  answer: string;
  complete: boolean;
  ms: number;
}

export function readQuestions(path: string): Question[] {
  return readFileSync(path, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

export function normalise(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^a-z0-9]/g, "");
}

export function holdsFact(text: string, fact: Fact): boolean {
  const normalised = normalise(text);
  return fact.quotes.some((quote) => normalised.includes(normalise(quote)));
}

/** Asks each question once in each form. An answer is complete when it holds a quote of every fact. */
export async function askAll(
  questions: Question[],
  ask: (query: string, question: Question) => Promise<string>,
): Promise<Answered[]> {
  const answered: Answered[] = [];
  for (const form of FORMS) {
    for (const question of questions) {
      const start = performance.now();
      const answer = await ask(question[form], question);
      const ms = performance.now() - start;
      answered.push({
        question,
        form,
        answer,
        ms,
        complete: question.evidence.every((fact) => holdsFact(answer, fact)),
      });
    }
  }
  return answered;
}

export const SCORE_HEADER = ["Complete from terms", "From question", "Together", "Mean size"];

export function scoreCells(answered: Answered[]): string[] {
  const share = (some: Answered[]): string => (some.filter(({ complete }) => complete).length / some.length).toFixed(2);
  const size = answered.reduce((sum, { answer }) => sum + answer.length, 0) / answered.length;
  return [...FORMS.map((form) => share(answered.filter((one) => one.form === form))), share(answered), size.toFixed(0)];
}

export function medianMs(answered: Answered[]): number {
  return median(answered.map(({ ms }) => ms));
}
