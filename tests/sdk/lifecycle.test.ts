import { Agent, BehaviorType, describeArchitecture, EmptyMessage, GridSpace, Split, topology } from "teem/sdk";
import { describe, expect, test } from "vitest";
import { each, modelWith, Node } from "./support.ts";

const failureOf = (run: Promise<unknown>) =>
  run.then(
    () => undefined,
    (error) => error.problems[0],
  );

describe("a simulation", () => {
  test("runs init, setup, the steps and done, with hooks around them", async () => {
    const log: string[] = [];
    const Model = modelWith({
      init() {
        this.registerAgentType("Node", Node);
        log.push("init");
        for (const event of ["beforeSetup", "afterSetup", "beforeStep", "afterStep"])
          this.hooks.on(event, ({ tick }) => log.push(`${event} ${tick}`));
        for (const event of ["beforePhase", "afterPhase"])
          this.hooks.on(event, ({ index, actions }) => log.push(`${event} ${index} ${actions}`));
        for (const event of ["agentCreated", "agentRemoved"])
          this.hooks.on(event, (node) => log.push(`${event} ${node.agentId} ${node.seen}`));
        this.hooks.on("beforeStep", () => log.push("never"))();
      },
      setup(config) {
        log.push(`setup ${JSON.stringify(config)}`);
        this.createAgent(Node);
      },
      step() {
        log.push(`step ${this.tick}`);
        if (this.tick === 1) this.run(each((node) => [node.spawn(Node, { seen: 7 }), node.remove()], "renew"));
      },
      done() {
        log.push(`done ${this.tick}`);
      },
    });
    const model = await Model.runSimulation({ steps: 2, seed: 3, fee: 1 });
    expect([model instanceof Model, model.tick]).toEqual([true, 2]);
    expect(log.join("; ")).toBe(
      'init; beforeSetup 0; setup {"steps":2,"seed":3,"fee":1}; agentCreated Node_0 0; afterSetup 0; beforeStep 0; step 0; afterStep 1; ' +
        "beforeStep 1; step 1; beforePhase 0 renew; agentCreated Node_1 7; agentRemoved Node_0 0; afterPhase 0 renew; afterStep 2; done 2",
    );
    expect(() => model.hooks.on("afterstep" as any, () => {})).toThrow('no event "afterstep"');
  });

  test("repeats for one seed and replication, and differs for another", async () => {
    const Model = modelWith({});
    const draw = async (seed, replication) =>
      (await Model.runSimulation({ steps: 0, seed }, { replication })).rng.random();
    const draws = await Promise.all([draw(0, 0), draw(undefined, undefined), draw(1, 0), draw(0, 1)]);
    expect([draws[0] === draws[1], new Set(draws).size]).toEqual([true, 3]);
  });

  test("takes defaults from its class, can stop early, and can be stepped by hand", async () => {
    const Model = Object.assign(
      modelWith({
        step() {
          if (this.tick === 4) this.stopSimulation();
        },
      }),
      { defaults: { steps: 3 } },
    );
    expect([(await Model.runSimulation()).tick, (await Model.runSimulation({ steps: 9 })).tick]).toEqual([3, 5]);
    const run = Model.start();
    run.step();
    expect([run.tick, run.ended]).toEqual([1, false]);
  });

  test.each([
    [{}, "no number of steps"],
    [{ steps: -1 }, "not -1"],
    [{ steps: "3" }, 'not "3"'],
    [{ steps: 1, seed: 0.5 }, "seed must be"],
  ])("refuses %j", async (config, message) => {
    expect(await failureOf(modelWith({}).runSimulation(config))).toMatchObject({
      code: "E_SIMULATION",
      message: expect.stringContaining(message),
    });
  });

  test("names the action, agent and tick of an error, and ends even if step catches it", async () => {
    const fail = each((node) => node.agentId === "Node_1" && JSON.parse("{"), "parse");
    const Model = modelWith({
      setup() {
        this.createAgents(Node, 3);
      },
      step() {
        try {
          if (this.tick === 2) this.run(fail);
        } catch {}
      },
    });
    const error = await Model.runSimulation({ steps: 5, seed: 4 }).catch((thrown) => thrown);
    expect(error.message).toMatch(
      /^E_RUN: In the action "parse" of Node_1 at tick 2 \(seed 4, replication 0\): SyntaxError/,
    );
    expect(error.cause).toBeInstanceOf(SyntaxError);
  });

  test.each(["init", "setup", "step", "done"])(
    "turns an error in %s, or its being async, into E_RUN",
    async (stage) => {
      const throwing = modelWith({
        [stage]() {
          throw "no";
        },
      });
      expect(await failureOf(throwing.runSimulation({ steps: 1 }))).toMatchObject({
        code: "E_RUN",
        message: expect.stringMatching(`^In ${stage} at tick .*: no$`),
      });
      expect((await failureOf(modelWith({ async [stage]() {} }).runSimulation({ steps: 1 }))).message).toContain(
        `${stage} cannot be async`,
      );
    },
  );
});

