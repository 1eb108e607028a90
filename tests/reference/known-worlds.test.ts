/** Known answers for ticks, spaces, links and births. */
import {
  about,
  alike,
  at,
  attributes,
  flags,
  gives,
  grid,
  many,
  one,
  plane,
  reads,
  set,
  stops,
  table,
  ticks,
} from "./harness.ts";

const ring = (activation) =>
  one(
    {
      attributes: attributes({ v: "10 + 10 * self.id" }),
      tick: ticks(activation),
      on_tick: [set("v", "AGENT('P', (self.id + 2) % 3).v")],
    },
    { count: 3 },
    1,
  );
const cellsOf = (w, h) => Array.from({ length: w * h }, (_, i) => [i % w, Math.floor(i / w)]);
const walker = (space, start, ...actions) => one({ space, tick: ticks(), on_tick: actions }, at(start), 1);
const patchy = (w, h, patch, more) => grid(w, h, { patches: [{ name: "f", ...patch }], patch_tick: 0.75, ...more });
const edges = (rows) => ({ tables: [table("E", ["from", "to"], rows)] });
const degrees = (name, network, count, wanted) =>
  gives(
    name,
    one({ attributes: attributes({ n: "LINKED('P')" }) }, { count, network }, 1),
    Object.fromEntries(Object.entries(wanted).map(([column, value]) => [`agent/P/n/All/End ${column}`, value])),
  );

