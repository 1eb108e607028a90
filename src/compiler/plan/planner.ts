/** The second pass: choosing how to run a lowered model. */
import type { LoweredModel } from "../tree/program.ts";
import { Plan, type PlanOptions } from "./plan.ts";

/** One optimisation. It may change how fast a model runs, and how its sums round, and nothing else. */
export interface Rule {
  readonly name: string;
  apply(plan: Plan): void;
}

/** In the order in which they are applied. */
export const RULES: readonly Rule[] = [];

export function planModel(model: LoweredModel, options: PlanOptions, without: readonly string[] | "all" = []): Plan {
  const plan = new Plan(model, options);
  for (const rule of RULES) if (without !== "all" && !without.includes(rule.name)) rule.apply(plan);
  return plan;
}
