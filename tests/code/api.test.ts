import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { attributes, many, one, plane, set, ticks } from "../../bench/agents/shapes.ts";
import { usesOfFunction } from "../../src/compiler/behaviour/reach.ts";
import { checkProgram } from "../../src/compiler/compile.ts";
import { BUILTINS } from "../../src/engine/python/builtins.ts";
import { MATH_CONSTANTS, MATH_FUNCTIONS } from "../../src/engine/python/math.ts";
import { OWNERS } from "../../src/engine/python/members.ts";
import { checkModel } from "../../src/model/check.ts";
import { compiled, failure, framesOf, pythonStep, recorded } from "./models.ts";

const colour = { name: "colour", kind: "category", categories: ["red", "blue"], init: "'red'" };
const model = (type, population = {}, rest = {}) =>
  one(
    {
      attributes: [...attributes({ a: "0" }), colour],
      parameters: { n: 2, p: 0.5 },
      tick: ticks("sequential"),
      ...type,
    },
    { count: 3, ...population },
    3,
    rest,
  );
const calling = (type = {}, population = {}) => model({ on_tick: [{ call: "step" }], ...type }, population);
const valuesOf = async (document, code?) => (await recorded(document, code)).agents.map((row) => row.a);
const problemsOf = async (document) => checkProgram(await checkModel({ document }));

test.each([
  "(agent.population, agent.type, agent.state, agent.pos, agent.alive) == ('P', 'P type', 'S', None, True)",
  "str([agent.get('a'), agent.get('id') - agent.id, agent.get('state'), agent.get('colour')]) == \"[0.0, 0, 'S', 'red']\"",
  "str([agent.get(name) for name in ('a', 'colour')]) == \"[0.0, 'red']\"",
  "str(api.params) == \"{'n': 2, 'p': 0.5}\" and str(api.params['n']) == '2' and 'q' not in api.params",
  "api.payload is None and api.sender is None and str(api.now)[1:] == '.0' and api.links() == []",
  "api.agent('P', agent.id) == agent != api.agent('P', (agent.id + 1) % 3) and {agent: 1}[api.agent('P', agent.id)]",
  "[draw(0, 1) for draw in [api.integers]] == [0] and api.weight(agent) is None",
])("%s", async (claim) => {
  expect(await failure(model(pythonStep(`assert ${claim}`)))).toBeUndefined();
});

test("code runs wherever an action can, and is given the message", async () => {
  const python = `
def note(agent, digit):
    agent.set('a', agent.get('a') * 10 + digit)
def enter(agent, api): note(agent, 1 if api.payload is None else 9)
def leave(agent, api): note(agent, 2)
def ask(agent, api): api.send('order', api.agent('P', 1 - agent.id), {'size': 3 + agent.id, 'for': [agent]})
def hear(agent, api):
    note(agent, api.payload['size'] if api.payload['for'] == [api.sender] else 9)`;
  const states = [{ name: "A", entry: [{ python: "enter" }], exit: [{ python: "leave" }] }, "B"];
  const transitions = [
    { from: "A", timeout: 1, actions: [{ if: "True", then: [{ python: "ask" }] }], guard: "self.id == 0" },
    { from: "A", to: "B", message: "order", actions: [{ python: "hear" }] },
  ];
  expect(await valuesOf(model({ python, states, transitions, tick: undefined }, { count: 2 }))).toEqual([1, 123]);
});

test("a write from code wakes a condition, and outside on_tick forward takes time", async () => {
  const transitions = [
    { from: "A", timeout: 1, actions: [{ python: "step" }] },
    { from: "A", to: "B", condition: "self.a > 0", actions: [set("a", "TNOW")] },
    { from: "B", message: "arrived", actions: [set("a", "self.a * 10 + TNOW")] },
  ];
  const { python } = pythonStep("agent.set('a', 5)\napi.forward(3)");
  expect(await valuesOf(model({ python, states: ["A", "B"], transitions, space: plane(9, 9), speed: 2 }))).toEqual([
    12.5, 12.5, 12.5,
  ]);
});

test("a message that nothing names reaches a transition that takes any", async () => {
  const transitions = [{ from: "S", message: "", actions: [{ target: "self.a", add: "payload + 1" }] }];
  expect(await valuesOf(model({ ...pythonStep("api.send('other', agent)"), transitions }))).toEqual([3, 3, 3]);
});

test("an agent that removes itself ends its firing, and may still look at itself", async () => {
  const seen = [];
  const step = (agent, api) => {
    if (agent.id === 1) api.remove();
    seen.push(agent.alive);
  };
  const counting = model(
    { on_tick: [{ call: "step" }, { target: "n2", add: 1 }] },
    {},
    { variables: [{ name: "n2" }], measures: { n: "n2" } },
  );
  expect((await recorded(counting, { step })).timeseries.findLast((row) => row.Series === "measure/n").Value).toBe(6);
  expect(seen.slice(0, 3)).toEqual([true, false, true]);
});

