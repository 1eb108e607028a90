import { grown } from "../../engine/memory/arrays.ts";
import { inOrder } from "../threads/blocks.ts";
import { type Audience, openCursors } from "./audience.ts";
import { DOUBLE, EMPTY, INTEGER, type Kind, type Kinds, NO_MAIL } from "./kinds.ts";
import type { Mailbag } from "./lane.ts";
import { DoubleMessage, EmptyMessage, IntegerMessage, type Message } from "./message.ts";
import { type Parcels, unpack } from "./parcels.ts";

/**
 * The previous phase's mail for this thread's agents. Either the rows are sorted by recipient, or there is one row for
 * each sender's slot, which recipients reach through `sources`. A message becomes an object only when it is read.
 */
export class Inbox {
  parcels: readonly Parcels[] = [];
  /** No slot from here on has mail. */
  slots = 0;
  private offsets: Int32Array = new Int32Array(0);
  private sources: Int32Array | undefined = undefined;
  private words = new Int32Array(0);
  private values = new Float64Array(0);
  private sortedOffsets = new Int32Array(0);
  private readonly kinds: Kinds;
  private readonly ids: readonly string[];

  constructor(kinds: Kinds, ids: readonly string[]) {
    this.kinds = kinds;
    this.ids = ids;
  }

  /** A counting sort. `codes` translates each thread's kinds into this one's. */
  sort(bags: readonly Mailbag[], codes: readonly (readonly number[])[]): void {
    const slots = this.ids.length;
    if (this.sortedOffsets.length < slots + 2) this.sortedOffsets = grown(this.sortedOffsets, slots + 2);
    const offsets = this.sortedOffsets.fill(0, 0, slots + 2);
    for (const bag of bags) tally(bag, offsets);
    openCursors(offsets, slots);
    this.makeRoom(offsets[slots + 1]);
    inOrder(bags, (bag, from, to, rank) => this.scatter(bag, from, to, codes[rank], offsets));
    [this.slots, this.offsets, this.sources] = [slots, offsets, undefined];
  }

  /** Each broadcast is stored once, for its audience to read. */
  display(
    bags: readonly Mailbag[],
    codes: readonly (readonly number[])[],
    { offsets, sources, slots }: Audience,
  ): void {
    this.makeRoom(slots);
    const { words, values } = this;
    words.fill(NO_MAIL, 0, 4 * slots);
    for (const [rank, bag] of bags.entries()) {
      const translation = codes[rank];
      for (let from = 0; from < bag.count; from++) {
        const sender = bag.words[4 * from];
        words[4 * sender] = sender;
        words[4 * sender + 1] = translation[bag.words[4 * from + 1]];
        values[2 * sender + 1] = bag.values[2 * from + 1];
      }
    }
    [this.slots, this.offsets, this.sources] = [slots, offsets, sources];
  }

  count(slot: number, { accepts }: Kind): number {
    if (slot >= this.slots) return 0;
    const { sources, words } = this;
    let count = 0;
    for (let k = this.offsets[slot], end = this.offsets[slot + 1]; k < end; k++) {
      count += accepts[words[4 * (sources === undefined ? k : sources[k]) + 1]];
    }
    return count;
  }

  read(slot: number, wanted: Kind): Message[] {
    const count = this.count(slot, wanted);
    const messages = new Array<Message>(count);
    if (count === 0) return messages;
    const { sources, words, values, ids } = this;
    const { accepts } = wanted;
    for (let k = this.offsets[slot], opened = 0; opened < count; k++) {
      const row = sources === undefined ? k : sources[k];
      const code = words[4 * row + 1];
      if (accepts[code] === 0) continue;
      const senderId = ids[words[4 * row]];
      const value = values[2 * row + 1];
      if (code === DOUBLE) messages[opened++] = new DoubleMessage(senderId, value);
      else if (code === EMPTY) messages[opened++] = new EmptyMessage(senderId);
      else if (code === INTEGER) messages[opened++] = new IntegerMessage(senderId, value);
      else messages[opened++] = unpack(this.kinds.layout(this.kinds.all[code]), senderId, value, this.parcels);
    }
    return messages;
  }

  private makeRoom(rows: number): void {
    if (4 * rows <= this.words.length) return;
    this.words = new Int32Array(4 * Math.ceil(1.5 * rows));
    this.values = new Float64Array(this.words.buffer);
  }

  private scatter(bag: Mailbag, from: number, to: number, translation: readonly number[], cursors: Int32Array): void {
    const { targets, words: sentWords, values: sentValues } = bag;
    const { words, values } = this;
    for (let k = from; k < to; k++) {
      const row = cursors[targets[k] + 1]++;
      words[4 * row] = sentWords[4 * k];
      words[4 * row + 1] = translation[sentWords[4 * k + 1]];
      values[2 * row + 1] = sentValues[2 * k + 1];
    }
  }
}

function tally({ count, targets }: Mailbag, offsets: Int32Array): void {
  for (let k = 0; k < count; k++) offsets[targets[k] + 2]++;
}
