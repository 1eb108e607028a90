import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { assign, at, chart, constant, expectTheory, exponential, line, run, tally, until } from "./support.ts";

const LONG = until(60_000, { warmup: 500 });
const desk = (more = {}) => ({ resources: [{ name: "Desk", ...more }] });
const serve = (duration: object, more = {}) => ["PROCESS", { ...duration, resource_name: "Desk", ...more }] as const;
const queue = (rate: number, service: object, resource = {}) => ({
  ...line(["CREATE", exponential(rate)], serve(service)),
  ...desk(resource),
  ...LONG,
});
const WAIT = "resource/Desk/Time in Queue Avg";
const TIME = "system/Avg Throughput Time";

describe("queues against theory", () => {
  test("M/M/1, whose time in the system is exponential", () =>
    expectTheory(queue(0.6, exponential(1)), {
      [TIME]: 2.5,
      [WAIT]: 1.5,
      "resource/Desk/Usage % (snapshot)": 60,
      "resource/Desk/Queue Length Avg": 0.9,
      "system/Avg WIP": 1.5,
      "entity/DEFAULT/Std Time": 2.5,
      "entity/DEFAULT/P95 Time": 2.5 * Math.log(20),
      "resource/Desk/Wait P95": 2.5 * Math.log(0.6 * 20),
    }));

  test("LIFO changes no mean, and widens the spread", async () => {
    const model = queue(0.4, exponential(1), { discipline: "LIFO" });
    // The second moment of the wait is that of FIFO, 20/9, over 1 - load.
    await expectTheory(model, { [WAIT]: 2 / 3, "resource/Desk/Wait Std": Math.sqrt(20 / 9 / 0.6 - 4 / 9) }, 0.025);
  });

  test("M/M/3 (Erlang C)", () =>
    expectTheory(queue(2, exponential(1), { capacity: 3 }), {
      [WAIT]: 4 / 9,
      "resource/Desk/Usage % (snapshot)": 200 / 3,
    }));

  test.each([
    [constant(1), 1],
    [{ distribution: "Uniform", dist_params: { low: 0, high: 2 } }, 4 / 3],
    [{ distribution: "Gamma", dist_params: { alpha: 0.5, beta: 2 } }, 3],
  ])("M/G/1 (Pollaczek and Khinchine) with %j", (service, secondMoment) =>
    expectTheory(queue(0.6, service), { [WAIT]: (0.6 * secondMoment) / (2 * 0.4) }),
  );

  const classes = (preempt: boolean) => ({
    ...chart(
      {
        urgent: ["CREATE", { ...exponential(0.3), e_type: "urgent" }],
        routine: ["CREATE", { ...exponential(0.4), e_type: "routine" }],
        first: serve(exponential(1), { priority: 1, preempt }),
        second: serve(exponential(1), { priority: 2 }),
      },
      "urgent first end",
      "routine second end",
    ),
    ...desk(),
    ...LONG,
  });

  test("priorities (Cobham)", () =>
    expectTheory(classes(false), {
      "entity/URGENT/Avg Time": 1 + 0.7 / 0.7,
      "entity/ROUTINE/Avg Time": 1 + 0.7 / (0.7 * 0.3),
    }));

  test("pre-emptive priorities", () =>
    expectTheory(classes(true), { "entity/URGENT/Avg Time": 1 / 0.7, "entity/ROUTINE/Avg Time": 1 / (0.7 * 0.3) }));

  const losing = (rate: number, more: object) => ({
    ...chart({ in: ["CREATE", exponential(rate)], desk: serve(exponential(1), more) }, "in desk end", "desk end"),
    ...desk(),
    ...LONG,
  });

  test("balking makes M/M/1/4, which at load 1 loses a fifth", () =>
    expectTheory(losing(1, { balk_if: "queue_length >= 3" }), {
      "queue/desk/Balked": 59_500 / 5,
      "system/Avg WIP": 2,
    }));

  test("patience as long as service makes the number present Poisson (Erlang A)", () =>
    expectTheory(losing(2, { renege_after: "EXPO(1)" }), {
      "system/Avg WIP": 2,
      "queue/desk/Reneged": 59_500 * (1 + Math.exp(-2)),
    }));

  test("a network with feedback (Jackson)", () =>
    expectTheory(
      {
        ...chart(
          { in: ["CREATE", exponential(0.4)], desk: serve(exponential(1)), again: ["DECIDE", { probs: [0.2] }] },
          "in desk again desk",
          "again end",
        ),
        ...desk(),
        ...LONG,
      },
      { "system/Avg WIP": 1, [TIME]: 2.5 },
    ));

  test("a saturated pair with one place between them runs at 3/4", () =>
    expectTheory(
      {
        ...line(["CREATE", constant(0.9)], serve(exponential(1)), [
          "PROCESS",
          { ...exponential(1), resource_name: "Next", queue_capacity: 1 },
        ]),
        resources: [{ name: "Desk" }, { name: "Next" }],
        ...until(20_000),
      },
      { "system/Throughput (per time unit)": 0.75 },
    ));

  test("Little's law is exact for a run that ends empty", async () => {
    const { kpi } = await run({
      ...line(["CREATE", { ...exponential(1.7), max_arrivals: 20_000 }], serve(exponential(1))),
      ...desk({ capacity: 2 }),
    });
    const rate = kpi("system/Throughput (per time unit)");
    expect(kpi("system/Avg WIP")).toBeCloseTo(rate * kpi(TIME), 8);
    expect(kpi("system/Avg WIP (Little)")).toBeCloseTo(kpi("system/Avg WIP"), 8);
    expect(kpi("resource/Desk/Queue Length Avg")).toBeCloseTo(rate * kpi(WAIT), 8);
  });
});

