/** Where a population's own rule puts an agent, and how patches start and change. */
import { Fault } from "../../problems/fault.ts";
import { js } from "../emit/code.ts";
import {
  add,
  apply,
  conditional,
  equal,
  field,
  less,
  multiply,
  number,
  read,
  reduce,
  retype,
  sharing,
  subtract,
} from "../tree/build.ts";
import type { Node, Operator } from "../tree/nodes.ts";
import { calling, LESSER } from "../tree/operators.ts";
import type { PatchBehaviour } from "../tree/program.ts";
import { cellOf, NUMBER } from "../tree/types.ts";
import type { Ground, PatchColumn, Population } from "../tree/world.ts";
import { BELOW, UNIFORM } from "./builtins/random.ts";
import { lowerNumber } from "./expression.ts";
import { columnOf, rowOf } from "./geometry.ts";
import type { Lowering } from "./lowering.ts";
import { occupantCount } from "./members.ts";
import { folded } from "./movement.ts";
import { withName } from "./scope.ts";
import { pick, searchOf, windowOf } from "./searches.ts";

/** Entry `index` of a list that repeats. */
export function entryOf(list: Float64Array | Int32Array, index: Node): Node {
  const range = () => {
    const bounds = { low: Infinity, high: -Infinity };
    for (const value of list) {
      if (!Number.isInteger(value)) return undefined;
      bounds.low = Math.min(bounds.low, value);
      bounds.high = Math.max(bounds.high, value);
    }
    return bounds;
  };
  const emit: Operator["emit"] = ([at], frame) => js`${frame.bind(list, js`entries`)}[${at} % ${list.length}]`;
  return list.length === 0 ? number(0) : apply({ name: "entry", about: list, type: NUMBER, emit, range }, [index]);
}

function cellWithRoom(cell: number, cells: number): number {
  if (cell >= 0 && cell < cells) return cell;
  throw new Fault(
    "There is no cell left to place an agent on",
    'Use a larger grid, or the placement "random".',
    "E_AGENT_PLACEMENT",
  );
}

function onGrid({ declared }: Population, ground: Ground, self: Node): Node {
  const { placement } = declared;
  const place = { path: `${declared.path}/placement` };
  const withRoom = (cell: Node) =>
    apply(
      calling(js`cellWithRoom`, cellWithRoom, cellOf(ground), { faults: true }),
      [cell, number(ground.count)],
      place,
    );
  if (placement.kind === "fill") return withRoom(self);
  if (placement.kind === "distinct")
    return withRoom(pick(searchOf({ kind: "cells", ground }, (cell) => equal(occupantCount(cell, place), number(0)))));
  if (placement.kind !== "points") return retype(apply(BELOW, [number(ground.count)]), cellOf(ground));
  const { points } = placement;
  const cells = Int32Array.from(
    { length: points.length / 2 },
    (_, k) => points[2 * k + 1] * ground.cells.width + points[2 * k],
  );
  return retype(entryOf(cells, self), cellOf(ground));
}

export function lowerPlacement(lowering: Lowering, population: Population, self: Node): Node[] {
  const { space, grid, declared } = population;
  const { placement } = declared;
  if (!space) return [];
  if (grid) return [onGrid(population, grid, self)];
  if (space.kind !== "continuous")
    return [
      placement.kind === "nodes" ? entryOf(placement.nodes, self) : apply(BELOW, [number(lowering.paths.names.length)]),
    ];
  const [x, y] = [0, 1].map((axis) => {
    if (placement.kind === "points")
      return entryOf(
        placement.points.filter((_, k) => k % 2 === axis),
        self,
      );
    const bounds = (placement.kind === "random" && placement.bounds) || space.bounds;
    return apply(UNIFORM, [number(bounds[axis]), number(bounds[axis + 2])], declared);
  });
  return population.wrap ? folded(population, [x, y], declared) : [x, y];
}

/** A share that has no cell to go to stays at home. */
function diffused(column: PatchColumn, cell: Node): Node {
  const { ground, declared } = column;
  const share = number(declared.diffuse / (ground.cells.neighbourhood === "moore" ? 8 : 4));
  const search = searchOf({ kind: "window", window: windowOf(cell, number(1), false) });
  const totals = [
    ["sum", field(column, read(search.item))],
    ["sum", number(1)],
  ] as const;
  return reduce(search, totals, (around, neighbours) =>
    add(multiply(field(column, cell), subtract(number(1), multiply(share, neighbours))), multiply(share, around)),
  );
}

export function lowerPatch(lowering: Lowering, column: PatchColumn): PatchBehaviour {
  const { ground, declared } = column;
  const { diffuse, evaporate, grow } = declared;
  const cell = { type: cellOf(ground) };
  const here = read(cell);
  const parameters = ground.populations[0]?.type.parameters ?? [];
  const shared = ground.populations.some(({ type }) => type !== ground.populations[0].type);
  const outer = {
    ...lowering.scope(declared.path),
    code: "E_AGENT_PATCH",
    parameters: shared ? [] : parameters,
  } as const;
  const scope = withName(withName(outer, "cx", columnOf(here)), "cy", rowOf(here));
  const init = lowering.routine("init", { value: lowerNumber(declared.init, scope) });
  if (diffuse === 0 && evaporate === 0 && !grow) return { column, cell, init };

  const first = grow && grow.max === undefined ? { ...column, name: `${column.name} at first` } : undefined;
  const ceiling = first ? field(first, here) : number(grow?.max ?? 0);
  const regrown = (value: Node) =>
    conditional(less(value, ceiling), apply(LESSER, [add(value, number(grow?.rate ?? 0)), ceiling]), value);
  const kept = multiply(diffuse > 0 ? diffused(column, here) : field(column, here), number(1 - evaporate));
  return {
    column,
    cell,
    init,
    first,
    update: lowering.routine("other", { value: grow ? sharing(kept, regrown) : kept }),
  };
}
