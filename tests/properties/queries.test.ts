/**
 * Every source and reducer against brute force. The model's agents query, then move, breed, kill and change state by
 * fixed arithmetic, and a plain simulation here does the same. Coordinates are quarters, so distances tie exactly.
 */
import { expect, test } from "vitest";
import { attributes, compiled, grid, many, plane, set, ticks } from "../reference/harness.ts";
import { type Dice, dice, range } from "../space/dice.ts";
import { SEEDS } from "./seeds.ts";

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
const mod = (a: number, b: number) => ((a % b) + b) % b;

function quantile(values: number[], q: number) {
  const sorted = values.toSorted((a, b) => a - b);
  const place = q * (values.length - 1);
  return sorted[Math.floor(place)] + (sorted[Math.ceil(place)] - sorted[Math.floor(place)]) * (place % 1);
}

const REDUCERS: [string, (values: number[]) => number][] = [
  ["COUNT(", (values) => values.length],
  ["SUM(", sum],
  ["MEAN(", (values) => (values.length ? sum(values) / values.length : 0)],
  ["ANY(", (values) => Number(values.some(Boolean))],
  ["MIN(", (values) => (values.length ? Math.min(...values) : Number.NaN)],
  ["MAX(", (values) => (values.length ? Math.max(...values) : Number.NaN)],
  ["QUANTILE(0.3, ", (values) => quantile(values, 0.3)],
];

function worldOf(d: Dice) {
  const [w, h] = [d.pick(1, 2, 3, 7, 16), d.pick(1, 2, 4, 9)];
  const [onGrid, wraps, moore] = [d.chance(), d.chance(), d.chance()];
  const patches = [{ name: "f", init: "(3 * cx + cy) % 4" }];
  const space = onGrid
    ? grid(w, h, { torus: wraps, neighbourhood: moore ? "moore" : "von_neumann", patches })
    : plane(w, h, wraps ? "wrap" : "none");
  const short = (offset: number, span: number) =>
    wraps && Math.abs(offset) > span / 2 ? offset - Math.sign(offset) * span : offset;
  const seenFrom = (self, item) => {
    const [dx, dy] = [short(item.x - self.x, w), short(item.y - self.y, h)];
    return { ...item, dx, dy, distance: Math.sqrt(dx * dx + dy * dy) };
  };
  return { w, h, onGrid, wraps, moore, space, seenFrom, grain: onGrid ? 1 : 0.25 };
}

const SHAPES = {
  moore: ({ dx, dy }, r) => Math.max(Math.abs(dx), Math.abs(dy)) <= r,
  von_neumann: ({ dx, dy }, r) => Math.abs(dx) + Math.abs(dy) <= r,
  cross: ({ dx, dy }, r) => dx * dy === 0 && Math.abs(dx + dy) <= r,
  disc: ({ distance }, r) => distance <= r,
};

