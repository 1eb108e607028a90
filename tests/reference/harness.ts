/** Small models with known answers, run through the whole compiler. */
import { expect, test } from "vitest";
import { checkProgram, compileModel } from "../../src/compiler/compile.ts";
import { checkModel } from "../../src/model/check.ts";
import { resultsOf } from "../../src/results/results.ts";

export * from "../../bench/agents/shapes.ts";

import { many, one, set } from "../../bench/agents/shapes.ts";

export const at = (...points) => ({ count: points.length, placement: { kind: "table", points } });
export const table = (name, columns, values) => ({ name, keys: values.map((_, i) => i), columns, values });
export const variables = (initials) => ({
  variables: Object.entries(initials).map(([name, initial]) => ({ name, initial })),
});
/** A statistical expectation. Tolerances are at least four standard errors. */
export const about = (value: number, within: number) => ({ value, within });

/** A type with states A and B and one transition between them. */
export const AB = (transition, more = {}) => ({
  states: ["A", "B"],
  transitions: [{ from: "A", to: "B", ...transition }],
  ...more,
});
/** A transition in place in state S, at a time; with `id`, for that agent alone. */
export const when = (time: number, actions, id?: number) => ({
  from: "S",
  timeout: time,
  actions,
  ...(id === undefined ? {} : { guard: `self.id == ${id}` }),
});
export const sir = (count: number, rate = "beta * COUNT('P', 'I') / COUNT('P')", type = {}, rest = {}) => {
  const transitions = [
    { from: "S", to: "I", rate },
    { from: "I", to: "R", timeout: "EXPO(1 / gamma)" },
  ];
  const person = { parameters: { beta: 0.3, gamma: 0.1 }, states: ["S", "I", "R"], transitions, ...type };
  return one(person, { count, initial: [{ state: "I", count: 10 }] }, 1000, rest);
};
export const event = (time: number, ...actions) => ({ name: `at ${time}`, at: time, actions });
/** Appends a digit to the variable `trace`. */
export const log = (digit) => ({ target: "trace", expr: `trace * 10 + ${digit}` });
export const LOGGED = { ...variables({ trace: 0 }), measures: { trace: "trace" } };

export async function compiled(document, options = {}) {
  return compileModel(await checkModel({ document }), options);
}

export async function finished(document, options = {}) {
  const execution = (await compiled(document)).start(options);
  execution.advanceTo(Infinity);
  return execution;
}

export async function results(document, options = {}) {
  return resultsOf((await finished(document, options)).record({ agents: true }));
}

export async function column(document, name: string, population = "P") {
  const { frames } = await results(document);
  return frames.agents.filter((row) => row.Population === population).map((row) => row[name]);
}

export const problemsOf = async (document) => checkProgram(await checkModel({ document }));

/** The expected value if the actual one is close enough to it, so that a failure shows only what differs. */
function snapped(actual, wanted) {
  const { value, within } = wanted?.within === undefined ? { value: wanted, within: 1e-9 } : wanted;
  return typeof actual === "number" && typeof value === "number" && Math.abs(actual - value) <= within
    ? wanted
    : actual;
}

/**
 * `wanted` maps a KPI key to its value (undefined: there is none), "Population.column" to each live agent's value,
 * "series@time" to a sample, or a measure's bare name to its final value. KPIs are means over the replications.
 */
export function gives(name: string, model, wanted, replications = 1) {
  test(name, async () => {
    const program = await compiled(model);
    const runs = Array.from({ length: replications }, (_, replication) => {
      const run = program.start({ replication });
      run.advanceTo(Infinity);
      const record = run.record({ agents: replications === 1 });
      run.release();
      return resultsOf(record);
    });
    const { frames } = runs[0];
    const meanOf = (key: string) =>
      runs[0].kpis[key] && runs.reduce((sum, { kpis }) => sum + kpis[key].mean, 0) / replications;
    const read = (key: string, value) => {
      if (Array.isArray(value)) {
        const [population, heading] = key.split(".");
        const rows = (frames.agents ?? []).filter((row) => row.Population === population);
        return rows.map((row, i) => snapped(row[heading], value[i]));
      }
      const [series, time] = key.split("@");
      if (time)
        return snapped(frames.timeseries.find((row) => row.Series === series && row.Time === +time)?.Value, value);
      return snapped(meanOf(key.includes("/") ? key : `measure/${key}/Final`), value);
    };
    expect(Object.fromEntries(Object.entries(wanted).map(([key, value]) => [key, read(key, value)]))).toEqual(wanted);
  });
}

/** Every agent of P evaluates each expression once, at time 1. NaN and infinity read as null. */
export function reads(name: string, type, population, wanted, { others = {}, ...rest } = {}) {
  const entries = Object.entries(wanted);
  const reader = {
    ...type,
    attributes: [...(type.attributes ?? []), ...entries.map((_, k) => ({ name: `r${k}` }))],
    transitions: [
      ...(type.transitions ?? []),
      when(
        1,
        entries.map(([text], k) => set(`r${k}`, text)),
      ),
    ],
  };
  gives(
    name,
    many({ P: [reader, population], ...others }, 1, rest),
    Object.fromEntries(entries.map(([, values], k) => [`P.r${k}`, values])),
  );
}

/** Two models leave P's agents just the same. */
export function alike(name: string, model, other) {
  test(name, async () => {
    const rows = async (each) => (await results(each)).frames.agents.filter((row) => row.Population === "P");
    expect(await rows(model)).toEqual(await rows(other));
  });
}

/** Checking gives the code, with a place. */
export function flags(name: string, model, code: string) {
  test(`${code}: ${name}`, async () => {
    const found = await problemsOf(model);
    expect(
      found.map((problem) => problem.code),
      JSON.stringify(found),
    ).toContain(code);
    expect(found.find((problem) => problem.code === code).path).toMatch(/^\//);
  });
}

export function warns(name: string, model) {
  test(`a warning: ${name}`, async () => expect(await problemsOf(model)).toMatchObject([{ severity: "warning" }]));
}

export function clean(name: string, model) {
  test(`no warning: ${name}`, async () => expect(await problemsOf(model)).toEqual([]));
}

/** The model compiles, and its run stops with the code. */
export function stops(name: string, model, code = "E_RUN") {
  test(`${code} in the run: ${name}`, async () => {
    const program = await compiled(model);
    expect(() => program.start().advanceTo(Infinity)).toThrow(expect.objectContaining({ code, stage: "run" }));
  });
}
