/** What must change nothing, over generated models. */
import { expect, test, vi } from "vitest";
import { compiled } from "../reference/harness.ts";
import { dice } from "../space/dice.ts";
import { generatedModel, TIME_LIMIT } from "./generated-model.ts";
import { SEEDS } from "./seeds.ts";

/** Every number that a finished run reports, by name. */
function ending(run): Map<string, number> {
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

function expectSame(actual: Map<string, number>, wanted: Map<string, number>, tolerance = 0) {
  const differs = (a, b) => !Object.is(a, b) && !(Math.abs(a - b) <= tolerance * (1 + Math.abs(b)));
  const differences = [...wanted].filter(([name, value]) => differs(actual.get(name), value));
  expect(differences.slice(0, 4).map(([name, value]) => `${name}: ${actual.get(name)}, not ${value}`)).toEqual([]);
  expect(actual.size).toBe(wanted.size);
}

test.each(SEEDS)("the tuned plan gives the plain plan's results, seed %i", async (seed) => {
  const model = generatedModel(seed);
  const plain = ending((await compiled(model, { without: "all" })).start({ seed }));
  expectSame(ending((await compiled(model)).start({ seed })), plain, 1e-9);
});

test.each(SEEDS)("reusing a program, watching and resuming change no bit, seed %i", async (seed) => {
  const model = generatedModel(seed + 10000);
  const program = await compiled(model);
  const straight = ending(program.start({ seed }));

  ending(program.start({ seed: seed + 1 }));
  expectSame(ending(program.start({ seed })), straight);

  const d = dice(seed);
  const watched = program.start({ seed, observer: { transition() {}, birth() {}, removal() {} } });
  const snapshots = [];
  for (let time = 0; time < TIME_LIMIT; time += d.pick(0.3, 1, 1 - (time % 1))) {
    watched.advanceTo(time);
    watched.population("P");
    watched.record({ agents: true });
    snapshots.push(structuredClone(watched.snapshot()));
  }
  expectSame(ending(watched), straight);

  expectSame(ending((await compiled(model)).start({ resume: d.pick(...snapshots) })), straight);
});

test.each(SEEDS.filter((seed) => seed % 3 === 1))(
  "a parameter given as data acts as one written in, seed %i",
  async (seed) => {
    const model = generatedModel(seed);
    const written = ending((await compiled({ ...model, parameters: { k: 3 } })).start({ seed }));
    expectSame(ending((await compiled(model)).start({ seed, parameters: { k: 3 } })), written, 1e-9);
  },
);

const INHERITED = {
  a: "constructor",
  b: "toString",
  kind: "valueOf",
  k: "process",
  g: "globalThis",
  food: "prototype",
  watched: "hasOwnProperty",
};
const HOSTILE = {
  label: (name: string) => `${name}"'\`); throw 7; */ \${0} \\\n//`,
  identifier: (name: string) => INHERITED[name],
};

async function sourceOf(model): Promise<string[]> {
  const sources = [];
  const construct = (target, args) => {
    // The last line only numbers the instance.
    sources.push(args.join().replace(/\/\/ \d+$/, ""));
    return new target(...args);
  };
  vi.stubGlobal("Function", new Proxy(Function, { construct }));
  try {
    (await compiled(model)).start();
  } finally {
    vi.unstubAllGlobals();
  }
  return sources;
}

test.each(SEEDS.filter((seed) => seed % 3 === 0))("no name reaches generated source, seed %i", async (seed) => {
  const plain = await sourceOf(generatedModel(seed));
  expect(plain).not.toEqual([]);
  expect(await sourceOf(generatedModel(seed, HOSTILE))).toEqual(plain);
});