gives("a synchronous ring rotates", ring("synchronous"), { "P.v": [30, 10, 20] });
gives("a sequential ring smears", ring("sequential"), { "P.v": [30, 30, 30] });
gives(
  "random activation is a fresh, uniform order",
  one(
    {
      attributes: attributes({ first: "0" }),
      tick: ticks("random"),
      on_tick: [set("first", "self.first + (turn % 3 == 0)"), { target: "turn", expr: "turn + 1" }],
    },
    { count: 3 },
    30000,
    { variables: [{ name: "turn", initial: 0 }] },
  ),
  { "P.first": Array(3).fill(about(10000, 340)) },
);
gives(
  "a second synchronous action reads the tick's start",
  one(
    { attributes: attributes({ a: "1", b: "0" }), tick: ticks(), on_tick: [set("a", "5"), set("b", "self.a")] },
    {},
    1,
  ),
  { "P.a": [5], "P.b": [1] },
);
gives(
  "three ticks of 0.1 fit in 0.3",
  one({ attributes: attributes({ n: "0" }), tick: { dt: 0.1 }, on_tick: [set("n", "self.n + 1")] }, {}, 0.3),
  { "P.n": [3] },
);
gives(
  "events settle before the tick at their instant",
  one(
    {
      states: ["A", "B", "C"],
      tick: ticks(),
      transitions: [
        { from: "A", to: "B", timeout: "2" },
        { from: "B", to: "C", tick: "" },
      ],
    },
    {},
    2,
  ),
  { "agent/P/C/Final": 1 },
);
gives(
  "a let is one draw",
  one(
    {
      attributes: attributes({ gap: "1" }),
      tick: ticks(),
      let: { u: "RAND()", w: "2 * u" },
      on_tick: [set("gap", "w - u - u")],
    },
    { count: 2 },
    1,
  ),
  { "P.gap": [0, 0] },
);
flags(
  "tick behaviour needs a dt",
  one({ attributes: attributes({ n: "0" }), on_tick: [set("n", "1")] }),
  "E_AGENT_TICK",
);
reads("a bounded grid has fewer neighbours at its edge", { space: grid(3, 2) }, at(...cellsOf(3, 2)), {
  "NEIGHBOURS('P')": [3, 5, 3, 3, 5, 3],
});
reads("a 2 by 2 torus has three other cells", { space: grid(2, 2, { torus: true }) }, at(...cellsOf(2, 2)), {
  "NEIGHBOURS('P')": [3, 3, 3, 3],
});
reads(
  "von Neumann sums, cell counts and cell centres",
  { space: grid(3, 3, { neighbourhood: "von_neumann", cell: 2 }), attributes: attributes({ v: "2 ** self.id" }) },
  at([0, 0], [0, 0], [1, 0], [1, 1]),
  {
    "NEIGHBOUR_SUM('P', 'v')": [4, 4, 11, 4],
    "CELL_COUNT('P')": [2, 2, 1, 1],
    "CELL_COUNT('P', -1, 0)": [0, 0, 2, 0],
    "self.x": [1, 1, 3, 3],
  },
);
gives("a step wraps on an oblong torus", walker(grid(7, 3, { torus: true }), [0, 0], { step: [-1, -1] }), {
  "P.cx": [6],
  "P.cy": [2],
});
gives("a step off a bounded grid stays put", walker(grid(7, 3), [0, 1], { step: [-1, 1] }), {
  "P.cx": [0],
  "P.cy": [1],
});
alike(
  "with no free cell nobody moves or draws",
  one(
    {
      space: grid(3, 3),
      attributes: attributes({ u: "0" }),
      tick: ticks(),
      on_tick: [{ move_random: "free" }, set("u", "RAND()")],
    },
    at(...cellsOf(3, 3)),
    2,
  ),
  one(
    { space: grid(3, 3), attributes: attributes({ u: "0" }), tick: ticks(), on_tick: [set("u", "RAND()")] },
    at(...cellsOf(3, 3)),
    2,
  ),
);
gives(
  "grid moves are live in a synchronous tick",
  one(
    { space: grid(5, 1), tick: ticks(), on_tick: [{ step: ["IF(CELL_COUNT('P', 1, 0) == 0, 1, 0)", 0] }] },
    at([1, 0], [0, 0]),
    1,
  ),
  { "P.cx": [2, 1] },
);
reads(
  "diffusion at a bounded corner keeps the shares with nowhere to go",
  { space: patchy(4, 3, { init: "IF(cx + cy == 0, 8, 0)", diffuse: 1 }) },
  at([0, 0], [1, 1], [3, 2]),
  { "PATCH('f')": [5, 1, 0] },
);
reads(
  "diffusion wraps, then evaporation, then regrowth",
  {
    space: patchy(
      4,
      3,
      { init: "IF(cx + cy == 0, 16, 0)", diffuse: 0.5, evaporate: 0.5, grow: { rate: 1, max: 1.25 } },
      { torus: true },
    ),
  },
  at([0, 0], [3, 2], [2, 1]),
  { "PATCH('f')": [4, 1.25, 1] },
);
gives(
  "without max a patch grows back to its first value",
  one(
    {
      space: grid(2, 1, { patches: [{ name: "f", init: "2 + 7 * cx", grow: { rate: 1 } }], patch_tick: 1 }),
      attributes: attributes({ seen: "0" }),
      states: [{ name: "A", entry: [{ target: "patch.f", expr: "0" }] }, { name: "B" }],
      transitions: [{ from: "A", to: "B", timeout: "4.5", actions: [set("seen", "PATCH('f')")] }],
    },
    at([0, 0], [1, 0]),
  ),
  { "P.seen": [2, 4] },
);
flags(
  "a grid call in a rate is refused",
  one({ space: grid(3, 3), transitions: [{ from: "S", to: "S", rate: "NEIGHBOURS('P')" }] }),
  "E_AGENT_RATE_FORM",
);
flags(
  "a grid call needs a grid",
  one({ transitions: [{ from: "S", to: "S", condition: "NEIGHBOURS('P') > 0" }] }),
  "E_AGENT_GRID",
);
reads(
  "NEAR is inclusive and leaves out self, not those on self's spot",
  { space: plane(100, 100), attributes: attributes({ v: "2 ** self.id" }) },
  at([0, 0], [0, 0], [3, 4], [50, 50]),
  {
    "NEAR('P', 5)": [2, 2, 2, 0],
    "NEAR('P', 0)": [1, 1, 0, 0],
    "NEAR_MEAN('P', 'v', 5)": [3, 2.5, 1.5, 0],
    "IF(self.id < 3, NEAR_MAX('P', 'v', 5), 0)": [4, 4, 2, 0],
    "floor(NEAREST('P'))": [0, 0, 5, 65],
  },
);
reads(
  "KNN ties go to the lower index",
  { space: plane(10, 10), attributes: attributes({ v: "2 ** self.id" }) },
  at([5, 5], [6, 5], [4, 5], [5, 6]),
  { "KNN_SUM('P', 'v', 2)": [6, 9, 9, 3] },
);
reads(
  "distances wrap, and a huge radius meets each agent once",
  { space: plane(100, 40, "wrap") },
  at([1, 39], [99, 1], [50, 20]),
  { "NEAR('P', 3)": [1, 1, 0], "NEAR('P', 1e9)": [2, 2, 2] },
);
gives(
  "a moving agent is exactly on its segment",
  one({ space: plane(100, 100), speed: "5", states: [{ name: "S", entry: [{ move_to: [30, 40] }] }] }, at([0, 0]), 4),
  { "P.x": [12], "P.y": [16] },
);
gives(
  "arrival beats a timeout at the same instant",
  one(
    {
      space: plane(100, 100),
      speed: "5",
      states: [{ name: "S", entry: [{ move_to: [30, 40] }] }, "There", "Late"],
      transitions: [
        { from: "S", to: "Late", timeout: "10" },
        { from: "S", to: "There", message: "arrived" },
      ],
    },
    at([0, 0]),
  ),
  { "P.State": ["There"] },
);
gives(
  "a path network is followed along its polyline",
  one(
    { space: { kind: "network" }, states: [{ name: "S", entry: [{ move_to: "'C'" }] }] },
    { placement: { kind: "table", nodes: ["A"] } },
    14,
    {
      network: {
        nodes: [
          { name: "A", x: 0, y: 0 },
          { name: "B", x: 10, y: 0 },
          { name: "C", x: 10, y: 10 },
        ],
        segments: [
          { from: "A", to: "B" },
          { from: "B", to: "C" },
        ],
      },
    },
  ),
  { "P.x": [10], "P.y": [4] },
);
gives("heading is east, counter-clockwise", walker(plane(10, 10), [1, 1], { turn: "90" }, { forward: "2" }), {
  "P.x": [1],
  "P.y": [3],
  "P.heading": [90],
});
gives("a bounce is exact over several widths", walker(plane(10, 10, "bounce"), [1, 5], { forward: "32" }), {
  "P.x": [7],
  "P.heading": [180],
});
gives("face takes the short way round", walker(plane(100, 100, "wrap"), [1, 5], { face: [99, 5] }), {
  "P.heading": [180],
});
gives(
  "NEAR_HEADING is a circular mean, and a lone agent's own",
  one(
    {
      space: plane(100, 100),
      attributes: attributes({ c: "0" }),
      states: [{ name: "S", entry: [set("heading", "TABLE('h', self.id)")] }],
      tick: ticks(),
      on_tick: [set("c", "COS(RAD(NEAR_HEADING('P', 1)))")],
    },
    at([5, 5], [4, 5], [6, 5], [50, 50]),
    1,
    { tables: [{ name: "h", keys: [0, 1, 2, 3], values: [90, 350, 10, 180] }] },
  ),
  { "P.c": [1, 0, 0, -1] },
);
degrees("a plain ring", { kind: "small_world", k: 4, beta: 0 }, 50, { Min: 4, Max: 4 });
degrees("rewiring keeps the number of links", { kind: "small_world", k: 4, beta: 0.5 }, 500, { Mean: 4 });
degrees("a scale-free network has m(n - m) links", { kind: "scale_free", m: 2 }, 1000, { Mean: 3.992 });
degrees("a random network of 200,000", { kind: "random", mean_degree: 6 }, 200000, { Mean: about(6, 0.035), P95: 10 });
reads(
  "directed links count for their source",
  { attributes: attributes({ v: "2 ** self.id" }) },
  { count: 3, network: { kind: "table", table: "E", directed: true } },
  {
    "LINKED('P')": [2, 1, 0],
    "LINK_SUM('v')": [6, 4, 0],
    "LINK_MEAN('v')": [3, 4, 0],
    "IS_LINKED(AGENT('P', 1))": [1, 0, 0],
  },
  edges([
    [0, 1],
    [0, 2],
    [1, 2],
  ]),
);
alike(
  "a network moves nobody's draws",
  one({ attributes: attributes({ u: "RAND()" }) }, { count: 20 }),
  one({ attributes: attributes({ u: "RAND()" }) }, { count: 20, network: { kind: "scale_free", m: 2 } }),
);
gives(
  "the removed lose their links",
  one(
    {
      attributes: attributes({ n: "0" }),
      states: ["S", "T"],
      transitions: [
        { from: "S", to: "T", timeout: "IF(self.id == 0, 1, 99)", actions: [{ remove: "self" }] },
        { from: "S", to: "T", timeout: "2", actions: [set("n", "LINKED('P')")] },
      ],
    },
    { count: 3, network: { kind: "random", p: 1 } },
  ),
  { "P.n": [1, 1] },
);
gives(
  "everyone can leave in one tick",
  one({ tick: ticks("sequential"), on_tick: [{ remove: "self" }] }, { count: 10 }, 1),
  { "agent/P/S/Final": 0 },
);
gives(
  "a newborn's init is read from its parent, and it waits a tick",
  one(
    {
      attributes: attributes({ e: "8" }),
      tick: ticks("sequential"),
      on_tick: [set("e", "self.e / 2"), { spawn: "P", init: { e: "self.e" } }],
    },
    { max_count: 8 },
    2,
  ),
  { "agent/P/S/Entries": 0, "P.e": [2, 2, 2, 2] },
);
alike(
  "a newborn draws as an initial agent of its key would",
  one(
    {
      attributes: attributes({ u: "RAND()" }),
      states: ["S", "T"],
      transitions: [{ from: "S", to: "T", timeout: "1", actions: [{ spawn: "P", state: "T" }] }],
    },
    { count: 2, max_count: 4 },
  ),
  one({ attributes: attributes({ u: "RAND()" }), states: ["T"] }, { count: 4 }),
);
gives(
  "two wolves never eat one sheep",
  many(
    {
      Sheep: [{ space: grid(5, 5) }, at([1, 1], [1, 1], [1, 1], [4, 4])],
      Wolves: [
        {
          space: grid(5, 5),
          tick: ticks(),
          on_tick: [
            {
              remove: {
                population: "Sheep",
                random: true,
                where: "(self.x - sender.x) * (self.x - sender.x) + (self.y - sender.y) * (self.y - sender.y) < 0.25",
              },
            },
          ],
        },
        at([1, 1], [1, 1]),
      ],
    },
    1,
  ),
  { "agent/Sheep/S/Final": 2 },
  20,
);
stops(
  "a birth past max_count stops the run",
  one({ tick: ticks(), on_tick: [{ spawn: "P" }] }, { max_count: 5 }),
  "E_POPULATION_FULL",
);
