import { describe, expect, test } from "vitest";
import {
  assign,
  at,
  chart,
  constant,
  expectKpis,
  exponential,
  failureOf,
  line,
  run,
  type Step,
  tally,
  until,
} from "./support.ts";

const DONE = "system/Total Entities Completed";
const TIME = "system/Avg Throughput Time";
const every = (gap: number, max_arrivals = 0): Step => ["CREATE", { ...constant(gap), max_arrivals }];
const arrive = (e_type: string, ...times: number[]): Step => ["CREATE", { ...at(...times), e_type }];
const serve = (time: number | string, more = {}): Step => [
  "PROCESS",
  { ...constant(time), resource_name: "R", ...more },
];
const units = (capacity = 1, more = {}) => ({ resources: [{ name: "R", capacity, ...more }] });
const timeOf = (type: string) => `entity/${type}/Avg Time`;

describe("CREATE", () => {
  test("arrives first at start_time, and counts arrivals, not entities", () =>
    expectKpis(
      {
        ...line(
          ["CREATE", { start_time: 2, start_time_unit: "hours", max_arrivals: 3, entities_per_arrival: 2 }],
          ["RECORD", tally("t", "TNOW")],
        ),
      },
      { [DONE]: 6, "user/t": 121, "system/Simulation Time": 122 },
    ));

  test("decimal gaps reach the time limit", () => expectKpis({ ...line(every(0.1)), ...until(0.3) }, { [DONE]: 4 }));

  test("decimal gaps and services leave no queue of rounding", () =>
    expectKpis(
      { ...line(every(0.1), serve(0.1)), ...units(), ...until(1000) },
      { [DONE]: 10_000, "resource/R/Queue Length Max": 0 },
    ));

  test("a timetable drops what is before start_time", () =>
    expectKpis(line(["CREATE", { ...at(30, 10, 25, 90), start_time: 25 }], ["RECORD", tally("t", "now")]), {
      [DONE]: 3,
      "user/t": 145 / 3,
    }));

  test("adding a block moves no other block's draws", async () => {
    const first = { a: ["CREATE", { ...exponential(1), e_type: "a" }], wait: ["DELAY", exponential(1)] } as const;
    const alone = await run({ ...chart(first, "a wait end"), ...until(50) });
    const beside = await run({
      ...chart({ b: ["CREATE", exponential(3)], ...first }, "b end", "a wait end"),
      ...until(50),
    });
    expect(beside.kpi(timeOf("A"))).toBe(alone.kpi(timeOf("A")));
  });
});

describe("delays", () => {
  test("blocks and links take time, in their units, and never less than none", () => {
    const model = chart(
      {
        in: every(1, 1),
        a: ["DELAY", constant(-5)],
        b: ["PROCESS", { action: "Delay", ...constant(90), time_unit: "seconds" }],
        end: ["DISPOSE", constant(2)],
      },
      "in a b",
    );
    const links = [
      ...model.links,
      { source: "b", target: "end", delay: { ...constant("entity.id"), time_unit: "hours" } },
    ];
    return expectKpis({ ...model, links }, { [TIME]: 63.5, "link/b->end/Entities": 1 });
  });

  test("a deterministic run takes means, and shares out chances", () =>
    expectKpis(
      {
        ...chart(
          {
            in: ["CREATE", { ...exponential(2), max_arrivals: 10 }],
            split: ["DECIDE", { probs: [0.3] }],
            slow: ["DELAY", { distribution: "Triangular", dist_params: { low: 1, mode: 2, high: 6 } }],
          },
          "in split slow end",
          "split end",
        ),
        simulation: { deterministic: true, replications: 5 },
      },
      { "link/split->slow/Entities": 3, [TIME]: 0.9 },
    ));
});