/** A query as text, and as a function of self and of what self can see. */
function queryOf(d: Dice, world) {
  const population = d.pick("P", "P", "Q");
  const others = (self, view) =>
    view[population].filter((o) => population !== "P" || o.id !== self.id).map((o) => world.seenFrom(self, o));
  const fixed = world.onGrid ? d.pick(0, 1, 1, 2, 3, 50) : d.pick(0, 0.25, 1, 1.25, 2.5, 1e9);
  const [r, radius] = d.chance(0.7) ? [fixed, () => fixed] : ["self.id % 3", (self) => self.id % 3];
  const k = d.pick(1, 2, 5, 999);
  const usual = world.moore ? "moore" : "von_neumann";
  const shape = d.pick(...Object.keys(SHAPES));
  const cells = (self, view) =>
    range(world.w * world.h).map((c) => {
      const [x, y] = [c % world.w, Math.floor(c / world.w)];
      const occupants = [...view.P, ...view.Q].filter((o) => o.x === x && o.y === y).length;
      return world.seenFrom(self, { x, y, f: (3 * x + y) % 4, occupants });
    });
  const near = [
    `near('${population}', ${r})`,
    (self, view) => others(self, view).filter((o) => o.distance <= radius(self)),
  ];
  const anywhere = [
    [`agents('${population}')`, (self, view) => view.whole[population].map((o) => world.seenFrom(self, o))],
    [
      `nearest('${population}', ${k})`,
      (self, view) =>
        others(self, view)
          .sort((a, b) => a.distance - b.distance || a.id - b.id)
          .slice(0, k),
    ],
    near,
  ];
  const neighbours = [
    `neighbours('${population}', ${r})`,
    (self, view) => others(self, view).filter((o) => o.distance > 0 && SHAPES[usual](o, radius(self))),
  ];
  const [source, items] = d.pick(
    ...anywhere,
    ...(world.onGrid
      ? [
          neighbours,
          neighbours,
          [`here('${population}')`, (self, view) => others(self, view).filter((o) => o.distance === 0)],
          ["cells()", cells],
          [`cells(${r}, '${shape}')`, (self, view) => cells(self, view).filter((c) => SHAPES[shape](c, radius(self)))],
        ]
      : [near]),
  );
  const placed = source.startsWith("agents")
    ? []
    : [
        ["o.distance", (o) => o.distance],
        ["abs(o.dx) - abs(o.dy)", (o) => Math.abs(o.dx) - Math.abs(o.dy)],
      ];
  const ofCells = source.startsWith("cells");
  const [valueText, value] = ofCells
    ? d.pick(
        ["o.f", (o) => o.f],
        ["o.occupants", (o) => o.occupants],
        ["o.cx + 2 * o.cy", (o) => o.x + 2 * o.y],
        ...placed,
      )
    : d.pick(
        ["o.v", (o) => o.v],
        ["o.v", (o) => o.v],
        ["o.id", (o) => o.id],
        ["o.v * self.v", (o, self) => o.v * self.v],
        ...placed,
      );
  const [filterText, filter] = d.pick(
    ["", () => true],
    ...(ofCells
      ? [[" if o.occupants == 0", (o) => o.occupants === 0]]
      : [
          [" if o.state == 'B'", (o) => o.state === "B"],
          [" if o.v == self.v", (o, self) => o.v === self.v],
        ]),
  );
  const [reducer, reduce] = d.pick(...REDUCERS, ...REDUCERS.slice(0, 2));
  return {
    text: `${reducer}${valueText} for o in ${source}${filterText})`,
    answer: (self, view) =>
      reduce(
        items(self, view)
          .filter((o) => filter(o, self))
          .map((o) => value(o, self)),
      ),
  };
}

const TICKS = 5;
const FATE = "(7 * self.id + 3 * TNOW + self.v) % 11";

function modelOf(world, queries, starts, activation: string) {
  const move = (dx: string, dy: string) =>
    world.onGrid ? { step: [dx, dy] } : { move_by: [`(${dx}) / 4`, `(${dy}) / 4`] };
  const common = { space: "world", states: ["A", "B"], attributes: attributes({ v: "self.id % 3" }) };
  const actor = {
    ...common,
    attributes: [...common.attributes, ...queries.map((_, k) => ({ name: `r${k}` }))],
    tick: ticks(activation),
    let: { fate: FATE },
    on_tick: [
      ...queries.map(({ text }, k) => set(`r${k}`, text)),
      { if: "fate < 6", then: [move("fate - 2", "self.v - 1")] },
      { if: "fate == 6", then: [{ remove: "self" }] },
      { if: "fate == 7", then: [{ spawn: "P", at: "self" }] },
      { if: "fate == 8", then: [{ remove: "(o for o in agents('Q') if o.id == self.id)" }] },
      { if: "fate == 9", then: [{ spawn: "Q", at: "self", state: "B" }] },
      set("v", "fate % 3"),
    ],
    transitions: [
      { from: "A", to: "B", tick: "fate % 2" },
      { from: "B", to: "A", tick: "fate % 3" },
    ],
  };
  const placed = (points) => ({ count: points.length, max_count: 999, placement: { kind: "table", points } });
  return many({ P: [actor, placed(starts.P)], Q: [common, placed(starts.Q)] }, TICKS, {
    spaces: { world: world.space },
  });
}

