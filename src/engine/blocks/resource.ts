import type { Kept } from "../hybrid/kept.ts";
import { blockFault, type Formula } from "./block.ts";
import { Chain } from "./chain.ts";
import type { Chart } from "./chart.ts";
import { Durations } from "./durations.ts";
import { Gauge } from "./gauge.ts";
import { Line } from "./line.ts";

/** A block at which entities ask for units. */
export interface Claimant {
  readonly quantity: number;
  readonly preempts: boolean;
  /** The entity has left the queue, with its units. */
  grant(entity: number): void;
  /** The entity is losing its units in the middle of its service. */
  interrupt(entity: number): void;
}

export interface ResourceSettings {
  readonly name: string;
  readonly capacity: number;
  readonly lastFirst?: boolean;
  /** The least is served first, among equal priorities. */
  readonly rank?: Formula;
  readonly rerank?: boolean;
  /** Whether requests may differ in priority. */
  readonly prioritised?: boolean;
  /** Whether any request may interrupt a service. */
  readonly preemptible?: boolean;
}

/** Units, and the queue for them. A request is granted whole, and none overtakes the first in the queue. */
export class Resource implements Kept {
  readonly name: string;
  readonly index: number;
  readonly capacity: number;
  readonly preemptible: boolean;
  /** By the index of their blocks. */
  readonly claimants: Claimant[] = [];
  readonly busy: Gauge;
  readonly queued: Gauge;
  readonly waits = new Durations();
  /** Services that may be interrupted, in the order in which they began. */
  readonly services: Chain;
  seizes = 0;
  private readonly chart: Chart;
  private readonly lastFirst: boolean;
  private readonly rank: Formula | undefined;
  private readonly reranks: boolean;
  /** The queue is `line` if anything but the order of joining matters, else `chain`. */
  private readonly sorted: boolean;
  private readonly line = new Line();
  private readonly chain: Chain;

  constructor(chart: Chart, settings: ResourceSettings) {
    const { rank, lastFirst = false, rerank = false, prioritised = false, preemptible = false } = settings;
    this.chart = chart;
    this.busy = new Gauge(chart.clock);
    this.queued = new Gauge(chart.clock);
    this.name = settings.name;
    this.index = chart.resources.push(this) - 1;
    this.capacity = settings.capacity;
    this.preemptible = preemptible;
    this.lastFirst = lastFirst;
    this.rank = rank && ((entity) => ordered(rank(entity), "rank"));
    this.reranks = rerank;
    this.sorted = prioritised || preemptible || rank !== undefined;
    this.chain = new Chain(chart.entities);
    this.services = new Chain(chart.entities);
  }

  get waiting(): Iterable<number> {
    return this.sorted ? this.line : this.chain;
  }

  /** Takes the units if they are free and nobody waits. */
  takeAtOnce(quantity: number): boolean {
    if (this.queued.value > 0 || this.busy.value + quantity > this.capacity) return false;
    this.take(quantity, 0);
    return true;
  }

  /** Joins the queue, by the entity's `priority` and `ticket`. `serve` has to follow. */
  join(entity: number): void {
    const { entities, clock } = this.chart;
    entities.since[entity] = clock.now;
    this.queued.add(1);
    if (!this.sorted) {
      this.chain.push(entity);
      return;
    }
    const ticket = this.lastFirst ? -entities.ticket[entity] : entities.ticket[entity];
    this.line.push(entity, entities.priority[entity], this.rank?.(entity) ?? 0, ticket);
  }

  leave(entity: number): void {
    this.queued.add(-1);
    if (this.sorted) this.line.remove(entity);
    else this.chain.remove(entity);
  }

  release(units: number): void {
    this.busy.add(-units);
    this.serve();
  }

  /** Grants every request that can be granted now. */
  serve(): void {
    const { entities, clock } = this.chart;
    while (this.queued.value > 0 && (this.busy.value < this.capacity || this.preemptible)) {
      if (this.reranks && this.rank !== undefined && this.line.size > 1) this.line.rerank(this.rank);
      const entity = this.sorted ? this.line.first : this.lastFirst ? this.chain.last : this.chain.first;
      const claimant = this.claimants[entities.block[entity]];
      const lacking = this.busy.value + claimant.quantity - this.capacity;
      if (lacking > 0 && !(claimant.preempts && this.preempt(entities.priority[entity], lacking))) return;
      this.leave(entity);
      this.take(claimant.quantity, clock.now - entities.since[entity]);
      claimant.grant(entity);
    }
  }

  restartStatistics(): void {
    this.seizes = 0;
    this.busy.restart();
    this.queued.restart();
    this.waits.restart();
  }

  state() {
    const { busy, queued, waits, services, seizes, line, chain } = this;
    return { busy, queued, waits, services, seizes, line, chain };
  }

  private take(quantity: number, waited: number): void {
    this.busy.add(quantity);
    this.seizes += quantity;
    this.waits.add(waited);
  }

  /**
   * Frees `lacking` units by interrupting services of a worse priority, the worst and then the latest first, or none if
   * those would not do. Services that end in this instant are waited for.
   */
  private preempt(priority: number, lacking: number): boolean {
    const { entities, calendar, clock } = this.chart;
    const claimantOf = (entity: number) => this.claimants[entities.block[entity]];
    const victims: number[] = [];
    let ending = 0;
    let offered = 0;
    for (const entity of this.services)
      if (calendar.keyOf(entity) <= clock.now) ending += claimantOf(entity).quantity;
      else if (entities.priority[entity] > priority) {
        victims.push(entity);
        offered += claimantOf(entity).quantity;
      }
    if (ending > 0 || offered < lacking) return false;
    victims.reverse().sort((a, b) => entities.priority[b] - entities.priority[a]);
    for (let freed = 0, k = 0; freed < lacking; k++) {
      const claimant = claimantOf(victims[k]);
      freed += claimant.quantity;
      this.busy.add(-claimant.quantity);
      claimant.interrupt(victims[k]);
      this.join(victims[k]);
    }
    return true;
  }
}

/** NaN would leave the order of a queue undefined. */
export function ordered(value: number, what: string): number {
  if (Number.isNaN(value)) throw blockFault(`The entity's ${what} is NaN.`, "A queue is ordered by numbers.");
  return value;
}
