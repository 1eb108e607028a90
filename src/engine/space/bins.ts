/**
 * Copies of a population's positions, sorted into bins, so that the agents near a point lie in a few runs of
 * consecutive entries. Bins are about one radius wide whatever the space: far-off bins share a place when there would
 * otherwise be many more bins than agents.
 *
 * Sorting starts afresh with each tick, so the order of the entries follows from the run's state alone. An agent that
 * moves keeps its entry, and searches widen by the furthest that any has gone. One that goes far, or is new, becomes a
 * stray: it gets an entry after all the sorted ones, which every search reads.
 */
import { shortOffset } from "./edges.ts";
import type { Bounds } from "./motion.ts";

/** Entry 0 is nobody's, and no search reads it. */
export const NO_ENTRY = 0;

const BINS_PER_AGENT = 4;
const FEWEST_BINS = 16;
/** A row is read as one run, so narrow columns cost nothing but their number. */
const MOST_COLUMNS_PER_RADIUS = 4;
/** In radii. */
const FURTHEST_DRIFT = 4;
/** Each row in reach gives at most two runs, and the strays one more. */
export const MOST_RUNS = 2 * (2 * (FURTHEST_DRIFT + 1) + 3) + 1;
/** Sorting an agent costs about as much as reading so many strays. */
const READS_PER_SORT = 16;

/** Bins are numbered from about the middle of this range, and the outermost hold all that lies beyond. */
const NUMBERS = 2 ** 31 - 2;
const MOST_ACROSS = 2 ** 28;
/** In bins: far above the rounding of their borders. */
const MARGIN = 1e-5;

// The figures of one axis, along which bin floor((v - ORIGIN) * SCALE + SHIFT) has place bin % PLACES.
const ORIGIN = 0;
const SCALE = 1;
const SHIFT = 2;
const PLACES = 3;
const SPAN = 4;
const X = 0;
const Y = 5;
// The other figures.
const DRIFT = 10;
const DRIFT_LIMIT = 11;
const FIRST_STRAY = 12;
const END = 13;
const MOST_STRAYS = 14;
export const BIN_FIGURES = 15;

export const binCount = (agents: number) => BINS_PER_AGENT * agents + FEWEST_BINS;

export interface BinSpace {
  /** Where agents are expected to be, if anywhere. */
  readonly bounds?: Bounds;
  readonly wraps: boolean;
}

/** A search reads the arrays and writes only `runs`, so threads that have `runs` of their own can share the rest. */
export interface BinArrays {
  readonly figures: Float64Array;
  /** Each bin's first entry. */
  readonly starts: Int32Array;
  /** By slot. */
  readonly entries: Int32Array;
  /** By entry: x, which is NaN once the agent has gone; y; and whatever else a search reads of an agent. */
  readonly copies: readonly Float64Array[];
  /** By entry: how far the agent has moved along either axis since it was sorted. */
  readonly drifts: Float64Array;
  /** The start and the end of each run that a search has found. */
  readonly runs: Int32Array;
}

export class Bins {
  private readonly space: BinSpace;
  private readonly figures: Float64Array;
  private readonly starts: Int32Array;
  private readonly entries: Int32Array;
  private readonly copies: readonly Float64Array[];
  private readonly xs: Float64Array;
  private readonly ys: Float64Array;
  private readonly drifts: Float64Array;
  private readonly runs: Int32Array;

  constructor(space: BinSpace, { figures, starts, entries, copies, drifts, runs }: BinArrays) {
    this.space = space;
    this.figures = figures;
    this.starts = starts;
    this.entries = entries;
    this.copies = copies;
    [this.xs, this.ys] = copies;
    this.drifts = drifts;
    this.runs = runs;
  }

  reset(): void {
    this.figures[FIRST_STRAY] = this.figures[END] = NO_ENTRY + 1;
  }

  /** Begins a counting sort. Each agent is then to be counted; and after `allot`, entered in the same order. */
  begin(agents: number, radius: number): void {
    const { figures } = this;
    const { bounds } = this.space;
    const size = radius > 0 ? Math.min(Math.max(radius, 1e-100), 1e300) : 1;
    const fitting = (axis: number) =>
      bounds ? Math.max(1, Math.min(Math.floor((bounds[axis + 2] - bounds[axis]) / size), MOST_ACROSS)) : MOST_ACROSS;
    const [across, down, most] = [fitting(0), fitting(1), binCount(agents)];
    const split = Math.max(1, Math.min(Math.floor(most / (across * down)), MOST_COLUMNS_PER_RADIUS));
    const rows = Math.min(down, Math.max(Math.floor(Math.sqrt(most)), Math.floor(most / across)));
    const columns = Math.min(across * split, Math.floor(most / rows));
    this.divide(X, 0, across * split, columns, size / split);
    this.divide(Y, 1, down, rows, size);
    figures[DRIFT] = 0;
    figures[DRIFT_LIMIT] = FURTHEST_DRIFT * size;
    figures[FIRST_STRAY] = figures[END] = NO_ENTRY + 1 + agents;
    figures[MOST_STRAYS] = Math.sqrt(2 * READS_PER_SORT * agents) + FEWEST_BINS;
    this.starts.fill(0, 0, rows * columns + 2);
  }

