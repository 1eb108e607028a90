/** Known answers for queries, events and the other additions to Naga's language. */
import {
  about,
  add,
  alike,
  at,
  attributes,
  gives,
  grid,
  many,
  one,
  plane,
  reads,
  set,
  sir,
  table,
  ticks,
} from "./harness.ts";

const powers = attributes({ v: "2 ** self.id" });
const counter = attributes({ n: "0" });

reads(
  "reducers over a population",
  { attributes: powers },
  { count: 4 },
  {
    "SUM(o.v for o in agents('P') if o.v > self.v)": [14, 12, 8, 0],
    "QUANTILE(0.5, o.v for o in agents('P'))": [3, 3, 3, 3],
    "GINI(o.v for o in agents('P'))": Array(4).fill(46 / 120),
    "ARGMAX((o.v % 4, o.id) for o in agents('P')).id": [1, 1, 1, 1],
    "PICK(o for o in agents('P') if o.v > 8) == None": [1, 1, 1, 1],
    "SUM(COUNT(k for k in range(0, j)) for j in range(1, self.id + 1))": [0, 1, 3, 6],
  },
);
reads(
  "offsets and bearings take the short way round",
  { space: plane(100, 100, "wrap") },
  at([0, 50], [99, 50], [3, 54]),
  {
    "SUM(o.dx for o in near('P', 5))": [2, 1, -3],
    "MAX(o.distance for o in near('P', 5))": [5, 1, 5],
    "round(ARGMIN(o.distance for o in near('P', 5)).bearing)": [180, 0, 233],
  },
);
reads(
  "grid sources",
  { space: grid(9, 9, { patches: [{ name: "f", init: "cx" }] }) },
  at([4, 4], [4, 4], [6, 6], [0, 0]),
  {
    "COUNT(o for o in here('P'))": [1, 1, 0, 0],
    "COUNT(o for o in neighbours('P', 2))": [1, 1, 2, 0],
    "COUNT(c for c in cells(2))": [25, 25, 25, 9],
    "COUNT(c for c in cells(2, 'cross'))": [9, 9, 9, 5],
    "COUNT(c for c in cells(2, 'disc'))": [13, 13, 13, 6],
    "COUNT(c for c in cells() if c.occupants == 0)": [78, 78, 78, 78],
    "MAX(c.f for c in cells(1))": [5, 5, 7, 1],
  },
);
gives(
  "ties are broken evenly",
  one(
    { space: grid(3, 3), tick: ticks(), on_tick: [{ move_to: "ARGMAX(c.distance for c in cells(1, 'cross'))" }] },
    { ...at([1, 1]), count: 20000 },
    1,
    {
      measures: {
        east: "COUNT(o for o in agents('P') if o.cx == 2)",
        south: "COUNT(o for o in agents('P') if o.cy == 0)",
      },
    },
  ),
  { "measure/east/Final": about(5000, 260), "measure/south/Final": about(5000, 260) },
);
gives(
  "if, let and a picked target",
  many(
    {
      Sheep: [{ space: "field", attributes: attributes({ meat: "5" }) }, at([1, 1])],
      Wolves: [
        {
          space: "field",
          attributes: counter,
          tick: ticks("sequential"),
          on_tick: [
            { let: { prey: "PICK(o for o in here('Sheep'))" } },
            { if: "prey != None", then: [add("n", "prey.meat"), { remove: "prey" }], else: [add("n", "-1")] },
          ],
        },
        at([1, 1], [1, 1]),
      ],
    },
    1,
    { spaces: { field: grid(3, 3) } },
  ),
  { "agent/Sheep/S/Final": 0, "Wolves.n": [5, -1] },
);
gives(
  "synchronous adds all count, on patches under a continuous space too",
  one(
    {
      space: { ...plane(10, 10), cell: 2, patches: [{ name: "trail" }] },
      attributes: counter,
      tick: ticks(),
      on_tick: [set("n", "PATCH('trail')"), { target: "patch.trail", add: "1" }],
    },
    at([0.5, 0.5], [1.5, 1.5], [2.5, 0.5]),
    2,
  ),
  { "P.n": [2, 2, 1] },
);
gives(
  "a transition with no target leaves timers running",
  one({
    attributes: counter,
    states: ["A", "B"],
    tick: ticks(),
    transitions: [
      { from: "A", tick: "", actions: [add("n", "1")] },
      { from: "A", to: "B", timeout: "3.5" },
    ],
  }),
  { "agent/P/A/Entries": 0, "P.n": [3], "P.State": ["B"] },
);
gives(
  "a delayed message is answered to its sender",
  many(
    {
      P: [
        {
          states: [{ name: "Waiting", entry: [{ send: "ping", to: "AGENT('Q', 0)", after: "2" }] }, "Done"],
          transitions: [{ from: "Waiting", to: "Done", message: "pong" }],
        },
      ],
      Q: [{ transitions: [{ from: "S", message: "ping", actions: [{ send: "pong", to: "sender", after: "3" }] }] }],
    },
    10,
  ),
  { "agent/P/Waiting/Avg Sojourn": 5 },
);
gives(
  "a newborn at its parent, and move_by",
  one(
    {
      space: plane(10, 10, "wrap"),
      tick: ticks("sequential"),
      on_tick: [{ spawn: "P", at: "self" }, { move_by: ["-3", "1"] }],
    },
    { ...at([1, 2]), max_count: 2 },
    1,
  ),
  { "P.x": [8, 1], "P.y": [3, 2] },
);
gives(
  "a rate keeps its own weight; a hazard follows it",
  many(
    Object.fromEntries(
      ["rate", "hazard"].map((trigger) => [
        trigger,
        [
          {
            attributes: attributes({ w: "0.25" }),
            states: ["A", "B"],
            transitions: [
              { from: "A", to: "B", [trigger]: "self.w" },
              { from: "A", timeout: "1", actions: [set("w", "0.75")] },
            ],
          },
          { count: 40000 },
        ],
      ]),
    ),
    2,
  ),
  { "agent/rate/A/Final": about(40000 * Math.exp(-0.5), 400), "agent/hazard/A/Final": about(40000 / Math.E, 400) },
);
gives(
  "an exact epidemic on a ring: each way, a geometric run with odds 3 to 1",
  one(
    {
      states: ["S", "I", "R"],
      transitions: [
        { from: "S", to: "I", hazard: "LOG4 * LINKED('P', 'I')" },
        { from: "I", to: "R", timeout: "1" },
      ],
      parameters: { LOG4: Math.log(4) },
    },
    { count: 200, initial: [{ state: "I", count: 1 }], network: { kind: "small_world", k: 2, beta: 0 } },
    500,
    { simulation: { timeseries_points: 1 } },
  ),
  { "agent/P/R/Final": about(7, 0.45) },
  2000,
);
reads(
  "weighted links between two populations",
  {},
  { count: 2 },
  { "SUM(o.weight * o.v for o in linked('lends'))": [25, 14] },
  {
    others: { Firms: [{ attributes: powers }, { count: 2 }] },
    tables: [
      table(
        "E",
        ["from", "to", "weight"],
        [
          [0, 0, 5],
          [0, 1, 10],
          [1, 1, 7],
        ],
      ),
    ],
    link_types: [{ name: "lends", from: "P", to: "Firms", directed: true, network: { kind: "table", table: "E" } }],
  },
);
gives(
  "events, measures and stop_when",
  one({ states: ["S", "V"], transitions: [{ from: "S", to: "V", message: "jab" }] }, { count: 100 }, 50, {
    events: [
      {
        name: "clinic",
        at: 2,
        every: 1,
        actions: [{ send: "jab", to: "SAMPLE(10, o for o in agents('P') if o.state == 'S')" }],
      },
    ],
    measures: { covered: "COUNT('P', 'V')" },
    simulation: { stop_when: "COUNT('P', 'V') >= 30", timeseries_interval: 1 },
  }),
  {
    "measure/covered/Final": 30,
    "system/Simulation Time": 4,
    "measure/covered@1": 0,
    "measure/covered@2": 10,
    "measure/covered@3": 20,
  },
);
alike(
  "an event that changes nothing moves nobody's draws",
  sir(300, undefined, { attributes: attributes({ u: "RAND()" }) }),
  sir(
    300,
    undefined,
    { attributes: attributes({ u: "RAND()" }) },
    { events: [{ name: "leaflet", at: 3, actions: [{ send: "read", to: "SAMPLE(50, o for o in agents('P'))" }] }] },
  ),
);
gives(
  "more samplers",
  one(
    {
      attributes: attributes({
        i: "RANDINT(1, 6)",
        b: "BINOMIAL(1000, 0.3)",
        p: "POISSON(80)",
        g: "GAMMA(0.5, 4)",
        l: "LOGNORM(0, 0.5)",
      }),
    },
    { count: 100000 },
    1,
  ),
  {
    "agent/P/i/All/End Max": 6,
    "agent/P/i/All/End Mean": about(3.5, 0.025),
    "agent/P/b/All/End Mean": about(300, 0.2),
    "agent/P/p/All/End Mean": about(80, 0.12),
    "agent/P/g/All/End Mean": about(2, 0.04),
    "agent/P/l/All/End P50": about(1, 0.01),
  },
);
