import type { Kept } from "../hybrid/kept.ts";

/** A quantity that is constant between events, weighted by time. A value that lasts no time is no extreme. */
export class Gauge implements Kept {
  value = 0;
  private since = 0;
  private area = 0;
  private least = Infinity;
  private greatest = -Infinity;

  set(now: number, value: number): void {
    if (now > this.since) {
      const before = this.value;
      this.area += before * (now - this.since);
      this.since = now;
      if (before < this.least) this.least = before;
      if (before > this.greatest) this.greatest = before;
    }
    this.value = value;
  }

  add(now: number, change: number): void {
    this.set(now, this.value + change);
  }

  average(now: number, window: number): number {
    return window > 0 ? (this.area + this.value * (now - this.since)) / window : this.value;
  }

  get min(): number {
    return Math.min(this.least, this.value);
  }

  get max(): number {
    return Math.max(this.greatest, this.value);
  }

  restart(now: number): void {
    this.since = now;
    this.area = 0;
    this.least = Infinity;
    this.greatest = -Infinity;
  }

  state() {
    const { value, since, area, least, greatest } = this;
    return { value, since, area, least, greatest };
  }
}
