import { inspect } from "node:util";
import { Action, Agent, BehaviorType, Sequence, Split } from "teem/sdk";
import { describe, expect, test } from "vitest";
import { each, expectRunError, gather, Node, nodes, ring } from "./support.ts";

class Hub extends Node.withState({ load: "int" }) {}
const ids = (agents) => agents.map(({ agentId }) => agentId);

describe("state", () => {
  test("starts at its type's default, and is read and written as properties", () => {
    const { model, all } = nodes(2);
    expect(all[0].toJSON()).toEqual({ agentId: "Node_0", value: 0, seen: 0, label: "", on: false });
    Object.assign(all[0], { value: 0.5, seen: 2 ** 53 - 2, label: "a" });
    model.run(
      each((node) =>
        Object.assign(node, { value: node.value + 1, seen: node.seen + 1, label: `${node.label}b`, on: !node.on }),
      ),
    );
    expect(all.map(({ value, seen, label, on }) => [value, seen, label, on])).toEqual([
      [1.5, 2 ** 53 - 1, "ab", true],
      [1, 1, "b", true],
    ]);
    expect(inspect(all[1])).toBe("{ agentId: 'Node_1', value: 1, seen: 1, label: 'b', on: true }");
  });

  test("is described by stateSchema, which a class may also declare itself", () => {
    expect(Hub.stateSchema).toEqual({ ...Node.stateSchema, load: "int" });
    class Declared extends Node {
      static override stateSchema = { size: "float" } as const;
    }
    expect(new Declared("d").toJSON()).toMatchObject({ size: 0, label: "" });
    expect([Agent.stateSchema, Node.behaviorType]).toEqual([{}, BehaviorType.RULE_BASED]);
  });

  test.each([
    ["value", "1"],
    ["value", undefined],
    ["seen", 0.5],
    ["seen", 2 ** 53],
    ["seen", NaN],
    ["label", 1],
    ["on", 2],
  ])("%s refuses %o", (field, value) => {
    const { model, all } = nodes(1);
    expect(() => Reflect.set(all[0], field, value)).toThrow(`field "${field}" of Node_0 must be`);
    expectRunError(() => model.run(each((node) => Reflect.set(node, field, value))), `field "${field}"`);
  });

  test("takes booleans as 0 and 1, and the reverse", () => {
    expect(Object.assign(new Node("a"), { seen: true, on: 1 }).toJSON()).toMatchObject({ seen: 1, on: true });
  });

  test("has no property that the schema does not declare", () => {
    const { model, all } = nodes(1);
    const hinted = expect.objectContaining({ hint: expect.stringContaining('Did you mean "value"?') });
    expect(() => Object.assign(all[0], { vlue: 1 })).toThrow(hinted);
    expectRunError(() => model.run(each((node: any) => node.vlue++)), 'no state field "vlue"');
    expectRunError(() => model.run(each((node: any) => node.vlue)), 'no state field "vlue"');
  });

  test.each([
    ['no state field "memory"', "memory"],
    ['no state field "_memory"', "_memory"],
    ['hides its state field "value"', "value"],
  ])("has no class field: %s", (message, name) => {
    class Fielded extends Node {
      constructor(id, owner) {
        super(id, owner);
        Object.defineProperty(this, name, { value: 1, enumerable: true });
      }
    }
    const { model } = nodes(0);
    model.registerAgentType("Fielded", Fielded);
    expect(() => model.createAgent(Fielded)).toThrow(message);
  });

  test.each(["send", "rng", "agentId", "_row", "Id", "constructor"])("may not be called %s", (name) => {
    expect(() => nodes(0).model.registerAgentType("Bad", Agent.withState({ [name]: "int" }))).toThrow(
      "cannot be the name",
    );
  });
});

