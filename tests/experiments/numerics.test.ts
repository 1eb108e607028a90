import fc from "fast-check";
import { expect, test } from "vitest";
import { packChunk } from "../../src/experiments/chunk.ts";
import { Draws } from "../../src/experiments/numerics/draws.ts";
import { Evolution } from "../../src/experiments/numerics/evolution.ts";
import { latinHypercube } from "../../src/experiments/numerics/latin-hypercube.ts";
import { SOBOL_DIMENSIONS, sobolSequence } from "../../src/experiments/numerics/sobol-sequence.ts";
import { pack, unpack } from "../../src/experiments/packing.ts";
import { Store } from "../../src/experiments/store.ts";

function slicesHit(pointAt: (index: number) => number[], count: number, axis: number): number {
  return new Set(Array.from({ length: count }, (_, index) => Math.floor(pointAt(index)[axis] * count))).size;
}

test("Sobol' points are the published ones", () => {
  const pointAt = sobolSequence(3, { word: () => 0 } as Draws);
  const eighths = Array.from({ length: 8 }, (_, at) =>
    pointAt(at ^ (at >> 1))
      .map((share) => Math.floor(8 * share))
      .join(""),
  );
  expect(eighths).toEqual(["000", "444", "622", "266", "335", "771", "517", "153"]);
});

test("both designs put one point in each slice of every axis", () => {
  const sobol = sobolSequence(SOBOL_DIMENSIONS, new Draws(1, "test"));
  const points = Array.from({ length: 1024 }, (_, index) => sobol(index));
  for (let axis = 0; axis < SOBOL_DIMENSIONS; axis++)
    expect(slicesHit((index) => points[index], 1024, axis)).toBe(1024);
  const latin = latinHypercube(37, 3, new Draws(1, "test"));
  for (const axis of [0, 1, 2]) expect(slicesHit(latin, 37, axis)).toBe(37);
});

test.each([1, 2, 5])("evolution follows Rosenbrock's valley in %i dimensions", (size) => {
  const cost = (shares: readonly number[]) => {
    const x = shares.map((share) => 4 * share - 2);
    return x.reduce(
      (sum, value, at) => sum + (1 - value) ** 2 + (at + 1 < size ? 100 * (x[at + 1] - value ** 2) ** 2 : 0),
      0,
    );
  };
  const evolution = new Evolution(Array(size).fill(0.5), new Draws(0, "test"));
  let evaluations = 0;
  for (; evolution.spread > 1e-7; evaluations += evolution.offspring) evolution.tell(evolution.ask().map(cost));
  for (const share of evolution.ask()[0]) expect(share).toBeCloseTo(0.75, 5);
  expect(evaluations).toBeLessThan(800 * size);
});

test("packing keeps every number and array, also from a misaligned copy", () => {
  const leaf = fc.oneof(
    fc.double(),
    fc.string(),
    fc.float64Array(),
    fc.int32Array(),
    fc.uint8Array(),
    fc.constant(null),
  );
  fc.assert(
    fc.property(fc.dictionary(fc.string(), fc.oneof(leaf, fc.array(leaf)), { noNullPrototype: true }), (data) => {
      const shifted = Uint8Array.of(0, ...pack(data)).subarray(1);
      expect(Object.entries(unpack<object>(shifted))).toEqual(Object.entries(data));
    }),
    { seed: 1 },
  );
});

test("a store gives each job once, whatever order and overlap its chunks come in", () => {
  const shape = { warmup: 0, timeUnit: "", layouts: [], series: [], times: new Float64Array() };
  const spans = fc.array(fc.tuple(fc.nat(30), fc.integer({ min: 1, max: 9 })));
  fc.assert(
    fc.property(spans, (given) => {
      const store = new Store();
      const add = (from: number, to: number) => {
        const outcomes = Array.from({ length: to - from }, (_, at) => ({
          run: from + at,
          shape,
          values: new Float64Array(),
        }));
        store.add({ from, to, read: () => packChunk(from, outcomes) });
      };
      for (const [from, length] of given) add(from, from + length);
      const jobs = [...Array(40).keys()];
      const gaps = store.gaps({ from: 0, to: 40 });
      const missing = jobs.filter((job) => !given.some(([from, length]) => job >= from && job < from + length));
      expect(gaps.flatMap(({ from, to }) => jobs.slice(from, to))).toEqual(missing);
      for (const { from, to } of gaps) add(from, to);
      expect(Array.from(store.outcomes({ from: 0, to: 40 }), ({ run }) => run)).toEqual(jobs);
    }),
    { seed: 1 },
  );
});
