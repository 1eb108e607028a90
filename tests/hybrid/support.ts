import { runModel } from "teem";
import { expect } from "vitest";
import { checkProgram } from "../../src/compiler/compile.ts";
import { checkModel } from "../../src/model/check.ts";

export const constant = (value: number | string) => ({ distribution: "Constant", dist_params: { value } });
export const exponential = (rate: number) => ({ distribution: "Exponential", dist_params: { rate } });
export const at = (...schedule: number[]) => ({ distribution: "FixedSchedule", dist_params: { schedule } });
export const assign = (values: Record<string, unknown>) => ({
  assignments: Object.entries(values).map(([target, expr]) => ({ target, expr })),
});
export const tally = (stat_name: string, expr: string) => ({ stat_name, kind: "tally", expr });

export type Step = readonly [type: string, params?: object];

/** Blocks by name, and ways through them such as "a b c". A block called "end" is a DISPOSE unless it is given. */
export function chart(steps: Record<string, Step>, ...ways: string[]) {
  const all: Record<string, Step> = { end: ["DISPOSE"], ...steps };
  const links = ways.flatMap((way) =>
    way.split(" ").flatMap((source, k, names) => (names[k + 1] ? { source, target: names[k + 1] } : [])),
  );
  return { blocks: Object.entries(all).map(([name, [type, params]]) => ({ name, type, params })), links };
}

/** Blocks b0, b1, ... in one line that ends in a DISPOSE. */
export function line(...steps: Step[]) {
  const names = steps.map((_, k) => `b${k}`);
  return chart(Object.fromEntries(names.map((name, k) => [name, steps[k]])), `${names.join(" ")} end`);
}

export const until = (time_limit: number, more = {}) => ({ simulation: { time_limit, ...more } });

/** One population, P. */
export const agents = (type: object, population: object = {}) => ({
  agent_types: [{ name: "T", states: ["A", "B"], ...type }],
  populations: [{ name: "P", type: "T", count: 1, ...population }],
});

export async function run(model: any, options = {}) {
  const results = await runModel(model, options);
  const kpi = (key: string) => results.kpis[key]?.mean;
  const series = (name: string) =>
    new Map(
      (results.frames.timeseries as any[])
        .filter(({ Series }) => Series === name)
        .map(({ Time, Value }) => [Time, Value]),
    );
  return { results, kpi, series };
}

/** The model's KPIs are these, to nine decimals, and it has no warning but those listed. */
export async function expectKpis(model: any, wanted: Record<string, number>, warnings: string[] = []) {
  const { results, kpi } = await run(model);
  for (const [key, value] of Object.entries(wanted)) expect(kpi(key), key).toBeCloseTo(value, 9);
  expect(results.problems.map(({ code }) => code)).toEqual(warnings);
}

/** Each KPI's mean over 12 replications is within four standard errors of theory, and those are a small share of it. */
export async function expectTheory(model: any, wanted: Record<string, number>, share = 0.015) {
  const { results } = await run(model, { replications: 12, workers: 1 });
  for (const [key, value] of Object.entries(wanted)) {
    const { mean, sd, n } = results.kpis[key] as any;
    const error = sd / Math.sqrt(n);
    expect(error, key).toBeLessThan(share * value);
    expect(Math.abs(mean - value), `${key} is ${mean}, not ${value}`).toBeLessThan(4 * error);
  }
}

export const problemsOf = async (document: object) => checkProgram(await checkModel({ document }));

/** The error that stops the run. */
export async function failureOf(model: any) {
  const error = await runModel(model).then(
    () => expect.unreachable("The run did not fail."),
    (thrown) => thrown,
  );
  expect(error.stage, error.stack).toBe("run");
  return error.problems.find(({ severity }: any) => severity === "error");
}