describe("resources", () => {
  test("the summary of three jobs, by hand", () =>
    expectKpis(
      { ...line(arrive("job", 0, 0, 0), serve(4)), ...units(), ...until(6) },
      {
        "resource/R/Total Seizes": 2,
        "resource/R/Usage % (snapshot)": 100,
        "resource/R/Queue Length Avg": 10 / 6,
        "resource/R/Queue Length Max": 2,
        "resource/R/Queue Length at End": 1,
        "resource/R/Time in Queue Avg": 2,
        "resource/R/Time in Queue Avg (incl. waiting)": 10 / 3,
        "resource/R/Wait P95": 3.8,
        "resource/R/Wait Std": Math.sqrt(8),
        "system/Avg WIP": 16 / 6,
        "entity/JOB/Total Created": 3,
      },
    ));

  test("the warm-up restarts statistics and keeps the entities", () =>
    expectKpis(
      { ...line(arrive("job", 0, 0, 4), serve(4)), ...units(), ...until(14, { warmup: 4 }) },
      {
        [DONE]: 3,
        "system/Total Entities Created": 1,
        "resource/R/Total Seizes": 2,
        "resource/R/Usage % (snapshot)": 80,
        "link/b0->b1/Entities": 1,
      },
    ));

  test("a request is granted whole, and is not overtaken", () =>
    expectKpis(
      {
        ...chart(
          { a: arrive("a", 0), b: arrive("b", 1), c: arrive("c", 2), one: serve(5), two: serve(1, { quantity: 2 }) },
          "a one end",
          "b two end",
          "c one",
        ),
        ...units(2),
      },
      { [timeOf("B")]: 5, [timeOf("C")]: 9, "resource/R/Total Seizes": 4 },
    ));

  test("units are carried from a SEIZE, which then waits, to a release, which waits first", () =>
    expectKpis(
      {
        ...line(
          arrive("a", 0, 0),
          ["SEIZE", { resource_name: "R", ...constant(1) }],
          serve(2, { action: "Seize Delay", resource_name: "S" }),
          ["RELEASE", { resource_name: "R", ...constant(3) }],
          serve(4, { action: "Delay Release", resource_name: "S" }),
        ),
        resources: [{ name: "R" }, { name: "S" }],
      },
      {
        "entity/A/Min Time": 10,
        "entity/A/Max Time": 19,
        "resource/R/Time in Queue Max": 6,
        "resource/S/Time in Queue Max": 3,
      },
    ));

  test("a priority may be an expression", () =>
    expectKpis(
      { ...line(arrive("a", 0, 1, 2), serve(5, { priority: "-entity.id" })), ...units() },
      { "entity/A/Max Time": 14 },
    ));

  test.each([
    [false, 10],
    [true, 15],
  ])("with rerank %s, ranks are read on joining or at each grant", (rerank, wanted) =>
    expectKpis(
      {
        ...chart(
          {
            in: arrive("a", 0, 1, 2),
            desk: serve(5),
            note: ["RECORD", { stat_name: "second", expr: "TNOW * (entity.id == 2)" }],
          },
          "in desk note end",
        ),
        ...units(1, { discipline: "LowestValueFirst", ranking_expr: "entity.id * (1 if TNOW < 4 else -1)", rerank }),
      },
      { "user/second": wanted },
    ),
  );

  const leaving = (more: object, ...times: number[]) => ({
    ...chart(
      {
        in: arrive("a", ...times),
        desk: serve(4, more),
        why: ["RECORD", { stat_name: "balked", expr: "entity.left_reason == 'balk'" }],
      },
      "in desk end",
      "desk why end",
    ),
    ...units(),
  });

  test("balking", () =>
    expectKpis(leaving({ balk_if: "queue_length >= 1" }, 0, 1, 2, 3, 5), { "queue/desk/Balked": 2, "user/balked": 2 }));

  test("a grant at the instant of reneging wins", () =>
    expectKpis(leaving({ renege_after: 3 }, 0, 1, 2), {
      "queue/desk/Reneged": 1,
      "queue/desk/Avg Wait Before Renege": 3,
      "resource/R/Total Seizes": 2,
      "user/balked": 0,
    }));

  test("one who reneges from the head of the queue lets the next in", () =>
    expectKpis(
      {
        ...chart(
          { a: arrive("a", 0, 2), b: arrive("b", 1), one: serve(10), two: serve(1, { quantity: 2, renege_after: 3 }) },
          "a one end",
          "b two end",
          "two end",
        ),
        ...units(2),
      },
      { "entity/A/Max Time": 12 },
    ));

  const interrupted = (low: object, arrives = 3) => ({
    ...chart(
      {
        low: arrive("low", 0),
        other: arrive("other", 1),
        high: arrive("high", arrives),
        slow: serve(5, { priority: 1, ...low }),
        fast: serve(2, { preempt: true }),
      },
      "low slow end",
      "other slow",
      "high fast end",
    ),
    ...units(),
  });

  test("an interrupted service resumes, ahead of its equals", () =>
    expectKpis(interrupted({}), {
      [timeOf("HIGH")]: 2,
      [timeOf("LOW")]: 7,
      [timeOf("OTHER")]: 11,
      "queue/slow/Preempted": 1,
    }));
  test("or restarts", () => expectKpis(interrupted({ on_preempt: "restart" }), { [timeOf("LOW")]: 10 }));
  test("or draws its time again", () =>
    expectKpis(interrupted({ on_preempt: "restart", resample: true, ...constant("5 + TNOW") }), {
      [timeOf("LOW")]: 15,
    }));
  test("a service that ends in the same instant is not interrupted", () =>
    expectKpis(interrupted({}, 5), { [timeOf("LOW")]: 5, [timeOf("HIGH")]: 2, "queue/slow/Preempted": 0 }));

  test("a full queue keeps the station before it busy, across blocks that take no time", () =>
    expectKpis(
      {
        ...line(
          arrive("a", 0, 0, 0, 0),
          serve(1),
          ["ASSIGN", assign({ "entity.x": 1 })],
          serve(5, { resource_name: "S", queue_capacity: 1 }),
        ),
        resources: [{ name: "R" }, { name: "S" }],
      },
      // The third is done at 3 and finds a place at 6; the fourth is done at 7 and finds one at 11.
      {
        "resource/R/Time in Queue Max": 6,
        "resource/R/Usage % (snapshot)": 1100 / 21,
        "resource/S/Queue Length Max": 1,
      },
    ));

  test("the functions that read a resource", () =>
    expectKpis(
      {
        ...line(arrive("a", 0, 0, 0), serve(9, { quantity: 2 })),
        ...units(5),
        ...until(1),
        measures: { m: "NQ('R') + 10 * NR('R') + 100 * IDLE('R') + 1000 * MR('R') + 10000 * AVAILABLE('R')" },
      },
      { "measure/m/Final": 55_141 },
    ));
});

