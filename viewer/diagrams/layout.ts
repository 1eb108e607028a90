/** Lays out boxes and arrows with dagre. A box that holds others is laid out first, and then placed as one node. */
import { graphlib, layout } from "@dagrejs/dagre";
import { shorten } from "../common/format.ts";

export interface Box {
  readonly title: string;
  /** Room is made for each of these under the title, and for a figure after it. */
  readonly rows: readonly string[];
  readonly parent?: number;
  /** A point, such as the source of a flow. */
  readonly point?: boolean;
}

export interface Arrow {
  readonly from: number;
  readonly to: number;
  readonly label: string;
}

export interface Point {
  readonly x: number;
  readonly y: number;
}

/** Around its centre. */
export interface Area extends Point {
  readonly width: number;
  readonly height: number;
}

export interface Drawing {
  readonly width: number;
  readonly height: number;
  readonly boxes: readonly Area[];
  readonly arrows: readonly { readonly path: string; readonly label: Point }[];
}

export const LONGEST_LABEL = 32;
export const ROW_HEIGHT = 15;
const FIGURE = "00,000";
/** The node that stands for a holder, in arrows between it and what it holds. */
const HOLDER = "holder";
const ruler = new OffscreenCanvas(1, 1).getContext("2d");

function widthOf(text: string, font = "11px"): number {
  if (!ruler) return 0;
  ruler.font = `${font} ${getComputedStyle(document.body).fontFamily}`;
  return ruler.measureText(shorten(text, LONGEST_LABEL)).width;
}

function sizeOf({ title, rows, point }: Box): { width: number; height: number } {
  if (point) return { width: 12, height: 12 };
  const widths = rows.map((row) => widthOf(`${row} `) + widthOf(FIGURE));
  return { width: Math.max(widthOf(title, "600 12px"), ...widths) + 14, height: 26 + ROW_HEIGHT * rows.length };
}

export function draw(boxes: readonly Box[], arrows: readonly Arrow[], direction: "LR" | "TB"): Drawing {
  const areas: Area[] = [];
  const lines: { points: Point[]; label: Point }[] = [];
  const lineage = (box?: number): number[] => (box === undefined ? [] : [...lineage(boxes[box].parent), box]);

  /** Lays out what `holder` holds. `placeAt` then records it all, given its top left corner. */
  function arrange(holder?: number): { width: number; height: number; placeAt(corner: Point): void } {
    const graph = new graphlib.Graph({ multigraph: true });
    graph.setGraph({ rankdir: direction, nodesep: 20, ranksep: 24, edgesep: 14, marginx: 8, marginy: 8 });
    const members = [...boxes.keys()].flatMap((box) => {
      if (boxes[box].parent !== holder) return [];
      const own = sizeOf(boxes[box]);
      const inner = boxes.some(({ parent }) => parent === box) ? arrange(box) : undefined;
      const size = inner ? { width: Math.max(own.width, inner.width), height: own.height - 8 + inner.height } : own;
      graph.setNode(`box${box}`, size);
      return { box, inner };
    });
    const depth = lineage(holder).length;
    const edges = arrows.flatMap(({ from, to, label }, arrow) => {
      const ends = [lineage(from), lineage(to)];
      if (ends.some((end) => end[depth - 1] !== holder) || ends[0][depth] === ends[1][depth]) return [];
      const [v, w] = ends.map((end) => (end.length > depth ? `box${end[depth]}` : HOLDER));
      if (v === HOLDER || w === HOLDER) graph.setNode(HOLDER, { width: 1, height: 1 });
      const edge = { v, w, name: `arrow${arrow}` };
      const width = label ? Math.max(widthOf(label), widthOf(FIGURE)) + 2 : 18;
      graph.setEdge(edge, { width, height: label ? 28 : 14, labelpos: "c" });
      return { edge, arrow, deeper: ends.map((end) => end.length > depth + 1) };
    });
    layout(graph);

    function placeAt(corner: Point): void {
      const shift = ({ x, y }: Point) => ({ x: x + corner.x, y: y + corner.y });
      for (const { box, inner } of members) {
        const node: Area = graph.node(`box${box}`);
        const area = { width: node.width, height: node.height, ...shift(node) };
        areas[box] = area;
        inner?.placeAt({ x: area.x - inner.width / 2, y: area.y + area.height / 2 - inner.height });
      }
      for (const { edge, arrow, deeper } of edges) {
        const line: Point & { points: Point[] } = graph.edge(edge);
        const points = line.points.map(shift);
        if (deeper[0]) points.unshift(borderToward(areas[arrows[arrow].from], points[0]));
        if (deeper[1]) points.push(borderToward(areas[arrows[arrow].to], points[points.length - 1]));
        lines[arrow] = { points, label: shift(line) };
      }
    }
    return { width: graph.graph().width ?? 0, height: graph.graph().height ?? 0, placeAt };
  }

  const { width, height, placeAt } = arrange();
  placeAt({ x: 0, y: 0 });
  return {
    width,
    height,
    boxes: areas,
    arrows: lines.map(({ points, label }) => ({ path: curveThrough(points), label })),
  };
}

/** Where the line from the centre of `area` to `point` leaves it. */
function borderToward(area: Area, point: Point): Point {
  const [dx, dy] = [point.x - area.x, point.y - area.y];
  const share = Math.min(area.width / 2 / Math.abs(dx), area.height / 2 / Math.abs(dy));
  return { x: area.x + share * dx, y: area.y + share * dy };
}

function curveThrough(points: readonly Point[]): string {
  const last = points[points.length - 1];
  const bends = points.slice(1, -1).map(({ x, y }, at) => {
    const next = points[at + 2];
    return next === last ? `Q${x},${y} ${next.x},${next.y}` : `Q${x},${y} ${(x + next.x) / 2},${(y + next.y) / 2}`;
  });
  return `M${points[0].x},${points[0].y} ${bends.join(" ") || `L${last.x},${last.y}`}`;
}
