/** Narrows a replication to what its study needs, before it is sent or stored. */
import type { Replication, Samples, Summary, SummaryLayout } from "../engine/replication.ts";
import { problem, TeemError } from "../problems/problem.ts";
import { refusal } from "../problems/refusal.ts";
import { suggest } from "../problems/suggest.ts";
import { kpiPositions, outcomeOf, type Shape } from "../results/outcome.ts";
import type { Harvest } from "./study.ts";

const NO_SAMPLES: Samples = { series: [], times: new Float64Array(), values: new Float64Array() };

export function positionOfKpi(shape: Shape, key: string, path = ""): number {
  const positions = kpiPositions(shape);
  const position = positions.get(key);
  if (position !== undefined) return position;
  throw new TeemError("input", [
    problem("E_KPI", { path }, `The model has no KPI "${key}".`, suggest(key, positions.keys())),
  ]);
}

function kpiPicker(keys: readonly string[]): (replication: Replication) => Summary {
  const layout: SummaryLayout = {
    columns: ["Value"],
    kpiColumn: "Value",
    rows: keys.map((kpi) => ({ kpi, labels: {} })),
  };
  let likely: Shape | undefined;
  return (replication) => {
    const { shape, values } = outcomeOf({ ...replication, samples: NO_SAMPLES }, likely);
    likely = shape;
    return { layout, values: new Float64Array(keys.map((key) => values[positionOfKpi(shape, key)])) };
  };
}

/** Each time takes the last sample at or before it, so a run that stopped early keeps its last values. */
function samplePicker(match: NonNullable<Harvest["match"]>): (samples: Samples) => Samples {
  const series = match.series.map((name) => ({ name }));
  const times = new Float64Array(match.times);
  return (samples) => {
    const names = samples.series.map(({ name }) => name);
    const columns = match.series.map((name) => {
      if (names.includes(name)) return names.indexOf(name);
      throw refusal("E_SERIES", `The model has no series "${name}".`, suggest(name, names));
    });
    const values = new Float64Array(times.length * columns.length);
    let taken = 0;
    for (const [at, time] of times.entries()) {
      while (samples.times[taken] <= time) taken++;
      if (taken === 0)
        throw refusal("E_SERIES", `The model has no sample at or before time ${time}.`, "Leave that row out.");
      for (const [own, column] of columns.entries())
        values[at * columns.length + own] = samples.values[(taken - 1) * names.length + column];
    }
    return { series, times, values };
  };
}

export function harvester({ kpis, match, sampledRuns = 0 }: Harvest): (replication: Replication) => Replication {
  if (kpis) {
    const pick = kpiPicker(kpis);
    return (replication) => ({ ...replication, summaries: [pick(replication)], samples: NO_SAMPLES });
  }
  if (match) {
    const pick = samplePicker(match);
    return (replication) => ({ ...replication, summaries: [], samples: pick(replication.samples) });
  }
  return (replication) =>
    replication.replication < sampledRuns ? replication : { ...replication, samples: NO_SAMPLES };
}
