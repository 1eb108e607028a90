import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { assign, at, chart, constant, expectKpis, failureOf, line, run, tally, until } from "./support.ts";

const stepped = (limit: number, dt: number, method: string) => until(limit, { sd: { dt, method } });
const tank = (level: object, ...flows: object[]) => ({
  levels: [{ name: "L", ...level }],
  flows: flows.map((flow, k) => ({ name: `f${k}`, ...flow })),
});
const FINAL = "level/L/Final";

describe("with no step", () => {
  test("a tank fills, spills, drains and runs dry", () =>
    expectKpis(
      {
        ...tank({ initial: 20, capacity: 100 }, { to: "L", rate: "TS('pump')" }, { from: "L", rate: 2 }),
        timeseries_inputs: [{ name: "pump", step: 40, values: [6, 0] }],
        ...until(100),
      },
      {
        "level/L/Average": 57,
        "level/L/Spilled": 80,
        "level/L/Unmet": 20,
        "level/L/Time Full %": 20,
        "level/L/Time Empty %": 10,
        "level/L/Total In": 160,
        "level/L/Total Out": 180,
        "level/L/Max": 100,
        "flow/f0/Peak Rate": 6,
        "flow/f0/Time Limited %": 20,
        "flow/f1/Avg Rate": 1.8,
      },
    ));

  test("STEP, PULSE and a comparison of the time switch exactly", () =>
    expectKpis(
      {
        ...tank({}, { to: "L", rate: "STEP(1, 0.7) + PULSE(10, 0.1, 0.2) + AUX('late')" }),
        auxiliaries: [{ name: "late", expr: "100 * (TNOW > 0.9)" }],
        ...until(1),
      },
      { [FINAL]: 12.3 },
    ));

  test("a rate that drifts is held between events, and warned of", () =>
    expectKpis({ ...tank({}, { to: "L", rate: "RAMP(1, 2, 5)" }), ...until(10) }, { [FINAL]: 15 }, ["W_SD_STEPLESS"]));

  test("a negative rate is none, unless the flow is a biflow", () =>
    expectKpis(
      { ...tank({ min: null }, { to: "L", rate: -1 }, { to: "L", rate: -2, biflow: true }), ...until(3) },
      { [FINAL]: -6, "level/L/Total Out": 6, "flow/f0/Total": 0 },
    ));

  test("efficiency, limits and units", () =>
    expectKpis(
      {
        ...tank(
          { initial: 100, max_outflow: 60, rate_time_unit: "hours" },
          { to: "L", rate: 120, rate_time_unit: "hours", efficiency: 0.25 },
          { from: "L", rate: 1 },
          { from: "L", rate: 3 },
        ),
        ...until(10),
        measures: { f: "FLOW('f0')" },
      },
      { [FINAL]: 95, "flow/f0/Avg Rate": 120, "flow/f1/Total": 2.5, "level/L/Unmet": 0, "measure/f/Final": 120 },
    ));

  test("what a full level refuses is left to the empty level's other outflow", () =>
    expectKpis(
      {
        levels: [{ name: "A" }, { name: "B", initial: 5, capacity: 5 }],
        flows: [
          { name: "in", to: "A", rate: 1 },
          { name: "blocked", from: "A", to: "B", rate: 1 },
          { name: "out", from: "A", rate: 1.5 },
        ],
        ...until(10),
      },
      { "level/A/Max": 0, "flow/out/Total": 10, "flow/blocked/Total": 0, "level/A/Unmet": 5 },
    ));

  test("FLOW and FLOWSUM read rates after limiting, in any order", () =>
    expectKpis(
      {
        ...tank(
          { initial: 4 },
          { rate: "5 - FLOWSUM('supply', 2)", tag: "supply", priority: 2 },
          { from: "L", rate: 2, tag: "supply" },
          { rate: "FLOW('f0')" },
        ),
        ...until(10),
      },
      { "flow/f0/Total": 46, "flow/f2/Total": 46 },
    ));

  test("thresholds switch a heater on and off at their exact times", () =>
    expectKpis(
      {
        ...tank(
          {
            initial: 5,
            thresholds: [
              { value: 2, direction: "falling", variable: "last" },
              { value: 8, direction: "rising", variable: "last" },
            ],
          },
          { to: "L", rate: "3 * (last == 2)" },
          { from: "L", rate: 1 },
        ),
        variables: [{ name: "last" }],
        ...until(30, { warmup: 3 }),
      },
      { "level/L/Min": 2, "level/L/Max": 8, "level/L/Average": 5, "flow/f0/Total": 27 },
    ));

  test("a pipeline repeats its input later", () =>
    expectKpis(
      {
        ...tank({}, { to: "L", rate: "DELAY('post') + DELAYP(DELAYP(10, 1.5), 8)" }),
        delays: [{ name: "post", kind: "pipeline", input: "PULSE(1, 1, 2)", delay_time: 8, initial: 0.5 }],
        ...until(10),
      },
      { [FINAL]: 4 + 1 + 5 },
    ));

  test("initial values may read one another", () =>
    expectKpis(
      {
        levels: [
          { name: "L", initial: "2 * LEVEL('M')" },
          { name: "M", initial: "AUX('a')" },
        ],
        auxiliaries: [{ name: "a", expr: "ACTIVE_INITIAL(LEVEL('L'), 3)" }],
        measures: { a: "AUX('a')" },
        ...until(1),
      },
      { [FINAL]: 6, "measure/a/Final": 6 },
    ));

  test("the longest chain of auxiliaries, each reading the next twice", () => {
    const auxiliaries = Array.from({ length: 999 }, (_, k) => ({
      name: `a${k}`,
      expr: k < 998 ? `(AUX('a${k + 1}') + AUX('a${k + 1}')) / 2` : "STEP(1, 1)",
    }));
    return expectKpis(
      { ...tank({}, { to: "L", rate: "AUX('a0')" }), auxiliaries, ...until(3, { timeseries_points: 1 }) },
      { [FINAL]: 2 },
    );
  });

  test("a run with no limit ends when the last level stands still", () =>
    expectKpis(tank({ initial: 7 }, { from: "L", rate: 2 }), { "system/Simulation Time": 3.5 }));
});

