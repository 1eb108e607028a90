import { attributes, one, set, ticks, type Written } from "../agents/shapes.ts";
import { CLI, nodePeakBytes, scratchFile } from "../measure.ts";
import type { Case, Suite } from "../suite.ts";
import { epidemic, life } from "../yardstick/models.ts";

const COLUMN = "Bytes an agent";

const peakOf = (model: Written) => nodePeakBytes([CLI, "run", scratchFile("model.json", model), "--json"]);

function perAgent(name: string, agents: number, modelOf: (agents: number) => Written, atMost?: number): Case {
  return {
    name,
    targets: atMost === undefined ? [] : [{ column: COLUMN, atMost }],
    measure() {
      const base = peakOf(modelOf(100));
      const begun = performance.now();
      const peak = peakOf(modelOf(agents));
      const seconds = (performance.now() - begun) / 1000;
      return { Agents: agents, "Process (s)": seconds, "Peak (MB)": peak / 1e6, [COLUMN]: (peak - base) / agents };
    },
  };
}

const sir = (agents: number) => epidemic(agents).model;
const roomFor = (agents: number) =>
  one(
    {
      attributes: attributes({ v: "1" }),
      tick: ticks("random"),
      on_tick: [set("v", "RAND()"), { spawn: "P", count: "self.id == 0" }],
    },
    { count: 50, max_count: agents },
  );

export const suite: Suite = {
  title: "Memory",
  method: `
Peak resident memory of a whole \`teem run --json\` process, results included. Bytes an agent is the rise over the same
model with 100 agents. In the last row the agents are room, \`max_count\`, that 60 live ones leave unused.`,
  cases: [
    perAgent("sir, a million", 1e6, sir, 64),
    perAgent("sir, ten million", 1e7, sir, 64),
    perAgent("life", 1e6, (agents) => life(Math.sqrt(agents)).model),
    perAgent("unused room", 1e7, roomFor, 1),
  ],
};
