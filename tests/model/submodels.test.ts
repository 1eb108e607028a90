import { describe, expect, test } from "vitest";
import { Checker } from "../../src/model/checker.ts";
import { expandSubmodels } from "../../src/model/submodels/expand.ts";
import { check, clean, faults, one, pointedAt } from "./support.ts";

const instance = (name, definition, args?) => ({ name, type: "SUBMODEL", params: { definition, arguments: args } });
const town = {
  parameters: [
    { name: "n", type: "int", default: 2 },
    { name: "beta", default: "n / 10" },
  ],
  scoped: { populations: { P: { count: { $arg: "n" } } }, agent_types: { T: { "parameters.beta": "beta * 2" } } },
};
const type = {
  parameters: { beta: 9 },
  transitions: [{ from: "A", to: "B", rate: "beta * COUNT('$P') + COUNT('Q')" }],
};
const towns = (blocks, definitions = {}, more = {}) =>
  one({ ...type, ...more }, {}, { blocks, submodels: { Town: town, ...definitions } });
const sizes = ({ populations }) =>
  populations.map(({ name, count, type }) => [name, count, type.name, type.parameters[0].value]);

test("each instance has its own population, type and arguments, and the templates go", async () => {
  const checked = await clean(towns([instance("a", "Town"), instance("b", "Town", { n: "2 + 3" })]));
  expect(sizes(checked)).toEqual([
    ["a/P", 2, "a/T", 0.4],
    ["b/P", 5, "b/T", 1],
  ]);
  expect(checked.agentTypes).toHaveLength(2);
  const { path, tree } = checked.agentTypes[1].transitions[0].trigger.value;
  expect(path).toBe("/agent_types/0/transitions/0/rate");
  expect(tree).toMatchObject({
    left: { left: { name: "beta" }, right: { arguments: [{ value: "b/P" }] } },
    right: { arguments: [{ value: "Q" }] },
  });
});

test("instances nest, and an inner argument reads the outer ones", async () => {
  const Region = {
    parameters: [{ name: "size", default: 3 }],
    blocks: [instance("x", "Town", { n: "size * 2" }), instance("y", "Town", { n: { $arg: "size" } })],
  };
  const checked = await clean(towns([instance("r", "Region")], { Region }));
  expect(checked.populations.map(({ name, count }) => [name, count])).toEqual([
    ["r/x/P", 6],
    ["r/y/P", 3],
  ]);
});

test("a type that a global population uses stays", async () => {
  const model = towns([instance("a", "Town")]);
  model.populations.push({ name: "Q", type: "T", count: 1 });
  expect(sizes(await clean(model))).toEqual([
    ["Q", 1, "T", 9],
    ["a/P", 2, "a/T", 0.4],
  ]);
});

test("overrides reach absent arguments, and a clone by its address", async () => {
  const set = { "blocks.a.params.arguments.n": 7, "agent_types.a/T.parameters.beta": 0.5 };
  expect(sizes(await clean(towns([instance("a", "Town")]), { set }))).toEqual([["a/P", 7, "a/T", 0.5]]);
  expect(await faults(towns([instance("a", "Town")]), { set: { "blocks.a.params.arguments.m": 7 } })).toEqual([
    "E_SCENARIO_OVERRIDE",
  ]);
});

test("an override that the instances undo gets a warning", async () => {
  expect(
    await faults(towns([instance("a", "Town")]), { set: { "populations.P.count": 7, "populations.P.max_count": 9 } }),
  ).toEqual(["W_OVERRIDE_REPLACED /submodels/Town/scoped/populations/P/count"]);
});

test("$ reaches variables, shared spaces and Python, whatever the instance is called", async () => {
  const more = {
    space: "$s",
    python: "def f(agent, api):\n    api.count('$P')\n",
    states: [{ name: "A", entry: [{ target: "$v", expr: 1 }] }, "B"],
  };
  const rest = { variables: [{ name: "v" }], spaces: { s: { kind: "grid", size: [1, 1] } } };
  const checked = await clean({ ...towns([instance(`o'"k`, "Town")], {}, more), ...rest });
  expect([...checked.variables, ...checked.spaces].map(({ name }) => name)).toEqual(["v", `o'"k/v`, `o'"k/s`]);
  expect(checked.agentTypes[0].python?.text).toContain(String.raw`api.count("o'\"k/P")`);
});

test("a template's mistake is reported once, and an argument's where it was given", async () => {
  const model = towns([instance("a", "Town"), instance("b", "Town", { n: -4 })], {}, { speed: "COUNT('$P') ^ 2" });
  const { problems } = await check(model);
  expect(problems.map((problem) => [problem.code, pointedAt(problem)])).toEqual([
    ["E_AGENT_EXPRESSION", '^ 2"'],
    ["E_POPULATION_COUNT", "-4"],
  ]);
});