describe("a population", () => {
  test("numbers its agents from 0 for each type, and never uses a number again", () => {
    const { model } = nodes(2);
    model.registerAgentType("Hub", Hub);
    model.createAgent(Hub);
    model.createAgent("Node", "Node_3");
    model.createAgent(Node, "central");
    expect([model.removeAgent("Node_1"), model.removeAgent("Node_1"), model.removeAgent("Node_3")]).toEqual([
      true,
      false,
      true,
    ]);
    model.createAgents("Node", 2);
    expect(ids(model.getAgents())).toEqual(["Node_0", "Hub_0", "central", "Node_2", "Node_4"]);
    expect([ids(model.getAgents("Hub")), model.getAgents("Node").length, model.getAgents(Node).length]).toEqual([
      ["Hub_0"],
      4,
      5,
    ]);
    expect([model.countAgents(), model.countAgents("Node"), model.countAgents(Hub)]).toEqual([5, 4, 1]);
    expect(model.getAgent("Hub_0")).toBeInstanceOf(Hub);
  });

  test("refuses unknown names, repeated ones and bad counts", () => {
    const { model, all } = nodes(1);
    expect(() => model.getAgent("Node_7")).toThrow('no agent "Node_7"');
    expect(() => model.createAgent(Node, "Node_0")).toThrow("exists already");
    expect(() => model.createAgents("Nod", 1)).toThrow('no agent type "Nod"');
    expect(() => model.createAgents(Hub, 1)).toThrow("not a registered agent type");
    expect(() => model.registerAgentType("Node", Hub)).toThrow("exists already");
    expect(() => model.createAgents(Node, 1.5)).toThrow("a whole number");
    expect(() => model.createAgents(Node, 1e9)).toThrow(expect.objectContaining({ code: "E_LIMIT" }));
    model.removeAgent(all[0]);
    expect(() => all[0].value).toThrow("has been removed");
    expect([all[0].isStopped, all[0].agentId, model.getAgents()]).toEqual([true, "Node_0", []]);
  });

  test("may give one class two names, and takes an agent made with new", () => {
    const { model } = nodes(0);
    class Rich extends Node {
      constructor(id, owner) {
        super(id, owner);
        this.value = 100;
      }
    }
    model.registerAgentType("Twin", Node);
    model.registerAgentType("Rich", Rich);
    const made = [
      model.createAgent("Twin"),
      model.createAgent("Node"),
      model.createAgent(Rich),
      new Rich("own", model),
    ];
    expect(gather(model, (node) => `${node.agentId} ${node.value}`)).toEqual([
      "Twin_0 0",
      "Node_0 0",
      "Rich_0 100",
      "own 100",
    ]);
    expect(ids(model.getAgents())).toEqual(ids(made));
    expect(() => model.createAgent(Node)).toThrow('both "Node" and "Twin"');
  });

  test("starts a newcomer afresh in a place that is used again", () => {
    const { model, all } = ring();
    Object.assign(all[0], { value: 1, label: "old" }).stop();
    model.removeAgent(all[0]);
    gather(model, () => 0);
    const fresh = model.createAgent(Node);
    expect([fresh.value, fresh.label, fresh.isStopped, fresh.getLinks(), fresh.getIncomingLinks()]).toEqual([
      0,
      "",
      false,
      [],
      [],
    ]);
  });
});

describe("an action", () => {
  test("runs on its class and subclasses in order of creation, but not on the stopped", () => {
    const { model, all } = nodes(2);
    model.registerAgentType("Hub", Hub);
    model.createAgent(Hub);
    model.createAgent(Node);
    all[1].stop();
    const turns: string[] = [];
    const note = (agent: Agent) => void turns.push(agent.agentId);
    model.run(new Action(Node, note), new Sequence(new Action(Hub, note), new Split(Action.create(Agent, note))));
    expect(turns).toEqual(["Node_0", "Hub_0", "Node_2", "Hub_0", "Node_0", "Hub_0", "Node_2"]);
    expect([all[0].isStopped, all[1].isStopped, model.getAgents().length]).toEqual([false, true, 4]);
  });

  test("can stop its agent, at once", () => {
    const { model } = nodes(1);
    const seen: boolean[] = [];
    model.run(
      new Split(
        each((node) => [node.stop(), seen.push(node.isStopped)]),
        each(() => seen.push(false)),
      ),
    );
    expect(seen).toEqual([true]);
  });

  test("spawns and removes when the phase ends, in inbox order", () => {
    const { model } = nodes(2);
    const sizes: number[] = [];
    const spawn = (tag: string) =>
      each((node) => [node.spawn(Node, { label: `${tag}${node.agentId}` }), sizes.push(model.getAgents().length)]);
    model.run(
      new Split(
        each((node) => node.remove()),
        spawn("a"),
        spawn("b"),
      ),
    );
    expect(sizes).toEqual([2, 2, 2, 2]);
    expect(gather(model, (node) => `${node.agentId} ${node.label}`)).toEqual([
      "Node_2 aNode_0",
      "Node_3 aNode_1",
      "Node_4 bNode_0",
      "Node_5 bNode_1",
    ]);
  });

  test("can link a newborn to its parent", () => {
    const { model, all } = nodes(1);
    model.run(each((node) => node.spawn("Node", {}, { linkFromParent: "next", linkToParent: "other" })));
    expect([all[0].getLinks("next")[0].targetId, all[0].getIncomingLinks("other")[0].sourceId]).toEqual([
      "Node_1",
      "Node_1",
    ]);
    expectRunError(() => model.run(each((node) => node.spawn("Node", { vlue: 1 }))), 'no Node state field "vlue"');
  });

  test("has a name, and is built only from a class and a function", () => {
    const tell = () => {};
    expect([new Action(Node, tell).name, Action.create(Node, tell, "told").name]).toEqual(["tell", "told"]);
    expect(() => new Action("Node" as any, tell)).toThrow("a class that extends Agent");
    expect(() => new Sequence(tell as any)).toThrow("an action, a split or a sequence");
    expect(() => new Split(new Sequence() as any)).toThrow("must be an action");
    expect(() => nodes(1).model.run(new Action(Hub, tell))).toThrow("not a registered agent type");
    expectRunError(() => nodes(1).model.run(each(async () => {})), "cannot be async");
  });
});

