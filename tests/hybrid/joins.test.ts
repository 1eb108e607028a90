import { describe, expect, test } from "vitest";
import {
  agents,
  assign,
  at,
  chart,
  constant,
  expectKpis,
  expectTheory,
  failureOf,
  line,
  run,
  type Step,
  tally,
  until,
} from "./support.ts";

const once = (...actions: object[]) => ({ transitions: [{ from: "A", to: "B", timeout: "1 + self.id", actions }] });
const desk = { resources: [{ name: "Desk" }] };
const serve = (time: number): Step => ["PROCESS", { ...constant(time), resource_name: "Desk" }];
const WAITED = "agent/P/A/Avg Sojourn";

describe("agents act on the chart and the levels", () => {
  test("an agent enters, and is told when it is served", () =>
    expectKpis(
      {
        ...agents(
          {
            states: ["Home", "A", "B"],
            transitions: [
              { from: "Home", to: "A", timeout: 1, actions: [{ enter: "b0", e_type: "guest" }] },
              { from: "A", to: "B", message: "done", guard: "payload == 7" },
            ],
          },
          { count: 3 },
        ),
        ...line(serve(2), ["SEND", { message: "done", payload: 7 }]),
        ...desk,
      },
      { [WAITED]: 4, "agent/P/B/Final": 3, "entity/GUEST/Total Completed": 3 },
    ));

  test("its signal frees a HOLD", () =>
    expectKpis(
      {
        ...agents(once({ signal: "open" })),
        ...line(["CREATE", constant(0.4)], ["HOLD", { signal_name: "open" }]),
        ...until(5),
      },
      { "system/Total Entities Completed": 3 },
    ));

  test("its transfer takes only what is there", () =>
    expectKpis(
      {
        ...agents(once({ transfer: "Stock", amount: 4 }), { count: 3 }),
        levels: [{ name: "Stock", initial: 10 }],
        ...until(10),
      },
      { "level/Stock/Unmet": 2, "level/Stock/Average": 1.8 },
    ));

  test("a tick's transfers see one another, and dated events may act too", () =>
    expectKpis(
      {
        ...agents(
          { tick: { dt: 1 }, on_tick: [{ if: "LEVEL('Stock') >= 1", then: [{ transfer: "Stock", amount: 1 }] }] },
          { count: 3 },
        ),
        ...line(["RECORD", { stat_name: "alone", expr: "entity.agent == None" }]),
        events: [{ name: "refill", at: 3, actions: [{ transfer: "Stock", amount: 1, mode: "add" }, { enter: "b0" }] }],
        levels: [{ name: "Stock", initial: 4 }],
        ...until(5),
      },
      { "level/Stock/Unmet": 0, "level/Stock/Total Out": 5, "user/alone": 1 },
    ));

  test.each(["COUNT('P', 'B')", "AUX('busy')"])("a flow follows %s at the same instant", (rate) =>
    expectKpis(
      {
        ...agents(once(), { count: 2 }),
        levels: [{ name: "Work" }],
        flows: [{ name: "effort", to: "Work", rate }],
        auxiliaries: [{ name: "busy", expr: "SUM(1 for o in agents('P') if o.state == 'B')" }],
        ...until(10),
      },
      { "level/Work/Final": 17 },
    ),
  );

  test("a level may start from the agents' attributes", () =>
    expectKpis(
      {
        ...agents({ attributes: [{ name: "w", init: "self.id + 1" }] }, { count: 3 }),
        levels: [{ name: "L", initial: "SUM('P', 'w')" }],
        ...until(1),
      },
      { "level/L/Final": 6 },
    ));

  test("a HOLD follows a count, and an entity's own agent", async () => {
    for (const [condition, time] of [
      ["COUNT('P', 'B') >= 2", 2],
      ["entity.agent.state == 'B'", 2.5],
    ] as const)
      await expectKpis(
        {
          ...agents({ ...once(), states: [{ name: "A", entry: [{ enter: "b0" }] }, "B"] }, { count: 4 }),
          ...line(["HOLD", { mode: "Condition", conditions: [condition] }]),
        },
        { "system/Avg Throughput Time": time },
      );
  });

  test("following each entity's own agent is the same as testing all after every event", async () => {
    const own = "not ALIVE(entity.agent) or (entity.agent.state == 'B' and entity.agent.x > 1 and IDLE('Desk') > 0)";
    const model = (condition: string) => ({
      ...agents(
        {
          attributes: [{ name: "x" }],
          tick: { dt: 2 },
          on_tick: [{ target: "self.x", expr: "RANDINT(0, 3)" }],
          transitions: [
            { from: "A", to: "B", rate: 1 },
            { from: "B", to: "A", rate: 1, actions: [{ enter: "b0" }] },
            { from: "A", rate: 0.05, actions: [{ remove: "self" }, { spawn: "P" }] },
            { from: "B", rate: 0.02, actions: [{ spawn: "P" }, { remove: "self" }] },
          ],
        },
        { count: 40, max_count: 41 },
      ),
      ...line(["HOLD", { mode: "Condition", conditions: [condition] }], serve(0.02), [
        "RECORD",
        tally("order", "entity.id * TNOW"),
      ]),
      ...desk,
      ...until(60),
    });
    const [followed, retested] = [await run(model(own)), await run(model(`COUNT('P') >= 0 and (${own})`))];
    expect(followed.results.kpis).toEqual(retested.results.kpis);
    expect(followed.kpi("system/Total Entities Completed")).toBeGreaterThan(300);
  });

  test("a grant that an agent sets off at the instant of reneging wins", () =>
    expectKpis(
      {
        ...agents({ tick: { dt: 2 }, on_tick: [{ signal: "go" }] }),
        ...chart(
          {
            in: ["CREATE", at(0, 0)],
            take: ["SEIZE", { resource_name: "Desk", renege_after: 2 }],
            hold: ["HOLD", { signal_name: "go" }],
            free: ["RELEASE", { resource_name: "Desk" }],
          },
          "in take hold free end",
          "take end",
        ),
        ...desk,
        ...until(5),
      },
      { "queue/take/Reneged": 0, "resource/Desk/Total Seizes": 2 },
    ));
});

