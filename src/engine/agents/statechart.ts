import type { Clock } from "../clock/clock.ts";
import type { Census } from "./census.ts";

const NO_STATE = -1;

/** How a type's states nest. States are positions in the declared list; an agent's own state is the number of a leaf. */
export interface Nesting {
  readonly levels: number;
  /** For each leaf, the state that holds it at each level, outermost first; -1 below the leaf itself. */
  readonly paths: Int32Array;
  /** For each state, the leaf that is entered by default. */
  readonly defaults: Int32Array;
  /** For each state, its place among those whose history is kept; else -1. */
  readonly remembered: Int32Array;
  readonly rememberedCount: number;
}

/** Takes agents across the borders of states, keeping the census and the histories. */
export class Statechart {
  private readonly clock: Clock;
  private readonly census: Census;
  private readonly nesting: Nesting;
  private readonly levels: number;
  private readonly paths: Int32Array;
  /** For each agent and level, when it entered that state. */
  private readonly entered: Float64Array;
  /** For each agent and remembered state, one more than the leaf from which it last left it. */
  private readonly history: Int32Array;

  constructor(clock: Clock, census: Census, nesting: Nesting, entered: Float64Array, history: Int32Array) {
    this.clock = clock;
    this.census = census;
    this.nesting = nesting;
    this.levels = nesting.levels;
    this.paths = nesting.paths;
    this.entered = entered;
    this.history = history;
  }

  /** A birth is no entry. */
  bear(agent: number, leaf: number): void {
    const { levels, paths } = this;
    const { rememberedCount } = this.nesting;
    for (let k = 0; k < rememberedCount; k++) this.history[agent * rememberedCount + k] = 0;
    for (let level = 0; level < levels && paths[leaf * levels + level] !== NO_STATE; level++) {
      this.entered[agent * levels + level] = this.clock.now;
      this.census.change(paths[leaf * levels + level], 1);
    }
  }

  remove(agent: number, leaf: number): void {
    const { levels, paths } = this;
    for (let level = 0; level < levels && paths[leaf * levels + level] !== NO_STATE; level++) {
      this.census.noteStay(paths[leaf * levels + level], this.entered[agent * levels + level]);
      this.census.change(paths[leaf * levels + level], -1);
    }
  }

  /** Leaves every state from `level` inwards, and enters those that hold the new leaf. The count of one in both does not dip. */
  move(agent: number, fromLeaf: number, toLeaf: number, level: number): void {
    const { levels, paths, census, entered } = this;
    for (; level < levels; level++) {
      const from = paths[fromLeaf * levels + level];
      const to = paths[toLeaf * levels + level];
      if (from !== NO_STATE) census.noteStay(from, entered[agent * levels + level]);
      if (to !== NO_STATE) census.noteEntry(to);
      entered[agent * levels + level] = this.clock.now;
      if (from === to) continue;
      if (from !== NO_STATE) census.change(from, -1);
      if (to !== NO_STATE) census.change(to, 1);
    }
  }

  /** Notes the leaf in the history of each state that is being left, from `level` inwards. */
  remember(agent: number, leaf: number, level: number): void {
    const { remembered, rememberedCount } = this.nesting;
    for (; level < this.levels && this.paths[leaf * this.levels + level] !== NO_STATE; level++) {
      const place = remembered[this.paths[leaf * this.levels + level]];
      if (place >= 0) this.history[agent * rememberedCount + place] = leaf + 1;
    }
  }

  /** The leaf in which the composite `state`, at `level`, resumes. */
  recall(agent: number, state: number, level: number, deep: boolean): number {
    const { remembered, rememberedCount, defaults } = this.nesting;
    const leaf = this.history[agent * rememberedCount + remembered[state]] - 1;
    if (leaf < 0) return defaults[state];
    return deep ? leaf : defaults[this.paths[leaf * this.levels + level + 1]];
  }
}
