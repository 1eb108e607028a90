/** Calibration that brings the mean over replications closest to the data. */
import { NOWHERE, type Problem, problem } from "../../problems/problem.ts";
import { refusal } from "../../problems/refusal.ts";
import { frameOf } from "../../results/frames.ts";
import { interval } from "../../results/intervals.ts";
import { Moments } from "../../results/moments.ts";
import type { Outcome } from "../../results/outcome.ts";
import { type Factor, settingsAt } from "../factors.ts";
import { search } from "../search.ts";
import { type Harvest, runPoints, type Steps, type Study } from "../study.ts";
import type { CalibratePlan, Calibration } from "./calibrate.ts";
import { calibrationFrame, squaredError } from "./observations.ts";

/** As a share of a range. */
const NEAR_EDGE = 1e-3;

function tally(outcomes: Iterable<Outcome>): Moments[] {
  let cells: Moments[] | undefined;
  for (const { values } of outcomes) {
    cells ??= Array.from(values, () => new Moments());
    for (const [at, moments] of cells.entries()) moments.add(values[at]);
  }
  return cells ?? [];
}

/** Whether all replications agree, at three points across the ranges. */
async function* isExact(
  { seed, replications, factors, settings, budget }: CalibratePlan,
  harvest: Harvest,
): Steps<boolean> {
  const points = [0.1, 0.5, 0.9].map((share) => {
    const shares = factors.map(() => share);
    return { settings: { ...settings, ...settingsAt(factors, shares) }, seed, firstRun: 0 };
  });
  const results = yield* runPoints(points, { replications, harvest, budget: budget * replications });
  return results.flatMap(tally).every(({ variance }) => variance === 0);
}

function edgeWarnings(factors: readonly Factor[], fit: Calibration["fit"]): Problem[] {
  return factors.flatMap((factor) => {
    if ("choices" in factor) return [];
    const { path, min, max } = factor;
    if (Math.min(fit[path] - min, max - fit[path]) > NEAR_EDGE * (max - min)) return [];
    return problem("W_FIT_EDGE", NOWHERE, `The fit of "${path}" lies at an end of its range.`, "Widen the range.");
  });
}

export async function* leastSquaresStudy(plan: CalibratePlan): Study<Calibration> {
  const { method, seed, factors, observations } = plan;
  const harvest = { match: { series: observations.series, times: observations.times } };
  const replications = plan.mayBeExact && (yield* isExact(plan, harvest)) ? 1 : plan.replications;
  const { best, settled } = yield* search({ ...plan, replications }, harvest, (outcomes) =>
    squaredError(
      observations,
      tally(outcomes).map(({ mean }) => mean),
    ),
  );
  if (best.cost === Infinity)
    throw refusal("E_SERIES", "A matched series has no value at some time, at every point that was tried.");

  const fit = Object.fromEntries(factors.map(({ path }) => [path, Number(best.settings[path])]));
  const fitted = tally(best.outcomes);
  const frames = () => [
    frameOf("fit", ["Factor", "Value"], Object.entries(fit)),
    calibrationFrame(observations, (at) => interval(fitted[at])),
  ];
  const problems = edgeWarnings(factors, fit);
  if (!settled)
    problems.push(problem("W_FIT_BUDGET", NOWHERE, "The search had not settled when it ended.", "Raise --budget."));
  const distance = Math.sqrt(best.cost / observations.values.length);
  return { seed, replications, method, fit, distance, kpis: {}, frames, problems };
}
