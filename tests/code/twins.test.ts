// Each rule is written three times: as actions, in Python and in TypeScript. All three must leave the same bits.
import { describe, expect, test } from "vitest";
import { attributes, grid, many, plane, set, ticks } from "../../bench/agents/shapes.ts";
import { pythonStep, recorded } from "./models.ts";

const colour = { name: "colour", kind: "category", categories: ["red", "blue"], init: "'red'" };
const flips = [
  { from: "S", to: "I", tick: "RAND() < 0.3" },
  { from: "I", to: "S", tick: "RAND() < 0.3" },
];
const food = { patches: [{ name: "food", init: "RAND()" }] };
const hears = (message: string, ...actions) => ["S", "I"].map((from) => ({ from, message, actions }));

const twins = {
  "draws, parameters, lets and the clock": {
    type: { parameters: { n: 6 }, let: { shared: "RAND()" } },
    actions: [set("a", "RAND() + UNIF(1, 2) * NORM(0, 3) + RANDINT(2, n - 1) + TNOW"), set("b", "shared * rate")],
    python: `agent.set('a', api.random() + api.uniform(1, 2) * api.normal(sd=3, m=0) + api.integers(2, api.params['n']) + api.now)
agent.set('b', api.let('shared') * api.params.get('rate'))`,
    call(agent, api) {
      agent.set("a", api.random() + api.uniform(1, 2) * api.normal(0, 3) + api.integers(2, api.params.n) + api.now);
      agent.set("b", api.let("shared") * api.params.rate);
    },
  },
  "own writes, others and totals": {
    actions: [
      set("a", "self.a + AGENT('P', (self.id + 1) % 30).b + AGENT('Q', 2).c"),
      set("b", "self.a / (COUNT('P', 'I') + COUNT('Q')) + SUM('P', 'a', 'S') / 999 + MEAN('P', 'b') / 9"),
      set("colour", "'blue' if self.state == 'I' and AGENT('P', 0).colour == 'red' else 'red'"),
    ],
    python: `agent.set('a', agent.get('a') + api.agent(agent.population, (agent.id + 1) % 30).get('b') + api.agent('Q', 2).get('c'))
agent.set('b', agent.get('a') / (api.count('P', state='I') + api.count('Q')) + api.sum('P', 'a', 'S') / 999 + api.mean('P', 'b') / 9)
agent.set('colour', 'blue' if agent.state == 'I' and api.agent('P', 0).get('colour') == 'red' else 'red')`,
    call(agent, api) {
      agent.set("a", agent.get("a") + api.agent("P", (agent.id + 1) % 30).get("b") + api.agent("Q", 2).get("c"));
      const share = agent.get("a") / (api.count("P", "I") + api.count("Q"));
      agent.set("b", share + api.sum("P", "a", "S") / 999 + api.mean("P", "b") / 9);
      agent.set("colour", agent.state === "I" && api.agent("P", 0).get("colour") === "red" ? "blue" : "red");
    },
  },
  "steering on a plane": {
    type: { space: plane(20, 20, "wrap") },
    actions: [
      set("a", "COUNT(o for o in near('P', 5) if o.state == 'I')"),
      { face: "AGENT('P', 0)" },
      { turn: "self.x" },
      { forward: 1.5 },
      { move_by: ["self.heading / 100", 1] },
      set("b", "MAX(o.distance + o.y for o in near('P', 30))"),
      { if: "self.id == 3", then: [{ jump_to: "[self.y, 25]" }, set("heading", "400")] },
    ],
    python: `agent.set('a', len(api.near('P', 5, 'I')))
api.face(api.agent('P', 0))
api.turn(agent.pos[0])
api.forward(1.5)
api.move_by(agent.get('heading') / 100, 1)
agent.set('b', max(o.get('distance') + o.pos[1] for o in api.near('P', 30)))
if agent.id == 3:
    api.jump_to((agent.get('y'), 25))
    agent.set('heading', 400)`,
    call(agent, api) {
      agent.set("a", api.near("P", 5, "I").length);
      api.face(api.agent("P", 0));
      api.turn(agent.pos[0]);
      api.forward(1.5);
      api.moveBy(agent.get("heading") / 100, 1);
      agent.set("b", Math.max(...api.near("P", 30).map((o) => o.get("distance") + o.pos[1])));
      if (agent.id !== 3) return;
      api.jumpTo([agent.get("y"), 25]);
      agent.set("heading", 400);
    },
  },
  trips: {
    type: { space: plane(20, 20), speed: 9, transitions: hears("arrived", set("b", "TNOW")) },
    actions: [{ move_to: "[UNIF(0, 20), self.x]" }],
    python: "api.move_to([api.uniform(0, 20), agent.pos[0]])",
    call: (agent, api) => api.moveTo([api.uniform(0, 20), agent.pos[0]]),
  },
  "a grid and its patches": {
    type: { space: grid(7, 7, food) },
    actions: [
      set("a", "PATCH('food') + PATCH('food', 1, -1) + NEIGHBOURS('P', 'S') + COUNT(o for o in here('P')) + self.cx"),
      { target: "patch.food", expr: "COUNT(o for o in neighbours('P', 2))" },
      { move_random: "free" },
      { target: "patch.food", add: 0.5 },
      { step: [1, 0] },
      { move_random: "any" },
      { if: "self.id < 3", then: [{ move_to: "AGENT('P', 9)" }] },
    ],
    python: `agent.set('a', api.patch('food') + api.patch('food', 1, -1) + len(api.neighbours('P', state='S')) + len(api.here('P')) + agent.get('cx'))
api.set_patch('food', len(api.neighbours('P', 2)))
api.move_random('free')
api.add_patch('food', 0.5)
api.step(1, 0)
api.move_random()
if agent.id < 3: api.move_to(api.agent('P', 9))`,
    call(agent, api) {
      const patches = api.patch("food") + api.patch("food", 1, -1);
      agent.set("a", patches + api.neighbours("P", 1, "S").length + api.here("P").length + agent.get("cx"));
      api.setPatch("food", api.neighbours("P", 2).length);
      api.moveRandom("free");
      api.addPatch("food", 0.5);
      api.step(1, 0);
      api.moveRandom();
      if (agent.id < 3) api.moveTo(api.agent("P", 9));
    },
  },
  links: {
    population: { network: { kind: "random", mean_degree: 4 } },
    rest: { link_types: [{ name: "owes", from: "P", to: "Q", directed: true }] },
    actions: [
      set("a", "LINKED('P', 'I') + SUM(o.id for o in linked())"),
      set("b", "MAX(o.weight for o in linked('owes')) if COUNT(o for o in linked('owes')) else -1"),
      { link: "RANDINT(0, 29)" },
      { unlink: "(self.id + 1) % 30" },
      { link: "AGENT('Q', self.id % 3)", type: "owes", weight: "TNOW + self.id" },
    ],
    python: `agent.set('a', len(api.links('I')) + sum(o.id for o in api.links()))
agent.set('b', max([api.weight(o, 'owes') for o in api.links(type='owes')], default=-1))
api.link(api.agent('P', api.integers(0, 30)))
api.unlink([api.agent('P', (agent.id + 1) % 30)])
api.link(api.agent('Q', agent.id % 3), 'owes', weight=api.now + agent.id)`,
    call(agent, api) {
      agent.set("a", api.links("I").length + api.links().reduce((sum, o) => sum + o.id, 0));
      agent.set("b", Math.max(-1, ...api.links(null, "owes").map((o) => api.weight(o, "owes"))));
      api.link(api.agent("P", api.integers(0, 30)));
      api.unlink([api.agent("P", (agent.id + 1) % 30)]);
      api.link(api.agent("Q", agent.id % 3), "owes", api.now + agent.id);
    },
  },
  messages: {
    type: { transitions: hears("hello", { target: "self.b", add: "payload + sender.id" }) },
    population: { network: { kind: "small_world", k: 2, beta: 0.2 } },
    actions: [
      { send: "hello", to: "links", payload: "self.a" },
      { send: "hello", to: "self", after: 0.5 },
      { send: "unheard", to: "AGENT('Q', 0)" },
    ],
    python: `api.send('hel' + 'lo', api.links(), payload=agent.get('a'))
api.send('hello', agent, after=0.5)
api.send('unheard', api.agent('Q', 0))`,
    call(agent, api) {
      api.send("hello", api.links(), agent.get("a"));
      api.send("hello", agent, null, 0.5);
      api.send("unheard", api.agent("Q", 0));
    },
  },
  "births and deaths": {
    type: { space: plane(9, 9) },
    population: { max_count: 5000 },
    actions: [
      {
        if: "RAND() < 0.2",
        then: [{ spawn: "P", count: 2, state: "I", init: { a: "self.a / 2", colour: "'blue'" }, at: "self" }],
      },
      { if: "RAND() < 0.1", then: [{ spawn: "P" }] },
      { if: "RAND() < 0.2", then: [{ remove: "(o for o in near('P', 0.5))" }] },
      { if: "RAND() < 0.2", then: [{ remove: "self" }] },
      set("b", "COUNT('P')"),
      { if: "RAND() < 0.1", then: [{ spawn: "P" }] },
    ],
    python: `if api.random() < 0.2: api.spawn('P', count=2, state='I', init={'a': agent.get('a') / 2, 'colour': 'blue'}, at=agent)
if api.random() < 0.1: api.spawn('P')
if api.random() < 0.2: api.remove(api.near('P', 0.5))
if api.random() < 0.2: api.remove()
agent.set('b', api.count('P'))
if api.random() < 0.1: api.spawn('P', 1, None, None)`,
    call(agent, api) {
      if (api.random() < 0.2) api.spawn("P", 2, "I", { a: agent.get("a") / 2, colour: "blue" }, agent);
      if (api.random() < 0.1) api.spawn("P");
      if (api.random() < 0.2) api.remove(api.near("P", 0.5));
      if (api.random() < 0.2) api.remove();
      agent.set("b", api.count("P"));
      if (api.random() < 0.1) api.spawn("P", 1, null, null);
    },
  },
};

describe.each(["synchronous", "sequential", "random"])("under %s ticks", (activation) => {
  test.each(Object.entries(twins))("%s", async (_, { type = {}, population, rest, actions, python, call }) => {
    const model = (behaviour) => {
      const own = {
        ...type,
        attributes: [...attributes({ a: "RAND()", b: "self.id" }), colour],
        states: ["S", "I"],
        transitions: [...flips, ...(type.transitions ?? [])],
        tick: ticks(activation),
      };
      const others = [{ attributes: attributes({ c: "RAND()" }) }, { count: 3 }];
      return many(
        {
          P: [
            { ...own, ...behaviour },
            { count: 30, ...population },
          ],
          Q: others,
        },
        6,
        { parameters: { rate: 0.5 }, ...rest },
      );
    };
    const declared = await recorded(model({ on_tick: actions }));
    const called = model({ on_tick: [{ call: "step" }] });
    expect(declared).not.toEqual(await recorded(model({})));
    expect(await recorded(model(pythonStep(python)))).toEqual(declared);
    expect(await recorded(called, { step: call })).toEqual(declared);
    // Handing the api on hides what is done with it, so everything is compiled.
    expect(await recorded(called, { step: (agent, api) => call(agent, api) })).toEqual(declared);
  });
});
