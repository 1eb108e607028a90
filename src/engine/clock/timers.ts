import { Fault } from "../../problems/fault.ts";
import type { Batch } from "../agents/batch.ts";
import type { Lane } from "../agents/lane.ts";
import type { Stateful } from "../memory/saved.ts";
import { Calendar, Entries } from "./calendar.ts";
import type { Clock } from "./clock.ts";

/** What a lane of deadlines holds for an agent that waits in no calendar. A real deadline is never negative. */
export const SPENT = -1;
export const DUE = -2;
/** Entered during a synchronous tick; armed when the tick ends. */
export const UNARMED = -3;

/**
 * The agents that wait on one timeout, rate or hazard. Each has a deadline in exposure: the integral over time of a
 * rate that all of them share, which for a timeout is 1. A change of that rate therefore moves nobody's deadline
 * (Anderson, "A modified next reaction method for simulating chemical systems", 2007).
 */
export class Timer implements Stateful<Float64Array> {
  readonly lane: Lane<Float64Array>;
  /** What `Batch` calls this timer's transition. */
  readonly trigger: number;
  changed = false;
  private readonly timers: Timers;
  private readonly position: number;
  private readonly calendar: Calendar;
  private readonly firstRate: number;
  private rate = 0.5;
  private exposure = 0.5;
  private since = 0.5;
  /** An entry is left behind when its agent moves on. Past this size those are cleared out. */
  private crowded = 0;

  constructor(timers: Timers, trigger: number, lane: Lane<Float64Array>, rate: number) {
    this.timers = timers;
    this.position = timers.all.push(this) - 1;
    this.calendar = new Calendar(timers.entries);
    this.trigger = trigger;
    this.lane = lane;
    this.firstRate = rate;
  }

  exposureNow(): number {
    return this.exposure + this.rate * (this.timers.clock.now - this.since);
  }

  setRate(rate: number): void {
    if (rate === this.rate) return;
    if (!(rate >= 0 && rate < Infinity)) badRate(rate);
    this.exposure = this.exposureNow();
    this.since = this.timers.clock.now;
    this.rate = rate;
    this.touch();
  }

  /** For an agent that fires when its own `weight` times the exposure has grown by `threshold`. */
  deadlineFor(threshold: number, weight: number): number {
    if (Number.isNaN(weight)) badRate(weight);
    return weight > 0 ? this.exposureNow() + threshold / weight : Infinity;
  }

  /** Takes note of the deadline that has just been written to the agent's lane. */
  watch(agent: number): void {
    const deadline = this.lane.values[agent];
    if (deadline === Infinity) return;
    if (this.calendar.size > this.crowded) this.clearOut();
    this.calendar.add(deadline, agent);
    this.touch();
  }

  /**
   * Changes an agent's own factor of a hazard, keeping what is left of its draw. While that factor is 0 the agent
   * waits in no calendar, and `weights` holds minus what is left.
   */
  reweigh(agent: number, weights: Float64Array, weight: number): void {
    const before = weights[agent];
    if (before > 0 ? weight === before : weight === 0) return;
    if (!(weight >= 0 && weight < Infinity)) badRate(weight);
    const { values } = this.lane;
    const exposure = this.exposureNow();
    const left = before > 0 ? Math.max(0, values[agent] - exposure) * before : -before;
    weights[agent] = weight > 0 ? weight : -left;
    values[agent] = weight > 0 ? exposure + left / weight : SPENT;
    if (weight > 0) this.watch(agent);
  }

  /** When a deadline is reached if the rate stays as it is. */
  timeOf(deadline: number): number {
    return this.rate > 0 ? this.since + (deadline - this.exposure) / this.rate : Infinity;
  }

  /** Drops abandoned entries from the front, and tells `Timers` when the first real one is due. */
  refresh(): void {
    const { calendar, timers } = this;
    this.changed = false;
    let due = Infinity;
    for (; calendar.size > 0; calendar.dropFirst()) {
      const entry = calendar.first();
      if (!this.holds(entry)) continue;
      due = this.timeOf(timers.entries.keys[entry]);
      break;
    }
    timers.setDue(this.position, due);
  }

