import { compile } from "teem";
import { attributes, one, ticks, type Written } from "../agents/shapes.ts";
import { AGENTS, RULES, type Twins } from "../code/rules.ts";
import { median } from "../measure.ts";
import type { Suite } from "../suite.ts";

const TICKS = 50;
const [WARMUPS, RUNS] = [2, 5];

async function measure({ type, population, actions, python, step }: Twins) {
  const behaviours: Written[] = [
    { on_tick: actions },
    { on_tick: [{ python: "step" }], python: ["def step(agent, api):", ...python].join("\n    ") },
    { on_tick: [{ call: "step" }] },
  ];
  const shared = { attributes: attributes({ a: "RAND()", b: "0" }), parameters: { n: AGENTS }, tick: ticks(), ...type };
  const outcomes = new Set<number>();
  const nanoseconds: number[] = [];
  for (const behaviour of behaviours) {
    const model = one({ ...shared, ...behaviour }, { count: AGENTS, ...population }, TICKS);
    const program = await compile(model, { allowCode: true, code: { step } });
    const times = Array.from({ length: WARMUPS + RUNS }, () => {
      const run = program.start({ seed: 1 });
      const begun = performance.now();
      run.advanceTo(Infinity);
      const elapsed = performance.now() - begun;
      outcomes.add(run.results().kpis["agent/P/b/All/End Mean"].mean);
      run.release();
      return elapsed;
    });
    nanoseconds.push((1e6 * median(times.slice(WARMUPS))) / (AGENTS * TICKS));
  }
  if (outcomes.size !== 1) throw new Error(`the three differ: ${[...outcomes]}`);
  const [declared, inPython, inTypeScript] = nanoseconds;
  return {
    "Declared (ns)": declared,
    "Python (ns)": inPython,
    "TypeScript (ns)": inTypeScript,
    "Python ratio": inPython / declared,
    "TypeScript ratio": inTypeScript / declared,
  };
}

export const suite: Suite = {
  title: "Behaviour as code",
  method: `
Each rule of \`bench/code/rules.ts\` is the \`on_tick\` of ${AGENTS} agents for ${TICKS} ticks, written as actions, in Python
and in TypeScript. The three must give the same result. A figure is the whole time of stepping, for one agent and
tick: the median of ${RUNS} runs after ${WARMUPS}.`,
  cases: Object.entries(RULES).map(([name, twins]) => ({
    name,
    measure: () => measure(twins),
    targets: ["Python ratio", "TypeScript ratio"].map((column) => ({ column, atMost: 3 })),
  })),
};
