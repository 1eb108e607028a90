import { describe, expect, test } from "vitest";
import {
  AB,
  about,
  alike,
  at,
  attributes,
  column,
  event,
  finished,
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
  table,
  ticks,
  when,
} from "./harness.ts";

const powers = attributes({ v: "2 ** self.id" });
const walker = (space, start, ...actions) => one({ space, tick: ticks("sequential"), on_tick: actions }, at(start), 1);
const traveller = (space, start, actions, limit: number, type = {}) =>
  one(
    {
      space,
      states: [{ name: "A", entry: actions }, "B"],
      transitions: [{ from: "A", to: "B", message: "arrived" }],
      ...type,
    },
    at(start),
    limit,
  );

describe("grids", () => {
  gives("move_to wraps on a torus", walker(grid(5, 4, { torus: true }), [0, 0], { move_to: [7, -1] }), {
    "P.cx": [2],
    "P.cy": [3],
    "agent/P/S/Dropped Messages": 0,
  });
  stops("move_to off a bounded grid", walker(grid(5, 4), [0, 0], { move_to: "[self.id + 5, 0]" }));
  stops("a fractional step", walker(grid(5, 4), [0, 0], { step: ["self.id + 0.5", 0] }));
  gives("a long step wraps", walker(grid(5, 4, { torus: true }), [0, 0], { step: [-13, 9] }), {
    "P.cx": [2],
    "P.cy": [1],
  });
  gives(
    "move_to an agent's cell",
    one({ space: grid(5, 5, { cell: 2 }), transitions: [when(1, [{ move_to: "AGENT('P', 1)" }])] }, at([0, 0], [3, 4])),
    { "P.x": [7, 7], "P.y": [9, 9] },
  );
  gives(
    "move_random is uniform over the neighbourhood at an edge",
    one(
      { space: grid(3, 3, { neighbourhood: "von_neumann" }), transitions: [when(1, [{ move_random: "any" }])] },
      { ...at([0, 1]), count: 9000 },
      1,
      {
        measures: {
          east: "SUM(o.cx for o in agents('P'))",
          home: "COUNT(o for o in agents('P') if o.cx == 0 and o.cy == 1)",
        },
      },
    ),
    { east: about(3000, 180), home: 0 },
  );
  gives(
    "a cell is free of one's own population only",
    many(
      {
        P: [{ space: grid(3, 1), transitions: [when(1, [{ move_random: "free" }], 0)] }, at([1, 0], [0, 0])],
        Q: [{ space: grid(3, 1) }, at([2, 0])],
      },
      1,
    ),
    { "P.cx": [2, 0] },
  );
  gives(
    "occupants counts every population in the space",
    many({ P: [{ space: "s" }, at([0, 0])], Q: [{ space: "s" }, at([0, 0], [1, 0])] }, 1, {
      spaces: { s: grid(3, 1) },
      measures: { most: "MAX(c.occupants for c in cells())" },
    }),
    { most: 2 },
  );
  reads(
    "NEAR and KNN work on a grid, in lengths",
    { space: grid(5, 5, { cell: 2, torus: true }), attributes: powers },
    at([0, 0], [4, 0], [2, 0]),
    { "NEAR('P', 2)": [1, 1, 0], "NEAREST('P')": [2, 2, 4], "KNN_SUM('P', 'v', 1)": [2, 1, 1] },
  );
  reads(
    "off a bounded grid there is nothing",
    { space: grid(2, 1, { patches: [{ name: "f", init: "k + cx" }] }), parameters: { k: 5 } },
    at([0, 0], [1, 0]),
    { "PATCH('f', 1, 0)": [6, 0], "CELL_COUNT('P', 0, 1)": [0, 0], "NEIGHBOUR_MEAN('P', 'r1')": [0, 0] },
  );
  reads("a cell's offsets are in cells", { space: grid(9, 9, { cell: 10, torus: true }) }, at([0, 0]), {
    "MAX(c.distance for c in cells(2, 'von_neumann'))": [2],
    "MIN(c.dx for c in cells(1))": [-1],
    "MAX(c.cx for c in cells(1))": [8],
    "SUM(c.bearing for c in cells(1, 'cross'))": [540],
    "COUNT(c for c in cells(99))": [81],
  });
  gives(
    "distinct placement avoids other populations' cells",
    many(
      {
        P: [{ space: "s" }, { count: 5, placement: { kind: "distinct" } }],
        Q: [{ space: "s" }, { count: 4, placement: { kind: "distinct" } }],
      },
      1,
      { spaces: { s: grid(3, 3) }, measures: { most: "MAX(c.occupants for c in cells())" } },
    ),
    { most: 1 },
  );
  gives("fill goes row by row", one({ space: grid(2, 3) }, { count: 5, placement: { kind: "fill" } }), {
    "P.cx": [0, 1, 0, 1, 0],
    "P.cy": [0, 0, 1, 1, 2],
  });
  gives(
    "a condition wakes when a neighbour moves in",
    many(
      {
        P: [AB({ condition: "NEIGHBOURS('Q') > 0" }, { space: grid(9, 1) }), at([0, 0])],
        Q: [{ space: grid(9, 1), tick: ticks(), on_tick: [{ step: [-1, 0] }] }, at([5, 0])],
      },
      9,
    ),
    { "agent/P/A/Avg Sojourn": 4 },
  );
  gives(
    "a condition wakes when its patch has grown",
    one(
      AB(
        { condition: "PATCH('f') >= 3" },
        { space: grid(1, 1, { patches: [{ name: "f", grow: { rate: 1, max: 9 } }], patch_tick: 2 }) },
      ),
    ),
    { "agent/P/A/Avg Sojourn": 6 },
  );
});

