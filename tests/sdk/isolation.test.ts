import { Accumulator, EmptyMessage, GlobalState, GridSpace, Split, topology } from "teem/sdk";
import { describe, expect, test } from "vitest";
import { each, expectRunError, gather, Node, nodes, ring } from "./support.ts";

describe("an action cannot", () => {
  test.each<[string, (own: any, world: any) => unknown]>([
    ["read another's state", (_, { other }) => other.value],
    ["write another's state", (_, { other }) => Object.assign(other, { label: "x" })],
    ["see if another has stopped", (_, { other }) => other.isStopped],
    ["read another's mail", (_, { other }) => other.getMessages()],
    ["send for another", (_, { other }) => other.broadcast(EmptyMessage)],
    ["stop another", (_, { other }) => other.stop()],
    ["remove another", (_, { other }) => other.remove()],
    ["draw for another", (_, { othersRng }) => othersRng.random()],
    ["move another", (own, { other }) => own.getGrid().move(other, [0, 0])],
    ["place itself", (own) => own.getGrid().place(own, [0, 0])],
    ["draw for the model", (_, { model }) => model.rng.random()],
    ["createAgent", (_, { model }) => model.createAgent(Node)],
    ["construct an agent", (_, { model }) => new Node("x", model)],
    ["removeAgent", (own, { model }) => model.removeAgent(own)],
    ["createLink", (own, { model }) => model.createLink("next", own, own)],
    ["removeLink", (own, { model }) => model.removeLink(own.getLinks()[0])],
    ["build a network", (own, { model }) => topology.ring(model, "next", [own])],
    ["register a type", (_, { model }) => model.registerLinkType("x", "Node", "Node")],
    ["createAccumulator", (_, { model }) => model.createAccumulator("x")],
    ["set an accumulator", (own) => own.getAccumulator("total").set(1)],
    ["reset an accumulator", (own) => own.getAccumulator("total").reset()],
    ["resetAccumulators", (_, { model }) => model.resetAccumulators()],
    ["recordAccumulators", (_, { model }) => model.recordAccumulators()],
    ["run", (_, { model }) => model.run()],
    ["stopSimulation", (_, { model }) => model.stopSimulation()],
    ["setGlobals", (_, { model }) => model.setGlobals(new GlobalState())],
    ["add a hook", (_, { model }) => model.hooks.on("afterStep", () => {})],
    ["change a weight", (own) => Object.assign(own.getLinks()[0], { weight: 2 })],
    ["change metadata", (own) => Object.assign(own.getLinks()[0].metadata, { a: 2 })],
  ])("%s", (_, deed) => {
    const { model, all } = ring(2);
    new GridSpace(model, { width: 2, height: 1 }).fill(all);
    const world = { model, other: all[1], othersRng: all[1].rng };
    expectRunError(() => model.run(each((node) => deed(node, world))), /of Node_0 at tick 0 .*An action cannot/);
  });
});

describe("globals", () => {
  const values = () => ({
    fee: 1,
    deep: { list: [{ x: 1 }] },
    long: Array.from({ length: 1000 }, () => ({ x: 1 })),
    map: new Map([["k", { x: 1 }]]),
    set: new Set([1]),
    numbers: Float64Array.of(1, 2),
    frozen: Object.freeze({ inner: { x: 1 } }),
  });

  test("are read by agents as the model last wrote them", () => {
    const { model } = nodes(1);
    model.setGlobals(new GlobalState(values()));
    const read = () =>
      gather(model, (node) => {
        const { fee, deep, long, map, set, numbers } = node.getGlobals<any>();
        return [fee, deep.list[0].x, long[999].x, map.get("k").x, [...set].length, numbers[1], numbers.length].join();
      });
    expect(read()).toEqual(["1,1,1,1,1,2,2"]);
    const globals = model.getGlobals<any>();
    globals.fee = globals.deep.list[0].x = globals.long[999].x = globals.numbers[1] = 5;
    globals.map.set("k", { x: 5 });
    globals.set.add(2);
    expect([read(), globals instanceof GlobalState]).toEqual([["5,5,5,5,2,5,2"], true]);
  });

  test.each<(globals: any) => unknown>([
    (g) => g.fee++,
    (g) => Object.assign(g, { added: 1 }),
    (g) => delete g.fee,
    (g) => g.deep.list[0].x++,
    (g) => g.deep.list.push(1),
    (g) => g.long[5].x++,
    (g) => g.long.pop(),
    (g) => g.map.set("j", 1),
    (g) => g.map.get("k").x++,
    (g) => [...g.map.values()][0].x++,
    (g) => g.map.forEach((item) => void item.x++),
    (g) => g.set.clear(),
    (g) => g.numbers[0]++,
    (g) => g.numbers.subarray(1).fill(0),
  ])("are not written by an action, through its view or the model's: %s", (write) => {
    const { model } = nodes(1);
    const captured = new GlobalState(values());
    model.setGlobals(captured);
    for (const source of [(node) => node.getGlobals(), () => model.getGlobals(), () => captured]) {
      expectRunError(() => model.run(each((node) => write(source(node)))), "Node_0");
    }
    expect(gather(model, (node) => node.getGlobals<any>().fee)).toEqual([1]);
  });
});

describe("an accumulator", () => {
  test("adds, gets, sets and resets", () => {
    const accumulator = new Accumulator("a", 10);
    accumulator.add(2.5);
    expect([accumulator.name, accumulator.get(), new Accumulator("b").get()]).toEqual(["a", 12.5, 0]);
    accumulator.set(1);
    expect(accumulator.get()).toBe(1);
    accumulator.reset();
    expect(accumulator.get()).toBe(10);
    expect(() => accumulator.add(undefined as any)).toThrow("must be a number");
    expectRunError(() => nodes(1).model.run(each(() => accumulator.add(1))), "not the model's");
  });

  test("shows an action its value at the phase's start, and keeps sums, maxima and minima", () => {
    const { model, all } = nodes(600);
    for (const [at, node] of all.entries()) node.value = -1 - at;
    const kept = [
      model.getAccumulator("total"),
      model.createAccumulator("most", undefined, "max"),
      model.createAccumulator("least", 0, "min"),
    ];
    kept[0].set(5);
    const seen = new Set();
    const add = each((node) => [
      ...kept.map(({ name }) => node.getAccumulator(name).add(node.value)),
      seen.add(kept[0].get()),
    ]);
    model.run(new Split(add, add));
    expect([[...seen], kept.map((one) => one.get())]).toEqual([[5], [5 - 600 * 601, -1, -600]]);
    model.resetAccumulators();
    expect(kept.map((one) => one.get())).toEqual([0, -Infinity, 0]);
    expect(() => model.getAccumulator("totl")).toThrow('no accumulator "totl"');
    expect(() => model.createAccumulator("total")).toThrow("exists already");
  });
});