test.each([
  ["api.agent('P', 0).set('a', 1)", /read-only/],
  ["agent.set('colour', 'green')", /"green" is not one of the categories/],
  ["agent.set('colour', 1)", /not one of the categories/],
  ["agent.set('a', 'red')", /Expected a number/i],
  ["agent.set('a', None)", /Expected a number/i],
  ["agent.set('id', 1)", /cannot be set/],
  ["agent.get('constructor')", /no attribute "constructor"/],
  ["api.params['n'] = 3", /read-only/],
  ["api.params.clear()", /read-only/],
  ["api.params['toString']", /no parameter "toString"/],
  ["api.let('v')", /no let "v"/],
  ["api.agent('P', 3)", /has no agent 3/],
  ["api.count('__proto__')", /no population "__proto__"/],
  ["api.count('P', 'Gone')", /no state "Gone"/],
  ["api.sum('P', 'colour')", /no numeric attribute "colour"/],
  ["api.near('P', 1)", /have no position/],
  ["api.step(1, 0)", /needs a grid/],
  ["api.normal(0, -1)", /normal distribution/],
  ["api.integers(1, 1)", /no whole number/],
  ["api.send('m', 1)", /Expected an agent/],
  ["api.send('m', agent, len)", /TypeError/],
  ["api.spawn('P', init={'b': 1})", /no attribute "b"/],
  [
    "o = api.agent('P', 2); api.remove(o); api.spawn('P'); assert not o.alive; o.get('a')",
    /Agent 2 of "P" has been removed/,
  ],
  ["while True: pass", /RuntimeError/],
  ["step(agent, api)", /RecursionError/],
])("%s stops the run", async (line, message) => {
  const found = await failure(model(pythonStep(`if api.now < 2 or agent.id != 1: return\n${line}`)));
  expect(found).toMatchObject({ code: "E_AGENT_PYTHON", path: "/agent_types/0/python" });
  expect(found.message).toMatch(message);
  expect(found.message).toMatch(
    /function "step" of the type "P type" failed on line 3: .* \(agent 1 of "P", time 2, seed 0/,
  );
});

test("an exception in a helper, or in a newborn's own code, is named there", async () => {
  const python =
    "def half(x):\n    return 1 / x\ndef born(agent, api):\n    half(3 - agent.id)\ndef step(agent, api):\n    api.spawn('P')";
  const type = { python, on_tick: [{ python: "step" }], states: [{ name: "S", entry: [{ python: "born" }] }] };
  expect((await failure(model(type, { max_count: 9 }))).message).toMatch(
    /^The Python function "half" .* line 2: Zero.*agent 3 of/,
  );
  expect((await failure(model(type))).code).toBe("E_POPULATION_FULL");
});

test.each([
  ["agent", "set('a', 1)"],
  ["agent", "get('a')"],
  ["api", "random()"],
  ["api", "send('m', agent)"],
  ["api", "remove()"],
  ["api", "spawn('P', 0)"],
  ["api.agent('P', 0)", "get('a')"],
  ["[lambda: agent.set('a', 1)]", "pop()()"],
])("%s, kept from an earlier call, cannot %s", async (kept, use) => {
  const found = await failure(
    model(pythonStep(`if kept: kept[0].${use}\nkept.append(${kept})`, ", kept=[]"), { count: 1 }),
  );
  expect(found.message).toMatch(/kept from an earlier call.*time 2/);
});

test("a mutable default lasts through one run, and through a checkpoint", async () => {
  const body = `memo['all'].append((agent.id, api.random(), 2.0, 10 ** 20, {agent.id}, range(2)))
same.extend([memo['all']] if not same else [])
agent.set('a', len(str(same)))`;
  const program = await compiled(model(pythonStep(body, ", memo={'all': []}, same=[]")));
  const whole = program.start();
  const wanted = framesOf(whole).agents;
  whole.release();
  const first = program.start();
  first.advanceTo(1);
  expect(framesOf(program.start({ resume: first.snapshot() })).agents).toEqual(wanted);
  expect(framesOf(first).agents).toEqual(wanted);

  const keeping = (await compiled(model(pythonStep("kept.append(len)", ", kept=[]")))).start();
  keeping.advanceTo(1);
  expect(() => keeping.snapshot()).toThrow(/cannot be saved/);
});

test("parameters that vary reach code", async () => {
  const program = await compiled(model(pythonStep("agent.set('a', api.params['k'])"), {}, { parameters: { k: 1 } }));
  expect([4, 5].map((k) => framesOf(program.start({ parameters: { k } })).agents[0].a)).toEqual([4, 5]);
});

test("each population of a type runs the code as itself", async () => {
  const document = model(pythonStep("agent.set('a', api.count(agent.population))"));
  document.populations.push({ name: "Q", type: "P type", count: 1 });
  expect(await valuesOf(document)).toEqual([3, 3, 3, 1]);
});

test("a TypeScript failure names the function, the line, the agent and the time", async () => {
  const step = (agent) => agent.set("a", agent.id === 2 ? undefined : 1);
  const found = await failure(calling(), { step });
  expect(found).toMatchObject({ code: "E_AGENT_CODE", file: expect.stringContaining("api.test.ts") });
  expect(readFileSync(found.file, "utf8").split("\n")[found.line - 1]).toContain("const step =");
  expect(found.message).toMatch(
    /function "step" of the type "P type" failed on line \d+: Expected a number.*agent 2 of "P", time 1/,
  );
});

test.each([
  [async () => {}, /promise/],
  [(_, api) => Object.assign(api.params, { n: 1 }), /TypeError/],
  [(_, api) => api.near("P"), /Expected a number/],
  [(agent, api) => api.send("m", agent, new Date(0)), /plain data/],
  [() => JSON.parse("{"), /SyntaxError/],
])("%s stops the run", async (step, message) => {
  expect((await failure(calling({ space: plane(1, 1) }), { step })).message).toMatch(message);
});

test("a function that is missing stops the run before it starts", async () => {
  expect(await problemsOf(calling())).toEqual([]);
  expect(await failure(calling(), { other() {} })).toMatchObject({
    code: "E_AGENT_CODE",
    path: "/agent_types/0/on_tick/0/call",
  });
  expect((await failure(calling({ on_tick: [{ call: "toString" }] }))).code).toBe("E_AGENT_CODE");
});

test.each([
  ["(a, api) => api.near(a) + api\n  .random()", ["near", "random"]],
  ["function step(agent) { agent.api.remove(); }", []],
  ["agent => agent.id", []],
  ["(a, api) => helper(api)", ["*"]],
  ["(a, api) => api['remove']()", ["*"]],
  ["(a, { random }) => random()", ["*"]],
  ["(...all) => all[1].remove()", ["*"]],
  ["(a, b, c = b) => c.remove()", ["*"]],
  ["function (a) { arguments[1].remove(); }", ["*"]],
  ["((a, api) => api.remove()).bind(null)", ["*"]],
])("the function %j reaches %j", async (text, members) => {
  const { default: run } = await import(`data:text/javascript,export default ${encodeURIComponent(text)}`);
  expect(usesOfFunction(run).map(({ member }) => member)).toEqual(["get", "set", "pos", ...members]);
});

test.each([
  [{ on_tick: [{ python: "stp" }] }, "E_AGENT_PYTHON", /no Python function "stp"/],
  [{ python: undefined }, "E_AGENT_PYTHON", /no Python function "step"/],
  [{ python: "\ndef step(agent): pass" }, "E_AGENT_PYTHON", /line 2: step cannot be called/],
  [{ python: "\n\nimport os", on_tick: [] }, "E_AGENT_PYTHON", /line 3: "import"/],
  [pythonStep("agent.get('aa')"), "W_AGENT_PYTHON", /no attribute "aa"/],
  [pythonStep("api.count('Q')"), "W_AGENT_PYTHON", /no population "Q"/],
  [pythonStep("api.params['m']"), "W_AGENT_PYTHON", /no parameter "m"/],
  [pythonStep("api.normal(0)"), "W_AGENT_PYTHON", /lacks the argument sd/],
  [pythonStep("api.turn(1)"), "W_AGENT_PYTHON", /continuous space/],
])("check finds what is wrong with %j", async (type, code, message) => {
  expect(await problemsOf(model({ ...pythonStep("pass"), ...type }))).toMatchObject([
    { code, message: expect.stringMatching(message) },
  ]);
});

test("check is silent about sound code, and knows what it sends", async () => {
  const transitions = [{ from: "S", message: "m", actions: [set("a", "payload.a")] }];
  const sending = pythonStep("d = {'k': 1}\napi.send('m', agent, agent if d.get('k') else None)");
  expect(await problemsOf(model({ ...sending, transitions }))).toEqual([]);
  expect(await problemsOf(calling({ transitions }))).toEqual([]);
  expect(await problemsOf(model({ ...pythonStep("api.send('n', agent, agent)"), transitions }))).toMatchObject([
    { code: "W_AGENT_MESSAGE_UNUSED" },
  ]);
});

test("a dated event has no agent to run code", async () => {
  const events = [{ name: "e", at: 1, actions: [{ python: "step" }] }];
  expect(await problemsOf(many({ P: [{}] }, 1, { events }))).toMatchObject([{ code: "E_AGENT_PYTHON" }]);
});

test("the manual lists exactly the names that Python has", () => {
  const page = (name: string) => readFileSync(new URL(`../../docs/${name}.md`, import.meta.url), "utf8");
  const listed = (label: string) => page("python").split(`\n| ${label} | \``)[1].split("`")[0].split(" ");
  expect(listed("built-ins")).toEqual([...BUILTINS.keys()].sort());
  expect(listed("`math`")).toEqual([...MATH_CONSTANTS.keys(), ...MATH_FUNCTIONS.keys()].sort());
  for (const { name, methods, properties } of OWNERS) {
    if (!properties) expect(listed(name)).toEqual([...methods.keys()].sort());
    for (const { name: member, parameters } of properties ? [...properties.values(), ...methods.values()] : []) {
      const written = parameters.slice(1).map((parameter) => parameter.name + (parameter.optional ? "?" : ""));
      expect(page("code")).toContain(`\`${name}.${member}${properties.has(member) ? "" : `(${written.join(", ")})`}\``);
    }
  }
});
