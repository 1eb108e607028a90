/**
 * A quick first layout of a network of any size: pivot MDS (Brandes and Pich, "Eigensolver methods for progressive
 * multidimensional scaling of large data", 2006). It keeps the large-scale shape, which forces alone would tangle.
 */

const PIVOTS = 24;
const ITERATIONS = 60;

/** `ends` holds each link's two nodes in turn. Returns the nodes' x and y, on no particular scale. */
export function pivotLayout(count: number, ends: readonly number[]): [x: Float64Array, y: Float64Array] {
  const columns = pivotDistances(count, ends).map((hops) => {
    const squares = hops.map((each) => each * each);
    const mean = squares.reduce((sum, each) => sum + each, 0) / count;
    return squares.map((each) => each - mean);
  });
  for (let node = 0; node < count; node++) {
    const mean = columns.reduce((sum, column) => sum + column[node], 0) / columns.length;
    for (const column of columns) column[node] -= mean;
  }
  const products = columns.map((one) => columns.map((other) => dot(one, other)));
  const first = leadingAxis(products);
  const project = (axis: number[]) =>
    Float64Array.from({ length: count }, (_, node) =>
      axis.reduce((sum, part, at) => sum + part * columns[at][node], 0),
    );
  return [project(first), project(leadingAxis(products, first))];
}

/** Hops from each pivot, every pivot being as far as can be from those before it. */
function pivotDistances(count: number, ends: readonly number[]): Float64Array[] {
  const neighbours = Array.from({ length: count }, (): number[] => []);
  for (let end = 0; end < ends.length; end++) neighbours[ends[end]].push(ends[end ^ 1]);
  const nearest = new Float64Array(count).fill(Infinity);
  let pivot = neighbours.reduce((best, list, node) => (list.length > neighbours[best].length ? node : best), 0);
  return Array.from({ length: Math.min(PIVOTS, count) }, () => {
    const hops = new Float64Array(count).fill(-1);
    hops[pivot] = 0;
    const reached = [pivot];
    for (const node of reached) {
      for (const next of neighbours[node]) {
        if (hops[next] >= 0) continue;
        hops[next] = hops[node] + 1;
        reached.push(next);
      }
    }
    for (const node of reached) nearest[node] = Math.min(nearest[node], hops[node]);
    pivot = reached.reduce((best, node) => (nearest[node] > nearest[best] ? node : best));
    const beyond = hops[reached[reached.length - 1]] + 1;
    return hops.map((each) => (each < 0 ? beyond : each));
  });
}

/** By power iteration, at right angles to `other`. */
function leadingAxis(matrix: number[][], other?: number[]): number[] {
  let axis = matrix.map((_, at) => Math.sin((other ? 2 : 1) * (at + 1)));
  for (let iteration = 0; iteration < ITERATIONS; iteration++) {
    const next = matrix.map((row) => dot(row, axis));
    const shared = other ? dot(next, other) : 0;
    const own = next.map((part, at) => part - shared * (other?.[at] ?? 0));
    const length = Math.hypot(...own) || 1;
    axis = own.map((part) => part / length);
  }
  return axis;
}

function dot(one: ArrayLike<number>, other: ArrayLike<number>): number {
  let sum = 0;
  for (let at = 0; at < one.length; at++) sum += one[at] * other[at];
  return sum;
}