describe("with a step", () => {
  const decay = (dt: number, method: string) => ({
    ...tank({ initial: 1 }, { from: "L", rate: "LEVEL('L')" }),
    ...stepped(2, dt, method),
  });

  test("Euler is the textbook's", () => expectKpis(decay(0.1, "euler"), { [FINAL]: 0.9 ** 20 }));

  test("the teacup of the SDXorg test suite cools to 75.374", async () => {
    const { kpi } = await run({
      ...tank({ initial: 180 }, { from: "L", rate: "(LEVEL('L') - 70) / 10" }),
      ...stepped(30, 0.125, "euler"),
    });
    expect(kpi(FINAL)).toBeCloseTo(75.374, 3);
  });

  test("RK4 is the textbook's", () =>
    expectKpis(decay(0.5, "rk4"), { [FINAL]: (1 - 1 / 2 + 1 / 8 - 1 / 48 + 1 / 384) ** 4 }));

  test("RK4 reads the time at its stages, and ends a step at a switch", async () => {
    const { kpi } = await run({
      ...tank({}, { to: "L", rate: "TNOW ** 3 + STEP(1, 1) + STEP(1, 1.3)" }),
      ...stepped(2, 0.5, "rk4"),
    });
    expect(kpi(FINAL)).toBeCloseTo(4 + 1 + 0.7, 7);
  });

  test("logistic growth and an oscillator follow their closed forms", async () => {
    const { kpi } = await run({
      levels: [
        { name: "N", initial: 10 },
        { name: "x", initial: 1, min: null },
        { name: "v", min: null },
      ],
      flows: [
        { name: "growth", to: "N", rate: "0.5 * LEVEL('N') * (1 - LEVEL('N') / 1000)" },
        { name: "dx", to: "x", rate: "LEVEL('v')", biflow: true },
        { name: "dv", to: "v", rate: "-LEVEL('x')", biflow: true },
      ],
      ...stepped(10, 0.01, "rk4"),
    });
    expect(kpi("level/N/Final")).toBeCloseTo(1000 / (1 + 99 * Math.exp(-5)), 6);
    expect(kpi("level/x/Final")).toBeCloseTo(Math.cos(10), 8);
  });

  const e = Math.exp(-2);
  const third = 1 - Math.exp(-6) * (1 + 6 + 18);
  test.each([
    ["SMOOTH(STEP(1, 2), 4)", 1 - e],
    ["DELAY1(STEP(1, 2), 4)", 1 - e],
    ["SMOOTH3(STEP(1, 2), 4)", third],
    ["DELAY3(STEP(1, 2), 4)", third],
    ["DELAYN(STEP(1, 2), 4, 2)", 1 - 5 * e * e],
    ["DELAY('declared')", third],
    ["SMOOTH(7, 4)", 7],
    ["DELAY1(0, 5, 3)", 3 * e],
    ["SMOOTH(SMOOTH(STEP(1, 2), 2), 2)", 1 - 5 * e * e],
    ["INITIAL(TNOW + 7)", 7],
    ["SAMPLE_IF_TRUE(TNOW < 4, TNOW, 0)", 3.98],
    ["TREND(exp(0.1 * TNOW), 5, 0.1)", 0.1],
    ["FORECAST(TNOW + 10, 5, 3)", 20 * (1 + (3 * (1 - e)) / (20 - 5 * (1 - e)))],
    ["NPV(100, 0.05, 0, 1)", 2002 - 2000 * Math.exp(-0.5 / 1.001)],
  ])("%s", async (expr, wanted) => {
    const delays = [
      {
        name: "declared",
        kind: "information",
        order: 3,
        input: "STEP(1, 2)",
        delay_time: 240,
        delay_time_unit: "seconds",
      },
    ];
    const { series } = await run({ auxiliaries: [{ name: "a", expr }], delays, ...stepped(10, 0.02, "rk4") });
    expect(series("aux/a").get(10)).toBeCloseTo(wanted, 6);
  });

  test("a material delay gives out what it took in, even when its time changes", async () => {
    const { kpi } = await run({
      ...tank({}, { to: "L", rate: "DELAY3(PULSE(5, 1, 2), 1 + STEP(1, 2))" }),
      ...stepped(60, 0.1, "euler"),
    });
    expect(kpi(FINAL)).toBeCloseTo(10, 8);
  });

  test("draws are made once a step, whoever reads them and however often they are sampled", async () => {
    const model = (timeseries_points: number) => ({
      ...tank(
        { min: null },
        { to: "L", rate: "AUX('demand')" },
        { from: "L", rate: "AUX('demand')" },
        { rate: "NOISE_NORMAL(5, 1, 4.5, 9)" },
      ),
      auxiliaries: [{ name: "demand", expr: "UNIF(0, 2)" }],
      simulation: { time_limit: 4000, sd: { dt: 1 }, timeseries_points },
    });
    const [few, many] = [await run(model(3)), await run(model(500))];
    expect(few.results.kpis).toEqual(many.results.kpis);
    expect(few.kpi("level/L/Max")).toBe(0);
    expect(few.kpi("flow/f0/Avg Rate")).toBeCloseTo(1, 1);
    expect(few.kpi("flow/f2/Avg Rate")).toBeCloseTo(5.198, 1);
  });

  test("a level that runs away stops the run", async () =>
    expect(
      await failureOf({
        ...tank({ initial: 9 }, { to: "L", rate: "LEVEL('L') * LEVEL('L')" }),
        ...stepped(50, 1, "euler"),
      }),
    ).toMatchObject({ code: "E_RUN", path: "/flows/0" }));
});

