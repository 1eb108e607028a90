export const sir = (count: number, rest: object = {}, simulation: object = {}) => ({
  parameters: { beta: { value: 0.3, min: 0.1, max: 0.5 }, gamma: 0.1 },
  agent_types: [
    {
      name: "Person",
      states: ["S", "I", "R"],
      transitions: [
        { from: "S", to: "I", rate: "beta * COUNT('P', 'I') / COUNT('P')" },
        { from: "I", to: "R", timeout: "EXPO(1 / gamma)" },
      ],
    },
  ],
  populations: [{ name: "P", type: "Person", count, initial: [{ state: "I", count: 10 }] }],
  simulation: { time_limit: 100, timeseries_points: 10, ...simulation },
  ...rest,
});

export const RECOVERED = "agent/P/R/Final";

/** One agent, whose attribute is `expression`. */
export const formula = (expression: string, parameters: object = {}, rest: object = {}) => ({
  parameters,
  agent_types: [{ name: "T", states: ["S"], attributes: [{ name: "y", init: expression }] }],
  populations: [{ name: "P", type: "T", count: 1 }],
  simulation: { time_limit: 1, timeseries_points: 1 },
  ...rest,
});

export const Y = "agent/P/y/All/End Mean";

/** Results as `--json` prints them. */
export const plain = (results: unknown) => JSON.parse(JSON.stringify(results));

/** An SDK model whose measure `y` at step t is `slope * t + offset`, with normal noise of deviation `noise`. */
export const LINE_MODULE = `import { ABMModel, type Config } from "teem/sdk";
export default class Line extends ABMModel {
  static scenarios = [{ name: "steep", overrides: [{ path: "slope", value: 3 }] }];
  static assertions = [{ name: "rises", kpi: "measure/y/Final", op: ">", value: 0 }];
  line = { slope: 1, offset: 0, noise: 0 };
  init() { this.createAccumulator("y"); }
  setup({ slope = 1, offset = 0, noise = 0 }: Config) { this.line = { slope, offset, noise }; }
  step() {
    const { slope, offset, noise } = this.line;
    this.getAccumulator("y").set(slope * (this.tick + 1) + offset + noise * this.rng.normal(0, 1));
    this.recordAccumulators();
  }
}`;
