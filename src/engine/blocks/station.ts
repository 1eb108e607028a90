import { Block, type Formula, type Way } from "./block.ts";
import { Chain } from "./chain.ts";
import type { Chart } from "./chart.ts";
import { type Claimant, ordered, type Resource } from "./resource.ts";
import { Tally } from "./tally.ts";

export interface StationSettings {
  readonly resource: Resource;
  readonly duration: Formula;
  /** False: the entity carries its units on to a later release. */
  readonly releases: boolean;
  readonly quantity?: number;
  readonly priority?: Formula;
  readonly balks?: Formula<boolean>;
  readonly patience?: Formula;
  /** Told of an entity that leaves unserved. */
  readonly turnAway?: (entity: number, reason: "balk" | "renege") => void;
  readonly preempts?: boolean;
  /** What becomes of this block's interrupted service. */
  readonly onPreempt?: "resume" | "restart" | "resample";
  /** Places in the block's own queue. */
  readonly places?: number;
  /** Whether a queue with few places lies ahead, with no other place to wait on the way. */
  readonly mayBlock?: boolean;
}

/** A place has been kept for the entity, which has yet to join the queue. */
const ADMITTED = 0;
const QUEUED = 1;
const SERVED = 2;
/** Back in the queue, with `work` left to do. */
const INTERRUPTED = 3;

/** SEIZE, and a PROCESS that seizes: queue, take units, wait, and perhaps release them. */
export class Station extends Block implements Claimant {
  readonly resource: Resource;
  readonly quantity: number;
  readonly preempts: boolean;
  readonly renegeWaits = new Tally();
  balked = 0;
  preempted = 0;
  private readonly settings: StationSettings;
  private readonly duration: Formula;
  private readonly priority: Formula | undefined;
  private readonly balks: Formula<boolean> | undefined;
  private readonly patience: Formula | undefined;
  private readonly releases: boolean;
  private readonly mayBlock: boolean;
  private readonly interruptible: boolean;
  private readonly places: number;
  private placesTaken = 0;
  /** Entities that found no place. */
  private readonly outside: Chain;

  constructor(chart: Chart, name: string, settings: StationSettings) {
    super(chart, name, settings.places === undefined);
    this.settings = settings;
    this.resource = settings.resource;
    this.quantity = settings.quantity ?? 1;
    this.preempts = settings.preempts ?? false;
    this.duration = settings.duration;
    this.priority = settings.priority;
    this.balks = settings.balks;
    this.patience = settings.patience;
    this.releases = settings.releases;
    this.mayBlock = settings.mayBlock ?? false;
    this.interruptible = settings.releases && settings.resource.preemptible;
    this.places = settings.places ?? Infinity;
    this.outside = new Chain(chart.entities);
    this.resource.claimants[this.index] = this;
  }

  /** The queue that an arrival would join. */
  get queueLength(): number {
    return this.takesOver ? this.resource.queued.value : this.placesTaken;
  }

  enter(entity: number): Way {
    if (this.balks?.(entity)) {
      this.balked++;
      this.settings.turnAway?.(entity, "balk");
      return this.exits[1];
    }
    if (this.placesTaken >= this.places) {
      this.outside.push(entity);
      return undefined;
    }
    this.placesTaken++;
    return this.request(entity);
  }

  override resume(entity: number): Way {
    const { entities, holdings } = this.chart;
    if (entities.phase[entity] === ADMITTED) return this.request(entity);
    if (!this.releases) holdings.add(entity, this.resource.index, this.quantity);
    else {
      if (this.interruptible) this.resource.services.remove(entity);
      if (!this.mayBlock) this.resource.release(this.quantity);
      else {
        entities.owes[entity] = this.index;
        if (this.interruptible) this.resource.serve();
      }
    }
    return this.exits[0];
  }

  override expire(entity: number): Way {
    this.renegeWaits.add(this.chart.clock.now - this.chart.entities.since[entity]);
    this.resource.leave(entity);
    this.freePlace();
    this.resource.serve();
    this.settings.turnAway?.(entity, "renege");
    return this.exits[1];
  }

  override letGo(): void {
    this.resource.release(this.quantity);
  }

  grant(entity: number): void {
    const { chart } = this;
    const { active } = chart;
    chart.active = this.index;
    if (this.patience !== undefined) chart.dropDeadline(entity);
    chart.schedule(entity, this.begin(entity));
    chart.active = active;
  }

  interrupt(entity: number): void {
    const { entities, calendar, clock } = this.chart;
    if ((this.settings.onPreempt ?? "resume") === "resume") entities.work[entity] = calendar.keyOf(entity) - clock.now;
    entities.phase[entity] = INTERRUPTED;
    calendar.remove(entity);
    this.resource.services.remove(entity);
    this.preempted++;
  }

  override restartStatistics(): void {
    super.restartStatistics();
    this.balked = this.preempted = 0;
    this.renegeWaits.restart();
  }

  override state() {
    const { renegeWaits, balked, preempted, placesTaken, outside } = this;
    return { ...super.state(), renegeWaits, balked, preempted, placesTaken, outside };
  }

  private request(entity: number): Way {
    const { chart, resource } = this;
    const { entities } = chart;
    if (!this.takesOver) chart.takeOver(entity);
    entities.phase[entity] = QUEUED;
    entities.priority[entity] = this.priority === undefined ? 0 : ordered(this.priority(entity), "priority");
    entities.ticket[entity] = chart.ticket();
    if (resource.takeAtOnce(this.quantity)) return this.wait(entity, this.begin(entity));
    if (this.patience !== undefined) chart.setDeadline(entity, this.patience(entity));
    resource.join(entity);
    resource.serve();
    return undefined;
  }

  /** Starts or takes up the entity's service, and returns how long it lasts. */
  private begin(entity: number): number {
    const { phase, work } = this.chart.entities;
    const fresh = phase[entity] === QUEUED;
    phase[entity] = SERVED;
    if (fresh) this.freePlace();
    if (!this.interruptible) return this.duration(entity);
    this.resource.services.push(entity);
    const duration = fresh || this.settings.onPreempt === "resample" ? this.duration(entity) : work[entity];
    this.chart.entities.work[entity] = duration;
    return duration;
  }

  private freePlace(): void {
    if (this.outside.size === 0) {
      this.placesTaken--;
      return;
    }
    const next = this.outside.shift();
    this.chart.entities.phase[next] = ADMITTED;
    this.chart.pass(next, this);
  }
}
