/** The one search pipeline: plan, rank, pack. search-plans.ts makes the plans. */
import { SpecwireError } from "../model/errors.ts";
import { type AnswerBudget, packWithNotes } from "../search/pack/pack.ts";
import type { Evidence } from "../search/pack/selection.ts";
import type { Ranking } from "../search/rank/hits.ts";
import { SearchEngine, type SearchPlan } from "../search/search.ts";
import type { Call, Runtime } from "./runtime.ts";
import {
  type LibraryPlan,
  type LibraryQuery,
  type MqttQuery,
  planLibrarySearch,
  planMqttSearch,
} from "./search-plans.ts";

export type Ranked<Plan = SearchPlan> = Plan & Ranking;
export type Searched<Plan = SearchPlan> = Ranked<Plan> & { evidence: Evidence[] };

/** A budget counts characters of the finished answer, so it comes from the caller, who words that. */
type BudgetFor<Plan> = (ranked: Ranked<Plan>) => AnswerBudget;

export async function searchLibrary(
  call: Call,
  query: LibraryQuery,
  budgetFor: BudgetFor<LibraryPlan>,
): Promise<Searched<LibraryPlan>> {
  return search(call, await planLibrarySearch(call, query), budgetFor);
}

export async function searchMqtt(call: Call, query: MqttQuery, budgetFor: BudgetFor<SearchPlan>): Promise<Searched> {
  return search(call, await planMqttSearch(call, query), budgetFor);
}

/** Without packing, for a list that a person looks through. */
export async function rankLibrary(call: Call, query: LibraryQuery): Promise<Ranked<LibraryPlan>> {
  return rank(call, await planLibrarySearch(call, query));
}

async function search<Plan extends SearchPlan>(
  runtime: Runtime,
  plan: Plan,
  budgetFor: BudgetFor<Plan>,
): Promise<Searched<Plan>> {
  const ranked = await rank(runtime, plan);
  return { ...ranked, evidence: packWithNotes(ranked, budgetFor(ranked)) };
}

/** @throws in mode `semantic`, if there is no model */
async function rank<Plan extends SearchPlan>(
  { library: { semantic }, longLived }: Runtime,
  plan: Plan,
): Promise<Ranked<Plan>> {
  const ranking = await longLived.get(SearchEngine).rank(plan, semantic);
  // Only now, since a model may turn out not to load.
  const obstacle = plan.mode === "semantic" && semantic.obstacle;
  if (obstacle) throw new SpecwireError("unavailable", obstacle.message, "With `mode` bm25, no model is needed.");
  return { ...plan, ...ranking };
}
