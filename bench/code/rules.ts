/** Small rules, each written as actions, in Python and in TypeScript. */
import type { AgentFunction } from "teem";
import { grid, plane, set, type Written } from "../agents/shapes.ts";

export const AGENTS = 10_000;

export interface Twins {
  readonly type?: Written;
  readonly population?: Written;
  readonly actions: readonly Written[];
  readonly python: readonly string[];
  readonly step: AgentFunction;
}

export const RULES: Readonly<Record<string, Twins>> = {
  "draw and copy a neighbour": {
    actions: [set("a", "self.a + NORM(0, 1)"), set("b", "AGENT('P', (self.id + 1) % n).a")],
    python: [
      "agent.set('a', agent.get('a') + api.normal(0, 1))",
      "left = api.agent('P', (agent.id + 1) % api.params['n'])",
      "agent.set('b', left.get('a'))",
    ],
    step(agent, api) {
      agent.set("a", agent.get("a") + api.normal(0, 1));
      agent.set("b", api.agent("P", (agent.id + 1) % api.params.n).get("a"));
    },
  },
  "one multiplication": {
    actions: [set("b", "self.b * 0.99 + self.a")],
    python: ["agent.set('b', agent.get('b') * 0.99 + agent.get('a'))"],
    step: (agent) => agent.set("b", agent.get("b") * 0.99 + agent.get("a")),
  },
  "branch on a draw": {
    type: { tick: { dt: 1, activation: "random" } },
    actions: [
      { if: "RAND() < 0.3", then: [set("b", "min(self.b + self.a, 9)")], else: [set("b", "self.b * UNIF(0.5, 1)")] },
    ],
    python: [
      "if api.random() < 0.3:",
      "    agent.set('b', min(agent.get('b') + agent.get('a'), 9))",
      "else:",
      "    agent.set('b', agent.get('b') * api.uniform(0.5, 1))",
    ],
    step(agent, api) {
      if (api.random() < 0.3) agent.set("b", Math.min(agent.get("b") + agent.get("a"), 9));
      else agent.set("b", agent.get("b") * api.uniform(0.5, 1));
    },
  },
  "walk and graze": {
    type: {
      space: grid(150, 150, { torus: true, patches: [{ name: "food", init: 1 }] }),
      tick: { dt: 1, activation: "sequential" },
    },
    actions: [
      { move_random: "any" },
      set("b", "self.b + PATCH('food')"),
      { target: "patch.food", expr: "PATCH('food') / 2" },
    ],
    python: [
      "api.move_random()",
      "food = api.patch('food')",
      "agent.set('b', agent.get('b') + food)",
      "api.set_patch('food', food / 2)",
    ],
    step(agent, api) {
      api.moveRandom();
      const food = api.patch("food");
      agent.set("b", agent.get("b") + food);
      api.setPatch("food", food / 2);
    },
  },
  "loop over 8 links": {
    population: { network: { kind: "small_world", k: 8, beta: 0.1 } },
    actions: [set("b", "SUM(o.a for o in linked())")],
    python: ["agent.set('b', sum(o.get('a') for o in api.links()))"],
    step(agent, api) {
      let total = 0;
      for (const other of api.links()) total += other.get("a");
      agent.set("b", total);
    },
  },
  "loop over those near": {
    type: { space: plane(100, 100, "wrap") },
    actions: [
      { forward: 0.5 },
      { turn: "UNIF(-90, 90)" },
      set("b", "COUNT(o for o in near('P', 1.5) if o.a > self.a)"),
    ],
    python: [
      "api.forward(0.5)",
      "api.turn(api.uniform(-90, 90))",
      "agent.set('b', len([o for o in api.near('P', 1.5) if o.get('a') > agent.get('a')]))",
    ],
    step(agent, api) {
      api.forward(0.5);
      api.turn(api.uniform(-90, 90));
      agent.set("b", api.near("P", 1.5).filter((other) => other.get("a") > agent.get("a")).length);
    },
  },
};
