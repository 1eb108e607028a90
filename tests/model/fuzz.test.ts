/** Any input gives a result or a located problem: never a crash. FUZZ_RUNS and FUZZ_SEED make a longer or another run. */
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { checkProgram, compileModel } from "../../src/compiler/compile.ts";
import { parseExpression } from "../../src/language/parser.ts";
import { SyntaxFault } from "../../src/language/syntax-fault.ts";
import { readMatrix, readSheet } from "../../src/model/files/sheet.ts";
import { Fault } from "../../src/problems/fault.ts";
import { TeemError } from "../../src/problems/problem.ts";
import { resultsOf } from "../../src/results/results.ts";
import { generatedModel } from "./generated-models.ts";
import { check } from "./support.ts";

const settings = { numRuns: Number(process.env.FUZZ_RUNS ?? 300), seed: Number(process.env.FUZZ_SEED ?? 1) };
const patient = { timeout: 3_600_000 };
const soup = (...pieces: string[]) =>
  fc
    .array(
      fc.oneof({ weight: 9, arbitrary: fc.constantFrom(...pieces) }, fc.string({ unit: "binary", maxLength: 1 })),
      { maxLength: 30 },
    )
    .map((parts) => parts.join(""));

const expressions = soup(
  ..."( ) [ ] , . + - * ** // < == ' \" \\ # : 1 0. 1e a self f( $P".split(" "),
  " ",
  "\n",
  " if ",
  " else ",
  " for o in ",
  " not ",
  " in ",
  " and ",
);

test("expressions", patient, () => {
  const parses = (text: string) => {
    try {
      expect(parseExpression(text).end).toBeLessThanOrEqual(text.length);
    } catch (failure) {
      if (!(failure instanceof SyntaxFault)) throw failure;
      expect(failure.offset).toBeLessThanOrEqual(text.length);
    }
  };
  fc.assert(fc.property(expressions, parses), { ...settings, numRuns: 10 * settings.numRuns });
});

test("table files", patient, async () => {
  const reads = async (text: string, read: typeof readSheet) => {
    try {
      const sheet = await read(Buffer.from(text), "f.csv");
      for (const column of sheet.columns) expect(sheet.numbers(column).every(Number.isFinite)).toBe(true);
    } catch (failure) {
      if (!(failure instanceof Fault)) throw failure;
    }
  };
  await fc.assert(
    fc.asyncProperty(soup(...',;\t "\n\n\r.-ab1230'), fc.constantFrom(readSheet, readMatrix), reads),
    settings,
  );
});

const seeds = ["version-32", "ports"].map((name) =>
  readFileSync(new URL(`fixtures/${name}.json`, import.meta.url), "utf8"),
);

function placesIn(value, keys: string[] = []): string[][] {
  if (typeof value !== "object" || value === null) return [];
  return Object.keys(value).flatMap((key) => [[...keys, key], ...placesIn(value[key], [...keys, key])]);
}

/** Checks a model and, if it is sound and small, runs its first instants. */
async function problemsOf(model, set) {
  const checked = await check(model, { set });
  const problems = await checkProgram(checked);
  const sizes = [
    ...checked.populations.map(({ maxCount }) => maxCount),
    ...checked.spaces.map(({ cells }) => cells?.width ?? 0),
  ];
  if (problems.some(({ severity }) => severity === "error") || sizes.some((size) => size > 1000)) return problems;
  try {
    const run = (await compileModel(checked)).start();
    run.step(5);
    run.record();
    return problems;
  } catch (failure) {
    if (!(failure instanceof TeemError)) throw failure;
    return failure.problems;
  }
}

async function expectLocated(model, set = {}) {
  for (const { code, path, line, message } of await problemsOf(model, set)) {
    expect(`${code} ${message}`).not.toMatch(/\[object |undefined/);
    if (path !== "") expect(line).toBeGreaterThan(0);
  }
}

test.each(seeds.map((text, index) => [index, text]))("models with values replaced (%i)", patient, async (_, text) => {
  const original = JSON.parse(text);
  const places = placesIn(original);
  const at = (model, keys: string[]) => keys.reduce((value, key) => value?.[key], model);
  const place = fc.constantFrom(...places);
  const odd = fc.constantFrom(
    undefined,
    null,
    -1,
    0,
    1e300,
    0.5,
    "",
    "$x",
    "__proto__",
    [],
    {},
    [[]],
    [null],
    { $arg: "n" },
    { $arg: {} },
  );
  const value = fc.oneof(
    odd,
    place.map((keys) => at(original, keys)),
    fc.jsonValue({ maxDepth: 2 }),
    expressions,
  );
  const survives = async (edits, [keys, given]) => {
    const model = structuredClone(original);
    for (const [path, replacement] of edits) {
      const parent = at(model, path.slice(0, -1));
      if (typeof parent === "object" && parent !== null) parent[path.at(-1)] = structuredClone(replacement);
    }
    await expectLocated(model, edits.length === 1 && given !== undefined ? { [keys.join(".")]: given } : {});
  };
  const edit = fc.tuple(place, value);
  await fc.assert(fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 4 }), edit, survives), settings);
});

/** `actual`, with each number that differs from the wanted one only by rounding replaced by it. */
function snapped(actual, wanted) {
  if (typeof actual === "number") return Math.abs(actual - wanted) <= 1e-9 * (1 + Math.abs(actual)) ? wanted : actual;
  if (Array.isArray(actual)) return actual.map((item, index) => snapped(item, wanted?.[index]));
  if (typeof actual !== "object" || actual === null) return actual;
  return Object.fromEntries(Object.entries(actual).map(([key, item]) => [key, snapped(item, wanted?.[key])]));
}

test(
  "generated expressions are refused or run, and run alike under the tuned and the plain plan",
  patient,
  async () => {
    const outcome = async (model, without?: "all") => {
      try {
        const run = (await compileModel(await check(model), { without })).start();
        run.advanceTo(Infinity);
        return resultsOf(run.record({ agents: true })).frames;
      } catch (failure) {
        if (!(failure instanceof TeemError)) throw failure;
        return failure.stage;
      }
    };
    const agree = async (model) => {
      const tuned = await outcome(model);
      if (tuned === "input") return;
      const plain = await outcome(model, "all");
      expect(snapped(tuned, plain)).toEqual(plain);
    };
    await fc.assert(fc.asyncProperty(generatedModel, agree), { ...settings, numRuns: Math.ceil(settings.numRuns / 2) });
  },
);

test("models with text cut and spliced", patient, async () => {
  const [text] = seeds;
  const splice = (start: number, cut: number, added: string) =>
    expectLocated(text.slice(0, start) + added + text.slice(start + cut));
  await fc.assert(fc.asyncProperty(fc.nat(text.length), fc.nat(40), soup(...'{}[]",:/*\\\n1e-'), splice), settings);
});
