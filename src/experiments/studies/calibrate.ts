/** Fits settings to data. */
import { refusal } from "../../problems/refusal.ts";
import { type Factor, factorsOf, type Range } from "../factors.ts";
import { limitJobs, oneOf, type StudyOptions, sampling, wholeNumber } from "../options.ts";
import type { Settings, Study, Subject } from "../study.ts";
import { abcStudy } from "./abc.ts";
import { leastSquaresStudy } from "./least-squares.ts";
import { type Observations, observationsOf, samplingSettings } from "./observations.ts";

const METHODS = ["least-squares", "abc"] as const;
const POINTS_PER_FACTOR = 1000;
const USUAL_PARTICLES = 500;
const SIMULATIONS_PER_PARTICLE = 100;

export interface CalibrateOptions extends StudyOptions {
  /** Columns by name. */
  readonly data: Readonly<Record<string, ArrayLike<number>>>;
  /** The column of times, in the model's unit and from its start. */
  readonly time: string;
  /** By series, the column that it should follow. */
  readonly match: Readonly<Record<string, string>>;
  /** By path, the range to search. For "abc" it is the uniform prior. */
  readonly fit: Readonly<Record<string, Range>>;
  /** Default: "least-squares". */
  readonly method?: (typeof METHODS)[number];
  /** For "abc", the size of the posterior sample. */
  readonly samples?: number;
  /** The most points to try. */
  readonly budget?: number;
}

export interface CalibratePlan {
  readonly method: (typeof METHODS)[number];
  readonly seed: number;
  readonly replications: number;
  /** Use one replication instead, if the model turns out to have no randomness. */
  readonly mayBeExact: boolean;
  readonly factors: readonly Factor[];
  readonly observations: Observations;
  /** Applied at every point. */
  readonly settings: Settings;
  readonly samples: number;
  readonly budget: number;
}

export interface Calibration {
  readonly method: CalibratePlan["method"];
  /** By path: the best value, or the posterior mean. */
  readonly fit: Readonly<Record<string, number>>;
  /** The root mean square distance from the data: the fit's, or the largest in the posterior sample. */
  readonly distance: number;
}

export async function planCalibration(subject: Subject, options: CalibrateOptions): Promise<CalibratePlan> {
  const method = oneOf("method", options.method ?? "least-squares", METHODS);
  const isAbc = method === "abc";
  const { seed, replications } = sampling(subject, isAbc ? { replications: 1, ...options } : options, true);
  if (isAbc && replications > 1)
    throw refusal("E_USAGE", "ABC runs each point once, on random numbers of its own.", "Raise --samples instead.");
  const observations = observationsOf(options.data ?? {}, options.time, options.match ?? {});
  const settings = samplingSettings(subject, observations);
  await subject.validate(settings);
  const factors = await factorsOf(subject, "fit", options.fit);
  const listed = factors.find((factor) => "choices" in factor);
  if (listed)
    throw refusal("E_USAGE", `"${listed.path}" can only be fitted over a range.`, `Write ${listed.path}=LO:HI.`);
  const samples = wholeNumber("samples", options.samples ?? USUAL_PARTICLES, 10);
  const usualBudget = isAbc ? SIMULATIONS_PER_PARTICLE * samples : POINTS_PER_FACTOR * factors.length;
  const budget = wholeNumber("budget", options.budget ?? usualBudget, isAbc ? 2 * samples : 1);
  limitJobs(budget * replications);
  const mayBeExact = options.replications === undefined;
  return {
    method,
    seed,
    replications,
    mayBeExact,
    factors,
    observations,
    settings,
    samples,
    budget,
  };
}

export function calibrationStudy(plan: CalibratePlan): Study<Calibration> {
  return plan.method === "abc" ? abcStudy(plan) : leastSquaresStudy(plan);
}
