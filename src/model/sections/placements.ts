import { Fault } from "../../problems/fault.ts";
import type { Cells, PathNetwork, Placement, Space } from "../checked-spaces.ts";
import type { Checker } from "../checker.ts";
import type { PlacementDocument } from "../schema/spaces.ts";
import { checkBounds } from "./spaces.ts";
import { positionsOf } from "./statecharts.ts";
import type { Tables } from "./tables.ts";

export interface Surroundings {
  readonly space?: Space;
  readonly pathNetwork?: PathNetwork;
  readonly sheets: Tables["sheets"];
  /** The population's agents, and those that earlier populations have put on distinct cells of the space. */
  readonly crowd: number;
}

const CODE = "E_AGENT_PLACEMENT";
const RANDOM: Placement = { kind: "random" };

/** The keys that a placement may use, by the kind of space and its own. */
const KEYS: Readonly<Record<Space["kind"], Partial<Record<PlacementDocument["kind"], readonly string[]>>>> = {
  continuous: { random: ["bounds"], table: ["points", "table"] },
  grid: { random: [], table: ["points", "table"], distinct: [], fill: [] },
  network: { random: [], table: ["nodes"] },
};

/** The first coordinate, x and y in turn, that is not a cell's; -1 if there is none. */
function offGrid(points: Float64Array, { width, height }: Cells): number {
  return points.findIndex(
    (value, index) => !Number.isInteger(value) || value < 0 || value >= (index % 2 ? height : width),
  );
}

function pointsOf(
  checker: Checker,
  placement: PlacementDocument,
  space: Space,
  sheets: Tables["sheets"],
): Float64Array | undefined {
  const grid = space.kind === "grid" ? space.cells : undefined;
  const hint = grid ? `Cells are whole numbers, from [0, 0] to [${grid.width - 1}, ${grid.height - 1}].` : "";
  if (placement.points !== undefined) {
    const points = Float64Array.from(placement.points.flat());
    const wrong = grid ? offGrid(points, grid) >> 1 : -1;
    if (wrong < 0) return points;
    checker.report(
      CODE,
      checker.pathOf(placement.points, wrong),
      `[${placement.points[wrong].join(", ")}] is not on the grid.`,
      hint,
    );
    return undefined;
  }
  const sheet = checker.lookup(sheets, placement, "table", CODE, "table")?.sheet;
  if (sheet === undefined) return undefined;
  const names = grid ? ["cx", "cy"] : ["x", "y"];
  const columns = names.map((name) => sheet.numbers(name));
  const points = new Float64Array(2 * sheet.rows).map((_, index) => columns[index % 2][index >> 1]);
  const wrong = grid ? offGrid(points, grid) : -1;
  if (wrong >= 0) throw sheet.fault(wrong >> 1, names[wrong % 2], "is not on the grid", hint);
  return points;
}

function listed(checker: Checker, placement: PlacementDocument, space: Space, around: Surroundings): Placement {
  const sources = KEYS[space.kind].table ?? [];
  const lacking = new Fault("A table placement needs one list of places, not empty.", `Give ${sources.join(" or ")}.`);
  if (sources.filter((key) => key in placement).length !== 1) throw lacking;
  const { nodes } = placement;
  if (nodes?.length === 0) throw lacking;
  if (nodes !== undefined) {
    const positions = positionsOf(around.pathNetwork?.nodes ?? []);
    return {
      kind: "nodes",
      nodes: Int32Array.from(nodes, (_, index) => checker.lookup(positions, nodes, index, CODE, "node") ?? 0),
    };
  }
  const points = pointsOf(checker, placement, space, around.sheets);
  if (points?.length === 0) throw lacking;
  return points === undefined ? RANDOM : { kind: "points", points };
}

function placed(checker: Checker, placement: PlacementDocument, around: Surroundings): Placement {
  const { space, crowd } = around;
  const { kind, bounds } = placement;
  if (space === undefined && kind === "random" && bounds === undefined) return RANDOM;
  if (space === undefined) throw new Fault("These agents have no space to be placed in.", "Give their type a space.");
  const keys = KEYS[space.kind][kind];
  if (keys === undefined) throw new Fault(`The placement ${kind} needs a grid.`, "Use random or table.");
  const stray = ["bounds", "points", "nodes", "table"].find((key) => key in placement && !keys.includes(key));
  if (stray !== undefined) {
    const hint = kind === "random" && stray !== "bounds" ? 'Add "kind": "table".' : `Remove ${stray}.`;
    throw new Fault(`A ${kind} placement in a ${space.kind} space has no ${stray}.`, hint);
  }
  if (kind === "random") return { kind, bounds: bounds && checkBounds(checker, bounds, CODE) };
  if (kind === "table") return listed(checker, placement, space, around);
  const cells = space.cells === undefined ? 0 : space.cells.width * space.cells.height;
  if (crowd > cells)
    throw new Fault(`${crowd} agents do not fit on ${cells} cells.`, "Use a larger grid, or fewer agents.");
  return { kind };
}

export function checkPlacement(
  checker: Checker,
  placement: PlacementDocument | undefined,
  around: Surroundings,
): Placement {
  if (placement === undefined || checker.damaged.has(placement)) return RANDOM;
  return checker.attempt(checker.pathOf(placement), () => placed(checker, placement, around), CODE) ?? RANDOM;
}