  /** Whether the agent that `refresh` found still waits. */
  get current(): boolean {
    return this.holds(this.calendar.first());
  }

  /** Takes out the agent that `refresh` found. */
  expire(): number {
    const agent = this.timers.entries.fields[2 * this.calendar.first()];
    this.lane.values[agent] = DUE;
    this.calendar.dropFirst();
    this.refresh();
    return agent;
  }

  reset(): void {
    this.rate = this.firstRate;
    this.exposure = this.since = 0;
    this.changed = false;
    this.crowded = 2 * this.lane.roster.initial + 1024;
    this.calendar.reset();
  }

  save(): Float64Array {
    return Float64Array.of(this.rate, this.exposure, this.since);
  }

  /** Follows the lane's own `restore`. */
  restore(saved: Float64Array): void {
    [this.rate, this.exposure, this.since] = saved;
    for (const agent of this.lane.agents()) if (this.lane.values[agent] >= 0) this.watch(agent);
  }

  private touch(): void {
    if (this.changed) return;
    this.changed = true;
    this.timers.touched(this.position);
  }

  private holds(entry: number): boolean {
    const { keys, fields } = this.timers.entries;
    const agent = fields[2 * entry];
    return this.lane.values[agent] === keys[entry] && this.lane.includes(agent);
  }

  private clearOut(): void {
    this.calendar.filter((entry) => this.holds(entry));
    this.crowded = Math.max(this.crowded, 2 * this.calendar.size);
  }
}

function badRate(rate: number): never {
  throw new Fault(`A rate came to ${rate}`, "A rate is a finite number, 0 or more.");
}

/** Finds which of some timers is due first, by a tournament. */
export class Timers {
  readonly all: Timer[] = [];
  readonly entries: Entries;
  readonly clock: Clock;
  private readonly leaves: number;
  private readonly due: Float64Array;
  /** The winner at each node; node 1 is the root, and timer k is node `leaves + k`. */
  private readonly winners: Int32Array;
  private readonly changed: Int32Array;
  private changedCount = 0;

  constructor(clock: Clock, count: number, expectedEntries: number) {
    this.clock = clock;
    this.entries = new Entries(expectedEntries);
    this.leaves = 1 << (32 - Math.clz32(count - 1));
    this.due = new Float64Array(this.leaves);
    this.winners = new Int32Array(2 * this.leaves);
    this.changed = new Int32Array(count);
  }

  /** May lie just before now, by rounding. */
  nextTime(): number {
    while (this.changedCount > 0) this.all[this.changed[--this.changedCount]].refresh();
    for (;;) {
      const first = this.winners[1];
      if (this.due[first] === Infinity || this.all[first].current) return this.due[first];
      this.all[first].refresh();
    }
  }

  /** Moves all that is due now into a batch. */
  collect(batch: Batch): void {
    const { due, winners } = this;
    const { now } = this.clock;
    while (this.changedCount > 0) this.all[this.changed[--this.changedCount]].refresh();
    while (due[winners[1]] <= now) {
      const timer = this.all[winners[1]];
      if (timer.current) batch.add(timer.trigger, timer.lane.roster.offset + timer.expire());
      else timer.refresh();
    }
  }

  touched(position: number): void {
    this.changed[this.changedCount++] = position;
  }

  setDue(position: number, time: number): void {
    const { due, winners } = this;
    due[position] = time;
    for (let node = (this.leaves + position) >> 1; node > 0; node >>= 1)
      winners[node] = winners[2 * node + +(due[winners[2 * node + 1]] < due[winners[2 * node]])];
  }

  reset(): void {
    const { leaves, winners } = this;
    this.due.fill(Infinity);
    for (let node = 2 * leaves - 1; node > 0; node--) winners[node] = node < leaves ? winners[2 * node] : node - leaves;
    this.changedCount = 0;
    this.entries.reset();
  }
}