describe("DECIDE, ASSIGN and RECORD", () => {
  test("the first true condition wins, and one more link is else", () =>
    expectKpis(
      chart(
        {
          in: every(1, 6),
          pick: ["DECIDE", { mode: "Condition", conditions: ["entity.id <= 1", "entity.id <= 3"], probs: [0.5] }],
          a: ["DISPOSE"],
          b: ["DISPOSE"],
        },
        "in pick a",
        "pick b",
        "pick end",
      ),
      { "link/pick->a/Entities": 1, "link/pick->b/Entities": 2, "link/pick->end/Entities": 3 },
    ));

  test("two links to one block are one row, and the list that the mode does not use is ignored", () =>
    expectKpis(
      chart(
        { in: every(1, 6), pick: ["DECIDE", { mode: "Condition", conditions: ["entity.id <= 2"], probs: [30, 70] }] },
        "in pick end",
        "pick end",
      ),
      { "link/pick->end/Entities": 6 },
    ));

  test("assignments run in order, and keep text, types and variables", () =>
    expectKpis(
      {
        ...line(
          every(1, 4),
          [
            "ASSIGN",
            assign({
              n: "n + 1",
              "entity.kind": "'odd' if n % 2 else 'even'",
              "entity.e_type": "IF(entity.kind == 'odd', 'one', 'two')",
            }),
          ],
          ["RECORD", { stat_name: "ones", expr: "n * (entity.e_type == 'ONE')" }],
        ),
        variables: [{ name: "n" }],
      },
      { "user/ones": 4, "entity/TWO/Total Completed": 2, "entity/DEFAULT/Total Created": 4 },
    ));

  test("the four kinds of statistic", async () => {
    const record = (kind: string): Step => ["RECORD", { stat_name: kind, kind, expr: "entity.id" }];
    const model = {
      ...line(
        arrive("a", 1, 2, 6),
        ...["count", "tally", "time_between", "time_persistent"].map(record),
        record("count"),
      ),
      ...until(10),
    };
    await expectKpis(model, {
      "user/count": 12,
      "user/tally": 2,
      "user/time_between": 2.5,
      "user/time_persistent": 2.1,
    });
    const { results } = await run(model);
    expect(results.frames.user_summary[1]).toEqual({
      Run: 0,
      Statistic: "tally",
      Kind: "tally",
      Count: 3,
      Value: 2,
      Min: 1,
      Max: 3,
      Std: 1,
    });
  });
});