describe("patches", () => {
  const values = async (space, limit: number, type = {}) =>
    (await finished(one({ space, ...type }, at([0, 0]), limit))).patchValues("P type", "f").map((row) => [...row]);
  const patchy = (w, h, patch, more = {}) => grid(w, h, { patches: [{ name: "f", ...patch }], patch_tick: 1, ...more });
  test("von Neumann diffusion hands out quarters, and rows are cy", async () => {
    const space = patchy(3, 2, { init: "8 * (cx == 1 and cy == 0)", diffuse: 0.5 }, { neighbourhood: "von_neumann" });
    expect(await values(space, 1)).toEqual([
      [1, 5, 1],
      [0, 1, 0],
    ]);
  });
  test.each([
    [1, 1],
    [2, 1],
    [2, 2],
    [1, 5],
    [7, 3],
  ])("diffusion conserves the total on %i by %i", async (w, h) => {
    for (const torus of [true, false]) {
      const rows = await values(patchy(w, h, { init: "100 * (cx + cy == 0)", diffuse: 0.7 }, { torus }), 5);
      expect(rows.flat().reduce((sum, value) => sum + value)).toBeCloseTo(100, 9);
    }
  });
  test("regrowth is clipped, leaves a richer cell alone, and follows the agents' tick", async () => {
    const eats = { tick: ticks(), on_tick: [{ target: "patch.f", expr: 0 }] };
    expect(await values(patchy(3, 1, { init: "4 * cx", grow: { rate: 2, max: 5 } }), 2, eats)).toEqual([[2, 5, 8]]);
  });
  const drawer = (patches) =>
    one({ space: grid(4, 4, { patches }), attributes: attributes({ u: "RAND() + PATCH('f')" }) }, { count: 5 });
  alike(
    "each has a stream of its own",
    drawer([{ name: "f", init: "RAND()" }]),
    drawer([
      { name: "g", init: "RAND()" },
      { name: "f", init: "RAND()" },
    ]),
  );
  gives(
    "populations of one type share them",
    {
      agent_types: [
        {
          name: "T",
          space: grid(1, 1, { patches: [{ name: "f" }] }),
          attributes: attributes({ seen: "0" }),
          states: ["S"],
          transitions: [when(1, [{ target: "patch.f", add: 1 }, set("seen", "PATCH('f')")])],
        },
      ],
      populations: ["P", "Q"].map((name) => ({ name, type: "T", count: 1 })),
    },
    { "Q.seen": [2] },
  );
  reads(
    "under a continuous space they are read at real offsets",
    {
      space: {
        kind: "continuous",
        bounds: [-4, 0, 4, 4],
        cell: 2,
        edge: "clamp",
        patches: [{ name: "f", init: "1 + cx + 10 * cy" }],
      },
    },
    at([-3.5, 0.5], [4, 4]),
    { "PATCH('f')": [1, 14], "PATCH('f', 1.6, 0)": [2, 0] },
  );
});

