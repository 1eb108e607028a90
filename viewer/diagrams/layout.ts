/** Lays out boxes and arrows with dagre. */
import { graphlib, layout } from "@dagrejs/dagre";
import { shorten } from "../common/format.ts";

export interface Box {
  readonly title: string;
  /** Room is made for each of these under the title, and for a figure after it. */
  readonly rows: readonly string[];
  /** A box that holds others. */
  readonly parent?: number;
  /** Where the arrows of a box that holds others are attached: dagre cannot attach them to it. */
  readonly anchor?: number;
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
const ruler = new OffscreenCanvas(1, 1).getContext("2d");

function widthOf(text: string, font: string): number {
  if (!ruler) return 0;
  ruler.font = `${font} ${getComputedStyle(document.body).fontFamily}`;
  return ruler.measureText(text).width;
}

export function draw(boxes: readonly Box[], arrows: readonly Arrow[], direction: "LR" | "TB"): Drawing {
  const graph = new graphlib.Graph({ compound: true, multigraph: true });
  const nested = boxes.some(({ parent }) => parent !== undefined);
  graph.setGraph({
    rankdir: direction,
    nodesep: nested ? 34 : 20,
    ranksep: nested ? 40 : 24,
    edgesep: 14,
    marginx: 6,
    marginy: 6,
  });
  boxes.forEach(({ title, rows, point }, box) => {
    const widths = rows.map((row) => widthOf(`${shorten(row, LONGEST_LABEL)} ${FIGURE}`, "11px"));
    const width = Math.max(widthOf(shorten(title, LONGEST_LABEL), "600 12px"), ...widths) + 14;
    graph.setNode(`box${box}`, point ? { width: 12, height: 12 } : { width, height: 26 + ROW_HEIGHT * rows.length });
  });
  boxes.forEach(({ parent }, box) => {
    if (parent !== undefined) graph.setParent(`box${box}`, `box${parent}`);
  });
  const edges = arrows.map(({ from, to, label }, arrow) => {
    const edge = { v: `box${boxes[from].anchor ?? from}`, w: `box${boxes[to].anchor ?? to}`, name: `arrow${arrow}` };
    const width = Math.max(widthOf(shorten(label, LONGEST_LABEL), "11px"), widthOf(FIGURE, "11px")) + 2;
    graph.setEdge(edge, { width, height: label ? 28 : 14, labelpos: "c" });
    return edge;
  });
  layout(graph);
  const areas = boxes.map((_, box): Area => graph.node(`box${box}`));
  return {
    width: graph.graph().width ?? 0,
    height: graph.graph().height ?? 0,
    boxes: areas,
    arrows: edges.map((edge, arrow) => {
      const { points, x, y } = graph.edge(edge);
      const { from, to } = arrows[arrow];
      const leaving = boxes[from].anchor === undefined ? points : outside(points, areas[from]);
      const whole = boxes[to].anchor === undefined ? leaving : outside(leaving.toReversed(), areas[to]).toReversed();
      return { path: curveThrough(whole), label: { x, y } };
    }),
  };
}

/** Cuts off the start of a line, up to where it leaves `area`. */
function outside(points: readonly Point[], area: Area): readonly Point[] {
  const reach = ({ x, y }: Point) => [(2 * (x - area.x)) / area.width, (2 * (y - area.y)) / area.height];
  const first = points.findIndex((point) => reach(point).some((part) => Math.abs(part) > 1));
  if (first < 1) return points;
  const [inner, outer] = [points[first - 1], points[first]];
  const [from, to] = [reach(inner), reach(outer)];
  const share = Math.min(
    ...to.map((end, axis) => (Math.abs(end) > 1 ? (Math.sign(end) - from[axis]) / (end - from[axis]) : 1)),
  );
  return [
    { x: inner.x + share * (outer.x - inner.x), y: inner.y + share * (outer.y - inner.y) },
    ...points.slice(first),
  ];
}

function curveThrough(points: readonly Point[]): string {
  const last = points[points.length - 1];
  const bends = points.slice(1, -1).map(({ x, y }, at) => {
    const next = points[at + 2];
    return next === last ? `Q${x},${y} ${next.x},${next.y}` : `Q${x},${y} ${(x + next.x) / 2},${(y + next.y) / 2}`;
  });
  return `M${points[0].x},${points[0].y} ${bends.join(" ") || `L${last.x},${last.y}`}`;
}
