/** Features that meet: each case is a corner where two of them could disagree. */
import {
  AB,
  about,
  add,
  at,
  attributes,
  event,
  gives,
  grid,
  LOGGED,
  log,
  many,
  one,
  plane,
  reads,
  set,
  stops,
  ticks,
  variables,
  when,
} from "./harness.ts";

const counter = attributes({ n: "0" });
const IN_B = { initial: [{ state: "B", count: 1 }] };

gives("a condition on TNOW == t fires at t", one(AB({ condition: "TNOW == 2.5" })), { "agent/P/A/Avg Sojourn": 2.5 });
gives(
  "a condition on a window of time, entered late",
  one({
    states: ["W", "A", "B"],
    transitions: [
      { from: "W", to: "A", timeout: 3 },
      { from: "A", to: "B", condition: "1 < TNOW < 2 or 5 <= TNOW < 6" },
    ],
  }),
  { "agent/P/A/Avg Sojourn": 2 },
);
gives(
  "a condition wakes at a step of a time series",
  one(AB({ condition: "TS('s') > self.id" }), { count: 3 }, 9, {
    timeseries_inputs: [{ name: "s", values: [0, 1, 2], step: 2 }],
  }),
  { "agent/P/A/Avg Sojourn": 3, "agent/P/B/Final": 2 },
);
gives(
  "a condition sees a neighbour removed",
  many(
    {
      P: [AB({ condition: "NEAREST('Q') > 3" }, { space: plane(9, 9) }), at([0, 0])],
      Q: [{ space: plane(9, 9), transitions: [when(2, [{ remove: "self" }], 0)] }, at([1, 0], [5, 0])],
    },
    9,
  ),
  { "agent/P/A/Avg Sojourn": 2 },
);
gives(
  "a condition sees a traveller arrive",
  many(
    {
      P: [AB({ condition: "NEAR('Q', 0) > 0" }, { space: plane(9, 9) }), at([0, 0])],
      Q: [{ space: plane(9, 9), transitions: [when(0, [{ move_to: [0, 0] }])] }, at([3, 4])],
    },
    9,
  ),
  { "agent/P/A/Avg Sojourn": 5 },
);
gives(
  "a condition sees a patch that another writes",
  many(
    {
      P: [AB({ condition: "PATCH('f', 1, 0) > 0" }, { space: "s" }), at([2, 0])],
      Q: [{ space: "s", transitions: [when(3, [{ target: "patch.f", add: 1 }])] }, at([0, 0])],
    },
    9,
    { spaces: { s: grid(3, 1, { torus: true, patches: [{ name: "f" }] }) } },
  ),
  { "agent/P/A/Avg Sojourn": 3 },
);
gives(
  "a condition sees a new weight",
  one(
    {
      states: ["S", "B"],
      transitions: [
        when(1, [{ link: 1, type: "t", weight: 1 }], 0),
        when(2, [{ link: 1, type: "t", weight: 5 }], 0),
        { from: "S", to: "B", condition: "SUM(o.weight for o in linked('t', 'in')) > 3" },
      ],
    },
    { count: 2 },
    9,
    { link_types: [{ name: "t", from: "P", to: "P", directed: true }] },
  ),
  { "P.State": ["S", "B"], "agent/P/S/Avg Sojourn": 2 },
);
gives(
  "a chain of conditions settles in one instant",
  one(AB({ condition: "AGENT('P', self.id - 1).state == 'B'" }), { count: 20000, ...IN_B }, 1),
  { "agents/P/B@0": 20000 },
);
gives(
  "a rate follows births and deaths",
  many({ P: [AB({ rate: "0.5 * COUNT('Q')" }), { count: 20000 }], Q: [{}, { count: 0, max_count: 2 }] }, 9, {
    events: [event(1, { spawn: "Q", count: 2 }), event(2, { remove: { population: "Q" } })],
  }),
  { "agent/P/A/Final": about(20000 / Math.E, 290) },
);
gives(
  "a rate follows a tick's writes",
  many(
    {
      P: [AB({ rate: "SUM('Q', 'n') / 3" }), { count: 20000 }],
      Q: [{ attributes: counter, tick: ticks(), on_tick: [add("n", "1")] }],
    },
    3,
  ),
  { "agent/P/A/Final": about(20000 / Math.E, 290) },
);
gives(
  "a hazard follows the agent's own move",
  one(
    {
      space: grid(2, 1, { patches: [{ name: "f", init: "cx" }] }),
      states: ["S", "B"],
      transitions: [{ from: "S", to: "B", hazard: "PATCH('f')" }, when(1, [{ step: [1, 0] }])],
    },
    { ...at([0, 0]), count: 20000 },
    2,
  ),
  { "agent/P/S/Final": about(20000 / Math.E, 290) },
);
gives(
  "a rate on a composite survives moves inside it",
  one(
    {
      states: ["Up", { name: "X", parent: "Up" }, { name: "Y", parent: "Up" }, "Down"],
      transitions: [
        { from: "X", to: "Y", rate: 5 },
        { from: "Y", to: "X", rate: 5 },
        { from: "Up", to: "Down", rate: 1 },
      ],
    },
    { count: 20000 },
    1,
  ),
  { "agent/P/Up/Final": about(20000 / Math.E, 290) },
);
gives(
  "a newborn has no history",
  one(
    {
      states: ["Off", "On", { name: "L", parent: "On" }, { name: "R", parent: "On" }],
      transitions: [
        { from: "Off", to: "On", timeout: 1, history: "deep" },
        { from: "L", to: "R", timeout: 1 },
        { from: "R", to: "Off", timeout: 1 },
      ],
    },
    {},
    5,
    { events: [event(3.5, { remove: { population: "P" } }, { spawn: "P" })] },
  ),
  { "P.State": ["L"] },
);
gives(
  "a newborn's entry may remove its parent",
  one(
    {
      states: ["S", { name: "Y", entry: [{ remove: 0 }] }],
      transitions: [when(1, [{ spawn: "P", state: "Y" }, log(1)])],
    },
    { max_count: 2 },
    2,
    LOGGED,
  ),
  { "P.Id": [1], trace: 0 },
);
gives(
  "a removal by an exit action ends the firing",
  one(
    { ...AB({ timeout: 1, actions: [log(1)] }), states: [{ name: "A", exit: [{ remove: "self" }] }, "B"] },
    {},
    2,
    LOGGED,
  ),
  { trace: 0, "agent/P/A/Final": 0, "agent/P/B/Final": 0 },
);
gives(
  "a tied timeout of the removed does not pass to a newborn",
  one(
    {
      states: ["S", "T"],
      transitions: [
        when(1, [{ remove: 1 }, { spawn: "P" }], 0),
        { from: "S", to: "T", timeout: 1, guard: "self.id == 1" },
      ],
    },
    { count: 2 },
    1.5,
  ),
  { "P.State": ["S", "S"] },
);
gives(
  "a removed sender is dead to its recipient",
  one(
    {
      attributes: counter,
      transitions: [
        when(1, [{ send: "m", to: 1 }, { remove: "self" }], 0),
        { from: "S", message: "m", actions: [set("n", "1 + ALIVE(sender)"), { send: "m", to: "sender" }] },
      ],
    },
    { count: 2 },
  ),
  { "P.n": [1] },
);
gives(
  "a message in a tick moves a later agent before its transition",
  one(
    {
      states: ["A", "B", "C"],
      tick: ticks(),
      on_tick: [{ if: "self.id == 0", then: [{ send: "m", to: 1 }] }],
      transitions: [
        { from: "A", to: "B", message: "m" },
        { from: "B", to: "C", tick: "" },
      ],
    },
    { count: 2 },
    1,
  ),
  { "P.State": ["A", "C"] },
);
gives(
  "an attribute holds what no narrow column could",
  one(
    {
      attributes: attributes({ n: "1", m: "0" }),
      tick: ticks(),
      on_tick: [set("n", "self.n * -200"), add("m", "100")],
    },
    {},
    5,
  ),
  { "P.n": [-(200 ** 5)], "P.m": [500] },
);
gives(
  "two ticking populations of one type keep their own activation",
  {
    agent_types: [
      { name: "T", states: ["S"], attributes: counter, tick: ticks(), on_tick: [set("n", "1"), add("n", "self.n")] },
    ],
    populations: [
      { name: "P", type: "T", count: 1 },
      { name: "Q", type: "T", count: 1, tick: { activation: "sequential" } },
    ],
    simulation: { time_limit: 1 },
  },
  { "P.n": [1], "Q.n": [2] },
);
gives(
  "a where may compare categories with the sender's",
  many(
    {
      Q: [
        {
          attributes: [{ name: "c", kind: "category", categories: ["x", "y"], init: "'y'" }],
          transitions: [when(1, [{ remove: { population: "P", where: "self.c == sender.c" } }])],
        },
      ],
      P: [
        { attributes: [{ name: "c", kind: "category", categories: ["y", "x", "z"], init: "IF(self.id, 'x', 'y')" }] },
        { count: 2 },
      ],
    },
    2,
  ),
  { "P.Id": [1] },
);
gives(
  "a where on coordinates does not wrap",
  one(
    {
      space: plane(10, 10, "wrap"),
      transitions: [
        when(
          1,
          [
            {
              remove: {
                population: "P",
                where: "self.id > 0 and (self.x - sender.x) ** 2 + (self.y - sender.y) ** 2 < 4",
              },
            },
          ],
          0,
        ),
      ],
    },
    at([0, 0], [9.5, 0], [1, 0]),
  ),
  { "P.Id": [0, 1] },
);
reads(
  "angles, quantiles and Gini at their edges",
  { attributes: attributes({ v: "self.id - 1" }) },
  { count: 3 },
  {
    "GINI(o.v for o in agents('P'))": [0, 0, 0],
    "QUANTILE(self.id / 2, o.v for o in agents('P'))": [-1, 0, 1],
    "MEAN_ANGLE(350 + 20 * k for k in range(0, 2)) < 360": [1, 1, 1],
    "SUM(k for k in range(5, 0, -2))": [9, 9, 9],
    "ARGMIN((k - 2) ** 2 for k in range(0, 5))": [2, 2, 2],
  },
);
reads(
  "agents far outside a torus are still the short way round",
  { space: plane(10, 10, "wrap"), speed: 1e6, transitions: [when(0, [{ move_to: [42, 0] }], 1)] },
  at([1, 0], [5, 0]),
  { "NEAREST('P')": [1, 1], "NEAR('P', 1)": [1, 1] },
);
reads("a fractional radius on a grid", { space: grid(9, 9) }, at([4, 4]), {
  "COUNT(c for c in cells(1.5, 'disc'))": [9],
  "COUNT(c for c in cells(1.9))": [9],
  "COUNT(c for c in cells(0))": [1],
});
stops(
  "a NaN delay",
  one({ transitions: [when(1, [{ send: "m", to: "self", after: "MIN(k for k in range(0, self.id))" }])] }),
);
stops(
  "a link between two populations",
  many({ P: [{ transitions: [when(1, [{ link: "who" }])] }], Q: [{}] }, 2, {
    ...variables({ who: 0 }),
    events: [event(0, { target: "who", expr: "AGENT('Q', 0)" })],
  }),
);
stops(
  "far too many births",
  one({ transitions: [when(1, [{ spawn: "P", count: 1e15 }])] }, { max_count: 9 }),
  "E_POPULATION_FULL",
);
stops(
  "no empty cell for a newborn",
  one(
    { space: grid(1, 1), transitions: [when(1, [{ spawn: "P" }])] },
    { max_count: 2, placement: { kind: "distinct" } },
  ),
  "E_AGENT_PLACEMENT",
);
