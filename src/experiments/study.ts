/**
 * A study says what to run and draws conclusions. It runs nothing itself: it yields batches and is handed their
 * outcomes, so the same study serves one thread, a pool, a queue, a resumed command and a merge of shards.
 */
import type { Assertion, Parameter, Scenario } from "../model/checked.ts";
import type { Problem } from "../problems/problem.ts";
import type { Outcome } from "../results/outcome.ts";
import type { Findings } from "../results/results.ts";
import type { Simulator } from "../results/simulator.ts";

/** Values by path, as `--set` gives them. */
export type Settings = Readonly<Record<string, unknown>>;

/** The model under study, with the user's own settings applied. */
export interface Subject {
  readonly kind: "json" | "sdk";
  readonly seed: number;
  readonly replications: number;
  /** Infinity when the model states none. */
  readonly timeLimit: number;
  readonly parameters: readonly Parameter[];
  readonly scenarios: readonly Scenario[];
  readonly assertions: readonly Assertion[];
  readonly problems: readonly Problem[];
  /** Adds the file, line and excerpt of a problem's path. */
  locate(problem: Problem): Problem;
  /** Throws a `TeemError` if the model refuses these further settings. Compiles and runs nothing. */
  validate(settings: Settings): Promise<void>;
  simulator(settings: Settings): Promise<Simulator>;
}

export interface Point {
  readonly settings: Settings;
  readonly seed: number;
  /** The number of the point's first replication. */
  readonly firstRun: number;
}

/** What to keep of each replication. By default: the summaries. */
export interface Harvest {
  /** These KPIs alone, in this order. */
  readonly kpis?: readonly string[];
  /** These samples alone: for each time, a value of each series. */
  readonly match?: { readonly series: readonly string[]; readonly times: readonly number[] };
  /** Replications numbered below this also keep their samples. */
  readonly sampledRuns?: number;
  /** KPIs that will be read later, each with the place that names it. A missing one fails the first job. */
  readonly expected?: readonly { readonly kpi: string; readonly path: string }[];
  readonly agents?: boolean;
  readonly snapshot?: boolean;
}

/** Its jobs are numbered point by point: job `point * replications + replication`. */
export interface Batch {
  readonly points: number;
  readonly replications: number;
  readonly harvest: Harvest;
  /** For a study of several batches, how many jobs it takes at most. */
  readonly budget?: number;
  pointAt(point: number): Point;
}

/** The outcomes of a batch's jobs from `from` up to `to`, in order. They may be read many times. */
export type Outcomes = (from: number, to: number) => Iterable<Outcome>;

export type Steps<Result> = AsyncGenerator<Batch, Result, Outcomes>;

export type Study<Extra = unknown> = Steps<Findings<Extra>>;

/** Runs `replications` of each point, and returns each point's outcomes. */
export async function* runPoints(
  points: readonly Point[],
  batch: Omit<Batch, "points" | "pointAt">,
): Steps<Iterable<Outcome>[]> {
  const outcomes = yield { ...batch, points: points.length, pointAt: (point) => points[point] };
  return points.map((_, point) => outcomes(point * batch.replications, (point + 1) * batch.replications));
}
