/** A helper thread makes the same program from the same model, over the first thread's memory. */
import type { Berth } from "../../engine/threads/crew.ts";
import type { CheckedModel } from "../../model/checked.ts";
import { loadExtensions } from "../extensions.ts";
import type { CompileOptions } from "../interface.ts";
import { lowerModel } from "../lower/model.ts";
import type { PlanOptions } from "../plan/plan.ts";
import { planModel } from "../plan/planner.ts";
import { Build } from "../run/build.ts";
import { Machine } from "../run/machine.ts";

/** Plain data, which can be posted. */
export interface Recipe {
  readonly model: Omit<CheckedModel, "locate">;
  readonly varying: readonly string[];
  readonly options: Omit<PlanOptions, "translate"> & { readonly translate: boolean };
  readonly without: CompileOptions["without"];
  /** The generated source. A helper that arrives at another stays out. */
  readonly text: string;
}

export interface Summons {
  readonly recipe: Recipe;
  readonly berth: Berth;
}

/** Serves until there has been nothing to do for a while. It runs no code of the user's, and so needs no consent. */
export async function help({ recipe, berth }: Summons): Promise<void> {
  const model: CheckedModel = { ...recipe.model, locate: (problem) => problem };
  const extensions = await loadExtensions(model, {});
  const { program } = lowerModel(model, { varying: new Set(recipe.varying), extensions });
  const translate = recipe.options.translate ? () => "a helper runs no whole tick" : undefined;
  const { source } = new Build(planModel(program, { ...recipe.options, translate }, recipe.without));
  if (source.text === recipe.text)
    new Machine(program, source, { threads: recipe.options.threads, berth }).crew?.serve();
}