test("the recorder keeps one sample of each series for each step, at the step's number", () => {
  const Model = modelWith({
    setup() {
      this.recordAccumulators();
    },
    step() {
      this.recordAccumulators(1);
      this.getAccumulator("total").add(2);
      this.recordAccumulators();
      if (this.tick > 0) this.recorder.record("late", this.tick);
      if (this.tick === 2) this.resetAccumulators();
    },
  });
  const run = Model.start({ steps: 3 });
  while (!run.ended) run.step();
  const { recorder } = run.model;
  expect([recorder.times, recorder.series("total"), recorder.series("late"), recorder.latest("late")]).toEqual([
    [0, 1, 2, 3],
    [0, 2, 4, 6],
    [NaN, NaN, 1, 2],
    2,
  ]);
  const [{ layout, values }] = run.record().summaries;
  expect([layout.rows.map(({ kpi }) => kpi), [...values]]).toEqual([
    ["measure/total", "measure/late"],
    [6, 3, 0, 6, 2, 1.5, 1, 2],
  ]);
});

describe("a guardrail", () => {
  const guarded = (install) =>
    modelWith({
      setup() {
        topology.ring(this, "next", this.createAgents(Node, 3));
        install(this.guardrails, () => this.getAgents().reduce((sum, { seen }) => sum + seen, 0));
        this.getAgent("Node_0").seen = 5;
      },
      step() {
        const trouble = (node) => [
          node.spawn(),
          node.broadcast(EmptyMessage),
          Object.assign(node, { value: 1 / node.seen, seen: 1 }),
        ];
        this.run(each((node) => (this.tick >= 2 ? trouble(node) : node.broadcast(EmptyMessage))));
        if (this.tick >= 2) this.run(each((node) => node.broadcast(EmptyMessage)));
      },
    });

  test.each<[string, string, (guardrails: any, total: any) => void]>([
    ["finite state", "Infinity in Node_1.value", (g) => g.finiteState()],
    ["stock", "3", (g, total) => g.conservedTotal("stock", total)],
    ["at most 3 agents", "6", (g) => g.maxAgents(3)],
    ["at most 6 messages a step", "12", (g) => g.maxMessages(6)],
    ["plenty", "3", (g, total) => g.add("plenty", total, { holds: (value) => value > 4 })],
    ["five", "false", (g, total) => g.add("five", () => total() === 5)],
  ])("%s halts the run, naming tick and value", async (name, value, install) => {
    const { code, message } = await failureOf(guarded(install).runSimulation({ steps: 9 }));
    expect([code, message]).toEqual([
      "E_RUN",
      expect.stringContaining(`"${name}" is breached at tick 3, with the value ${value}.`),
    ]);
  });

  test("may only warn: once in the results, and each time in breaches", () => {
    const run = guarded((g) => g.maxAgents(3, { onBreach: "warn" })).start({ steps: 4 });
    while (!run.ended) run.step();
    expect(run.model.guardrails.breaches.map(({ tick, value }) => [tick, value])).toEqual([
      [3, 6],
      [4, 12],
    ]);
    expect(run.record().problems).toMatchObject([{ code: "W_GUARDRAIL", severity: "warning" }]);
  });
});

test("the architecture lists types, links, accumulators, phases, the grid and colours", () => {
  class Oracle extends Agent {
    static override behaviorType = BehaviorType.LEARNING;
  }
  const Model = modelWith({
    setup({ count }) {
      this.registerAgentType("Oracle", Oracle);
      const all = this.createAgents(Node, count);
      for (const node of all) node.label = "TREE";
      topology.ring(this, "next", all, { directed: true });
      new GridSpace(this, { width: 3, height: 2, torus: true }).fill(all);
    },
    step() {
      this.run(
        each((node) => Object.assign(node, { label: "ASH" }), "burn"),
        new Split(
          each(() => {}),
          each(() => {}, "rest"),
        ),
      );
    },
  });
  const colourless = describeArchitecture(Model, { count: 3 });
  expect(new Set(Object.values(colourless.color_map)).size).toBe(2);
  expect(describeArchitecture(Object.assign(Model, { colorMap: { ASH: "#808080" } }), { count: 3 })).toEqual({
    agent_types: [
      { name: "Node", schema: Node.stateSchema, behavior_type: "rule_based", count: 3, color_field: "label" },
      { name: "Oracle", schema: {}, behavior_type: "learning", count: 0, color_field: null },
    ],
    link_types: [
      { name: "next", source: "Node", target: "Node", count: 3 },
      { name: "other", source: "Node", target: "Node", count: 0 },
    ],
    accumulators: [{ name: "total", initial: 0, kind: "sum" }],
    phases: [["burn"], ["Node phase 2.1", "rest"]].map((names) => ({
      actions: names.map((name) => ({ name, agent_types: ["Node"] })),
    })),
    grid: { width: 3, height: 2, torus: true, neighbourhood: "moore" },
    color_map: { ASH: "#808080", TREE: expect.stringMatching(/^hsl/) },
    defaults: {},
  });
});
