import type { Kept } from "../hybrid/kept.ts";
import type { Level } from "./level.ts";

/** Rounding over many millions of steps stays far below this share of all that has passed through. */
const IMBALANCE = 1e-6;

/** A level's statistics since they last restarted. */
export class Ledger implements Kept {
  opening = 0;
  area = 0;
  least = 0;
  greatest = 0;
  timeEmpty = 0;
  timeFull = 0;
  totalIn = 0;
  totalOut = 0;
  spilled = 0;
  unmet = 0;

  restart(value: number): void {
    this.opening = this.least = this.greatest = value;
    this.area = this.timeEmpty = this.timeFull = this.totalIn = this.totalOut = this.spilled = this.unmet = 0;
  }

  see(value: number): void {
    if (value < this.least) this.least = value;
    if (value > this.greatest) this.greatest = value;
  }

  /** Books the straight line from the level's value to `after`. */
  accrue(level: Level, elapsed: number, after: number): void {
    this.area += ((level.value + after) / 2) * elapsed;
    this.totalIn += level.inflow * elapsed;
    this.totalOut += level.outflow * elapsed;
    this.spilled += level.spilling * elapsed;
    this.unmet += level.lacking * elapsed;
    if (level.slope === 0 && level.empty) this.timeEmpty += elapsed;
    if (level.slope === 0 && level.full) this.timeFull += elapsed;
    this.see(after);
  }

  /** Whether what came in and went out explains the change from the opening value to `value`. */
  balances(value: number): boolean {
    const scale = Math.abs(this.opening) + this.totalIn + this.totalOut;
    return Math.abs(this.opening + this.totalIn - this.totalOut - value) <= IMBALANCE * Math.max(scale, 1e-6);
  }

  state() {
    const { opening, area, least, greatest, timeEmpty, timeFull, totalIn, totalOut, spilled, unmet } = this;
    return { opening, area, least, greatest, timeEmpty, timeFull, totalIn, totalOut, spilled, unmet };
  }
}
