/** Small models whose expressions call every built-in, mostly with sensible arguments and sometimes not. */
import fc from "fast-check";
import { builtinGroups } from "../../src/compiler/lower/builtins/table.ts";

const { Sources: sources, ...groups } = builtinGroups();
const words = (text: string) => fc.constantFrom(...text.split(" "));

/** By the name of the parameter that takes them. */
const ARGUMENTS = {
  population: words("'P' 'P' 'Q'"),
  state: words("'A' 'B' 'Up'"),
  attribute: words("'v' 'w' 'c'"),
  category: words("'x' 'y'"),
  table: words("'t'"),
  series: words("'s'"),
  variable: words("'n'"),
  patch: words("'f'"),
  type: words("'knows'"),
  "'in'": words("'in'"),
  shape: words("'disc' 'cross' 'moore' 1 2"),
  agent: words("AGENT('P',0) AGENT('Q',1) sender None"),
  radius: words("0 1 2 2.5 99 k self.v"),
  k: words("0 1 3 k self.id"),
  // Written out, so that no range is long.
  start: words("0 1 -2 self.id"),
  stop: words("0 3 4.5 k"),
  step: words("1 2 -1 0"),
};
const ODD = words(
  "None 'x' 'A' '' True (1,2) [] self sender payload entity.a self.c self.state 1e308 -1 0.5 o o.c o.state",
);
const PLAIN = words("0 1 2 3 0.25 k n TNOW self.v self.w self.id self.x self.heading self.c=='x' self.state=='A'");
const OF_ITEM = words(
  "o.v o.w o.id o.x o.dx o.distance o.bearing o.heading o.f o.occupants o.cx o.weight o.c=='x' o.state=='A' o.v>self.v 1",
);

const OF_ITEM_NUMBER = words("o.v o.v o.id o.dx o.distance o.v*self.v o.v-self.v o.v%2 1");

const mostly = (usual, rare) => fc.oneof({ weight: 30, arbitrary: usual }, rare);
const joined = (...parts) =>
  fc.tuple(...parts.map((part) => (typeof part === "string" ? fc.constant(part) : part))).map((all) => all.join(""));

const { value: expression } = fc.letrec((tie) => {
  const value = tie("value");
  const call = ({ name, parameters }) => {
    const given = parameters.map((parameter) => {
      const bare = parameter.replace(/\?|\.\.\./, "");
      return bare === "query"
        ? tie("query")
        : mostly(ARGUMENTS[bare] ?? value, bare in ARGUMENTS && name === "range" ? words("None 'x'") : ODD);
    });
    const least = parameters.filter((parameter) => !parameter.endsWith("?")).length;
    const count = mostly(fc.integer({ min: least, max: parameters.length }), fc.nat(parameters.length));
    return fc.tuple(count, ...given).map(([length, ...all]) => `${name}(${all.slice(0, length).join(", ")})`);
  };
  const item = fc.oneof(OF_ITEM, OF_ITEM, joined(OF_ITEM, words("+ * < =="), value));
  return {
    query: joined(
      fc.oneof(item, item, words("o (o.v,o.id)")),
      " for o in ",
      fc.oneof(...sources.map(call)),
      fc.oneof(fc.constant(""), joined(" if ", item)),
    ),
    value: fc.oneof(
      { maxDepth: 3, depthSize: "small" },
      mostly(PLAIN, ODD),
      fc.oneof(...Object.values(groups).map((group) => fc.oneof(...group.map(call)))),
      fc.oneof(...groups.Reducers.map(call)),
      joined("(", value, fc.constantFrom(..."+ - * / // % ** < == >=".split(" "), " and ", " or "), value, ")"),
      fc.oneof(
        joined("(not ", value, ")"),
        joined("(", value, " if ", value, " else ", value, ")"),
        joined(fc.oneof(...groups.Reducers.map(call)), words(".v .id .cx .distance")),
      ),
    ),
  };
});

const comparison = joined(
  OF_ITEM_NUMBER,
  words("== == != < >="),
  fc.oneof(words("0 1 k n self.v self.id"), OF_ITEM_NUMBER),
);
const test = fc.oneof(
  comparison,
  words("o.c==self.c o.c!=self.c o.state==self.state o.state=='B' o.c=='y' o.v self.v>1"),
);

/** A query that is always legal, of the kinds that plans speed up. */
const soundQuery = joined(
  words("COUNT SUM SUM MEAN ANY"),
  "(",
  fc.oneof(OF_ITEM_NUMBER, test),
  " for o in ",
  words(
    "agents('P') agents('Q') near('P',1.5) near('Q',k) nearest('P',2) neighbours('P') neighbours('Q',2) here('P') linked() linked('knows')",
  ),
  fc.oneof(
    fc.constant(""),
    joined(" if ", test),
    joined(" if ", test, fc.constantFrom(" and ", " or ", " and not "), test),
  ),
  ")",
);
const soundValue = fc.oneof(soundQuery, joined(soundQuery, words("+ - *"), soundQuery));

