/** Finds the settings of least cost: a Latin hypercube over the whole space, then CMA-ES from its best point. */
import type { Outcome } from "../results/outcome.ts";
import { type Factor, settingsAt } from "./factors.ts";
import { Draws } from "./numerics/draws.ts";
import { Evolution } from "./numerics/evolution.ts";
import { latinHypercube } from "./numerics/latin-hypercube.ts";
import type { Matrix } from "./numerics/vectors.ts";
import { type Harvest, runPoints, type Settings, type Steps } from "./study.ts";

/** As a share of each range. */
const PRECISION = 1e-6;
const SCAN_POINTS_PER_FACTOR = 25;
/** Generations in a row that bring no untried point, after which a search of few levels is over. */
const PATIENCE = 20;

export interface SearchPlan {
  readonly seed: number;
  readonly replications: number;
  readonly factors: readonly Factor[];
  /** Applied at every point. */
  readonly settings?: Settings;
  /** The most points to try. */
  readonly budget: number;
}

export interface Trial {
  readonly settings: Settings;
  /** Infinity where there is none. */
  readonly cost: number;
  readonly outcomes: Iterable<Outcome>;
}

/** Every point runs on the same replications, so that two differ by their settings and not by luck. */
export async function* search(
  { seed, replications, factors, settings: fixed, budget }: SearchPlan,
  harvest: Harvest,
  costOf: (outcomes: Iterable<Outcome>) => number,
): Steps<{ best: Trial; trials: Trial[]; settled: boolean }> {
  const trials = new Map<string, Trial>();

  async function* evaluate(places: Matrix): Steps<number[]> {
    const asked = places.map((shares) => settingsAt(factors, shares));
    const keys = asked.map((settings) => JSON.stringify(settings));
    const untried = [...new Map(keys.map((key, at) => [key, asked[at]]))]
      .filter(([key]) => !trials.has(key))
      .slice(0, budget - trials.size);
    const points = untried.map(([, settings]) => ({ settings: { ...fixed, ...settings }, seed, firstRun: 0 }));
    const results = yield* runPoints(points, { replications, harvest, budget: budget * replications });
    for (const [at, [key, settings]] of untried.entries()) {
      const cost = costOf(results[at]);
      trials.set(key, { settings, cost: Number.isNaN(cost) ? Infinity : cost, outcomes: results[at] });
    }
    return keys.map((key) => trials.get(key)?.cost ?? Infinity);
  }

  const draws = new Draws(seed, "search");
  const scanned = Math.min(SCAN_POINTS_PER_FACTOR * factors.length, Math.ceil(budget / 3));
  const placeAt = latinHypercube(scanned, factors.length, draws);
  const scan = yield* evaluate(Array.from({ length: scanned }, (_, index) => placeAt(index)));
  const evolution = new Evolution(placeAt(scan.indexOf(Math.min(...scan))), draws);
  let idle = 0;
  while (trials.size < budget && evolution.spread > PRECISION && idle < PATIENCE) {
    const before = trials.size;
    const costs = yield* evaluate(evolution.ask());
    evolution.tell(costs);
    const isFlat = costs.every((cost) => cost === costs[0]);
    idle = trials.size === before || isFlat ? idle + 1 : 0;
  }
  const tried = [...trials.values()];
  const best = tried.reduce((least, trial) => (trial.cost < least.cost ? trial : least));
  return { best, trials: tried, settled: trials.size < budget };
}
