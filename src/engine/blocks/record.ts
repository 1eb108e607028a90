import type { Kept } from "../hybrid/kept.ts";
import { Gauge } from "./gauge.ts";
import { Tally } from "./tally.ts";

export type StatisticKind = "count" | "tally" | "time_between" | "time_persistent";

/** What the RECORD blocks of one name collect. */
export class UserStatistic implements Kept {
  readonly name: string;
  readonly kind: StatisticKind;
  readonly observations = new Tally();
  readonly gauge = new Gauge();
  private lastTime = NaN;

  constructor(name: string, kind: StatisticKind) {
    this.name = name;
    this.kind = kind;
  }

  record(now: number, value: number): void {
    if (this.kind === "time_persistent") this.gauge.set(now, value);
    else if (this.kind !== "time_between") this.observations.add(value);
    else {
      if (!Number.isNaN(this.lastTime)) this.observations.add(now - this.lastTime);
      this.lastTime = now;
    }
  }

  /** The sum, the mean, the mean gap or the time average. */
  value(now: number, window: number): number {
    if (this.kind === "time_persistent") return this.gauge.average(now, window);
    return this.kind === "count" ? this.observations.total : this.observations.mean;
  }

  /** As `value`, but a time-persistent statistic's present one. */
  get sample(): number {
    return this.value(0, 0);
  }

  restartStatistics(now: number): void {
    this.observations.restart();
    this.gauge.restart(now);
  }

  state() {
    const { observations, gauge, lastTime } = this;
    return { observations, gauge, lastTime };
  }
}
