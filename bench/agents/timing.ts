import { compile } from "teem";
import { median } from "../measure.ts";
import type { Written } from "./shapes.ts";

/** Reads a figure from a run's KPIs. */
export type Outcome = (kpi: (key: string) => number) => number;

export interface Timing {
  readonly ms: number;
  /** The mean over the timed runs. */
  readonly outcome: number;
}

/** Set-up and stepping are timed; compiling and summarising are not. */
export async function timeModel(model: Written, runs: number, warmups: number, outcome: Outcome): Promise<Timing> {
  const program = await compile(model);
  const times: number[] = [];
  let total = 0;
  for (let seed = 0; seed < warmups + runs; seed++) {
    const begun = performance.now();
    const run = program.start({ seed });
    run.advanceTo(Infinity);
    if (seed < warmups) continue;
    times.push(performance.now() - begun);
    total += outcome((key) => run.results().kpis[key].mean);
  }
  return { ms: median(times), outcome: total / runs };
}