const ACTIONS = [
  ...["self.v", "self.w", "self.c", "self.heading", "patch.f", "n"].flatMap((target) => [
    (expr) => ({ target, expr }),
    (add) => ({ target, add }),
  ]),
  ...["move_to", "jump_to", "face", "forward", "turn", "remove", "link", "unlink"].map((verb) => (e) => ({
    [verb]: e,
  })),
  (e) => ({ step: [e, 1] }),
  (e) => ({ move_by: [1, e] }),
  (to) => ({ send: "m", to }),
  (where) => ({ send: "m", to: { population: "P", where, random: true } }),
  (payload) => ({ send: "m", to: "links", payload }),
  (after) => ({ send: "m", to: 0, after }),
  (at) => ({ spawn: "P", at }),
  (v) => ({ spawn: "Q", init: { v } }),
  (e) => ({ if: e, then: [{ remove: "self" }], else: [{ target: "self.w", add: 1 }] }),
  (e) => ({ if: 1, then: [{ let: { z: e } }, { target: "self.w", add: "z != None" }] }),
];
const action = fc.tuple(fc.constantFrom(...ACTIONS), expression).map(([make, e]) => make(e));

const transition = (more) => ({
  transitions: [
    { from: "A", to: "B", ...more },
    { from: "B", to: "A", timeout: 1 },
  ],
});
const behaviour = fc.oneof(
  { weight: 3, arbitrary: soundValue.map((expr) => ({ on_tick: [{ target: "self.w", expr }] })) },
  soundValue.map((add) => transition({ rate: 1, actions: [{ target: "self.w", add }] })),
  soundValue.map((value) => transition({ condition: `${value} > 1.1` })),
  soundValue.map((value) => transition({ hazard: `abs(${value})` })),
  soundValue.map((add) => ({
    states: ["Up", { name: "A", parent: "Up", entry: [{ target: "self.w", add }] }, { name: "B", parent: "Up" }],
    ...transition({ rate: 1 }),
  })),
  { weight: 3, arbitrary: action.map((each) => ({ on_tick: [{ target: "self.v", add: 1 }, each] })) },
  action.map((each) => transition({ timeout: "EXPO(1)", actions: [each] })),
  action.map((each) => ({
    ...transition({ message: "m", actions: [each] }),
    on_tick: [{ send: "m", to: 0, payload: 2 }],
  })),
  fc.tuple(words("timeout rate hazard condition tick"), expression).map(([key, e]) => transition({ [key]: e })),
  expression.map((guard) => transition({ rate: 1, guard })),
  expression.map((u) => ({ let: { u }, on_tick: [{ target: "self.w", expr: "u" }] })),
);

/** What else goes on meanwhile, so that whatever a plan keeps has to be kept up. */
const sometimes = (...then) => ({ if: "RAND() < 0.3", then });
const churn = fc.subarray([
  sometimes({ jump_to: ["RANDINT(0, 3)", "RANDINT(0, 2)"] }),
  sometimes({ target: "self.v", expr: "RANDINT(-2, 3)" }),
  sometimes({ target: "self.c", expr: "IF(self.c == 'x', 'y', 'x')" }),
  sometimes({ target: "patch.f", add: 1 }),
  sometimes({ target: "n", expr: "RANDINT(0, 2)" }),
  sometimes({ link: { population: "P", random: true } }),
  sometimes({ unlink: { links: true, random: true } }),
  sometimes({ link: { population: "Q", random: true }, type: "knows", weight: 2 }),
  sometimes({ spawn: "P", at: "self" }),
  sometimes({ spawn: "Q" }),
  sometimes({ remove: { population: "Q", random: true } }),
  sometimes({ remove: { population: "P", random: true, where: "self.id > 1" } }),
]);

const patches = { patches: [{ name: "f", init: "cx + cy" }] };
const space = fc.constantFrom(
  ...[false, true].map((torus) => ({ kind: "grid", size: [4, 3], torus, ...patches })),
  ...["bounce", "wrap"].map((edge) => ({ kind: "continuous", bounds: [0, 0, 4, 3], edge, cell: 1, ...patches })),
);

const common = {
  space: "field",
  attributes: [
    { name: "v", init: "RANDINT(0, 3)" },
    { name: "w", init: "RAND()" },
    { name: "c", kind: "category", categories: ["x", "y"], init: "IF(RAND() < 0.5, 'x', 'y')" },
  ],
  states: ["Up", { name: "A", parent: "Up" }, { name: "B", parent: "Up" }],
};

export const generatedModel = fc
  .tuple(behaviour, space, words("synchronous sequential random"), fc.option(expression, { freq: 2 }), fc.nat(7), churn)
  .map(([own, field, activation, measure, dice, meanwhile]) => ({
    simulation: { time_limit: 3, timeseries_points: 3 },
    parameters: { k: 2 },
    variables: [{ name: "n", initial: 1 }],
    tables: [{ name: "t", keys: [0, 2], values: [1, 3], key_mode: "linear" }],
    timeseries_inputs: [{ name: "s", step: 1, values: [1, 2] }],
    spaces: { field },
    agent_types: [
      { name: "T", ...common, tick: { dt: 1, activation }, ...own, on_tick: [...(own.on_tick ?? []), ...meanwhile] },
      { name: "U", ...common },
    ],
    populations: [
      {
        name: "P",
        type: "T",
        count: 6,
        max_count: 60,
        initial: [{ state: "B", count: 2 }],
        network: { kind: "random", p: 0.5 },
      },
      { name: "Q", type: "U", count: 3, max_count: 60 },
    ],
    link_types: [{ name: "knows", from: "P", to: "Q", network: { kind: "random", p: 0.5 } }],
    measures: dice === 0 && measure !== null ? { m: measure } : {},
  }));
