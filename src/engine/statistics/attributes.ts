/** The rows of the frame `agent_attributes`. */
import type { Roster } from "../agents/roster.ts";
import type { NumberArray } from "../memory/arrays.ts";
import { quantile } from "./order.ts";

export const ATTRIBUTE_COLUMNS = ["End Mean", "End P05", "End P50", "End P95", "End Min", "End Max", "Time-Avg Mean"];
const WIDTH = ATTRIBUTE_COLUMNS.length;

export interface AttributeSource {
  readonly values: NumberArray;
  /** How many categories it has; 0 for a number. */
  readonly categories: number;
  readonly timeAverage: number;
}

/** A population's agents by leaf. `groups` are the spans of leaves to report on: all, and then each state. */
export interface Grouping {
  readonly roster: Roster;
  readonly states: NumberArray | undefined;
  readonly leafCounts: readonly number[];
  readonly groups: readonly { readonly first: number; readonly last: number }[];
}

function describe(values: Float64Array, from: number, to: number): number[] {
  if (from === to) return new Array(WIDTH - 1).fill(NaN);
  let sum = 0;
  let least = Infinity;
  let greatest = -Infinity;
  for (let k = from; k < to; k++) {
    sum += values[k];
    least = Math.min(least, values[k]);
    greatest = Math.max(greatest, values[k]);
  }
  const at = (share: number) => (least === greatest ? least : quantile(values, from, to, share));
  return [least === greatest ? least : sum / (to - from), at(0.05), at(0.5), at(0.95), least, greatest];
}

/** For each attribute and group a row; for a category, a row for each of its names. */
export function summariseAttributes(
  { roster, states, leafCounts, groups }: Grouping,
  attributes: readonly AttributeSource[],
): Float64Array {
  const rows = attributes.reduce((count, { categories }) => count + groups.length * Math.max(categories, 1), 0);
  const summary = new Float64Array(rows * WIDTH).fill(NaN);
  const starts = [0];
  for (const count of leafCounts) starts.push(starts[starts.length - 1] + count);
  const sorted = new Float64Array(attributes.length > 0 ? roster.alive : 0);
  // A quantile rearranges its stretch, so the stretches inside it have to be done first.
  const innermostFirst = [...groups.entries()].sort(([, a], [, b]) => a.last - a.first - (b.last - b.first));
  let row = 0;
  for (const { values, categories, timeAverage } of attributes) {
    const next = Int32Array.from(starts);
    for (let slot = 0; slot < roster.used; slot++)
      if (roster.serialOf(slot) !== 0) sorted[next[states ? states[slot] : 0]++] = values[slot];
    const known = new Map<string, number[]>();
    for (const [group, { first, last }] of innermostFirst) {
      const [from, to] = [starts[first], starts[last + 1]];
      if (categories === 0) {
        const figures = known.get(`${from}/${to}`) ?? describe(sorted, from, to);
        known.set(`${from}/${to}`, figures);
        summary.set(figures, (row + group) * WIDTH);
        continue;
      }
      const counts = new Int32Array(categories);
      for (let k = from; k < to; k++) counts[sorted[k]]++;
      for (const [code, count] of counts.entries())
        summary[(row + group * categories + code) * WIDTH] = count / (to - from);
    }
    if (categories === 0) summary[row * WIDTH + WIDTH - 1] = timeAverage;
    row += groups.length * Math.max(categories, 1);
  }
  return summary;
}
