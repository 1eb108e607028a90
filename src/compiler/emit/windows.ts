/** Loops over the cells around one, row by row. Each is met once, however large the radius. */
import { offsetsWithin, REACH, wrappedOffsets } from "../../engine/space/lattice.ts";
import { numberIn } from "../tree/build.ts";
import type { Window } from "../tree/nodes.ts";
import { isOptional } from "../tree/types.ts";
import { type Code, js } from "./code.ts";
import type { Frame } from "./frame.ts";
import { INT32 } from "./storage.ts";

/** A window of up to so many cells goes by a table of offsets wherever it is clear of the edges. */
const MOST_TABLED = 1024;

/** The offsets of a window whose radius is known, and small. */
export function offsetsOf({ ground, radius, shape, ownCell }: Omit<Window, "centre">): [number, number][] | undefined {
  const known = numberIn(radius);
  if (known === undefined || !(Math.min((2 * known + 1) * (2 * known + 1), ground.count) <= MOST_TABLED))
    return undefined;
  return offsetsWithin(ground.cells, known, shape).filter(([dx, dy]) => ownCell || dx !== 0 || dy !== 0);
}

/** Whether all of some offsets from a cell lie on the grid with no wrapping. */
export function isClearOfEdges(
  frame: Frame,
  { ground }: Pick<Window, "ground">,
  centre: Code,
  offsets: readonly [number, number][],
): Code {
  const { width, height } = ground.cells;
  const reach = (axis: number) => Math.max(0, ...offsets.map((offset) => Math.abs(offset[axis])));
  const column = frame.constant(js`cx`, js`${centre} % ${width}`);
  return js`${column} >= ${reach(0)} && ${column} < ${width - reach(0)} && ${centre} >= ${reach(1) * width} && ${centre} < ${(height - reach(1)) * width}`;
}

export function offsetTable(
  frame: Frame,
  { ground }: Pick<Window, "ground">,
  offsets: readonly [number, number][],
): Code {
  return frame.bind(
    Int32Array.from(offsets, ([dx, dy]) => dy * ground.cells.width + dx),
    js`offsets`,
  );
}

/** Writes a window's cells to a list, and gives their number. */
function lister(frame: Frame, window: Window): Code {
  const { program } = frame;
  const { ground, shape, ownCell } = window;
  const { width, height, torus } = ground.cells;
  const key = `cells around ${program.model.grounds.indexOf(ground)} ${shape} ${ownCell}`;
  return program.helper(key, js`cellsAround`, (name) =>
    program.define(name, [js`centre`, js`radius`, js`cells`], {}, (inner) => {
      inner.line(js`const cx = centre % ${width}, cy = (centre / ${width}) | 0;`);
      const limits = (at: Code, size: number) => (torus ? wrappedOffsets(size) : [js`-${at}`, js`${size - 1} - ${at}`]);
      const wrapped = (at: Code, size: number) =>
        torus ? js`(${at} < 0 ? ${at} + ${size} : ${at} >= ${size} ? ${at} - ${size} : ${at})` : at;
      const [left, right] = limits(js`cx`, width);
      const [top, bottom] = limits(js`cy`, height);
      inner.line(js`if (!(radius >= 0)) return 0;`);
      inner.line(js`let count = 0;`);
      inner.line(js`const rows = Math.min(Math.floor(radius), ${height}) | 0;`);
      inner.count(js`dy`, js`Math.max(0 - rows, ${top}) | 0`, js`Math.min(rows, ${bottom}) + 1`, (row, dy) => {
        row.line(js`const y = cy + ${dy}, start = ${wrapped(js`y`, height)} * ${width};`);
        row.line(js`const reach = Math.min(${row.bind(REACH[shape], js`reach`)}(radius, ${dy}), ${width}) | 0;`);
        row.count(js`dx`, js`Math.max(0 - reach, ${left}) | 0`, js`Math.min(reach, ${right}) + 1`, (cell, dx) => {
          cell.line(js`const x = cx + ${dx};`);
          cell.branch(ownCell || js`${dx} !== 0 || ${dy} !== 0`, (kept) =>
            kept.line(js`cells[count++] = start + ${wrapped(js`x`, width)};`),
          );
        });
      });
      inner.line(js`return count;`);
    }),
  );
}

/** A window's cells as `base + cells[k]`, for k below `count`. */
export function listWindow(frame: Frame, window: Window, centre: Code): { base: Code; cells: Code; count: Code } {
  const { program } = frame;
  const offsets = offsetsOf(window);
  const list = program.scratch(js`around`, INT32, offsets?.length ?? window.ground.count);
  const listed = js`${lister(frame, window)}(${centre}, ${frame.value(window.radius)}, ${list})`;
  if (!offsets) return { base: js`0`, cells: list, count: frame.constant(js`count`, listed) };
  const clear = frame.constant(js`clear`, isClearOfEdges(frame, window, centre, offsets));
  return {
    base: frame.constant(js`base`, js`${clear} ? ${centre} : 0`),
    cells: frame.constant(js`cells`, js`${clear} ? ${offsetTable(frame, window, offsets)} : ${list}`),
    count: frame.constant(js`count`, js`${clear} ? ${offsets.length} : ${listed}`),
  };
}

/** Runs `body` with the window's centre, unless that is no cell. */
export function atCentre(frame: Frame, window: Window, body: (inner: Frame, centre: Code) => void): void {
  const centre = frame.settled(window.centre, js`centre`);
  frame.branch(isOptional(window.centre.type) ? js`${centre} >= 0` : true, (inner) => body(inner, centre));
}

export function forEachCell(frame: Frame, window: Window, body: (inner: Frame, cell: Code) => void): void {
  atCentre(frame, window, (inner, centre) => {
    if (numberIn(window.radius) === 0 && window.ownCell) return body(inner, centre);
    const { base, cells, count } = listWindow(inner, window, centre);
    inner.count(js`k`, 0, count, (each, k) => body(each, each.constant(js`cell`, js`${base} + ${cells}[${k}]`)));
  });
}
