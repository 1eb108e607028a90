import { describe } from "vitest";
import {
  AB,
  add,
  alike,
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
  set,
  stops,
  table,
  ticks,
  variables,
  when,
} from "./harness.ts";

const counter = attributes({ n: "0" });
const only = (id: number, ...actions) => ({ if: `self.id == ${id}`, then: actions });
/** One synchronous tick in which agent 0 acts, and then everyone notes `seen`. */
const afterAgentZero = (actions, seen: string, type = {}, population = { count: 3 }, rest = {}) =>
  one(
    {
      states: ["S", "T"],
      attributes: attributes({ v: "1", seen: "-1" }),
      tick: ticks(),
      on_tick: [only(0, ...actions), set("seen", seen)],
      ...type,
    },
    population,
    1,
    rest,
  );

describe("the clock", () => {
  gives("a phase shifts the ticks", one({ tick: { dt: 2, phase: 1 }, on_tick: [log("TNOW")] }, {}, 6, LOGGED), {
    trace: 135,
  });
  gives(
    "a population's keys override its type's",
    one({ tick: { dt: 2, phase: 1 }, on_tick: [log("TNOW")] }, { tick: { dt: 3 } }, 7, LOGGED),
    { trace: 147 },
  );
  gives(
    "ticks of 0.1 and 0.3 tie, in population order",
    many({ P: [{ tick: { dt: 0.1 }, on_tick: [log(1)] }], Q: [{ tick: { dt: 0.3 }, on_tick: [log(2)] }] }, 0.3, LOGGED),
    { trace: 1112 },
  );
  gives(
    "a tick has a unit",
    one({ attributes: counter, tick: { dt: 1, time_unit: "hours" }, on_tick: [add("n", "1")] }, {}, 150),
    { "P.n": [2] },
  );
  gives(
    "conditions see a tick's result at its instant",
    one({ attributes: counter, tick: ticks(), on_tick: [add("n", "1")], ...AB({ condition: "self.n >= 3" }) }),
    { "agent/P/A/Avg Sojourn": 3 },
  );
  gives(
    "a false guard passes to the next tick transition, and only one fires",
    one(
      {
        states: ["A", "B", "C", "D"],
        tick: ticks(),
        transitions: [
          { from: "A", to: "B", tick: "", guard: "False" },
          { from: "A", to: "C", tick: "" },
          { from: "A", to: "D", tick: "" },
          { from: "C", to: "D", tick: "" },
        ],
      },
      {},
      1,
    ),
    { "P.State": ["C"] },
  );
  const passes = (activation: string) =>
    one(
      {
        tick: ticks(activation),
        on_tick: [log(1), { send: "m", to: "self" }],
        transitions: [
          { from: "S", tick: "", actions: [log(2)] },
          { from: "S", message: "m", actions: [log(3)] },
        ],
      },
      { count: 2 },
      1,
      LOGGED,
    );
  gives("sequential: on_tick, transition, then messages, agent by agent", passes("sequential"), { trace: 123123 });
  gives("synchronous: every on_tick before any transition", passes("synchronous"), { trace: 131322 });
  const drawing = (activation: string) =>
    one(
      { attributes: counter, tick: ticks(activation), let: { u: "RAND()" }, on_tick: [add("n", "u")] },
      { count: 9 },
      3,
    );
  alike("the random order takes nothing from the agents' streams", drawing("random"), drawing("synchronous"));
  gives(
    "both passes share one let",
    one(
      {
        attributes: counter,
        tick: ticks(),
        let: { u: "trace" },
        on_tick: [log(1)],
        transitions: [{ from: "S", tick: "", actions: [set("n", "u")] }],
      },
      { count: 3 },
      1,
      LOGGED,
    ),
    { "P.n": [0, 1, 11] },
  );
  gives(
    "a let action lasts to the end of its list",
    one(
      {
        tick: ticks(),
        on_tick: [
          { let: { a: "2", b: "a + 1" } },
          { if: "b == 4", then: [log(9)], else: [{ let: { c: "b + 1" } }, log("c")] },
          log("a"),
        ],
      },
      {},
      1,
      LOGGED,
    ),
    { trace: 42 },
  );
});

