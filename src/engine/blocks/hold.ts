import type { Watch } from "../hybrid/watch.ts";
import type { Formula, Way } from "./block.ts";
import { Chain } from "./chain.ts";
import type { Chart, Waiters } from "./chart.ts";
import { NONE } from "./entities.ts";
import { Store } from "./store.ts";

/** HOLD until a signal, or for ever if none opens it. */
export class Hold extends Store {
  protected readonly waiting: Chain;

  constructor(chart: Chart, name: string) {
    super(chart, name, "hold");
    this.waiting = new Chain(chart.entities);
  }

  enter(entity: number): Way {
    this.countIn(entity);
    this.waiting.push(entity);
    return undefined;
  }

  /** Frees all who wait now. */
  open(): void {
    while (this.waiting.size > 0) {
      const entity = this.waiting.shift();
      this.countOut(entity);
      this.chart.pass(entity, this);
    }
  }

  override state() {
    return { ...super.state(), waiting: this.waiting };
  }
}

export interface GateSettings {
  readonly test: Formula<boolean>;
  /** What the test reads that changes only at events. */
  readonly watch: Watch;
  /** Whether the test gives every entity the same answer. */
  readonly shared: boolean;
  /** For a test that also reads what drifts, the time from one look to the next, counted for each entity. */
  readonly scanInterval?: number;
}

/** HOLD until a condition. Entities leave one at a time, so that each sees what the one before it has taken. */
export class Gate extends Hold implements Waiters {
  private readonly settings: GateSettings;
  private readonly watch: Watch;
  /** The next entity to test since the last change. */
  private untested = NONE;

  constructor(chart: Chart, name: string, settings: GateSettings) {
    super(chart, name);
    this.settings = settings;
    this.watch = settings.watch;
    chart.waiters.push(this);
  }

  override enter(entity: number): Way {
    // A change that those already waiting have not yet seen is theirs first.
    const behind = this.stirred();
    const passes = !behind && this.settings.test(entity);
    super.enter(entity);
    if (passes) return this.leave(entity);
    if (this.waiting.size === 1) this.watch.note();
    this.scan(entity);
    return undefined;
  }

  override resume(entity: number): Way {
    if (this.settings.test(entity)) return this.leave(entity);
    this.scan(entity);
    return undefined;
  }

  stirred(): boolean {
    return this.waiting.size > 0 && (this.untested !== NONE || this.watch.differs());
  }

  review(): boolean {
    const { chart, watch } = this;
    chart.active = this.index;
    if (watch.differs()) {
      watch.note();
      this.untested = this.waiting.first;
    }
    while (this.untested !== NONE) {
      const entity = this.untested;
      this.untested = chart.entities.next[entity];
      if (this.settings.test(entity)) {
        chart.calendar.cancel(entity);
        chart.move(entity, this.leave(entity));
        return true;
      }
      if (this.settings.shared) this.untested = NONE;
    }
    return false;
  }

  override state() {
    return { ...super.state(), untested: this.untested };
  }

  private scan(entity: number): void {
    const { scanInterval } = this.settings;
    if (scanInterval !== undefined) this.chart.schedule(entity, scanInterval);
  }

  private leave(entity: number): Way {
    this.waiting.remove(entity);
    this.countOut(entity);
    return this.exits[0];
  }
}