const scoped = (overrides) => ({ Town: { ...town, scoped: { agent_types: { T: overrides } } } });
test.each([
  ["E_SUBMODEL /blocks/0/params/definition", [instance("a", "Twn")], {}],
  ["E_SUBMODEL /blocks/0/params/arguments/m", [instance("a", "Town", { m: 1 })], {}],
  ["E_SUBMODEL /blocks/0/params/arguments/n", [instance("a", "Town", { n: 1.5, beta: 1 })], {}],
  ["E_SUBMODEL /blocks/0/params/arguments/n", [instance("a", "Town", { n: "RAND()", beta: 1 })], {}],
  [
    "E_SUBMODEL /submodels/Loop/blocks/0/params/definition",
    [instance("a", "Loop")],
    { Loop: { blocks: [instance("b", "Loop")] } },
  ],
  ["E_DUPLICATE_BLOCK /blocks/1/name", [instance("a", "Town"), instance("a", "Town")], {}],
  ["E_UNSUPPORTED /submodels/Town/extends", [instance("a", "Town")], { Town: { ...town, extends: "Base" } }],
  [
    "E_SUBMODEL /submodels/Town/scoped/populations/X",
    [instance("a", "Town")],
    { Town: { scoped: { populations: { X: {} } } } },
  ],
  [
    "E_SCENARIO_OVERRIDE /submodels/Town/scoped/agent_types/T/parameters.bta",
    [instance("a", "Town")],
    scoped({ "parameters.bta": 1 }),
  ],
  [
    "E_SCENARIO_OVERRIDE /submodels/Town/scoped/agent_types/T/python",
    [instance("a", "Town")],
    scoped({ python: "'def f(): pass'" }),
  ],
])("%s (%#)", async (fault, blocks, definitions) => {
  expect(await faults(towns(blocks, definitions))).toEqual([fault]);
});

test("an argument cannot become a type's code", async () => {
  const Town = {
    parameters: [{ name: "code", type: "string", default: "def f(): pass" }],
    scoped: { populations: { P: {} } },
  };
  const checked = await check(towns([instance("a", "Town")], { Town }, { python: { $arg: "code" } }));
  expect(checked.problems).toMatchObject([{ code: "E_AGENT_PYTHON" }]);
  expect(checked.agentTypes[0].python).toBeUndefined();
});

test("an expansion that doubles at each level is refused", async () => {
  const levels = Array.from({ length: 30 }, (_, k) => [
    `D${k}`,
    { blocks: k < 29 ? ["a", "b"].map((name) => instance(name, `D${k + 1}`)) : [] },
  ]);
  expect(await faults({ blocks: [instance("top", "D0")], submodels: Object.fromEntries(levels) })).toEqual([
    "E_LIMIT /submodels",
  ]);
});

describe("flow charts and levels", () => {
  const block = (name, type, params?) => ({ name, type, params });
  const link = (source, target, more?) => ({ source, target, ...more });
  const delay = (value) => ({ delay: { dist_params: { value } } });
  const Desk = {
    parameters: [{ name: "pool", type: "name", default: "$Clerk" }],
    blocks: [
      block("in", "SUB_ENTRY"),
      block("serve", "PROCESS", { resource_name: { $arg: "pool" } }),
      block("done", "SUB_EXIT"),
      block("left", "SUB_EXIT", { port: "balked" }),
    ],
    links: [link("in", "serve", delay(2)), link("serve", "done"), link("serve", "left", delay(3))],
  };
  function expand(document) {
    const checker = new Checker();
    return { ...expandSubmodels(checker, document), codes: checker.problems.map(({ code }) => code) };
  }
  const office = (...links) =>
    expand({
      blocks: [
        block("start", "CREATE"),
        instance("a", "Desk"),
        instance("b", "Desk", { pool: "Clerk" }),
        block("end", "DISPOSE"),
      ],
      links,
      resources: [{ name: "Clerk" }],
      submodels: { Desk },
    });
  const exits = ["a", "b"].map((name) => link(name, "end", { source_port: "balked", ...delay(4) }));

  test("links are led through ports in order, each keeping the first delay on its way", () => {
    const flat = office(
      link("start", "a", delay(1)),
      link("a", "b", { source_port: "out" }),
      link("b", "end", { source_port: "out" }),
      ...exits,
    );
    expect(flat.codes).toEqual([]);
    expect(flat.blocks.map(({ name, params }) => [name, params?.resource_name])).toEqual([
      ["start", undefined],
      ["a/serve", "a/Clerk"],
      ["b/serve", "Clerk"],
      ["end", undefined],
    ]);
    expect(flat.resources.map(({ name }) => name)).toEqual(["Clerk", "a/Clerk"]);
    expect(flat.links.map(({ source, target, delay }) => [source, target, delay?.dist_params.value])).toEqual([
      ["a/serve", "b/serve", 2],
      ["a/serve", "end", 3],
      ["b/serve", "end", undefined],
      ["b/serve", "end", 3],
      ["start", "a/serve", 1],
    ]);
  });

  test("a port that is ambiguous, unknown or leads nowhere is refused", () => {
    const rest = [link("b", "end", { source_port: "out" }), ...exits];
    for (const links of [[link("a", "b")], [link("a", "b", { source_port: "ot" })], []]) {
      expect(new Set(office(link("start", "a"), ...links, ...rest).codes)).toEqual(new Set(["E_SUBMODEL_PORT"]));
    }
  });

  test("a level brings its flows, whose other ends stay global", () => {
    const flat = expand({
      blocks: [instance("a", "Tank")],
      levels: [{ name: "Tank" }, { name: "Sea" }],
      flows: [
        { name: "drain", from: "Tank", to: "Sea", rate: "AUX('$k')" },
        { name: "rain", to: "Sea" },
      ],
      auxiliaries: [{ name: "k", expr: 1 }],
      submodels: { Tank: { scoped: { levels: { Tank: {} } } } },
    });
    expect([...flat.levels, ...flat.auxiliaries].map(({ name }) => name)).toEqual(["Sea", "a/Tank", "a/k"]);
    expect(flat.flows).toMatchObject([{ name: "rain" }, { name: "a/drain", from: "a/Tank", to: "Sea" }]);
  });
});
