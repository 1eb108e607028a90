import type { Clock } from "../clock/clock.ts";
import type { Stateful } from "../memory/saved.ts";

const AREA = 0;
const SINCE = 1;
const LEAST = 2;
const GREATEST = 3;
const ENTRIES = 4;
const SOJOURN = 5;
const STAYS = 6;
const DROPPED = 7;
const FIGURES = 8;

export const CENSUS_COLUMNS = ["Avg Count", "Min", "Max", "Final", "Entries", "Avg Sojourn", "Dropped Messages"];

type SavedCensus = { counts: Int32Array; figures: Float64Array };

/** How many agents of a population are in each declared state, and the statistics of that. */
export class Census implements Stateful<SavedCensus> {
  readonly counts: Int32Array;
  /** The counts at the start of the synchronous tick under way, and after them the population's size. */
  readonly held: Int32Array;
  private readonly figures: Float64Array;
  private readonly clock: Clock;
  private holding = false;

  constructor(clock: Clock, states: number) {
    this.clock = clock;
    this.counts = new Int32Array(states);
    this.held = new Int32Array(states + 1);
    this.figures = new Float64Array(states * FIGURES);
  }

  change(state: number, by: number): void {
    const { counts, figures } = this;
    const { now } = this.clock;
    const at = state * FIGURES;
    figures[at + AREA] += counts[state] * (now - figures[at + SINCE]);
    figures[at + SINCE] = now;
    const count = counts[state] + by;
    counts[state] = count;
    if (this.holding) return;
    if (count < figures[at + LEAST]) figures[at + LEAST] = count;
    if (count > figures[at + GREATEST]) figures[at + GREATEST] = count;
  }

  noteEntry(state: number): void {
    this.figures[state * FIGURES + ENTRIES]++;
  }

  noteStay(state: number, enteredAt: number): void {
    this.figures[state * FIGURES + SOJOURN] += this.clock.now - enteredAt;
    this.figures[state * FIGURES + STAYS]++;
  }

  noteDropped(state: number): void {
    this.figures[state * FIGURES + DROPPED]++;
  }

  /** A synchronous tick's changes land together, so the counts on the way are no minimum or maximum. */
  hold(size: number): void {
    this.holding = true;
    this.held.set(this.counts);
    this.held[this.counts.length] = size;
  }

  release(): void {
    this.holding = false;
    for (let state = 0; state < this.counts.length; state++)
      if (this.counts[state] !== this.held[state]) this.change(state, 0);
  }

  restart(): void {
    const { figures } = this;
    figures.fill(0);
    this.counts.forEach((count, state) => {
      figures[state * FIGURES + SINCE] = this.clock.now;
      figures[state * FIGURES + LEAST] = figures[state * FIGURES + GREATEST] = count;
    });
  }

  /** A row of `CENSUS_COLUMNS` for each state, over the last `window` of time. */
  summary(window: number): Float64Array {
    const values = new Float64Array(this.counts.length * CENSUS_COLUMNS.length);
    this.counts.forEach((count, state) => {
      const of = (figure: number) => this.figures[state * FIGURES + figure];
      const area = of(AREA) + count * (this.clock.now - of(SINCE));
      const average = window > 0 ? area / window : count;
      const row = [average, of(LEAST), of(GREATEST), count, of(ENTRIES), of(SOJOURN) / of(STAYS), of(DROPPED)];
      values.set(row, state * CENSUS_COLUMNS.length);
    });
    return values;
  }

  reset(): void {
    this.holding = false;
    this.counts.fill(0);
    this.figures.fill(0);
  }

  save(): SavedCensus {
    return { counts: this.counts.slice(), figures: this.figures.slice() };
  }

  restore({ counts, figures }: SavedCensus): void {
    this.counts.set(counts);
    this.figures.set(figures);
  }
}
