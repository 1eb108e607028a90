import { attributes, one, set, ticks } from "../reference/harness.ts";
import { cases } from "./cases.ts";

const consent = ["--allow-code"];
const walker = (more) =>
  one({ attributes: attributes({ x: "0", v: "0" }), parameters: { n: 5 }, tick: ticks(), ...more }, { count: 5 }, 20);
const python = (source) => walker({ on_tick: [{ python: "step" }], python: source });
const declared = walker({ on_tick: [set("x", "self.x + NORM(0, 1)"), set("v", "AGENT('P', (self.id + 1) % n).x")] });
const steps =
  "def step(agent, api):\n    agent.set('x', agent.get('x') + api.normal(0, 1))\n    left = api.agent('P', (agent.id + 1) % api.params['n'])\n    agent.set('v', left.get('x'))\n";
const refused = (source) => ({ model: python(source), command: "check", expect: { error: "E_AGENT_PYTHON" } });

cases({
  "Python draws exactly as the declared model does": {
    model: python(steps),
    args: consent,
    expect: { sameAs: { model: declared, population: "P" } },
  },
  "so does a module": {
    files: {
      "rules.ts":
        "export function step(agent: any, api: any): void {\n  agent.set('x', agent.get('x') + api.normal(0, 1));\n  agent.set('v', api.agent('P', (agent.id + 1) % api.params.n).get('x'));\n}\n",
    },
    model: walker({ on_tick: [{ call: "step" }], module: "rules.ts" }),
    args: consent,
    expect: { sameAs: { model: declared, population: "P" } },
  },
  "a file cannot switch its code on": { model: python(steps), expect: { error: "E_CONSENT" } },
  "check does not load a module": {
    files: { "rules.mjs": "process.exit(7);\nexport function step() {}\n" },
    model: walker({ on_tick: [{ call: "step" }], module: "rules.mjs" }),
    command: "check",
    expect: {},
  },
  "the reference's variable gives consent": {
    model: python("def step(agent, api):\n    agent.set('x', api.now)\n"),
    env: { NAGASIM_ALLOW_AGENT_PYTHON: "1" },
    expect: { kpis: { "agent/P/x/All/End Mean": 20 } },
  },
  "loops, helpers, lists, dicts and math keep Python's meaning": {
    model: python(
      [
        "def score(values, start=1):",
        "    seen = {}",
        "    for i, value in enumerate(sorted(values, reverse=True)):",
        "        seen[value % 3] = seen.get(value % 3, 0) + value * (i + start)",
        "    return sum(seen.values()) + len(seen) + values[-1] // 4",
        "def step(agent, api):",
        "    values = [k * k - 5 for k in range(5) if k != 2]",
        "    agent.set('x', score(values) + (100 if [] else 0) + math.floor(-0.5))",
        "",
      ].join("\n"),
    ),
    args: consent,
    expect: { kpis: { "agent/P/x/All/End Mean": -10 } },
  },
  "an exception names its line": {
    model: python("def step(agent, api):\n    a = []\n    agent.set('x', a[0])\n"),
    args: consent,
    expect: {
      error: "E_AGENT_PYTHON",
      holds: ({ problems }) => problems.some(({ message }) => /line 3/.test(message)),
    },
  },
  "another agent is read-only": {
    model: python("def step(agent, api):\n    api.agent('P', 0).set('x', 1)\n"),
    args: consent,
    expect: { error: "E_AGENT_PYTHON" },
  },
  "no imports": refused("def step(agent, api):\n    import os\n"),
  "no private names": refused("def step(agent, api):\n    agent.__class__\n"),
  "no way into JavaScript": refused("def step(agent, api):\n    agent.get.constructor('return 1')()\n"),
  "only def at the top": refused("x = 1\ndef step(agent, api):\n    pass\n"),
});