/** When each job starts, by scanning all who wait whenever a server is free. */
function startsOf(jobs: { arrives: number; takes: number }[], servers: number, order: (job: any) => number) {
  const free = Array(servers).fill(0);
  const left = jobs.map((job, id) => ({ ...job, id }));
  const starts: number[] = [];
  while (left.length > 0) {
    const now = Math.max(Math.min(...free), left[0].arrives);
    const [next] = left.filter(({ arrives }) => arrives <= now).sort((a, b) => order(a) - order(b));
    left.splice(left.indexOf(next), 1);
    free[free.indexOf(Math.min(...free))] = now + next.takes;
    starts[next.id] = now;
  }
  return starts;
}

test("the four disciplines agree with brute force", async () => {
  const orders = {
    FIFO: ({ id }: any) => id,
    LIFO: ({ id }: any) => -id,
    LowestValueFirst: ({ takes }: any) => takes,
    HighestValueFirst: ({ takes }: any) => -takes,
  };
  const cases = fc.tuple(
    fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 10, maxLength: 60 }),
    fc.integer({ min: 1, max: 3 }),
    fc.constantFrom(...Object.keys(orders)),
  );
  await fc.assert(
    fc.asyncProperty(cases, async ([lengths, capacity, discipline]) => {
      // No departure ties with an arrival.
      const jobs = lengths.map((length, k) => ({ arrives: k * Math.SQRT2, takes: length }));
      const ranks = discipline.endsWith("ValueFirst") ? { ranking_expr: "entity.takes" } : {};
      const { kpi } = await run({
        ...line(
          ["CREATE", at(...jobs.map(({ arrives }) => arrives))],
          ["ASSIGN", assign({ "entity.takes": "TABLE('jobs', entity.id)" })],
          serve(constant("entity.takes")),
          ["RECORD", tally("mark", "entity.id * TNOW")],
        ),
        ...desk({ capacity, discipline, ...ranks }),
        tables: [{ name: "jobs", keys: jobs.map((_, k) => k + 1), values: lengths }],
      });
      const starts = startsOf(jobs, capacity, orders[discipline as "FIFO"]);
      expect(kpi("user/mark")).toBeCloseTo(
        starts.reduce((sum, start, k) => sum + (k + 1) * (start + lengths[k]), 0) / jobs.length,
        6,
      );
    }),
    { numRuns: 40, seed: 1 },
  );
});