describe("TRANSFER", () => {
  test("takes what is there", () =>
    expectKpis(
      {
        ...line(["CREATE", constant(10)], ["TRANSFER", { level: "L", amount: 5 }]),
        ...tank({ initial: 52 }),
        ...until(100),
      },
      { [FINAL]: 0, "level/L/Unmet": 3, "level/L/Total Out": 52 },
    ));

  test("adds what fits, and nothing for a negative amount", () =>
    expectKpis(
      {
        ...line(["CREATE", at(1, 2)], ["TRANSFER", { level: "L", amount: "20 * TNOW - 30", mode: "add" }]),
        ...tank({ initial: 1, capacity: 4 }),
      },
      { [FINAL]: 4, "level/L/Spilled": 7 },
    ));

  test("waits, first come first served, for the exact moment", () =>
    expectKpis(
      {
        ...line(
          ["CREATE", at(0, 1, 2)],
          ["TRANSFER", { level: "L", amount: "7 if entity.id == 1 else 0.1", wait: true }],
          ["RECORD", tally("t", "TNOW")],
        ),
        ...tank({}, { to: "L", rate: 2 }),
        ...until(4),
      },
      { "user/t": 3.55, [FINAL]: 0.8, "level/L/Unmet": 0 },
    ));

  test("waits for room, and for another's delivery", () =>
    expectKpis(
      {
        ...chart(
          {
            a: ["CREATE", at(0, 0)],
            put: ["TRANSFER", { level: "L", amount: 3, mode: "add", wait: true }],
            b: ["CREATE", at(5)],
            take: ["TRANSFER", { level: "L", amount: 2 }],
          },
          "a put end",
          "b take end",
        ),
        ...tank({ capacity: 4 }),
      },
      { "entity/DEFAULT/Max Time": 5, [FINAL]: 4 },
    ));

  test("crosses thresholds, whose signals free a HOLD", () =>
    expectKpis(
      {
        ...chart(
          {
            a: ["CREATE", at(0)],
            hold: ["HOLD", { signal_name: "low" }],
            b: ["CREATE", { ...constant(1), e_type: "b" }],
            take: ["TRANSFER", { level: "L", amount: 3 }],
          },
          "a hold end",
          "b take end",
        ),
        ...tank({ initial: 10, thresholds: [{ value: 2, signal: "low" }] }),
        ...until(9),
      },
      { "entity/DEFAULT/Avg Time": 2 },
    ));

  test("rates follow an ASSIGN and a queue at once", () =>
    expectKpis(
      {
        ...line(
          ["CREATE", at(1, 1)],
          ["ASSIGN", assign({ on: "on + 1" })],
          ["RECORD", tally("seen", "FLOW('f1')")],
          ["PROCESS", { ...constant(2), resource_name: "R" }],
        ),
        ...tank({}, { to: "L", rate: "NQ('R')" }, { rate: "on" }),
        resources: [{ name: "R" }],
        variables: [{ name: "on" }],
        ...until(10),
      },
      { [FINAL]: 2, "flow/f1/Total": 18, "user/seen": 1.5 },
    ));
});

