import { expect, vi } from "vitest";
import { compiled } from "../reference/harness.ts";

/** Every number that a finished run reports or holds. */
function ending(run): number[] {
  run.advanceTo(Infinity);
  const { summaries, samples, agents } = run.record({ agents: true });
  const patches = Object.entries(run.snapshot().state).filter(([name]) => name.startsWith("space/"));
  return [
    ...agents.flatMap(({ columns }) => columns.map(({ values }) => values)),
    ...patches.map(([, values]) => values),
    ...summaries.map(({ values }) => values),
    samples.values,
  ].flatMap((values) => [...values]);
}

function expectSame(actual: number[], wanted: number[], tolerance = 0) {
  const differs = (a, b) => !Object.is(a, b) && !(Math.abs(a - b) <= tolerance * (1 + Math.abs(b)));
  const differences = wanted.flatMap((value, k) =>
    differs(actual[k], value) ? `${k}: ${actual[k]}, not ${value}` : [],
  );
  expect(differences.slice(0, 4)).toEqual([]);
  expect(actual.length).toBe(wanted.length);
}

function withWebAssembly(replacement, run) {
  vi.stubGlobal("WebAssembly", Object.create(WebAssembly, Object.getOwnPropertyDescriptors(replacement)));
  try {
    return run();
  } finally {
    vi.unstubAllGlobals();
  }
}

/** Holds a model's kernels to the plain plan; and to the bit, their scalar forms, a reused machine, and a watched and a resumed run. */
export async function expectAgreement(model, note: RegExp, options = {}) {
  const program = await compiled(model);
  expect(program.explain().split("\n\n")[0]).toMatch(note);
  const instances = [];
  class Instance extends WebAssembly.Instance {
    constructor(module, imports) {
      super(module, imports);
      instances.push(this);
    }
  }
  const vector = withWebAssembly({ Instance }, () => ending(program.start(options)));
  expect(instances).toHaveLength(1);
  expectSame(vector, ending((await compiled(model, { without: "all" })).start(options)), 1e-9);

  const again = program.start({ ...options, seed: 99 });
  again.advanceTo(Infinity);
  const watched = program.start({ ...options, observer: { transition() {} } });
  expectSame(ending(watched), vector);
  const halfway = program.start(options);
  halfway.advanceTo(2);
  const resume = structuredClone(halfway.snapshot());
  expectSame(ending(halfway), vector);

  const confined = await compiled(model);
  class Memory {
    constructor() {
      throw new RangeError("WebAssembly.Memory(): could not allocate memory");
    }
  }
  expectSame(
    withWebAssembly({ Memory }, () => ending(confined.start({ ...options, resume }))),
    vector,
  );
}
