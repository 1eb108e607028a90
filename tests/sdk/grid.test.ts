import fc from "fast-check";
import { GridSpace } from "teem/sdk";
import { expect, test } from "vitest";
import { each, gather, Node, nodes } from "./support.ts";

const ids = (agents) =>
  agents
    .map(({ agentId }) => agentId)
    .sort()
    .join();

test("neighbours, and the links that follow them, agree with brute force as agents move, come and go", () => {
  const size = fc.integer({ min: 1, max: 6 });
  const options = fc.record(
    { width: size, height: size, torus: fc.boolean(), neighbourhood: fc.constantFrom("moore", "von_neumann") },
    { noNullPrototype: true },
  );
  const property = fc.property(fc.nat(), options, fc.integer({ min: 1, max: 3 }), (seed, shape, radius) => {
    const { model, all } = nodes(8, seed);
    const grid = new GridSpace(model, shape);
    const anyCell = ({ rng }) => [rng.integers(shape.width), rng.integers(shape.height)] as const;
    for (const node of all) grid.place(node, anyCell(model));
    grid.linkNeighbours("next", radius);
    const gap = (a, b, length) => (shape.torus ? Math.min(Math.abs(a - b), length - Math.abs(a - b)) : Math.abs(a - b));
    const distance = ([ax, ay], [bx, by]) => {
      const [dx, dy] = [gap(ax, bx, shape.width), gap(ay, by, shape.height)];
      return shape.neighbourhood === "moore" ? Math.max(dx, dy) : dx + dy;
    };
    for (let round = 0; round < 4; round++) {
      for (const agent of model.getAgents()) {
        const at = (test) =>
          ids(model.getAgents().filter((other) => test(distance(grid.positionOf(agent), grid.positionOf(other)))));
        const near = at((d) => d > 0 && d <= radius);
        const linked = agent.getLinks().map(({ targetId }) => model.getAgent(targetId));
        expect([ids(grid.neighbours(agent, radius)), ids(linked), ids(grid.agentsAt(grid.positionOf(agent)))]).toEqual([
          near,
          near,
          at((d) => d === 0),
        ]);
      }
      model.run(
        each((node) => {
          const luck = node.rng.random();
          if (luck < 0.15) node.remove();
          else if (luck < 0.3) node.spawn(Node, {}, { at: anyCell(node) });
          else if (luck < 0.7) grid.move(node, anyCell(node));
        }),
      );
    }
  });
  fc.assert(property, { seed: 3, numRuns: 60 });
});

test("moves land when the phase ends, and a full cell goes to the first that asked", () => {
  const { model, all } = nodes(2);
  const grid = new GridSpace(model, { width: 3, height: 1, capacity: 1 });
  grid.fill(all);
  const during = gather(
    model,
    (node) => [node.getGrid().move(node, [2, 0]), node.spawn(Node, {}, { at: [1, 0] }), grid.isEmpty([2, 0])][2],
  );
  expect([during, model.getAgents().map((node) => grid.positionOf(node))]).toEqual([
    [true, true],
    [
      [2, 0],
      [1, 0],
    ],
  ]);
  expect(() => grid.place(all[0], [1, 0])).toThrow("is full");
});

test("a torus wraps cells, and a bounded grid refuses those off it", () => {
  const wrapped = new GridSpace(nodes(0).model, { width: 4, height: 3, torus: true, neighbourhood: "von_neumann" });
  expect(wrapped.neighbourCells([-4, 3])).toEqual([
    [0, 2],
    [3, 0],
    [1, 0],
    [0, 1],
  ]);
  const { model, all } = nodes(1);
  const bounded = new GridSpace(model, { width: 4, height: 3 });
  expect([bounded.neighbourCells([0, 0]), bounded.has(all[0])]).toEqual([
    [
      [1, 0],
      [0, 1],
      [1, 1],
    ],
    false,
  ]);
  expect(() => bounded.place(all[0], [4, 0])).toThrow("off the grid");
  expect(() => bounded.place(all[0], [0.5, 0])).toThrow("whole numbers");
  expect(() => bounded.positionOf(all[0])).toThrow("not on the grid");
  expect(() => new GridSpace(model, { width: 1, height: 1 })).toThrow("has a grid already");
  expect(() => new GridSpace(nodes(0).model, { width: 1e6, height: 1e6 })).toThrow(
    expect.objectContaining({ code: "E_LIMIT" }),
  );
});

test("scatter uses each empty cell as often as another", () => {
  const counts = [0, 0, 0, 0];
  for (let seed = 0; seed < 600; seed++) {
    const { model, all } = nodes(3, seed);
    const grid = new GridSpace(model, { width: 4, height: 1 });
    grid.place(all[0], [1, 0]);
    grid.scatter(all.slice(1));
    for (const x of counts.keys()) counts[x] += grid.agentsAt([x, 0]).length;
  }
  expect(counts.map((count) => Math.round(count / 100))).toEqual([4, 6, 4, 4]);
});
