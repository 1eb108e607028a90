/**
 * Agents are dealt to threads in blocks, by order of creation, and stay with their thread for life. What a phase
 * produces is marked block by block, so that it can be put back in the order that one thread would have made it.
 */
const BLOCK_AGENTS = 256;
const BLOCKS_AN_ACTION = 2 ** 36;

export function blockOf(serial: number): number {
  return Math.floor(serial / BLOCK_AGENTS);
}

export function firstSerialOf(block: number): number {
  return block * BLOCK_AGENTS;
}

/** A block's place in a phase. */
export function placeOf(action: number, block: number): number {
  return action * BLOCKS_AN_ACTION + block;
}

/** Pairs: a block's place, and how many items had been produced when it ended. */
export type Marks = number[];

export function mark(marks: Marks, place: number, count: number): void {
  if (count > (marks.at(-1) ?? 0)) marks.push(place, count);
}

/** Visits the threads' runs of items in order of place. */
export function inOrder<Part extends { readonly marks: Marks }>(
  parts: readonly Part[],
  visit: (part: Part, from: number, to: number, rank: number) => void,
): void {
  const next = parts.map(() => 0);
  for (;;) {
    let first = -1;
    for (let rank = 0, least = Infinity; rank < parts.length; rank++) {
      const { marks } = parts[rank];
      if (next[rank] < marks.length && marks[next[rank]] < least) {
        first = rank;
        least = marks[next[rank]];
      }
    }
    if (first < 0) return;
    const { marks } = parts[first];
    const at = next[first];
    next[first] += 2;
    visit(parts[first], at === 0 ? 0 : marks[at - 1], marks[at + 1], first);
  }
}

/** What one thread's agents produced in a phase. */
export interface Journal<Item> {
  readonly items: Item[];
  readonly marks: Marks;
}

export function merged<Item>(journals: readonly Journal<Item>[]): Item[] {
  if (journals.length === 1) return journals[0].items;
  const all: Item[] = [];
  inOrder(journals, ({ items }, from, to) => {
    for (let k = from; k < to; k++) all.push(items[k]);
  });
  return all;
}
