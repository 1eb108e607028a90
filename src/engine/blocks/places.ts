import type { Kept } from "../hybrid/kept.ts";
import { Chain } from "./chain.ts";
import type { Chart } from "./chart.ts";

/** The phase of an entity for which a place has been kept, and which has yet to join the queue. */
export const ADMITTED = 1;

/** The few places of one block's queue, and the entities that wait outside for one. */
export class Places implements Kept {
  taken = 0;
  private readonly chart: Chart;
  private readonly count: number;
  private readonly outside: Chain;

  constructor(chart: Chart, count: number) {
    this.chart = chart;
    this.count = count;
    this.outside = new Chain(chart.entities);
  }

  /** If there is no place, the entity's block resumes it when there is. */
  take(entity: number): boolean {
    if (this.taken === this.count) {
      this.outside.push(entity);
      return false;
    }
    this.taken++;
    return true;
  }

  free(): void {
    if (this.outside.size === 0) {
      this.taken--;
      return;
    }
    const next = this.outside.shift();
    this.chart.entities.phase[next] = ADMITTED;
    this.chart.schedule(next, 0);
  }

  state() {
    const { taken, outside } = this;
    return { taken, outside };
  }
}
