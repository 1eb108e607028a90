/** Loops over the cells around one, row by row. Each is met once, however large the radius. */
import { offsetsWithin, REACH, wrappedOffsets } from "../../engine/space/lattice.ts";
import { numberIn } from "../tree/build.ts";
import type { Window } from "../tree/nodes.ts";
import { isOptional } from "../tree/types.ts";
import { type Code, js, type Operand } from "./code.ts";
import type { Frame } from "./frame.ts";
import { INT32 } from "./storage.ts";

/** A window of up to so many cells goes by a table of offsets wherever it is clear of the edges. */
const MOST_TABLED = 1024;
const MOST_UNROLLED = 48;

/** A coordinate that is less than one size outside a torus, brought inside. */
const wrapped = (at: Code, size: number) =>
  js`(${at} < 0 ? ${at} + ${size} : ${at} >= ${size} ? ${at} - ${size} : ${at})`;

/** V8 builds an array's address into machine code only if the array was made over a buffer, or is large. */
function offHeap(values: readonly number[]): Int32Array {
  return new Int32Array(Int32Array.from(values).buffer);
}

/** The offsets of a window whose radius is known, and small. */
export function offsetsOf({ ground, radius, shape, ownCell }: Omit<Window, "centre">): [number, number][] | undefined {
  const known = numberIn(radius);
  if (known === undefined || !(Math.min((2 * known + 1) * (2 * known + 1), ground.count) <= MOST_TABLED))
    return undefined;
  return offsetsWithin(ground.cells, known, shape).filter(([dx, dy]) => ownCell || dx !== 0 || dy !== 0);
}

/** Whether all of some offsets from a cell lie on the grid with no wrapping. */
function isClearOfEdges(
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

function offsetTable(frame: Frame, { ground }: Pick<Window, "ground">, offsets: readonly [number, number][]): Code {
  return frame.bind(offHeap(offsets.map(([dx, dy]) => dy * ground.cells.width + dx)), js`offsets`);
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
      const folded = (at: Code, size: number) => (torus ? wrapped(at, size) : at);
      const [left, right] = limits(js`cx`, width);
      const [top, bottom] = limits(js`cy`, height);
      inner.line(js`if (!(radius >= 0)) return 0;`);
      inner.line(js`let count = 0;`);
      inner.line(js`const rows = Math.min(Math.floor(radius), ${height}) | 0;`);
      inner.count(js`dy`, js`Math.max(0 - rows, ${top}) | 0`, js`Math.min(rows, ${bottom}) + 1`, (row, dy) => {
        row.line(js`const y = cy + ${dy}, start = ${folded(js`y`, height)} * ${width};`);
        row.line(js`const reach = Math.min(${row.bind(REACH[shape], js`reach`)}(radius, ${dy}), ${width}) | 0;`);
        row.count(js`dx`, js`Math.max(0 - reach, ${left}) | 0`, js`Math.min(reach, ${right}) + 1`, (cell, dx) => {
          cell.line(js`const x = cx + ${dx};`);
          cell.branch(ownCell || js`${dx} !== 0 || ${dy} !== 0`, (kept) =>
            kept.line(js`cells[count++] = start + ${folded(js`x`, width)};`),
          );
        });
      });
      inner.line(js`return count;`);
    }),
  );
}

/** A window's cells, in a list. */
function listWindow(frame: Frame, window: Window, centre: Code): [cells: Code, count: Code] {
  const list = frame.program.scratch(js`around`, INT32, offsetsOf(window)?.length ?? window.ground.count);
  return [
    list,
    frame.constant(js`count`, js`${lister(frame, window)}(${centre}, ${frame.value(window.radius)}, ${list})`),
  ];
}

