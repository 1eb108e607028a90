/** Cases with known answers, each run through the built command. */
import { expect, test } from "vitest";
import { CLI, execute, scratch } from "../support/command.ts";

interface Invocation {
  model?: object;
  /** One of `files`, in place of `model`. */
  file?: string;
  files?: Record<string, string>;
  command?: string;
  args?: string[];
  env?: Record<string, string>;
}

interface Case extends Invocation {
  expect: {
    error?: string;
    /** Means by key. */
    kpis?: Record<string, number | { value: number; within: number }>;
    /** By population and column, a value for each agent. */
    agents?: Record<string, Record<string, number[]>>;
    /** What a second run changes, which must give the same results, or the same agents of `population`. */
    sameAs?: Invocation & { population?: string };
    holds?(output: any): boolean;
  };
}

export const replications = (count: number) => ["--replications", String(count)];

async function run(
  { model, file = "model.json", files, command = "run", args = [], env }: Invocation,
  agents: unknown,
) {
  const folder = scratch({ ...files, ...(model && { "model.json": model }) });
  const line = [CLI, command, file, "--json", ...(agents ? ["--agents"] : []), ...args];
  const { status, json } = await execute(folder, process.execPath, line, env);
  return { status, ...json };
}

const agentsOf = (output, population: string) => output.frames.agents.filter((row) => row.Population === population);

async function check(given: Case) {
  const { error, kpis = {}, agents, sameAs, holds } = given.expect;
  const output = await run(given, agents ?? sameAs);
  expect(output.status !== 0, JSON.stringify(output.problems)).toBe(error !== undefined);
  if (error) expect(output.problems.map(({ code }) => code)).toContain(error);
  for (const [key, wanted] of Object.entries(kpis)) {
    const { value, within } = typeof wanted === "number" ? { value: wanted, within: 1e-9 } : wanted;
    expect(Math.abs(output.kpis[key].mean - value), key).toBeLessThanOrEqual(within);
  }
  for (const [population, columns] of Object.entries(agents ?? {}))
    for (const [column, values] of Object.entries(columns))
      expect(agentsOf(output, population).map((row) => row[column])).toEqual(
        values.map((value) => expect.closeTo(value, 9)),
      );
  if (sameAs) {
    const view = (each) => (sameAs.population ? agentsOf(each, sameAs.population) : [each.kpis, each.frames]);
    expect(view(output)).not.toEqual([]);
    expect(view(await run({ ...given, ...sameAs }, true))).toEqual(view(output));
  }
  if (holds) expect(holds(output), String(holds)).toBe(true);
}

export function cases(all: Record<string, Case>): void {
  for (const [name, given] of Object.entries(all)) test(name, () => check(given));
}