  count(slot: number, x: number, y: number): void {
    const columns = this.figures[X + PLACES] | 0;
    const rows = this.figures[Y + PLACES] | 0;
    const bin = (this.binOf(Y, y, 0) % rows) * columns + (this.binOf(X, x, 0) % columns);
    this.entries[slot] = bin;
    this.starts[bin + 2]++;
  }

  /** Leaves each bin's start one place late, from where `enter` moves it on to the next bin's. */
  allot(): void {
    const { starts, figures } = this;
    const end = (figures[X + PLACES] * figures[Y + PLACES] + 2) | 0;
    for (let bin = 0, total = NO_ENTRY + 1; bin < end; bin++) starts[bin] = total = (total + starts[bin]) | 0;
    this.drifts.fill(0, 0, figures[END]);
  }

  /** Gives the agent's entry. */
  enter(slot: number, x: number, y: number): number {
    const entry = this.starts[this.entries[slot] + 1]++;
    this.entries[slot] = entry;
    this.xs[entry] = x;
    this.ys[entry] = y;
    return entry;
  }

  /** After a move or a birth. */
  put(slot: number, x: number, y: number): void {
    const { figures, xs, ys } = this;
    let entry = this.entries[slot];
    const across = Math.abs(shortOffset(x - xs[entry], figures[X + SPAN]));
    const drift = this.drifts[entry] + Math.max(across, Math.abs(shortOffset(y - ys[entry], figures[Y + SPAN])));
    if (entry !== NO_ENTRY && drift <= figures[DRIFT_LIMIT]) {
      this.drifts[entry] = drift;
      figures[DRIFT] = Math.max(figures[DRIFT], drift);
    } else entry = this.strayEntry(slot);
    xs[entry] = x;
    ys[entry] = y;
  }

  remove(slot: number): void {
    this.xs[this.entries[slot]] = NaN;
  }

  /** Whether sorting afresh would now cost less than reading the strays. */
  get crowded(): boolean {
    const { figures } = this;
    return figures[END] - figures[FIRST_STRAY] > figures[MOST_STRAYS];
  }

  /** Lists runs that hold, once each, all within `radius`, which is no more than that given to `begin`. Gives their number. */
  around(x: number, y: number, radius: number): number {
    if (!(radius >= 0)) return 0;
    const { figures, starts, runs } = this;
    const columns = figures[X + PLACES] | 0;
    const rows = figures[Y + PLACES] | 0;
    const reach = radius + figures[DRIFT];
    const left = this.binOf(X, x - reach, -MARGIN);
    const top = this.binOf(Y, y - reach, -MARGIN);
    const first = left % columns;
    const last = first + Math.min(this.binOf(X, x + reach, MARGIN) - left + 1, columns);
    const height = Math.min(this.binOf(Y, y + reach, MARGIN) - top + 1, rows);
    let end = 0;
    for (let k = 0, row = (top % rows) * columns; k < height; k++) {
      runs[end] = starts[row + first];
      runs[end + 1] = starts[row + Math.min(last, columns)];
      end += 2 * +(runs[end] < runs[end + 1]);
      if (last > columns) {
        runs[end] = starts[row];
        runs[end + 1] = starts[row + last - columns];
        end += 2 * +(runs[end] < runs[end + 1]);
      }
      row += columns;
      if (row === rows * columns) row = 0;
    }
    if (figures[END] === figures[FIRST_STRAY]) return end >> 1;
    runs[end] = figures[FIRST_STRAY];
    runs[end + 1] = figures[END];
    return (end >> 1) + 1;
  }

  /** On a torus the bins tile the space, and their places come round a whole number of times. */
  private divide(axis: number, side: number, bins: number, places: number, size: number): void {
    const { figures } = this;
    const { bounds, wraps } = this.space;
    const span = bounds && wraps ? bounds[side + 2] - bounds[side] : Infinity;
    figures[axis + ORIGIN] = bounds?.[side] ?? 0;
    figures[axis + SCALE] = wraps ? (bins - (bins % places)) / span : 1 / size;
    figures[axis + SHIFT] = Math.floor(NUMBERS / 2 / places) * places;
    figures[axis + PLACES] = places;
    figures[axis + SPAN] = span;
  }

  private binOf(axis: number, value: number, margin: number): number {
    const { figures } = this;
    const bin = (value - figures[axis + ORIGIN]) * figures[axis + SCALE] + figures[axis + SHIFT] + margin;
    return Math.max(0, Math.min(bin, NUMBERS)) | 0;
  }

  private strayEntry(slot: number): number {
    const before = this.entries[slot];
    if (before >= this.figures[FIRST_STRAY]) return before;
    const entry = this.figures[END]++;
    for (const copy of this.copies) copy[entry] = copy[before];
    this.xs[before] = NaN;
    this.drifts[entry] = Infinity;
    this.entries[slot] = entry;
    return entry;
  }
}
