/** The unit of work that a thread or a machine is given: neighbouring jobs of one batch, as plain data. */
import type { Saved } from "../engine/memory/saved.ts";
import { type Problem, TeemError } from "../problems/problem.ts";
import { type Outcome, outcomeOf } from "../results/outcome.ts";
import { packChunk } from "./chunk.ts";
import { harvester, positionOfKpi } from "./harvest.ts";
import type { Span } from "./store.ts";
import type { Batch, Harvest, Point, Subject } from "./study.ts";

export interface Task extends Span {
  readonly harvest: Harvest;
  readonly points: readonly (Point & { readonly replications: number })[];
}

export interface Failure {
  readonly job: number;
  readonly stage: TeemError["stage"];
  readonly problems: readonly Problem[];
}

/** `base` is the number of the batch's first job. */
export function taskOf(batch: Batch, base: number, { from, to }: Span): Task {
  const points: Task["points"][number][] = [];
  for (let job = from; job < to; ) {
    const skipped = (job - base) % batch.replications;
    const { settings, seed, firstRun } = batch.pointAt(Math.floor((job - base) / batch.replications));
    const replications = Math.min(batch.replications - skipped, to - job);
    points.push({ settings, seed, firstRun: firstRun + skipped, replications });
    job += replications;
  }
  return { from, to, harvest: batch.harvest, points };
}

/** The task's packed outcomes, or its first failure. */
export async function runTask(
  subject: Subject,
  { from, harvest, points }: Task,
  onProgress?: (share: number) => void,
): Promise<Uint8Array<ArrayBuffer> | Failure> {
  const narrow = harvester(harvest);
  const outcomes: Outcome[] = [];
  let snapshot: Saved | undefined;
  const keep = (saved: Saved) => {
    snapshot = saved;
  };
  const { agents } = harvest;
  const onEnd = harvest.snapshot ? keep : undefined;
  const until = harvest.match?.times.at(-1);
  try {
    for (const { settings, seed, firstRun, replications } of points) {
      const simulator = await subject.simulator(settings);
      for (let replication = firstRun; replication < firstRun + replications; replication++) {
        const finished = await simulator.replicate({ seed, replication, agents, until, onEnd, onProgress });
        const outcome = outcomeOf(narrow(finished), outcomes.at(-1)?.shape);
        if (outcomes.length === 0)
          for (const { kpi, path } of harvest.expected ?? []) positionOfKpi(outcome.shape, kpi, path);
        outcomes.push(snapshot ? { ...outcome, snapshot } : outcome);
      }
    }
  } catch (error) {
    if (!(error instanceof TeemError)) throw error;
    const problems = error.problems.map((each) => (each.path && !each.file ? subject.locate(each) : each));
    return { job: from + outcomes.length, stage: error.stage, problems };
  }
  return packChunk(from, outcomes);
}
