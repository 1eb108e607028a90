/** What must change nothing, over generated models. */
import { expect, test, vi } from "vitest";
import { FEATURES } from "../../bench/agents/features.ts";
import { compiled } from "../reference/harness.ts";
import { dice } from "../space/dice.ts";
import { ending, expectSame } from "./endings.ts";
import { generatedModel, TIME_LIMIT } from "./generated-model.ts";
import { SEEDS } from "./seeds.ts";

test.each(SEEDS)("the tuned plan gives the plain plan's results, seed %i", async (seed) => {
  const model = generatedModel(seed);
  const plain = ending((await compiled(model, { without: "all" })).start({ seed }));
  expectSame(ending((await compiled(model)).start({ seed })), plain, 1e-9);
});

test.each(SEEDS)("fetching ahead changes no bit, seed %i", async (seed) => {
  const model = generatedModel(seed + 20000);
  const straight = ending((await compiled(model)).start({ seed }));
  expectSame(ending((await compiled(model, { fetchFrom: 1, translateAfter: 1 })).start({ seed })), straight);
});

const SIZED = Object.values(FEATURES).flatMap((models) => Object.entries(models));

test.each(SIZED)("fetching ahead and packing rows change no bit of the feature %s", async (_, modelOf) => {
  const model = modelOf(400);
  const straight = ending((await compiled(model, { without: ["fetch ahead", "packed rows"] })).start());
  expectSame(ending((await compiled(model, { fetchFrom: 1 })).start()), straight);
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
