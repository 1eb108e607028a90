/** A model class as commands and experiments run it. */

import type { Replication } from "../engine/replication.ts";
import { NOWHERE, problem, TeemError } from "../problems/problem.ts";
import { suggest } from "../problems/suggest.ts";
import type { ReplicationRequest, Simulator } from "../results/simulator.ts";
import { type BackendOptions, type Runner, runnerFor } from "./backends.ts";
import { ABMModel, type ModelClass } from "./model.ts";
import type { RunOptions } from "./run.ts";

export type SimulatorOptions = Pick<RunOptions, "config" | "warmup" | "locate"> & BackendOptions;

/** By number of threads. They wait between replications, without keeping the process alive. */
const runners = new WeakMap<ModelClass, Map<number | undefined, Promise<Runner<ABMModel>>>>();

export function isModelClass(value: unknown): value is ModelClass {
  return typeof value === "function" && value.prototype instanceof ABMModel;
}

/** A setting that changed nothing is most likely misspelt. */
function checkAllRead(given: object, known: ReadonlySet<string>): void {
  const problems = Object.keys(given)
    .filter((key) => !known.has(key))
    .map((key) => {
      const hint = `${suggest(key, known)} List a setting that only some runs read in the model's \`static defaults\`.`;
      return problem("E_SCENARIO_OVERRIDE", NOWHERE, `The model never read the setting "${key}".`, hint);
    });
  if (problems.length > 0) throw new TeemError("input", problems);
}

export function simulatorOf(modelClass: ModelClass, { threads, module, ...options }: SimulatorOptions): Simulator {
  const waiting = runners.get(modelClass) ?? new Map<number | undefined, Promise<Runner<ABMModel>>>();
  runners.set(modelClass, waiting);
  const known = new Set(["steps", "seed", ...Object.keys(modelClass.defaults)]);

  async function replicate(request: ReplicationRequest): Promise<Replication> {
    const { seed, replication, parameters, agents, onProgress } = request;
    const starting = waiting.get(threads) ?? runnerFor(modelClass, { threads, module });
    waiting.set(threads, starting);
    const runner = await starting;
    if (waiting.get(threads) !== starting) return replicate(request);
    const config = { ...options.config, ...parameters };
    try {
      const run = runner.run({ ...options, config, seed, replication, onRead: (key) => known.add(key) }, onProgress);
      checkAllRead(config, known);
      return run.record({ agents });
    } catch (error) {
      waiting.delete(threads);
      await runner.close();
      throw error;
    }
  }
  return { replicate };
}