describe("what a synchronous tick sees", () => {
  gives(
    "totals as at the start",
    afterAgentZero([set("v", "9")], "SUM('P', 'v') + AGENT('P', 0).v + MAX(o.v for o in agents('P'))"),
    { "P.seen": [5, 5, 5], "P.v": [9, 1, 1] },
  );
  gives(
    "a tick transition tests the start",
    one({ attributes: counter, tick: ticks(), on_tick: [add("n", "1")], ...AB({ tick: "self.n >= 1" }) }),
    { "agent/P/A/Avg Sojourn": 2 },
  );
  gives(
    "states as at the start",
    afterAgentZero([{ send: "m", to: 1 }], "COUNT('P', 'T') + (self.state == 'T') + (AGENT('P', 1).state == 'T')", {
      transitions: [{ from: "S", to: "T", message: "m" }],
    }),
    { "P.seen": [0, 0, 0], "P.State": ["S", "T", "S"] },
  );
  gives(
    "whole-population reads count the removed",
    afterAgentZero([{ remove: 1 }], "COUNT('P') + 10 * SUM(o.v for o in agents('P'))"),
    { "P.seen": [33, 33] },
  );
  gives(
    "whole-population reads leave out newborns",
    afterAgentZero(
      [{ spawn: "P" }],
      "COUNT('P') + 10 * COUNT(o for o in agents('P') if o.v)",
      {},
      { count: 2, max_count: 3 },
    ),
    { "P.seen": [22, 22, -1] },
  );
  gives(
    "the removed keep their slots until the tick ends",
    afterAgentZero(
      [{ remove: 1 }, { spawn: "P", init: { v: 7 } }],
      "SUM(o.v for o in agents('P') if o.id >= self.id - 9)",
    ),
    { "P.seen": [3, 3, -1], "P.Id": [0, 2, 3] },
  );
  gives(
    "others' places and headings as at the start, its own live",
    afterAgentZero(
      [{ turn: 90 }, { forward: 5 }],
      "self.y + self.heading + SUM(o.y + o.heading for o in near('P', 99))",
      { space: plane(9, 9) },
      at([0, 1], [0, 2]),
    ),
    { "P.seen": [98, 3] },
  );
  gives(
    "near loses the removed at once, and gains no newborn",
    afterAgentZero(
      [{ remove: 1 }, { spawn: "P", at: "self", count: 2 }],
      "NEAR('P', 99)",
      { space: plane(9, 9) },
      { count: 3, max_count: 9 },
    ),
    { "P.seen": [1, 1, -1, -1] },
  );
  gives(
    "a grid gains newborns at once",
    afterAgentZero(
      [{ spawn: "P", at: "self" }],
      "NEIGHBOURS('P')",
      { space: grid(3, 3) },
      { ...at([0, 0], [1, 1]), max_count: 3 },
    ),
    { "P.seen": [1, 2, -1] },
  );
  gives(
    "links as at the start",
    afterAgentZero(
      [{ unlink: "links" }],
      "LINKED('P') + 10 * IS_LINKED(AGENT('P', 0))",
      {},
      { count: 3, network: { kind: "random", p: 1 } },
    ),
    { "P.seen": [2, 12, 12] },
  );
  gives(
    "sends use the live links",
    afterAgentZero(
      [{ unlink: 1 }, { send: "m", to: "links" }],
      "0",
      { transitions: [{ from: "S", to: "T", message: "m" }] },
      { count: 3, network: { kind: "random", p: 1 } },
    ),
    { "P.State": ["S", "S", "T"] },
  );
  gives(
    "link reads count the removed",
    afterAgentZero(
      [{ remove: 1 }],
      "LINK_SUM('v')",
      {},
      { count: 3, network: { kind: "table", table: "E" } },
      { tables: [table("E", ["from", "to"], [[1, 2]])] },
    ),
    { "P.seen": [0, 1] },
  );
  gives(
    "patches as at the start",
    afterAgentZero([{ target: "patch.f", expr: 5 }], "PATCH('f')", {
      space: grid(1, 1, { patches: [{ name: "f", init: 2 }] }),
    }),
    { "P.seen": [2, 2, 2] },
  );
  gives("variables live", afterAgentZero([{ target: "k", add: 5 }], "k", {}, { count: 2 }, variables({ k: 1 })), {
    "P.seen": [6, 6],
  });
  gives(
    "other populations live",
    many(
      {
        P: [{ attributes: counter, tick: ticks(), on_tick: [{ spawn: "Q" }, set("n", "COUNT('Q')")] }, { count: 2 }],
        Q: [{}, { count: 0, max_count: 2 }],
      },
      1,
    ),
    { "P.n": [1, 2] },
  );
  gives(
    "targets are among the living",
    one(
      { tick: ticks(), on_tick: [{ remove: { population: "P", random: true, where: "self.id > 3" } }] },
      { count: 8 },
      1,
    ),
    { "P.Id": [0, 1, 2, 3] },
  );
  gives(
    "a message meets the live state, and its actions read the start",
    afterAgentZero(
      [
        { send: "m", to: 1 },
        { send: "m", to: 1 },
      ],
      "0",
      {
        states: ["S", "T", "U"],
        transitions: [
          { from: "S", to: "T", message: "m", actions: [set("v", "5")] },
          { from: "T", to: "U", message: "m", actions: [set("v", "self.v + 1")] },
        ],
      },
    ),
    { "P.State": ["S", "U", "S"], "P.v": [1, 2, 1] },
  );
  gives(
    "adds count on top of a set, in any order",
    one({ attributes: counter, tick: ticks(), on_tick: [add("n", "1"), set("n", "10"), add("n", "2")] }, {}, 1),
    { "P.n": [13] },
  );
  gives(
    "timers are evaluated after the writes land",
    one(
      {
        attributes: counter,
        states: ["A", "B", "C"],
        tick: ticks(),
        on_tick: [set("n", "3")],
        transitions: [
          { from: "A", to: "B", tick: "" },
          { from: "B", to: "C", timeout: "self.n + COUNT('P', 'B')" },
        ],
      },
      { count: 2 },
    ),
    { "agent/P/B/Avg Sojourn": 5 },
  );
});