/** The cell at offset number `k` from a centre that is near an edge; -1 off a bounded grid. */
function cellNearEdge(
  frame: Frame,
  { ground }: Window,
  centre: Code,
  offsets: readonly [number, number][],
  k: Code,
): Code {
  const { width, height, torus } = ground.cells;
  const along = (axis: number, start: Code) =>
    frame.constant(
      axis === 0 ? js`x` : js`y`,
      js`${start} + ${frame.bind(offHeap(offsets.map((offset) => offset[axis])), js`steps`)}[${k}]`,
    );
  const [x, y] = [along(0, js`(${centre} % ${width})`), along(1, js`((${centre} / ${width}) | 0)`)];
  if (torus) return js`${wrapped(y, height)} * ${width} + ${wrapped(x, width)}`;
  return js`${x} >>> 0 < ${width} && ${y} >>> 0 < ${height} ? ${y} * ${width} + ${x} : -1`;
}

/** One of a window's cells, by its position among them, which `choose` is to give from their number; -1 if it has none. */
export function chooseCell(frame: Frame, window: Window, choose: (inner: Frame, count: Operand) => Code): Code {
  const chosen = frame.variable(js`chosen`, -1);
  const offsets = offsetsOf(window);
  const byList = (inner: Frame, centre: Code) => {
    const [cells, count] = listWindow(inner, window, centre);
    inner.line(js`if (${count} > 0) ${chosen} = ${cells}[${choose(inner, count)}];`);
  };
  atCentre(frame, window, (inner, centre) => {
    if (!offsets || offsets.length === 0) return byList(inner, centre);
    const clear = isClearOfEdges(inner, window, centre, offsets);
    const byTable = (at: Frame, k: Code) =>
      at.line(js`${chosen} = ${centre} + ${offsetTable(at, window, offsets)}[${k}];`);
    if (!window.ground.cells.torus)
      return inner.branch(
        clear,
        (at) => byTable(at, choose(at, offsets.length)),
        (at) => byList(at, centre),
      );
    const k = inner.constant(js`k`, choose(inner, offsets.length));
    inner.branch(
      clear,
      (at) => byTable(at, k),
      (at) => at.line(js`${chosen} = ${cellNearEdge(at, window, centre, offsets, k)};`),
    );
  });
  return chosen;
}

/** Runs `body` with the window's centre, unless that is no cell. */
function atCentre(frame: Frame, window: Window, body: (inner: Frame, centre: Code) => void): void {
  const centre = frame.settled(window.centre, js`centre`);
  frame.branch(isOptional(window.centre.type) ? js`${centre} >= 0` : true, (inner) => body(inner, centre));
}

/** With `brief`, the body is short enough to be repeated for each cell. */
export function forEachCell(
  frame: Frame,
  window: Window,
  body: (inner: Frame, cell: Code) => void,
  brief = false,
): void {
  const { width, torus } = window.ground.cells;
  const offsets = offsetsOf(window);
  atCentre(frame, window, (inner, centre) => {
    if (numberIn(window.radius) === 0 && window.ownCell) return body(inner, centre);
    if (!offsets) {
      const [cells, count] = listWindow(inner, window, centre);
      return inner.count(js`k`, 0, count, (each, k) => body(each, each.constant(js`cell`, js`${cells}[${k}]`)));
    }
    const clear = inner.constant(js`clear`, isClearOfEdges(inner, window, centre, offsets));
    const unrolled = brief && offsets.length <= MOST_UNROLLED;
    const unroll = (at: Frame) => {
      for (const [dx, dy] of offsets) body(at, js`(${centre} + ${dy * width + dx})`);
    };
    const loop = (at: Frame) =>
      at.count(js`k`, 0, offsets.length, (each, k) => {
        const cell = each.variable(js`cell`, js`${centre} + ${offsetTable(each, window, offsets)}[${k}]`);
        each.branch(unrolled || js`!${clear}`, (edge) => {
          edge.line(js`${cell} = ${cellNearEdge(edge, window, centre, offsets, k)};`);
          if (!torus) edge.line(js`if (${cell} < 0) continue;`);
        });
        body(each, cell);
      });
    inner.branch(unrolled && clear, unroll, loop);
  });
}
