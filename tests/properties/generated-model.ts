/**
 * Random valid models that mix every part of the agent language. Whatever is stored is first rounded to a small whole
 * number, away from any tie, so that a sum's rounding cannot send two plans down different paths.
 */
import { add, grid, plane, set } from "../../bench/agents/shapes.ts";
import { type Dice, dice, range } from "../space/dice.ts";

export interface Naming {
  /** For names that appear in quotes. */
  label(name: string): string;
  /** For names that appear bare. */
  identifier(name: string): string;
}

const PLAIN: Naming = { label: (name) => name, identifier: (name) => name };
export const TIME_LIMIT = 6;

export function generatedModel(seed: number, { label, identifier }: Naming = PLAIN) {
  const d: Dice = dice(seed);
  const [a, b, kind, k, g, food] = ["a", "b", "kind", "k", "g", "food"].map(identifier);
  const quoted = (name: string) => JSON.stringify(label(name));
  const some = <T>(low: number, high: number, make: () => T) => range(d.whole(low, high)).map(make);
  /** Calls one of the choices that are on offer. */
  const choose = (...choices) => d.pick(...choices.filter(Boolean))();

  const where = d.pick("nowhere", "grid", "grid", "grid", "plane", "plane");
  const [onGrid, inPlane, placed] = [where === "grid", where === "plane", where !== "nowhere"];
  const [w, h] = [d.pick(2, 5, 9, 20), d.pick(1, 3, 8, 17)];
  const populations = d.pick(["P"], ["P"], ["P", "Q"]);
  const [linked, breeds, moves, travels, patchy] = [
    d.chance(0.3),
    d.chance(0.4),
    d.chance(0.7),
    inPlane && d.chance(0.3),
    placed && d.chance(),
  ];
  const radius = inPlane ? d.pick(0.7, 1.7, 3.3, 99) : d.pick(1, 1, 2, 3);

  const state = () => d.pick("A", "B", "C");
  const population = () => quoted(d.pick(...populations));
  const attribute = () => d.pick(a, b);
  const whole = (value: string) => `floor(${value} * 1.5 + 0.37) % ${d.pick(2, 2, 5, 300)}`;

  /** `steady`: only what stays constant between events. */
  const source = (steady = false) =>
    choose(
      () => `agents(${population()})`,
      placed && !(steady && travels) && (() => `near(${population()}, ${radius})`),
      inPlane && !steady && (() => `near(${population()}, ${d.pick(radius, radius, `self.${a} % 3 + 0.3`)})`),
      onGrid && !steady && (() => `nearest(${population()}, ${d.pick(1, 3)})`),
      onGrid && (() => `neighbours(${population()})`),
      onGrid && (() => `neighbours(${population()}, ${radius})`),
      onGrid && (() => `here(${population()})`),
      linked && (() => "linked()"),
    );
  const filter = () =>
    d.pick(
      "",
      "",
      ` if o.state == ${quoted(state())}`,
      ` if o.${kind} == self.${kind}`,
      ` if o.${attribute()} > 0`,
      ` if o.${a} == self.${a}`,
      " if o.state == self.state",
      ` if o.id // 3 == self.${b}`,
      ` if o.${a} > 0 and o.${a} / 2 == self.id % 3`,
    );
  const items = (value = "o", steady = false) => `${value} for o in ${source(steady)}${filter()}`;
  const shared = () =>
    choose(
      () => `COUNT(${population()}, ${quoted(state())})`,
      () => `COUNT(${population()}, ${JSON.stringify(kind)}, ${quoted("x")})`,
      () => `${d.pick("SUM", "MEAN")}(${population()}, ${JSON.stringify(attribute())})`,
      () => g,
      () =>
        `${d.pick("MIN", "MAX")}((o.${attribute()} for o in agents(${population()})${d.pick("", ` if o.state == ${quoted(state())}`)}), 1)`,
    );
  const number = (steady = false) =>
    choose(
      shared,
      () => `self.${attribute()}`,
      () => `(self.${attribute()} ${d.pick("+", "*")} ${k})`,
      () => `COUNT(${items("o", steady)})`,
      () => `${d.pick("SUM", "MEAN")}(${items(`o.${attribute()}`, steady)})`,
      onGrid && (() => `NEIGHBOURS(${population()}, ${quoted(state())})`),
      onGrid && (() => `NEIGHBOUR_SUM(${population()}, ${JSON.stringify(attribute())})`),
      placed && !steady && (() => `min(NEAREST(${population()}, ${quoted(state())}), 9)`),
      onGrid && !steady && (() => `KNN_SUM(${population()}, ${JSON.stringify(a)}, 2, ${quoted(state())})`),
      onGrid && (() => `CELL_COUNT(${population()}, ${d.pick(0, 1)}, 0)`),
      patchy && !(steady && travels) && (() => `PATCH(${JSON.stringify(food)})`),
      !steady && (() => d.pick("RAND()", "RANDINT(0, 3)", "EXPO(2)")),
      !steady && (() => `(MAX(${items(`o.${attribute()}`)}) > 1)`),
      !steady &&
        inPlane &&
        (() =>
          `SUM(o.${d.pick("dx", "dy", "distance")} for o in near(${population()}, ${radius})${d.pick("", " if o.distance < 0.9")})`),
      !steady &&
        (() => `SUM(o.${a} * COUNT(p for p in ${source()} if p.${b} > o.${b}) for o in ${source()} if o.id < 4)`),
    );
  const test = (steady = false): string =>
    choose(
      () => `${number(steady)} ${d.pick("<", ">")} ${d.pick(0.41, 1.41, 3.41)}`,
      () => `(${whole(number(steady))}) in (0, 3)`,
      () => `${number(steady)} > 0.41 ${d.pick("and", "or")} self.${kind} == ${quoted("y")}`,
    );
  const threshold = () => {
    const level = d.pick(shared(), shared(), "TNOW");
    const own = `self.${attribute()}`;
    const left = d.pick(
      level,
      `${level} - ${own}`,
      `${own} - ${level} / 4`,
      `${level} * (${own} - 1)`,
      `${level} - ${g}`,
    );
    return `${left} ${d.pick("<", ">", ">=", "==")} ${d.pick(`self.id % 7`, `self.id * ${k} / 4`)}`;
  };
  const target = () =>
    choose(
      () => `PICK(${items()})`,
      () => `ARGMAX(${items(`o.${attribute()}`)})`,
      () => `SAMPLE(2, ${items()})`,
      () => `TOP(2, ${items(`o.${attribute()}`)})`,
      () => ({ population: label(d.pick(...populations)), random: true, where: `self.state == ${quoted(state())}` }),
      placed &&
        (() => ({
          population: label(d.pick(...populations)),
          random: d.chance(),
          where: "(self.x - sender.x) ** 2 + (self.y - sender.y) ** 2 < 1.3",
        })),
      linked && (() => "links"),
    );
  const write = () =>
    choose(
      () => set(attribute(), whole(number())),
      () => set(attribute(), test()),
      () => add(attribute(), `${whole(number())} % 2`),
      () => set(kind, `${quoted("x")} if ${test()} else ${quoted("y")}`),
    );
  const move = () =>
    choose(
      onGrid && (() => ({ move_random: d.pick("any", "free") })),
      onGrid && (() => ({ step: [whole(number()), -1] })),
      onGrid && (() => ({ move_to: `PICK(c for c in cells(${d.pick("", radius)}) if c.occupants == 0)` })),
      onGrid && patchy && (() => ({ move_to: `ARGMAX(floor(c.${food} + 0.37) for c in cells(2, 'cross'))` })),
      inPlane && (() => ({ move_by: ["UNIF(-2, 2)", "UNIF(-1, 1)"] })),
      travels && (() => ({ random_walk: { step: 1.1, turn_sd: 50 } })),
    );
  const action = (depth = 0) =>
    choose(
      write,
      write,
      () => ({ target: g, expr: whole(number()) }),
      () => ({ send: label("m"), to: target(), payload: whole(number()), ...(d.chance(0.3) ? { after: 0.7 } : {}) }),
      depth < 2 &&
        (() => ({ if: test(), then: some(1, 2, () => action(depth + 1)), else: some(0, 1, () => action(depth + 1)) })),
      placed && moves && move,
      placed && moves && move,
      patchy && (() => ({ target: `patch.${food}`, [d.pick("add", "expr")]: whole(number()) })),
      linked && (() => d.pick({ link: "RANDOM PEER" }, { unlink: { links: true, random: true } })),
      breeds && (() => ({ if: "RAND() < 0.15", then: [{ remove: d.chance() ? "self" : target() }] })),
      breeds &&
        (() => ({
          if: "RAND() < 0.2 and TNOW < 4",
          then: [
            {
              spawn: label(d.pick(...populations)),
              init: { [a]: `self.${a}` },
              ...(placed && d.chance() ? { at: "self" } : {}),
            },
          ],
        })),
    );

  function typeOf(name: string) {
    const ticking = d.chance(0.7);
    const edge = () => ({ from: label(state()), ...(d.chance(0.8) ? { to: label(state()) } : {}) });
    const trigger = () =>
      choose(
        () => ({ timeout: d.pick("1", "EXPO(1)", `1 + self.${a} % 2`) }),
        () => ({
          rate: d.pick("0.4", `min(self.${a}, 2) * 0.3`, `(1 + min(self.${b}, 1)) * min(${shared()}, 3) * 0.2`),
        }),
        () => ({ hazard: `0.2 * min(${number(true)}, 4)` }),
        () => ({
          hazard: `0.1 * min(${number(true)}, 4) + ${k} * (0.02 + 0.02 * min(${number(true)}, 2) * min(${shared()}, 3))`,
        }),
        ticking && (() => ({ tick: test() })),
        ticking && (() => ({ tick: test() })),
      );
    const transitions = [
      ...some(0, ticking ? 2 : 5, () => ({
        ...edge(),
        ...trigger(),
        ...(d.chance(0.2) ? { guard: test() } : {}),
        actions: some(0, 2, action),
      })),
      // Conditions lead only onwards, and messages breed no messages, so every instant ends.
      ...some(0, 2, () => ({
        from: label("A"),
        to: label(d.pick("B", "C")),
        condition: d.chance() ? test(true) : threshold(),
        ...(d.chance(0.3) ? { guard: test(true) } : {}),
        actions: some(0, 1, write),
      })),
      { ...edge(), message: label("m"), actions: [set(attribute(), "payload")] },
    ];
    const type = {
      name: label(`${name} type`),
      ...(placed ? { space: label("world") } : {}),
      attributes: [
        { name: a, init: d.pick("RANDINT(0, 3)", "RAND() < 0.5") },
        { name: b, init: "self.id % 2" },
        {
          name: kind,
          kind: "category",
          categories: [label("x"), label("y")],
          init: `IF(RAND() < 0.5, ${quoted("x")}, ${quoted("y")})`,
        },
      ],
      states: ["A", "B", "C"].map(label),
      transitions,
      ...(ticking
        ? {
            tick: { dt: 1, activation: d.pick("synchronous", "synchronous", "sequential", "random") },
            on_tick: some(1, 4, action),
          }
        : {}),
    };
    return JSON.parse(
      JSON.stringify(type, (_, value) => (value === "RANDOM PEER" ? { population: label(name), random: true } : value)),
    );
  }

  function populationOf(name: string, position: number) {
    const packed = onGrid && position === 0 && !breeds && d.chance();
    const fills = packed && d.chance();
    const count = fills ? w * h : packed ? Math.ceil(0.6 * w * h) : d.pick(2, 7, 30, 70);
    return {
      name: label(name),
      type: label(`${name} type`),
      count,
      ...(breeds ? { max_count: 5000 } : {}),
      initial: [{ state: label("B"), count: count >> 1 }],
      ...(packed ? { placement: { kind: fills ? "fill" : "distinct" } } : {}),
      ...(linked ? { network: { kind: "random", p: 0.15, directed: d.chance(), link_on_spawn: d.chance() } } : {}),
    };
  }

  const rule = d.pick({}, { grow: { rate: 1, max: 3 } }, { grow: { rate: 1 } }, { diffuse: 0.5, evaporate: 0.25 });
  const patches = patchy ? { patches: [{ name: food, init: "RANDINT(0, 4)", ...rule }], patch_tick: 1 } : {};
  const world = onGrid
    ? grid(w, h, { torus: d.chance(), neighbourhood: d.pick("moore", "von_neumann"), ...patches })
    : { ...plane(w, h, d.pick("none", "wrap", "wrap", "bounce", "clamp")), ...(patchy ? { cell: 1 } : {}), ...patches };
  return {
    simulation: { time_limit: TIME_LIMIT, warmup: d.pick(0, 0, 2), timeseries_interval: 0.5 },
    parameters: { [k]: 2 },
    variables: [{ name: g, initial: 1 }],
    ...(placed ? { spaces: { [label("world")]: world } } : {}),
    agent_types: populations.map(typeOf),
    populations: populations.map(populationOf),
    events: [
      {
        name: label("call"),
        at: 0.5,
        every: 2,
        actions: [{ send: label("m"), to: `SAMPLE(3, o for o in agents(${population()}))`, payload: 1 }],
      },
    ],
    measures: { [identifier("watched")]: shared() },
  };
}
