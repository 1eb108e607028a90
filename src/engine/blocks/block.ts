import { Fault } from "../../problems/fault.ts";
import type { Field, Kept } from "../hybrid/kept.ts";
import type { Chart } from "./chart.ts";

/** A compiled expression, evaluated for one entity. */
export type Formula<Result = number> = (entity: number) => Result;

/** Where an entity goes next, or nothing if it stays in the block or has left the chart. */
export type Way = Link | undefined;

export class Link implements Kept {
  readonly target: Block;
  /** Entities since the run began, and before the statistics restarted. */
  count = 0;
  earlier = 0;

  constructor(target: Block) {
    this.target = target;
  }

  state() {
    const { count, earlier } = this;
    return { count, earlier };
  }
}

export abstract class Block implements Kept {
  readonly name: string;
  readonly index: number;
  /** In branch order. */
  readonly exits: Link[] = [];
  /** False where an entity may still be blocking the station that it comes from. */
  readonly takesOver: boolean;
  protected readonly chart: Chart;

  constructor(chart: Chart, name: string, takesOver = true) {
    this.chart = chart;
    this.name = name;
    this.takesOver = takesOver;
    this.index = chart.blocks.push(this) - 1;
  }

  /** Since the run began. */
  get departures(): number {
    return this.exits.reduce((sum, { count }) => sum + count, 0);
  }

  abstract enter(entity: number): Way;

  /** The entity's time in the calendar has come. */
  resume(_entity: number): Way {
    return this.exits[0];
  }

  /** The entity's deadline has come. */
  expire(_entity: number): Way {
    return undefined;
  }

  /** Gives back the units that the entity kept while it was blocked. */
  letGo(_entity: number): void {}

  /** At time 0. */
  start(): void {}

  restartStatistics(): void {
    for (const link of this.exits) link.earlier = link.count;
  }

  state(): Record<string, Field> {
    return { exits: this.exits };
  }

  /** Resumes the entity after `duration`; at once, if that is 0. */
  protected wait(entity: number, duration: number): Way {
    if (duration === 0) return this.resume(entity);
    this.chart.schedule(entity, duration);
    return undefined;
  }
}

/** A failure of a block's own rule. The run adds the block's name. */
export function blockFault(message: string, hint: string): Fault {
  return new Fault(message, hint, "E_RUN_BLOCK");
}
