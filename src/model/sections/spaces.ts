import type { Bounds, Cells, Patch, PathNetwork, Space } from "../checked-spaces.ts";
import type { Checker } from "../checker.ts";
import type { Conformed } from "../schema/model.ts";
import type { SpaceDocument } from "../schema/spaces.ts";
import { positionsOf } from "./statecharts.ts";

type Planar = Exclude<SpaceDocument, { kind: "network" }>;

/** Keeps a quotient such as 0.9 / 0.3 from gaining a cell by its rounding error. */
const SLACK = 1e-9;

export function checkBounds(checker: Checker, bounds: Bounds, code: "E_AGENT_SPACE" | "E_AGENT_PLACEMENT"): Bounds {
  const [x0, y0, x1, y1] = bounds;
  const least = code === "E_AGENT_SPACE" ? Number.MIN_VALUE : 0;
  if ([x1 - x0, y1 - y0].every((side) => side >= least && Number.isFinite(side))) return [x0, y0, x1, y1];
  checker.report(
    code,
    checker.pathOf(bounds),
    "The bounds enclose nothing.",
    "Write [x0, y0, x1, y1], with x0 < x1 and y0 < y1.",
  );
  return [0, 0, 1, 1];
}

function checkPatches(checker: Checker, space: Planar): Patch[] {
  const patches = [...checker.named(space.patches, "E_AGENT_PATCH", "patch")].map(([name, patch]) => {
    checker.checkMemberName(name, checker.pathOf(patch, "name"), "E_AGENT_PATCH", "a patch");
    const { diffuse, evaporate } = patch;
    const grow = patch.grow && { rate: patch.grow.rate, max: patch.grow.max };
    return {
      name,
      path: checker.pathOf(patch),
      init: checker.expression(patch, "init", "E_AGENT_PATCH"),
      diffuse,
      evaporate,
      grow,
    };
  });
  const changing = patches.find(
    ({ diffuse, evaporate, grow }) => diffuse !== 0 || evaporate !== 0 || grow !== undefined,
  );
  if (changing !== undefined && space.patch_tick === undefined && !checker.damaged.has(space)) {
    const message = "A patch that diffuses, evaporates or grows needs a patch_tick.";
    checker.report("E_AGENT_PATCH", changing.path, message, 'Add "patch_tick": 1 to the space.');
  }
  return patches;
}

function checkCells(checker: Checker, space: Planar, shape: Pick<Cells, "width" | "height" | "size" | "torus">): Cells {
  const fits = checker.withinLimit(
    "cells",
    shape.width * shape.height,
    checker.pathOf(space),
    "Use fewer, larger cells.",
  );
  return {
    ...shape,
    ...(fits ? {} : { width: 1000, height: 1000 }),
    neighbourhood: space.neighbourhood,
    patches: checkPatches(checker, space),
    patchTick: space.patch_tick && checker.units.duration(space.patch_tick, space.time_unit),
  };
}

export function checkSpace(checker: Checker, name: string, space: SpaceDocument, { network }: Conformed): Space {
  const path = checker.pathOf(space);
  if (space.kind === "network") {
    if (!network?.nodes.length) {
      const hint = 'Add "network": {"nodes": [...], "segments": [...]} to the model.';
      checker.report("E_AGENT_SPACE", path, "A network space needs the model's network to have nodes.", hint);
    }
    return { kind: "network", name, path };
  }
  if (space.kind === "grid") {
    const [width, height] = space.size;
    return {
      kind: "grid",
      name,
      path,
      cells: checkCells(checker, space, { width, height, size: space.cell, torus: space.torus }),
    };
  }
  const bounds = checkBounds(checker, space.bounds, "E_AGENT_SPACE");
  const plane = { kind: "continuous", name, path, bounds, edge: space.edge } as const;
  if (space.cell === undefined && space.patches.length === 0) return plane;
  if (space.cell === undefined && !checker.damaged.has(space)) {
    const message = "Patches in a continuous space need the size of their cells.";
    checker.report("E_AGENT_PATCH", checker.pathOf(space, "patches"), message, 'Add "cell": 1 to the space.');
  }
  const size = space.cell ?? bounds[2] - bounds[0];
  const [width, height] = [0, 1].map((axis) =>
    Math.max(1, Math.ceil((bounds[axis + 2] - bounds[axis]) / size - SLACK)),
  );
  return { ...plane, cells: checkCells(checker, space, { width, height, size, torus: space.edge === "wrap" }) };
}

export function checkSharedSpaces(checker: Checker, document: Conformed): Map<string, Space> {
  return new Map(
    Object.entries(document.spaces).map(([name, space]) => [name, checkSpace(checker, name, space, document)]),
  );
}

export function checkPathNetwork(checker: Checker, { network }: Conformed): PathNetwork | undefined {
  if (!network) return undefined;
  const declared = [...checker.named(network.nodes, "E_PATH_NETWORK", "node").values()];
  const nodes = declared.map(({ name, x, y }) => ({ name, x, y })).sort((a, b) => (a.name < b.name ? -1 : 1));
  const positions = positionsOf(nodes);
  const { units } = checker;
  const segments = network.segments.flatMap((segment) => {
    const [from, to] = (["from", "to"] as const).map((end) =>
      checker.lookup(positions, segment, end, "E_PATH_NETWORK", "node"),
    );
    if (from === undefined || to === undefined) return [];
    const [dx, dy] = [nodes[to].x - nodes[from].x, nodes[to].y - nodes[from].y];
    const straight = Math.sqrt(dx * dx + dy * dy) * network.length_factor;
    const length = segment.length === undefined ? straight : segment.length * units.lengthScale(segment.length_unit);
    const speed = segment.speed && segment.speed * units.speedScale(segment.speed_unit);
    return [{ from, to, length, twoWay: segment.two_way, speed }];
  });
  return nodes.length === 0 ? undefined : { nodes, segments };
}
