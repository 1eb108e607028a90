/** Levels, flows and auxiliaries. */
import type { Checker } from "../checker.ts";
import { shown } from "../json.ts";
import type { Conformed } from "../schema/model.ts";
import type { Auxiliary, Flow, Level, Stepping, Threshold } from "./checked.ts";
import { refuseFeature } from "./unsupported.ts";

const CODE = "E_EXPRESSION";

type LevelDocument = Conformed["levels"][number];

function checkThresholds(checker: Checker, level: LevelDocument, variables: ReadonlyMap<string, unknown>): Threshold[] {
  return level.thresholds.map((threshold) => {
    const { value, direction, signal, variable } = threshold;
    const path = checker.pathOf(threshold);
    if (value < (level.min ?? -Infinity) || value > (level.capacity ?? Infinity))
      checker.report(
        "E_LEVEL_THRESHOLD",
        path,
        `${shown(level.name)} can never reach ${value}.`,
        "Put the threshold within the level's bounds.",
      );
    const known = variable && checker.lookup(variables, threshold, "variable", "E_LEVEL_THRESHOLD", "variable");
    return { path, value, direction, signal: signal || undefined, variable: known ? variable : undefined };
  });
}

export function checkLevels(checker: Checker, { levels }: Conformed, variables: ReadonlyMap<string, unknown>): Level[] {
  return [...checker.named(levels, "E_LEVEL_NAME", "level")].map(([name, level]) => {
    const { unit, initial, capacity = Infinity } = level;
    const min = level.min ?? -Infinity;
    const hint = `Its bounds are ${min} and ${capacity}. The floor is 0 unless min says otherwise; null is none.`;
    if (capacity < min)
      checker.report(
        "E_LEVEL_BOUNDS",
        checker.pathOf(level, "capacity"),
        `${shown(name)} has its capacity below its floor.`,
        hint,
      );
    else if (typeof initial === "number" && (initial < min || initial > capacity))
      checker.report(
        "E_LEVEL_BOUNDS",
        checker.pathOf(level, "initial"),
        `${shown(name)} cannot start at ${initial}.`,
        hint,
      );
    const scale = checker.units.rateScale(level.rate_time_unit);
    return {
      name,
      path: checker.pathOf(level),
      unit,
      initial: checker.expression(level, "initial", CODE),
      min,
      capacity,
      maxInflow: (level.max_inflow ?? Infinity) * scale,
      maxOutflow: (level.max_outflow ?? Infinity) * scale,
      thresholds: checkThresholds(checker, level, variables),
    };
  });
}

const isBounded = (level: Level) =>
  [level.min, level.capacity, level.maxInflow, level.maxOutflow].some(Number.isFinite);

export function checkFlows(checker: Checker, { flows }: Conformed, levels: ReadonlyMap<string, Level>): Flow[] {
  return [...checker.named(flows, "E_FLOW_NAME", "flow")].map(([name, flow]) => {
    const { biflow, efficiency, tag, priority } = flow;
    const [from, to] = (["from", "to"] as const).map((end) =>
      flow[end] ? checker.lookup(levels, flow, end, "E_FLOW_LEVEL", "level") : undefined,
    );
    if (from !== undefined && from === to)
      checker.report(
        "E_FLOW_LEVEL",
        checker.pathOf(flow, "to"),
        `${shown(name)} runs from a level into itself.`,
        "Leave out an end that is outside the model.",
      );
    const bounded = [from, to].find((level) => level !== undefined && isBounded(level));
    if (biflow && bounded !== undefined)
      checker.report(
        "E_FLOW_BIFLOW",
        checker.pathOf(flow, "biflow"),
        `A biflow's levels must be unbounded, and ${shown(bounded.name)} is not.`,
        'Give it "min": null and no capacity or limits, or write two flows.',
      );
    for (const key of ["price", "emission_factor"] as const)
      if (Number(flow[key] ?? 0) !== 0)
        refuseFeature(checker, checker.pathOf(flow, key), shown(key), "A flow of its own can add it up.");
    const scale = checker.units.rateScale(flow.rate_time_unit);
    return {
      name,
      path: checker.pathOf(flow),
      from,
      to,
      rate: checker.expression(flow, "rate", CODE),
      scale,
      biflow,
      efficiency,
      tag,
      priority,
    };
  });
}

export function checkAuxiliaries(checker: Checker, { auxiliaries }: Conformed): Auxiliary[] {
  return [...checker.named(auxiliaries, "E_AUX_NAME", "auxiliary")].map(([name, auxiliary]) => ({
    name,
    path: checker.pathOf(auxiliary),
    value: checker.expression(auxiliary, "expr", CODE),
  }));
}

export function checkStepping(checker: Checker, { simulation: { sd } }: Conformed): Stepping | undefined {
  if (sd === undefined) return undefined;
  if (sd.units === "strict")
    refuseFeature(checker, checker.pathOf(sd, "units"), 'the check of units that "strict" asks for', "Remove it.");
  return { path: checker.pathOf(sd), dt: checker.units.duration(sd.dt, sd.time_unit), method: sd.method };
}