describe("births and deaths", () => {
  gives(
    "a synchronous tick that cannot see the removed reuses their slots at once",
    many(
      {
        P: [
          {
            space: grid(2, 1),
            attributes: counter,
            tick: ticks(),
            on_tick: [add("n", "1"), only(1, { remove: "(o for o in neighbours('P'))" }, { spawn: "P" })],
          },
          { count: 2, placement: { kind: "fill" } },
        ],
      },
      1,
    ),
    { "P.n": [0, 1], "P.cx": [0, 1] },
  );
  for (const activation of ["synchronous", "sequential"])
    gives(
      `${activation}: a newborn in a later slot waits for the next tick`,
      one(
        {
          attributes: counter,
          tick: ticks(activation),
          on_tick: [add("n", "1"), only(0, { remove: 2 }, { spawn: "P" })],
        },
        { count: 3 },
        1,
      ),
      { "P.n": [1, 1, 0] },
    );
  gives(
    "own inits, then the spawner's, then entry, then arming",
    one(
      {
        attributes: attributes({ a: "1", b: "self.a + 1", c: "0" }),
        states: ["S", { name: "Young", entry: [set("c", "self.a + 1")] }, "Old"],
        transitions: [
          when(1, [{ spawn: "P", state: "Young", init: { a: "self.id + 4" } }]),
          { from: "Young", to: "Old", timeout: "self.c" },
        ],
      },
      { max_count: 2 },
    ),
    { "P.a": [1, 4], "P.b": [2, 2], "agent/P/Young/Avg Sojourn": 5, "agent/P/Young/Entries": 0 },
  );
  gives(
    "init is evaluated for each newborn",
    one({ attributes: counter, states: [{ name: "S", entry: [log(1)] }] }, { count: 0, max_count: 3 }, 2, {
      ...LOGGED,
      events: [event(1, { spawn: "P", count: "1 + 2", init: { n: "trace" } })],
    }),
    { "P.n": [0, 1, 11] },
  );
  gives(
    "a birth takes the lowest free slot",
    one({}, { count: 5 }, 3, {
      events: [
        event(1, { remove: "AGENT('P', 3)" }, { remove: "AGENT('P', 1)" }, { remove: "AGENT('P', 4)" }),
        event(2, { spawn: "P" }),
      ],
    }),
    { "P.Id": [0, 1, 2] },
  );
  gives(
    "removal ends the firing, and runs no exit",
    one(
      { states: [{ name: "S", exit: [log(9)] }], transitions: [when(1, [log(1), { remove: "self" }, log(2)])] },
      {},
      2,
      LOGGED,
    ),
    { trace: 1, "agent/P/S/Final": 0 },
  );
  gives(
    "removal in mid-transition enters nothing",
    one(
      {
        ...AB({ timeout: 1, actions: [{ remove: { population: "P" } }, log(2)] }),
        states: ["A", { name: "B", entry: [log(3)] }],
      },
      { count: 2 },
      2,
      LOGGED,
    ),
    { trace: 0, "agent/P/B/Entries": 0, "agent/P/B/Max": 0, "agent/P/A/Final": 0 },
  );
  gives(
    "a newborn inherits no timer",
    one(AB({ timeout: 3 }), {}, 4, { events: [event(2, { remove: { population: "P" } }, { spawn: "P" })] }),
    { "P.State": ["A"] },
  );
  const kept = (...actions) =>
    one(
      {
        attributes: counter,
        transitions: [when(1, [{ let: { old: "AGENT('P', 1)" } }, { remove: "old" }, { spawn: "P" }, ...actions], 0)],
      },
      { count: 2 },
      1.5,
    );
  gives("a reference is dead although its slot is reused", kept(set("n", "ALIVE(old) + 2 * ALIVE(AGENT('P', 1))")), {
    "P.n": [2, 0],
  });
  stops("reading a dead reference", kept(set("n", "old.n")));
  gives(
    "acting on an item since removed does nothing",
    one(
      {
        transitions: [
          when(
            1,
            [
              { let: { old: "PICK(o for o in agents('P') if o.id == 1)" } },
              { remove: "old" },
              { spawn: "P" },
              { remove: "old" },
            ],
            0,
          ),
        ],
      },
      { count: 2 },
      1.5,
    ),
    { "P.Id": [0, 1] },
  );
  gives(
    "a variable keeps a reference",
    one({}, { count: 3 }, 3, {
      ...variables({ who: 0 }),
      events: [event(1, { target: "who", expr: "AGENT('P', 1)" }), event(2, { remove: "who" })],
    }),
    { "P.Id": [0, 2] },
  );
  gives(
    "a newborn is placed by its slot",
    one({ space: plane(9, 9) }, { ...at([1, 1], [2, 2]), max_count: 4 }, 2, {
      events: [event(1, { spawn: "P", count: 2 })],
    }),
    { "P.x": [1, 2, 1, 2] },
  );
  gives(
    "or at a point",
    one({ space: grid(9, 9) }, { count: 0, max_count: 1 }, 2, { events: [event(1, { spawn: "P", at: [3, 4] })] }),
    { "P.cx": [3], "P.cy": [4] },
  );
  stops("max_count is count by default", one({ transitions: [when(1, [{ spawn: "P" }])] }), "E_POPULATION_FULL");
  stops(
    "a spawn while initialising",
    many({ P: [{ states: [{ name: "S", entry: [{ spawn: "Q" }] }] }], Q: [{}, { max_count: 5 }] }, 1),
  );
  stops(
    "a fractional count",
    one({ transitions: [when(1, [{ spawn: "P", count: "self.id + 1.5" }])] }, { max_count: 99 }, 1),
  );
});