describe("continuous space", () => {
  gives(
    "random placement keeps to its own bounds",
    one({ space: plane(100, 100) }, { count: 4000, placement: { kind: "random", bounds: [10, 50, 20, 52] } }, 1, {
      measures: { x: "MEAN(o.x for o in agents('P'))", top: "MAX(o.y for o in agents('P'))" },
    }),
    { x: about(15, 0.2), top: about(51.99, 0.01) },
  );
  gives(
    "speed is evaluated once a move",
    one(
      {
        space: plane(99, 99),
        speed: "self.v",
        attributes: attributes({ v: "2" }),
        transitions: [when(0, [{ move_to: [50, 0] }]), when(1, [set("v", "9")])],
      },
      at([0, 0]),
      5,
    ),
    { "P.x": [10] },
  );
  gives(
    "speed has a unit",
    traveller(plane(999, 9), [0, 0], [{ move_to: [600, 0] }], 99, { speed: 1, speed_unit: "m/s" }),
    { "agent/P/A/Avg Sojourn": 10 },
  );
  gives(
    "a new move starts from the current point and cancels the arrival",
    one(
      {
        space: plane(99, 99),
        transitions: [
          when(0, [{ move_to: [5, 0] }]),
          when(3, [{ move_to: "[self.x, 4]" }]),
          { from: "S", message: "arrived", actions: [log("TNOW")] },
        ],
      },
      at([0, 0]),
      20,
      LOGGED,
    ),
    { trace: 7, "P.x": [3] },
  );
  gives("no distance arrives at once", traveller(plane(9, 9), [1, 1], [{ move_to: [1, 1] }], 5), {
    "agent/P/A/Avg Sojourn": 0,
  });
  gives(
    "an unheard arrival is dropped, and leaving a state does not stop a move",
    one(
      { space: plane(9, 9), ...AB({ timeout: 1 }), states: [{ name: "A", entry: [{ move_to: [5, 0] }] }, "B"] },
      at([0, 0]),
    ),
    { "P.x": [5], "agent/P/B/Dropped Messages": 1 },
  );
  gives(
    "a target agent is not pursued",
    one(
      {
        space: plane(99, 99),
        transitions: [when(0, [{ move_to: "AGENT('P', 1)" }], 0), when(0, [{ move_to: [5, 50] }], 1)],
      },
      at([0, 0], [5, 0]),
    ),
    { "P.x": [5, 5], "P.y": [0, 10] },
  );
  gives(
    "move_to is timed inside a tick too, and never folded",
    one({ space: plane(2, 2, "clamp"), tick: { dt: 5 }, on_tick: [{ move_to: [9, 0] }] }, at([0, 0]), 9),
    { "P.x": [4] },
  );
  gives(
    "an instant move cancels a trip",
    one(
      { space: plane(99, 99), transitions: [when(0, [{ move_to: [9, 0] }]), when(2, [{ move_by: [0, 1] }])] },
      at([0, 0]),
      20,
    ),
    { "P.x": [2], "P.y": [1], "agent/P/S/Dropped Messages": 0 },
  );
  gives(
    "a removed traveller never arrives",
    one(
      { space: plane(9, 9), transitions: [{ from: "S", message: "go", actions: [{ move_to: [5, 0] }] }] },
      at([0, 0]),
      9,
      {
        events: [event(0, { send: "go", to: "AGENT('P', 0)" }), event(1, { remove: "AGENT('P', 0)" }, { spawn: "P" })],
      },
    ),
    { "P.x": [0], "agent/P/S/Dropped Messages": 0 },
  );
  gives("a timed move_to takes the short way", traveller(plane(10, 10, "wrap"), [1, 5], [{ move_to: [8, 5] }], 2), {
    "P.x": [9],
  });
  gives("a timed forward travels its full distance", traveller(plane(10, 10, "wrap"), [1, 5], [{ forward: 32 }], 40), {
    "P.x": [3],
    "agent/P/A/Avg Sojourn": 32,
  });
  gives("a timed forward bounces", traveller(plane(10, 10, "bounce"), [1, 5], [{ forward: 12 }], 40), {
    "P.x": [7],
    "P.heading": [180],
  });
  gives(
    "forward in a tick transition is timed",
    one({ space: plane(99, 9), tick: ticks(), ...AB({ tick: "", actions: [{ forward: 10 }] }) }, at([0, 0]), 4),
    { "P.x": [3] },
  );
  gives(
    "forward inside an if of on_tick is instant",
    walker(plane(9, 9), [0, 0], { if: "True", then: [{ forward: 20 }] }),
    { "P.x": [20] },
  );
  gives("clamp limits each coordinate", walker(plane(10, 10, "clamp"), [9, 1], { move_by: [5, 5] }), {
    "P.x": [10],
    "P.y": [6],
  });
  gives("jump_to obeys the edge", walker(plane(10, 10, "wrap"), [9, 1], { jump_to: [23, -1] }), {
    "P.x": [3],
    "P.y": [9],
  });
  gives(
    "a bounce off the top mirrors the heading",
    walker(plane(10, 10, "bounce"), [1, 9], { turn: 30 }, { forward: 4 }),
    { "P.y": [9], "P.heading": [330] },
  );
  gives("a heading is kept in [0, 360)", walker(plane(9, 9), [0, 0], set("heading", "-450"), { turn: 810 }), {
    "P.heading": [0],
  });
  gives(
    "face an agent",
    one({ space: plane(9, 9), transitions: [when(1, [{ face: "AGENT('P', 1)" }], 0)] }, at([1, 1], [0, 0])),
    { "P.heading": [225, 0] },
  );
  const stroller = (...actions) => one({ space: plane(9, 9, "bounce"), tick: ticks(), on_tick: actions }, { count: 3 });
  alike(
    "random_walk is a normal turn and then a step",
    stroller({ random_walk: { step: 2, turn_sd: 40 } }),
    stroller({ turn: "NORM(0, 40)" }, { forward: 2 }),
  );
  const NAN = "MIN(k for k in range(0, self.id))";
  stops("a NaN heading", walker(plane(9, 9), [0, 0], { turn: NAN }));
  stops("a NaN position", walker(plane(9, 9), [0, 0], { move_by: [NAN, 0] }));
  stops("a speed of 0", traveller(plane(9, 9), [0, 0], [{ move_to: [1, 1] }], 5, { speed: "self.id" }));
  reads(
    "empty neighbourhoods",
    { space: plane(9, 9), attributes: powers },
    {},
    {
      "NEAR_SUM('P', 'v', 9) + NEAR_MEAN('P', 'v', 9) + KNN_MEAN('P', 'v', 2)": [0],
      "NEAR_MIN('P', 'v', 9)": [null],
      "MIN((o.v for o in near('P', 9)), self.v + 6) + MAX((o.v for o in agents('P')), 99)": [8],
      "NEAREST('P') > 1e308": [1],
      "MEAN_ANGLE(o.heading for o in near('P', 9))": [null],
      "GINI(o.v for o in near('P', 9))": [0],
    },
  );
  gives(
    "KNN filters by state before choosing",
    one(
      {
        space: plane(9, 9),
        states: ["S", "T"],
        initial_state: "T",
        attributes: [...powers, { name: "r" }],
        transitions: [when(1, [set("r", "KNN_SUM('P', 'v', 1, 'T')")])],
      },
      { ...at([0, 0], [1, 0], [5, 0]), initial: [{ state: "S", count: 2 }] },
    ),
    { "P.r": [4, 4, 0] },
  );
  gives(
    "a declared x hides the position",
    one(
      {
        space: plane(9, 9),
        attributes: attributes({ x: "100", r: "0" }),
        transitions: [when(1, [set("r", "self.x + SUM(o.x for o in near('P', 2))")])],
      },
      at([0, 0], [1, 0]),
    ),
    { "P.r": [200, 200] },
  );
  gives(
    "a scanned condition sees a traveller approach",
    many(
      {
        P: [AB({ condition: "NEAR('Q', 2) > 0", scan: 1 }, { space: plane(9, 9) }), at([0, 0])],
        Q: [{ space: plane(9, 9), transitions: [when(0, [{ move_to: [0, 0] }])] }, at([6.5, 0])],
      },
      9,
    ),
    { "agent/P/A/Avg Sojourn": 5 },
  );
});