describe("HOLD", () => {
  test("a signal frees those who wait, and is not remembered", () =>
    expectKpis(
      {
        ...chart(
          {
            in: arrive("a", 0, 1, 4),
            hold: ["HOLD", { signal_name: "go" }],
            bell: arrive("bell", 1),
            ring: ["SIGNAL", { signal_name: "go", ...constant(2) }],
          },
          "in hold end",
          "bell ring end",
        ),
        ...until(10),
      },
      {
        "entity/A/Total Completed": 2,
        "store/hold_hold/Avg Time in Store": 2.5,
        "store/hold_hold/Average Size": 1.1,
        "store/hold_hold/Max Size": 2,
      },
    ));

  const gate = (...conditions: string[]): Step => ["HOLD", { mode: "Condition", conditions, scan_interval: 2 }];

  test("entities leave one at a time, each seeing what the last took", () =>
    expectKpis(
      { ...line(arrive("a", 0, 0, 0), gate("IDLE('R') > 0"), serve(1.5)), ...units() },
      { [TIME]: 3, "resource/R/Time in Queue Max": 0 },
    ));

  test("a variable wakes it at once, and each entity has its own answer", () =>
    expectKpis(
      {
        ...line(arrive("a", 0, 0, 0), gate("turn > 0", "entity.id == 4 - turn"), [
          "RECORD",
          { stat_name: "s", expr: "entity.id * TNOW" },
        ]),
        variables: [{ name: "turn" }],
        events: [{ name: "next", at: 0.5, every: 1, actions: [{ target: "turn", add: 1 }] }],
        ...until(9),
      },
      { "user/s": 3 * 0.5 + 2 * 1.5 + 2.5 },
    ));

  test("it can wait on its own size", () =>
    expectKpis(line(arrive("a", 0, 1, 2), gate("NS('b1') >= 2")), { [DONE]: 2, [TIME]: 1 }));
  test("time is polled", () => expectKpis(line(arrive("a", 1), gate("TNOW >= 3.5")), { [TIME]: 4 }));
  test("for ever", () =>
    expectKpis(
      { ...chart({ in: every(1), stay: ["HOLD", { mode: "Infinite" }] }, "in stay"), ...until(3) },
      { [DONE]: 0, "store/stay_hold/Size at End": 4 },
    ));
});

