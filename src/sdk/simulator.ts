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

export const BUILT_IN = ["steps", "seed"];

/** A setting that could change nothing is most likely misspelt. */
export function checkKnown(given: object, known: ReadonlySet<string>): void {
  const problems = Object.keys(given)
    .filter((key) => !known.has(key))
    .map((key) => {
      const hint = `${suggest(key, known)} A model's settings are those in its \`static defaults\`, or else those that it reads.`;
      return problem("E_SCENARIO_OVERRIDE", NOWHERE, `The model has no setting "${key}".`, hint);
    });
  if (problems.length > 0) throw new TeemError("input", problems);
}

const KINDS: Readonly<Record<string, string>> = { number: "a number, such as 0.5", boolean: "true or false" };

/** Text such as "0,5" or "False" would run, as NaN or as true, and give a wrong result in silence. */
function checkKinds(defaults: ModelClass["defaults"], settings: object): void {
  const problems = Object.entries(settings).flatMap(([key, value]) => {
    const kind = KINDS[typeof defaults[key]];
    if (kind === undefined || typeof value !== "string") return [];
    const message = `The setting "${key}" is given the text ${JSON.stringify(value)}.`;
    return [problem("E_SCENARIO_OVERRIDE", NOWHERE, message, `Like its default, it takes ${kind}.`)];
  });
  if (problems.length > 0) throw new TeemError("input", problems);
}

/** Refuses the keys that are not in the class's `defaults`, if those list its settings. False if they do not. */
export function checkSettings({ defaults }: ModelClass, settings: object): boolean {
  const declared = new Set([...BUILT_IN, ...Object.keys(defaults)]);
  if (declared.size === BUILT_IN.length) return false;
  checkKnown(settings, declared);
  checkKinds(defaults, settings);
  return true;
}

export function simulatorOf(modelClass: ModelClass, { threads, module, ...options }: SimulatorOptions): Simulator {
  const waiting = runners.get(modelClass) ?? new Map<number | undefined, Promise<Runner<ABMModel>>>();
  runners.set(modelClass, waiting);
  const read = new Set(BUILT_IN);

  async function replicate(request: ReplicationRequest): Promise<Replication> {
    const { seed, replication, parameters, agents, onProgress } = request;
    const config = { ...options.config, ...parameters };
    const onRead = checkSettings(modelClass, config) ? undefined : (key: string) => read.add(key);
    const starting = waiting.get(threads) ?? runnerFor(modelClass, { threads, module });
    waiting.set(threads, starting);
    const runner = await starting;
    if (waiting.get(threads) !== starting) return replicate(request);
    try {
      const run = runner.run({ ...options, config, seed, replication, onRead }, onProgress);
      if (onRead !== undefined) checkKnown(config, read);
      return run.record({ agents });
    } catch (error) {
      waiting.delete(threads);
      await runner.close();
      throw error;
    }
  }
  return { replicate };
}