describe("the chart and the levels act on agents", () => {
  const born = (type: object, ...steps: Step[]) => ({
    ...agents(type, { count: 0, max_count: 2 }),
    ...line(["CREATE", { ...at(0, 1, 4), population: "P" }], ...steps),
  });

  test("CREATE bears an agent, and DISPOSE removes it", async () => {
    const model = born({}, ["DELAY", constant(2)]);
    model.blocks[0].params = { remove_agent: true };
    await expectKpis({ ...model, ...until(10) }, { "agent/P/A/Avg Count": 0.6, "agent/P/A/Final": 0, [WAITED]: 2 });
  });

  test("a flow follows the births, writes and removals of blocks", async () => {
    const model = born(
      { attributes: [{ name: "x", init: 1 }] },
      ["DELAY", constant(0.5)],
      ["ASSIGN", assign({ "entity.agent.x": 10 })],
      ["DELAY", constant(1)],
    );
    model.blocks[0].params = { remove_agent: true };
    await expectKpis(
      { ...model, flows: [{ name: "f", rate: "SUM('P', 'x')" }], ...until(9) },
      { "flow/f/Total": 31.5 },
    );
  });

  test("a full population stops the run", async () =>
    expect((await failureOf(born({}))).code).toBe("E_POPULATION_FULL"));

  test("an ASSIGN to the agent settles before the entity moves on", async () => {
    const type = { attributes: [{ name: "x" }], transitions: [{ from: "A", to: "B", condition: "self.x > 1" }] };
    const model = born(
      type,
      ["ASSIGN", assign({ "entity.agent.x": "entity.id" })],
      ["RECORD", { stat_name: "moved", expr: "entity.agent.state == 'B'" }],
    );
    model.blocks[0].params = { remove_agent: true };
    await expectKpis(model, { "user/moved": 2 });
  });

  test("an entity never takes a newborn in the same slot for its dead agent", async () => {
    const type = { transitions: [{ from: "A", to: "B", timeout: 0.5, actions: [{ remove: "self" }] }] };
    await expectKpis(born(type, ["DELAY", constant(1.2)], ["RECORD", tally("alive", "ALIVE(entity.agent)")]), {
      "user/alive": 0,
    });
    expect(
      (await failureOf(born(type, ["DELAY", constant(1.2)], ["RECORD", tally("id", "entity.agent.id")]))).code,
    ).toBe("E_RUN");
  });

  test("SEND reaches a population", () =>
    expectKpis(
      {
        ...agents({ transitions: [{ from: "A", to: "B", message: "go" }] }, { count: 9 }),
        ...line(
          ["CREATE", at(1, 2)],
          [
            "SEND",
            { message: "go", to: { population: "P", where: "self.id < 3 and self.state == 'A'", random: true } },
          ],
        ),
      },
      { "agent/P/B/Final": 2 },
    ));

  test("a queue is ranked again by what its agents have become", () =>
    expectKpis(
      {
        ...agents(
          {
            attributes: [{ name: "need" }],
            transitions: [{ from: "A", to: "B", timeout: 2, actions: [{ target: "self.need", expr: "self.id" }] }],
          },
          { count: 0, max_count: 3 },
        ),
        ...line(["CREATE", { ...at(0, 1, 2), population: "P" }], serve(5)),
        resources: [{ name: "Desk", discipline: "HighestValueFirst", ranking_expr: "entity.agent.need", rerank: true }],
      },
      { "entity/DEFAULT/Max Time": 14 },
    ));

  const draining = (level: object) => ({
    levels: [{ name: "Tank", initial: 10, ...level }],
    flows: [{ name: "drain", from: "Tank", rate: 2 }],
    ...until(10),
  });
  const when = (condition: string, more = {}) => agents({ transitions: [{ from: "A", to: "B", condition, ...more }] });

  test("a threshold wakes them at its exact time", () =>
    expectKpis(
      { ...when("low"), variables: [{ name: "low" }], ...draining({ thresholds: [{ value: 3, variable: "low" }] }) },
      { [WAITED]: 3.5 },
    ));

  test("a condition on a level is scanned", () =>
    expectKpis({ ...when("LEVEL('Tank') < 3", { scan: 1 }), ...draining({}) }, { [WAITED]: 4 }));
  test("and is warned of if it is not", () =>
    expectKpis({ ...when("LEVEL('Tank') < 3"), ...draining({}) }, {}, ["W_AGENT_SCAN"]));

  test("a condition on a queue needs no scan", () =>
    expectKpis(
      { ...when("NQ('Desk') >= 2"), ...line(["CREATE", at(0, 1, 2.5)], serve(9)), ...desk },
      { [WAITED]: 2.5 },
    ));

  test("a rate follows a queue exactly", () =>
    expectTheory(
      {
        ...agents({ transitions: [{ from: "A", to: "B", rate: "0.25 * NQ('Desk')" }] }, { count: 2000 }),
        ...line(["CREATE", at(1, 1, 1)], serve(1)),
        ...desk,
        ...until(9),
      },
      { "agent/P/A/Final": 2000 * Math.exp(-0.75) },
    ));

  test("a scanned rate follows an auxiliary that drifts", () =>
    expectTheory(
      {
        ...agents({ transitions: [{ from: "A", to: "B", rate: "AUX('season')", scan: 0.001 }] }, { count: 2000 }),
        auxiliaries: [{ name: "season", expr: "2 * TNOW" }],
        ...until(1),
      },
      { "agent/P/A/Final": 2000 * Math.exp(-1) },
    ));
});

test("each instance of a submodel has its own blocks, resources and levels, behind ports", async () => {
  const inner = chart(
    {
      in: ["SUB_ENTRY"],
      work: ["PROCESS", { resource_name: "$Machine", dist_params: { value: "2 * time" } }],
      use: ["TRANSFER", { level: "$Oil", amount: { $arg: "time" } }],
      end: ["SUB_EXIT"],
    },
    "in work use end",
  );
  const cell = (time: number): Step => ["SUBMODEL", { definition: "Cell", arguments: { time } }];
  const { kpi } = await run({
    ...line(["CREATE", at(0, 0)], cell(1), cell(3)),
    resources: [{ name: "Machine" }],
    levels: [{ name: "Oil", initial: 10 }],
    flows: [{ name: "leak", from: "Oil", rate: "0.1 * time" }],
    submodels: { Cell: { parameters: [{ name: "time", default: 1 }], ...inner } },
    ...until(20),
  });
  expect(
    [
      "entity/DEFAULT/Max Time",
      "resource/b2/Machine/Time in Queue Max",
      "level/b1/Oil/Final",
      "level/b2/Oil/Final",
    ].map(kpi),
  ).toEqual([14, 4, expect.closeTo(6), 0]);
});
