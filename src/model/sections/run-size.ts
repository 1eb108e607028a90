import type { CheckedModel } from "../checked.ts";
import type { Checker } from "../checker.ts";
import type { Conformed } from "../schema/model.ts";

type Sections = Pick<CheckedModel, "simulation" | "populations" | "spaces" | "events" | "measures">;

/** Refuses at once a run that would meet a limit only after filling the memory, or that could never finish. */
export function checkRunSize(checker: Checker, document: Conformed, sections: Sections): void {
  const { simulation, populations, spaces, events, measures } = sections;
  const { timeLimit, sampling, stopWhen } = simulation;
  if (!Number.isFinite(timeLimit)) return;

  if (sampling !== undefined) {
    const key = document.simulation.timeseries_interval === undefined ? "timeseries_points" : "timeseries_interval";
    const path = checker.pathOf(document.simulation, key);
    const times = (timeLimit / sampling.span) * sampling.points;
    const series = populations.reduce((sum, { type }) => sum + type.states.length, measures.length);
    const hint = "Sample less often.";
    if (checker.withinLimit("samples", times, path, hint))
      checker.withinLimit("sampledValues", times * series, path, hint);
  }

  if (stopWhen !== undefined) return;
  const steps = [
    ...populations.map(({ path, tick }) => ({ path, step: tick?.dt })),
    ...spaces.map(({ path, cells }) => ({ path, step: cells?.patchTick })),
    ...events.map(({ path, every }) => ({ path, step: every })),
  ];
  for (const { path, step } of steps) {
    if (step !== undefined)
      checker.withinLimit("ticks", timeLimit / step, path, "Take longer steps, or a shorter run.");
  }
}
