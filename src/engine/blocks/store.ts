import { Block } from "./block.ts";
import type { Chart } from "./chart.ts";
import { Gauge } from "./gauge.ts";
import { Tally } from "./tally.ts";

/** A block in which entities wait for no resource: HOLD, BATCH and MATCH. */
export abstract class Store extends Block {
  readonly storeName: string;
  readonly size = new Gauge();
  readonly stays = new Tally();

  constructor(chart: Chart, name: string, kind: string) {
    super(chart, name);
    this.storeName = `${name}_${kind}`;
  }

  override restartStatistics(now: number): void {
    super.restartStatistics(now);
    this.size.restart(now);
    this.stays.restart();
  }

  override state() {
    const { size, stays } = this;
    return { ...super.state(), size, stays };
  }

  protected countIn(entity: number): void {
    const { now } = this.chart.clock;
    this.chart.entities.since[entity] = now;
    this.size.add(now, 1);
  }

  protected countOut(entity: number): void {
    const { now } = this.chart.clock;
    this.stays.add(now - this.chart.entities.since[entity]);
    this.size.add(now, -1);
  }
}