describe("path networks", () => {
  const nodes = [
    ["A", 0, 0],
    ["B", 10, 0],
    ["C", 10, 10],
    ["D", 50, 50],
  ].map(([name, x, y]) => ({ name, x, y }));
  const network = (more = {}) => ({
    network: {
      nodes,
      segments: [
        { from: "A", to: "B", two_way: false },
        { from: "B", to: "C", speed: 0.5 },
      ],
      ...more,
    },
  });
  const start = { placement: { kind: "table", nodes: ["A"] } };
  const courier = (...transitions) =>
    one(
      {
        space: { kind: "network" },
        transitions: [...transitions, { from: "S", message: "arrived", actions: [log("TNOW")] }],
      },
      start,
      99,
      { ...network(), ...LOGGED },
    );
  gives("a segment's speed limits the traveller", courier(when(0, [{ move_to: "'C'" }])), { trace: 30 });
  stops("a second move in transit", courier(when(0, [{ move_to: "'C'" }]), when(1, [{ move_to: "'B'" }])));
  stops("no route", courier(when(0, [{ move_to: "'D'" }])));
  reads(
    "DISTANCE",
    {},
    {},
    { "DISTANCE('A', 'C')": [40], "DISTANCE('B', 'A') > 1e308": [1] },
    network({ length_factor: 2 }),
  );
  test("random placement is on the nodes", async () => {
    expect(new Set(await column(one({ space: { kind: "network" } }, { count: 60 }, 1, network()), "x"))).toEqual(
      new Set([0, 10, 50]),
    );
  });
});

