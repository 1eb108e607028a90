// Consent, and the gallery's models with code, through the command and the library.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { attributes, one, ticks } from "../../bench/agents/shapes.ts";
import { runModel } from "../../src/index.ts";
import { scratch, teem } from "../support/command.ts";
import { pythonStep } from "./models.ts";

const model = (type, rest = {}) =>
  one({ attributes: attributes({ a: "0" }), tick: ticks(), ...type }, { count: 3 }, 2, rest);
const withPython = model(pythonStep("agent.set('a', 1)"));
const withModule = model({ on_tick: [{ call: "step" }], module: "rules/step.ts" });
const outcome = (run: Promise<unknown>) =>
  run.then(
    () => "ran",
    (error) => error.code,
  );

function folderWith(body: string) {
  return scratch({
    "model.json": JSON.stringify(withModule),
    "rules/step.ts": `import { writeFileSync } from "node:fs";
writeFileSync(new URL("../loaded", import.meta.url), "");
export function step(agent: any): void {
  ${body}
}`,
  });
}

afterEach(() => vi.unstubAllEnvs());

test("Python runs only with consent, which the environment can give", async () => {
  vi.stubEnv("NAGASIM_ALLOW_AGENT_PYTHON", "0");
  expect(await outcome(runModel(withPython))).toBe("E_CONSENT");
  expect(await outcome(runModel(withPython, { allowCode: true }))).toBe("ran");
  vi.stubEnv("NAGASIM_ALLOW_AGENT_PYTHON", "1");
  expect(await outcome(runModel(withPython))).toBe("ran");
});

test("a module is opened only by a run with consent, and not for Python's variable", async () => {
  const folder = folderWith("agent.set('a', 7);");
  vi.stubEnv("NAGASIM_ALLOW_AGENT_PYTHON", "1");
  expect((await teem(folder, "check", "model.json", "--allow-code")).status).not.toBe(1);
  expect(await outcome(runModel(join(folder, "model.json")))).toBe("E_CONSENT");
  expect(await outcome(runModel(join(folder, "model.json"), { code: { step() {} } }))).toBe("ran");
  expect(existsSync(join(folder, "loaded"))).toBe(false);
  const { json } = await teem(
    folder,
    "run",
    "model.json",
    "--allow-code",
    "--json",
    "--replications",
    "4",
    "--workers",
    "2",
  );
  expect(json.kpis["agent/P/a/All/End Mean"].mean).toBe(7);
});

test("an exception in a module is shown at its line", async () => {
  const folder = folderWith("if (agent.id === 1) throw new RangeError('too far');");
  const { status, json } = await teem(folder, "run", "model.json", "--allow-code", "--json");
  expect(status).toBe(1);
  expect(json.problems).toMatchObject([{ code: "E_AGENT_CODE", file: expect.stringMatching(/step.ts$/), line: 4 }]);
  expect(json.problems[0].message).toMatch(
    /"step" of the type "P type" failed on line 4: RangeError: too far \(agent 1 of "P", time 1/,
  );
});

test.each([
  ["agent_types.P type.python", "def step(agent, api): pass"],
  ["agent_types.P type.module", "other.ts"],
  ["agent_types", [{ ...withPython.agent_types[0], python: "def step(agent, api): pass" }]],
])("a setting of %s cannot bring code", async (path, value) => {
  expect(await outcome(runModel(withPython, { allowCode: true, set: { [path]: value } }))).toBe("E_SCENARIO_OVERRIDE");
});

test("cooperators settle near the share that Nowak and May found", async () => {
  const { frames } = await runModel("cooperation");
  const late = frames.timeseries.filter((row) => row.Series === "measure/cooperating" && row.Time > 40);
  expect(Math.abs(late.reduce((sum, row) => sum + row.Value, 0) / late.length - 0.318)).toBeLessThan(0.04);
});

test("a wide tolerance ends in consensus, and a narrow one in camps", async () => {
  const spread = async (tolerance) =>
    (await runModel("opinions", { set: { tolerance } })).kpis["measure/spread/Final"].mean;
  expect(await spread(0.5)).toBeLessThan(0.01);
  expect(await spread(0.15)).toBeGreaterThan(0.15);
});