function tickByHand(world, queries, live, now: number, synchronous: boolean) {
  const seesTheRemoved = synchronous && queries.some(({ text }) => text.includes("agents('P')"));
  const bear = (name: string, { x, y }, state: string) => {
    const taken = [...live[name], ...(name === "P" && seesTheRemoved ? start.keys() : [])];
    const id = range(999).find((slot) => !taken.some((o) => o.id === slot));
    live[name] = [...live[name], { id, x, y, state, v: id % 3, answers: queries.map(() => 0) }].sort(
      (a, b) => a.id - b.id,
    );
  };
  const start = new Map(live.P.map((o) => [o, { ...o }]));
  const seenInStep = (o) =>
    world.onGrid ? [{ ...(start.get(o) ?? o), x: o.x, y: o.y }] : start.has(o) ? [start.get(o)] : [];
  for (const self of start.keys()) {
    const fate = (7 * self.id + 3 * now + self.v) % 11;
    const whole = { P: synchronous ? [...start.values()] : live.P, Q: live.Q };
    const view = { P: synchronous ? live.P.flatMap(seenInStep) : live.P, Q: live.Q, whole };
    self.answers = queries.map(({ answer }) => answer(self, view));
    const [x, y] = [self.x + (fate - 2) * world.grain, self.y + (self.v - 1) * world.grain];
    const blocked = world.onGrid && (x !== mod(x, world.w) || y !== mod(y, world.h));
    if (fate < 6 && world.wraps) [self.x, self.y] = [mod(x, world.w), mod(y, world.h)];
    else if (fate < 6 && !blocked) [self.x, self.y] = [x, y];
    if (fate === 6) live.P = live.P.filter((o) => o !== self);
    if (fate === 7) bear("P", self, "A");
    if (fate === 8) live.Q = live.Q.filter((o) => o.id !== self.id);
    if (fate === 9) bear("Q", self, "B");
    self.v = fate % 3;
    if (fate % (self.state === "A" ? 2 : 3)) self.state = self.state === "A" ? "B" : "A";
  }
}

test.each(SEEDS)("queries match brute force, seed %i", async (seed) => {
  const d = dice(seed);
  const world = worldOf(d);
  const queries = range(d.pick(1, 3, 8)).map(() => queryOf(d, world));
  const coordinate = (span: number) => d.whole(0, span / world.grain - 1) * world.grain;
  const points = () => range(d.pick(1, 4, 12, 40)).map(() => [coordinate(world.w), coordinate(world.h)]);
  const starts = { P: points(), Q: points() };
  const activation = d.pick("sequential", "synchronous");
  const run = (await compiled(modelOf(world, queries, starts, activation))).start();

  const standing = (places) => places.map(([x, y], id) => ({ id, x, y, state: "A", v: id % 3 }));
  const live = { P: standing(starts.P), Q: standing(starts.Q) };
  const rounded = (values) => Array.from(values, (value: number) => Math.round(value * 1e9 + 0.123) + 0).join();
  for (let now = 1; now <= TICKS; now++) {
    run.advanceTo(now);
    tickByHand(world, queries, live, now, activation === "synchronous");
    const agents = run.population("P");
    expect([...agents.ids]).toEqual(live.P.map(({ id }) => id));
    for (const [k, { text }] of queries.entries())
      expect(
        rounded(agents.attribute(`r${k}`)),
        `${text}, ${activation}, tick ${now}, ${JSON.stringify(world.space)}`,
      ).toBe(rounded(live.P.map(({ answers }) => answers[k])));
  }
});

test.each(["none", "wrap", "bounce"])("queries among agents under way match brute force: %s", async (edge) => {
  const look = [set("near", "SUM(o.id for o in near('P', 2))"), set("nearest", "SUM(o.id for o in nearest('P', 3))")];
  const walker = {
    space: plane(20, 9, edge),
    speed: "UNIF(0.1, 5)",
    attributes: attributes({ near: "0", nearest: "0" }),
    transitions: [
      { from: "S", rate: 1, actions: [{ turn: "UNIF(0, 360)" }, { forward: "EXPO(4)" }] },
      { from: "S", message: "look", actions: look },
    ],
  };
  const events = [{ name: "look", at: 0, every: 0.25, actions: [{ send: "look", to: { population: "P" } }] }];
  const run = (await compiled(many({ P: [walker, { count: 80 }] }, 3, { events }))).start();
  const short = (offset: number, span: number) =>
    edge === "wrap" ? offset - span * Math.round(offset / span) : offset;
  for (let time = 0; time <= 3; time += 0.25) {
    run.advanceTo(time);
    const agents = run.population("P");
    const distance = (i: number, j: number) =>
      Math.hypot(short(agents.x[j] - agents.x[i], 20), short(agents.y[j] - agents.y[i], 9));
    const ranked = range(80).map((i) =>
      range(80)
        .filter((j) => j !== i)
        .sort((a, b) => distance(i, a) - distance(i, b)),
    );
    expect([...agents.attribute("near")]).toEqual(
      ranked.map((others, i) => sum(others.filter((j) => distance(i, j) <= 2))),
    );
    expect([...agents.attribute("nearest")]).toEqual(ranked.map((others) => sum(others.slice(0, 3))));
  }
});
