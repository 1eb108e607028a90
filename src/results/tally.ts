/** Means over replications, in memory that does not grow with their number. */
import type { Frame } from "./frames.ts";
import { interval } from "./intervals.ts";
import { Moments } from "./moments.ts";
import { kpiPositions, type Outcome, perShape, samplesStart } from "./outcome.ts";

function entry<Key, Value>(map: Map<Key, Value>, key: Key, create: () => Value): Value {
  const value = map.get(key) ?? create();
  map.set(key, value);
  return value;
}

export function tallyKpis(outcomes: Iterable<Outcome>): Map<string, Moments> {
  const kpis = new Map<string, Moments>();
  const cellsOf = perShape((shape) =>
    [...kpiPositions(shape)].map(([key, position]) => ({ position, moments: entry(kpis, key, () => new Moments()) })),
  );
  for (const { shape, values } of outcomes)
    for (const { position, moments } of cellsOf(shape)) moments.add(values[position]);
  return kpis;
}

/** By series, and then by time. */
function tallySeries(outcomes: Iterable<Outcome>): Map<string, Map<number, Moments>> {
  const bands = new Map<string, Map<number, Moments>>();
  const cellsOf = perShape(({ series, times }) => {
    const own = series.map(({ name }) => entry(bands, name, () => new Map<number, Moments>()));
    return [...times].flatMap((time) => own.map((band) => entry(band, time, () => new Moments())));
  });
  for (const { shape, values } of outcomes) {
    const cells = cellsOf(shape);
    const start = samplesStart(shape);
    for (let cell = start; cell < values.length; cell++) cells[cell - start].add(values[cell]);
  }
  return bands;
}

/** The mean of each series at each time, with its interval. */
export function bandFrame(outcomes: Iterable<Outcome>): Frame {
  let bands: ReturnType<typeof tallySeries> | undefined;
  return {
    name: "timeseries_summary",
    columns: ["Series", "Time", "Mean", "LB", "UB", "N"],
    *rows() {
      bands ??= tallySeries(outcomes);
      for (const [name, band] of bands)
        for (const [time, moments] of band) if (moments.n > 0) yield [name, time, ...interval(moments), moments.n];
    },
  };
}
