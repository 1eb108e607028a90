import { expect } from "vitest";

/** Every number that a finished run reports, by name. */
export function ending(run): Map<string, number> {
  run.advanceTo(Infinity);
  const { summaries, samples, agents } = run.record({ agents: true });
  const numbers = new Map();
  for (const { population, columns } of agents)
    for (const { name, values } of columns)
      for (let i = 0; i < values.length; i++) numbers.set(`${population} row ${i} ${name}`, values[i]);
  for (const {
    layout: { rows, columns },
    values,
  } of summaries)
    for (const [at, value] of values.entries())
      numbers.set(`${rows[Math.floor(at / columns.length)].kpi}/${columns[at % columns.length]}`, value);
  for (const [at, value] of samples.values.entries()) numbers.set(`sample ${at}`, value);
  run.release();
  return numbers;
}

export function expectSame(actual: Map<string, number>, wanted: Map<string, number>, tolerance = 0) {
  const differs = (a, b) => !Object.is(a, b) && !(Math.abs(a - b) <= tolerance * (1 + Math.abs(b)));
  const differences = [...wanted].filter(([name, value]) => differs(actual.get(name), value));
  expect(differences.slice(0, 4).map(([name, value]) => `${name}: ${actual.get(name)}, not ${value}`)).toEqual([]);
  expect(actual.size).toBe(wanted.size);
}
