import type { Replication } from "../engine/replication.ts";
import { Fault } from "../problems/fault.ts";
import { TeemError } from "../problems/problem.ts";
import { refusal } from "../problems/refusal.ts";
import { checkSynchronous, shown } from "./arguments.ts";
import { runError } from "./failure.ts";
import type { ABMModel, ModelClass } from "./model.ts";
import { replicationOf } from "./results.ts";
import { type Circumstances, World } from "./world.ts";

/** What `setup` is given. The run itself reads `steps` and `seed`. */
export type Config = Readonly<Record<string, unknown>>;

export interface RunOptions extends Partial<Circumstances> {
  readonly config: Config;
  /** Samples before this time are left out of averages and extremes. */
  readonly warmup?: number;
  /** Told of each key of `config` that the model reads. */
  readonly onRead?: (key: string) => void;
}

let worldForNextModel: World | undefined;

/** A model's constructor takes no arguments, yet its field initialisers may need the seed. */
export function takeWorld(): World {
  const world = worldForNextModel ?? new World({ seed: 0, replication: 0 });
  worldForNextModel = undefined;
  return world;
}

function wholeSetting(name: string, value: unknown, hint: string): number {
  if (typeof value === "number" && Number.isSafeInteger(value) && value >= 0) return value;
  const message =
    value === undefined
      ? `The run has no ${name}.`
      : `The ${name} must be a whole number, 0 or more, not ${shown(value)}.`;
  throw refusal("E_SIMULATION", message, hint);
}

/** One run of a model's lifecycle, a step at a time. */
export class Run<Model extends ABMModel = ABMModel> {
  readonly model: Model;
  readonly steps: number;
  private readonly world: World;
  private readonly warmup: number;
  private finished = false;

  /** Runs `init` and `setup`. */
  constructor(modelClass: ModelClass<Model>, { config: given, warmup = 0, onRead, ...circumstances }: RunOptions) {
    const config = { ...modelClass.defaults, ...given };
    const stepsHint = "Give config.steps (--set steps=100), or give the model `static defaults = { steps: 100 }`.";
    this.steps = wholeSetting("number of steps", config.steps, stepsHint);
    const seed = wholeSetting("seed", circumstances.seed ?? config.seed ?? 0, "Each seed gives a different run.");
    const replication = wholeSetting("replication", circumstances.replication ?? 0, "Replications count from 0.");
    this.warmup = warmup;
    this.world = new World({ ...circumstances, seed, replication });
    worldForNextModel = this.world;
    this.model = this.attempt(() => new modelClass());
    this.attempt(() => this.prepare(watched({ ...config, seed }, onRead)));
  }

  get tick(): number {
    return this.world.tick;
  }

  get ended(): boolean {
    return this.finished;
  }

  /** Runs one step with its hooks and guardrails, and after the last one `done`. Does nothing once the run has ended. */
  step(): void {
    if (this.world.failure !== undefined) throw this.world.failure;
    if (!this.finished) this.attempt(() => this.advance());
  }

  /** The results so far. */
  record({ agents = false }: { readonly agents?: boolean } = {}): Replication {
    return replicationOf(this.world, this.warmup, agents);
  }

  private prepare(config: Config): void {
    const { model, world } = this;
    if (typeof model.step !== "function")
      throw new Fault("The model has no step method.", "It says what happens in one tick.");
    checkSynchronous("init", model.init());
    world.stage = "setup";
    world.hooks._emit("beforeSetup", model);
    checkSynchronous("setup", model.setup(config));
    for (const { source, target } of world.links.types.all) for (const end of [source, target]) world.census.table(end);
    world.hooks._emit("afterSetup", model);
    this.finishIfDue();
  }

  private advance(): void {
    const { model, world } = this;
    world.stage = "step";
    world.phasesInStep = 0;
    world.sentBeforeStep = world.post.sent;
    world.hooks._emit("beforeStep", model);
    checkSynchronous("step", model.step());
    if (world.failure !== undefined) return;
    world.tick++;
    world.stage = "the hooks and guardrails";
    world.hooks._emit("afterStep", model);
    world.guardrails._check();
    if (world.post.isEmpty) world.census.releaseSlots();
    this.finishIfDue();
  }

  private finishIfDue(): void {
    const { model, world } = this;
    if (world.tick < this.steps && !world.stopRequested) return;
    world.stage = "done";
    checkSynchronous("done", model.done());
    world.leaveTeam();
    this.finished = true;
  }

  private attempt<Result>(work: () => Result): Result {
    const { world } = this;
    try {
      const result = work();
      if (world.failure === undefined) return result;
    } catch (error) {
      worldForNextModel = undefined;
      world.fail(error instanceof TeemError ? error : runError(world.problemOf(error, `In ${world.stage}`), error));
    }
    throw world.failure;
  }
}

function watched(config: Config, onRead: ((key: string) => void) | undefined): Config {
  if (onRead === undefined) return config;
  return new Proxy(config, {
    get(target, key) {
      if (typeof key === "string") onRead(key);
      return Reflect.get(target, key);
    },
  });
}