describe("a stream", () => {
  const draws = (agent) => [agent.rng.random(), agent.rng.random()];

  test("depends on the seed, the type and the id, and on nothing else", () => {
    const wanted = draws(nodes(4, 1).all[3]);
    const { model } = nodes(0, 1);
    model.registerAgentType("Hub", Hub);
    const hub = model.createAgents(Hub, 4)[3];
    const others = [
      draws(hub),
      draws(model),
      draws(model.createAgent(Node, "x")),
      draws(model.createAgent(Node, "y")),
      draws(nodes(4, 2).all[3]),
    ];
    expect(draws(model.createAgent(Node, "Node_3"))).toEqual(wanted);
    expect(new Set([wanted, ...others].flat()).size).toBe(12);
    expect(gather(nodes(9, 1).model, draws)[3]).toEqual(wanted);
  });

  test("offers integers without the upper end, choices and shuffles, all uniform", () => {
    const { rng } = new Node("a");
    const tally = (draw) => {
      const counts = {};
      for (const key of Array.from({ length: 6000 }, () => String(draw()))) counts[key] = (counts[key] ?? 0) + 1;
      return Object.entries(counts)
        .map(([key, count]) => `${key}:${Math.round(Number(count) / 1000)}`)
        .sort();
    };
    expect(tally(() => rng.integers(2, 5))).toEqual(["2:2", "3:2", "4:2"]);
    expect(tally(() => rng.integers(2))).toEqual(["0:3", "1:3"]);
    expect(tally(() => rng.choice("abc"))).toEqual(["a:2", "b:2", "c:2"]);
    expect(tally(() => rng.choice("abc", [1 / 6, 0, 5 / 6]))).toEqual(["a:1", "c:5"]);
    expect(tally(() => rng.shuffle([1, 2, 3]).join(""))).toEqual([
      "123:1",
      "132:1",
      "213:1",
      "231:1",
      "312:1",
      "321:1",
    ]);
    expect(() => rng.integers(3, 3)).toThrow("above 3");
    expect(() => rng.choice([])).toThrow("1 or more");
  });

  test.each([
    ["uniform", [2, 4], 3],
    ["normal", [5, 1], 5],
    ["exponential", [2], 2],
    ["triangular", [0, 1, 5], 2],
    ["bernoulli", [0.5], 0.5],
    ["binomial", [10, 0.3], 3],
    ["poisson", [4], 4],
    ["gamma", [2, 3], 6],
    ["beta", [3, 1], 0.75],
    ["lognormal", [1, 0.2], Math.exp(1.02)],
    ["weibull", [3, 1], 3],
  ])("%s%j has the right mean", (name, args, mean) => {
    const { rng } = new Node("a");
    const total = Array.from({ length: 5000 }, () => rng[name](...args)).reduce((sum, x) => sum + x);
    expect(total / 5000 / mean).toBeCloseTo(1, 1);
  });
});