describe("groups", () => {
  test("a batch is one in progress, and counts as completed when it is separated", () =>
    expectKpis(
      { ...line(every(1, 30), ["BATCH", { batch_size: 5 }], ["DELAY", constant(1)], ["SEPARATE"]), ...until(100) },
      { [DONE]: 36, "system/Avg WIP": 0.66, [timeOf("DEFAULT")]: 3 },
    ));

  test("a partial batch leaves after max_wait, unless it fills in that instant", () =>
    expectKpis(
      line(
        arrive("a", 0, 1, 2, 5, 6),
        ["BATCH", { batch_size: 3, max_wait: 2, batched_entity_type: "lot" }],
        ["SEPARATE"],
      ),
      { "entity/LOT/Total Completed": 2, [timeOf("A")]: 6 / 5 },
    ));

  test.each([
    [{}, 1.5],
    [{ mode: "Take all representative values" }, 30],
    [{ mode: "Take specific representative values", attrs: ["y"] }, 21.5],
  ])("members take the batch's values with %j", (params, wanted) =>
    expectKpis(
      line(
        every(1, 2),
        ["ASSIGN", assign({ "entity.x": "entity.id", "entity.y": 0 })],
        ["BATCH"],
        ["ASSIGN", assign({ "entity.x": 10, "entity.y": 20 })],
        ["SEPARATE", params],
        ["RECORD", tally("v", "entity.x + entity.y")],
      ),
      { "user/v": wanted },
    ),
  );

  test("copies keep attributes, age and members, and have their own ids", () =>
    expectKpis(
      line(
        every(1, 2),
        ["ASSIGN", assign({ "entity.x": "'a'" })],
        ["BATCH"],
        ["DUPLICATE", { number_of_duplicates: 3 }],
        ["SEPARATE"],
        ["RECORD", { stat_name: "n", expr: "entity.x == 'a'" }],
      ),
      { "user/n": 6, [DONE]: 9, "system/Total Entities Created": 9, [timeOf("DEFAULT")]: 0.5 },
    ));

  const meeting = (params: object, ...after: string[]) =>
    chart(
      {
        a: arrive("a", 0, 1, 2),
        b: arrive("b", 4, 7),
        label: ["ASSIGN", assign({ "entity.order": "entity.id % 3" })],
        meet: ["MATCH", params],
      },
      "a label",
      "b label",
      ["label meet", ...after, "end"].join(" "),
    );

  test("a match takes the oldest of each type", () =>
    expectKpis(meeting({}), { [timeOf("A")]: 5, [timeOf("B")]: 0, "store/meet_match/Size at End": 1 }));
  test("a match may be a batch", () =>
    expectKpis(meeting({ batch_option: true }), { [DONE]: 2, "entity/BATCH/Total Created": 2 }));
  test("a match may need an equal attribute", () => expectKpis(meeting({ match_on: "creation_time" }), { [DONE]: 0 }));
  test("and finds it", () => expectKpis(meeting({ match_on: "order" }), { [DONE]: 4 }));
});

test("series follow the chart", async () => {
  const { series } = await run({
    ...line(arrive("a", 0, 0, 0), serve(2), ["BATCH"]),
    ...units(),
    ...until(4, { timeseries_interval: 2, timeseries_counts: ["b1", "end"] }),
  });
  const wanted = {
    "system/WIP": [3, 3, 1],
    "resource/R/queue": [2, 1, 0],
    "resource/R/in_service": [1, 1, 1],
    "store/b2_batch/size": [0, 1, 0],
    "block/b1/out": [0, 1, 2],
    "block/end/out": [0, 0, 1],
  };
  for (const [name, values] of Object.entries(wanted)) expect([...series(name).values()], name).toEqual(values);
});

test.each([
  ["holds no unit", { ...line(every(1, 1), ["RELEASE", { resource_name: "R" }]), ...units() }, "/blocks/2"],
  ["not a batch", line(every(1, 1), ["SEPARATE"]), "/blocks/2"],
  ["No branch", line(every(1, 1), ["DECIDE", { mode: "Condition", conditions: ["False"] }]), "/blocks/2"],
  [
    "has no x",
    line(every(1, 1), ["DELAY", constant("entity.x")], ["ASSIGN", assign({ "entity.x": 1 })]),
    "/blocks/2/params/dist_params/value",
  ],
  [
    "rate -1",
    line(every(1, 1), ["DELAY", { distribution: "Exponential", dist_params: { rate: "-entity.id" } }]),
    "/blocks/2",
  ],
  ["round and round", chart({ in: every(1, 1), again: ["DECIDE", { probs: [1] }] }, "in again again"), "/blocks/2"],
])("a run that fails says why: %s", async (words, model, path) =>
  expect(await failureOf(model)).toMatchObject({ code: "E_RUN_BLOCK", path, message: expect.stringContaining(words) }),
);