describe("links", () => {
  const edges = (...rows) => ({ tables: [table("E", ["from", "to"], rows)] });
  const TABLE = { kind: "table", table: "E" };
  const linksAfter = async (model, name = "P") =>
    (await finished(model))
      .linksOf(name)
      .map((pair) => pair.join("-"))
      .sort();
  const acting = (actions, network, rest = {}) =>
    one({ transitions: [when(1, actions, 0)] }, { count: 3, max_count: 4, network }, 1.5, rest);
  test.each([
    ["self-links and repeats are dropped", acting([], TABLE, edges([0, 0], [0, 1], [1, 0], [0, 1])), ["0-1"]],
    ["a link action starts a network, and skips self", acting([{ link: { population: "P" } }]), ["0-1", "0-2"]],
    ["unlink links drops them all", acting([{ unlink: "links" }], { kind: "random", p: 1 }), ["1-2"]],
    [
      "a directed unlink leaves the way back",
      acting([{ unlink: 1 }], { ...TABLE, directed: true }, edges([0, 1], [1, 0])),
      ["1-0"],
    ],
    [
      "the removed lose links that point to them",
      acting([{ remove: 1 }, { spawn: "P" }], { ...TABLE, directed: true }, edges([0, 1], [1, 2], [2, 0])),
      ["2-0"],
    ],
    ["link_on_spawn", acting([{ spawn: "P" }], { kind: "none", link_on_spawn: true }), ["0-3"]],
    ["scale_free begins with a star", acting([], { kind: "scale_free", m: 2 }), ["0-2", "1-2"]],
  ])("%s", async (_, model, wanted) => expect(await linksAfter(model)).toEqual(wanted));
  gives(
    "sends go in index order, and a where filters them",
    one(
      {
        transitions: [
          when(1, [{ send: "m", to: { links: true, where: "self.id != 2" } }], 0),
          { from: "S", message: "m", actions: [log("self.id")] },
        ],
      },
      { count: 5, network: TABLE },
      2,
      { ...LOGGED, ...edges([0, 4], [0, 2], [3, 0], [0, 1]) },
    ),
    { trace: 134 },
  );
  gives(
    "a condition wakes when a link is made",
    one(
      {
        states: ["S", "B"],
        transitions: [when(3, [{ link: 1 }], 0), { from: "S", to: "B", condition: "LINKED('P') > 0" }],
      },
      { count: 3 },
    ),
    { "P.State": ["B", "B", "S"], "agent/P/S/Avg Sojourn": 3 },
  );
  gives(
    "a condition follows a directed link",
    one(
      {
        states: ["S", "B"],
        transitions: [
          { from: "S", to: "B", timeout: "1 + 99 * self.id" },
          { from: "S", to: "B", condition: "LINKED('P', 'B') > 0" },
        ],
      },
      { count: 4, network: { ...TABLE, directed: true } },
      5,
      edges([1, 0], [2, 1], [0, 3]),
    ),
    { "P.State": ["B", "B", "B", "S"] },
  );
  const owes = (directed: boolean, source: string) =>
    many(
      {
        P: [
          {
            transitions: [
              when(1, [
                { link: "AGENT('Q', 0)", type: "owes", weight: 9 },
                { link: "AGENT('Q', 0)", type: "owes", weight: "self.id + 2" },
                { link: "AGENT('Q', 1)", type: "owes" },
              ]),
              when(2, [{ unlink: "AGENT('Q', 1)", type: "owes" }], 0),
            ],
          },
          { count: 2 },
        ],
        Q: [
          {
            attributes: attributes({ r: "0" }),
            transitions: [when(3, [set("r", `SUM(o.weight for o in ${source})`)])],
          },
          { count: 2 },
        ],
      },
      5,
      { link_types: [{ name: "owes", from: "P", to: "Q", directed }] },
    );
  gives("linking again replaces the weight, read from the far end", owes(true, "linked('owes', 'in')"), {
    "Q.r": [5, 1],
  });
  gives("an undirected link is seen from both ends", owes(false, "linked('owes')"), { "Q.r": [5, 1] });
  gives(
    "a hazard follows its neighbours' recovery",
    one(
      {
        states: ["S", "I", "R", "Hit"],
        transitions: [
          { from: "S", to: "Hit", hazard: "0.5 * LINKED('P', 'I')" },
          { from: "I", to: "R", timeout: 2 },
        ],
      },
      { count: 4001, initial: [{ state: "I", count: 1 }], network: TABLE },
      9,
      edges(...Array.from({ length: 4000 }, (_, i) => [0, i + 1])),
    ),
    { "agent/P/S/Final": about(4000 / Math.E, 125) },
  );
});
