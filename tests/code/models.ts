import { compileModel } from "../../src/compiler/compile.ts";
import { checkModel } from "../../src/model/check.ts";
import { resultsOf } from "../../src/results/results.ts";

/** The keys of a type whose `on_tick` is this Python. Its first line is line 2. */
export function pythonStep(body: string, parameters = "") {
  return {
    on_tick: [{ python: "step" }],
    python: `def step(agent, api${parameters}):\n${body.replace(/^/gm, "    ")}\n`,
  };
}

export async function compiled(document, code = {}) {
  return compileModel(await checkModel({ document }), { allowCode: true, code });
}

export function framesOf(run) {
  run.advanceTo(Infinity);
  return resultsOf(run.record({ agents: true })).frames;
}

/** All the frames of a run. */
export async function recorded(document, code = {}) {
  const { agents, agent_summary, timeseries } = framesOf((await compiled(document, code)).start());
  return { agents, agent_summary, timeseries };
}

/** The problem that stops a run. */
export function failure(document, code = {}) {
  return recorded(document, code).then(
    () => undefined,
    (error) => error.problems?.[0] ?? Promise.reject(error),
  );
}
