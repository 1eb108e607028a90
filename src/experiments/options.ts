/** What all studies ask of their options. */
import { LIMITS, limitMessage } from "../problems/limits.ts";
import { refusal } from "../problems/refusal.ts";
import { suggest } from "../problems/suggest.ts";
import type { Subject } from "./study.ts";

export interface StudyOptions {
  /** Default: the model's, else 0. */
  readonly seed?: number;
  readonly replications?: number;
}

/** What a study takes when neither the model nor the user asks for more than one, and it needs an interval. */
const ENOUGH_REPLICATIONS = 10;

export function wholeNumber(option: string, value: number, least: number): number {
  if (Number.isSafeInteger(value) && value >= least) return value;
  throw refusal("E_USAGE", `"${option}" must be a whole number, at least ${least}; it is ${value}.`);
}

export function oneOf<Choice extends string>(option: string, value: Choice, choices: readonly Choice[]): Choice {
  if (choices.includes(value)) return value;
  throw refusal("E_USAGE", `"${option}" cannot be "${value}".`, suggest(String(value), choices));
}

export function limitJobs(jobs: number): void {
  if (jobs > LIMITS.replications.most) throw refusal("E_LIMIT", limitMessage("replications", jobs), "Split the study.");
}

export function sampling(subject: Subject, options: StudyOptions, needsIntervals = false) {
  const usual = needsIntervals && subject.replications === 1 ? ENOUGH_REPLICATIONS : subject.replications;
  return {
    seed: wholeNumber("seed", options.seed ?? subject.seed, 0),
    replications: wholeNumber("replications", options.replications ?? usual, 1),
  };
}