test("any closed network keeps its total and its bounds", async () => {
  const level = fc.record({
    initial: fc.integer({ min: 0, max: 5 }),
    room: fc.integer({ min: 0, max: 5 }),
    max_outflow: fc.option(fc.integer({ min: 1, max: 4 })),
  });
  const flow = fc.record({
    from: fc.nat(4),
    hop: fc.integer({ min: 1, max: 4 }),
    rate: fc.constantFrom("1", "2.5", "0.3", "PULSE(7, 1, 2.5)", "LEVEL('L0')", "3 + 3 * SIN(TNOW)"),
  });
  await fc.assert(
    fc.asyncProperty(
      fc.array(level, { minLength: 5, maxLength: 5 }),
      fc.array(flow, { minLength: 3, maxLength: 12 }),
      fc.constantFrom("", "euler", "rk4"),
      async (levels, flows, method) => {
        const { kpi } = await run({
          levels: levels.map(({ initial, room, max_outflow }, k) => ({
            name: `L${k}`,
            initial,
            capacity: initial + room,
            max_outflow,
          })),
          flows: flows.map(({ from, hop, rate }, k) => ({
            name: `f${k}`,
            from: `L${from}`,
            to: `L${(from + hop) % 5}`,
            rate,
          })),
          ...(method ? stepped(10, 0.25, method) : until(10)),
        });
        for (const [k, { initial, room }] of levels.entries()) {
          const moved = (end: (flow: (typeof flows)[0]) => number) =>
            flows.reduce((sum, each, f) => sum + (end(each) === k ? kpi(`flow/f${f}/Total`) : 0), 0);
          expect(kpi(`level/L${k}/Final`)).toBeCloseTo(
            initial + moved(({ from, hop }) => (from + hop) % 5) - moved(({ from }) => from),
            8,
          );
          expect(kpi(`level/L${k}/Min`)).toBeGreaterThanOrEqual(0);
          expect(kpi(`level/L${k}/Max`)).toBeLessThanOrEqual(initial + room);
        }
      },
    ),
    { numRuns: 60, seed: 2 },
  );
});
