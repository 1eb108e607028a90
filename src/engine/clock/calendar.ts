import { grown } from "../memory/arrays.ts";

const NONE = 0;
const SAMPLES = 64;
/** Up to here each entry has a bucket; beyond, up to four share one, to save memory. */
const ROOMY = 65_536;
/** A far list this short goes straight into the heap, and so does a bucket that is longer. */
const FEW = 24;

/** The entries of all of a run's calendars, so that what one lets go another can use. Entry 0 ends a list. */
export class Entries {
  keys: Float64Array;
  /** For each entry its agent, then the next entry of its list. */
  fields: Int32Array;
  private used = 1;
  private spare = NONE;

  constructor(expected: number) {
    this.keys = new Float64Array(expected + 1);
    this.fields = new Int32Array(2 * expected + 2);
  }

  take(): number {
    const entry = this.spare;
    if (entry !== NONE) {
      this.spare = this.fields[2 * entry + 1];
      return entry;
    }
    if (this.used === this.keys.length) this.grow();
    return this.used++;
  }

  release(entry: number): void {
    this.fields[2 * entry + 1] = this.spare;
    this.spare = entry;
  }

  reset(): void {
    this.used = 1;
    this.spare = NONE;
  }

  private grow(): void {
    this.keys = grown(this.keys);
    this.fields = grown(this.fields, 2 * this.keys.length);
  }
}

/**
 * Agents by a finite key, least first, at O(1) an entry on average and O(log n) at worst. The least are in buckets of
 * equal width, or where those are crowded in a binary heap; the rest in one list, which is dealt out when they are gone.
 * After Tang, Goh and Thng, "Ladder queue", 2005, with one rung.
 */
export class Calendar {
  size = 0;
  /** The key that `add` takes and `take` gives. As an argument or a result it would be boxed. */
  key = Infinity;
  private readonly entries: Entries;
  private heap = new Int32Array(FEW);
  private heapSize = 0;

  /** A key's bucket is `(key - base) * scale`. Keys of those before `current` go to the heap. */
  private buckets = new Int32Array(0);
  private bucketCount = 0;
  private current = 0;
  private base = 0;
  private scale = 0;

  private far = NONE;
  private farCount = 0;
  private farLeast = Infinity;
  /** Every `sampleMask + 1`-th key of the far list, to choose the buckets' width by. */
  private readonly samples = new Float64Array(SAMPLES);
  private sampleCount = 0;
  private sampleMask = 0;

  constructor(entries: Entries) {
    this.entries = entries;
  }

  /** Gives the new size. */
  add(agent: number): number {
    const { entries } = this;
    const entry = entries.take();
    entries.keys[entry] = this.key;
    entries.fields[2 * entry] = agent;
    this.place(entry);
    return ++this.size;
  }

  /** Takes out the agent with the least key. With none left, the key is infinite. */
  take(): number {
    if (this.size === 0) {
      this.key = Infinity;
      return 0;
    }
    const { entries } = this;
    const first = this.heapSize > 0 ? this.takeFromHeap() : this.takeFromBucket();
    this.size--;
    this.key = entries.keys[first];
    entries.release(first);
    return entries.fields[2 * first];
  }

  /** Drops every entry that `keep` refuses. */
  filter(keep: (agent: number, key: number) => boolean): void {
    const { entries } = this;
    const lists = [this.far, ...this.buckets.subarray(this.current, this.bucketCount)];
    const nearest = this.heap.slice(0, this.heapSize);
    const sift = (entry: number) => {
      if (!keep(entries.fields[2 * entry], entries.keys[entry])) return entries.release(entry);
      this.size++;
      this.place(entry);
    };
    this.reset();
    nearest.forEach(sift);
    for (let entry of lists)
      while (entry !== NONE) {
        const next = entries.fields[2 * entry + 1];
        sift(entry);
        entry = next;
      }
  }

  reset(): void {
    this.size = this.heapSize = 0;
    this.layBuckets(0, 0, 0);
  }

  private place(entry: number): void {
    const { keys, fields } = this.entries;
    const position = (keys[entry] - this.base) * this.scale;
    if (position < this.current) this.pushOnHeap(entry);
    else if (position < this.bucketCount) {
      fields[2 * entry + 1] = this.buckets[position | 0];
      this.buckets[position | 0] = entry;
    } else this.putFar(entry);
  }

  private pushOnHeap(entry: number): void {
    if (this.heapSize === this.heap.length) this.heap = grown(this.heap);
    const { heap } = this;
    const { keys } = this.entries;
    const key = keys[entry];
    let at = this.heapSize++;
    for (; at > 0 && keys[heap[(at - 1) >> 1]] > key; at = (at - 1) >> 1) heap[at] = heap[(at - 1) >> 1];
    heap[at] = entry;
  }

  private putFar(entry: number): void {
    const key = this.entries.keys[entry];
    this.entries.fields[2 * entry + 1] = this.far;
    this.far = entry;
    if (key < this.farLeast) this.farLeast = key;
    if ((this.farCount++ & this.sampleMask) === 0) this.sample(entry);
  }

  private sample(entry: number): void {
    const { samples } = this;
    if (this.sampleCount === SAMPLES) {
      this.sampleCount = SAMPLES / 2;
      this.sampleMask = 2 * this.sampleMask + 1;
      for (let k = 0; k < this.sampleCount; k++) samples[k] = samples[2 * k];
    }
    samples[this.sampleCount++] = this.entries.keys[entry];
  }

  private takeFromHeap(): number {
    const { heap } = this;
    const { keys } = this.entries;
    const first = heap[0];
    const count = --this.heapSize;
    const last = heap[count];
    const key = keys[last];
    let at = 0;
    for (let child = 1; child < count; at = child, child = 2 * at + 1) {
      // heap[count] is `last`, which may stand in for a missing child.
      child += +(keys[heap[child + 1]] < keys[heap[child]]);
      if (keys[heap[child]] >= key) break;
      heap[at] = heap[child];
    }
    heap[at] = last;
    return first;
  }

  /** Looks through the first bucket that is not empty; or, if that is long, moves it to the heap. */
  private takeFromBucket(): number {
    const { buckets, bucketCount } = this;
    const { keys, fields } = this.entries;
    let { current } = this;
    while (current < bucketCount && buckets[current] === NONE) current++;
    this.current = current;
    if (current === bucketCount) return this.takeAfterDealing();
    let least = buckets[current];
    let beforeLeast = NONE;
    for (
      let before = least, length = 0, entry = fields[2 * least + 1];
      entry !== NONE;
      before = entry, entry = fields[2 * entry + 1]
    ) {
      if (++length === FEW) return this.takeAfterHeaping();
      const leads = 0 - +(keys[entry] < keys[least]);
      least ^= (least ^ entry) & leads;
      beforeLeast ^= (beforeLeast ^ before) & leads;
    }
    // Entry 0 stands in for the bucket, so that unlinking takes no branch.
    fields[1] = buckets[current];
    fields[2 * beforeLeast + 1] = fields[2 * least + 1];
    buckets[current] = fields[1];
    return least;
  }

  private takeAfterDealing(): number {
    this.deal();
    return this.heapSize > 0 ? this.takeFromHeap() : this.takeFromBucket();
  }

  private takeAfterHeaping(): number {
    const { fields } = this.entries;
    for (let entry = this.buckets[this.current++]; entry !== NONE; entry = fields[2 * entry + 1])
      this.pushOnHeap(entry);
    return this.takeFromHeap();
  }

  /** Spreads the nearer seven eighths of the far list over new buckets. */
  private deal(): void {
    const { far, farCount, farLeast, samples, sampleCount } = this;
    const { keys, fields } = this.entries;
    const reach = samples.fill(Infinity, sampleCount).sort()[(7 * sampleCount) >> 3];
    const count = Math.max(farCount >> 2, Math.min(farCount, ROOMY));
    const scale = count / (reach - farLeast);
    const spread = farCount > FEW && scale < Infinity;
    if (spread) this.layBuckets(count, farLeast, scale);
    else this.layBuckets(0, reach, 1);
    for (let entry = far, next = NONE; entry !== NONE; entry = next) {
      next = fields[2 * entry + 1];
      if (!spread && keys[entry] === reach) this.pushOnHeap(entry);
      else this.place(entry);
    }
  }

  private layBuckets(count: number, base: number, scale: number): void {
    if (count > this.buckets.length) this.buckets = new Int32Array(count);
    else this.buckets.fill(NONE, 0, count);
    this.bucketCount = count;
    this.current = 0;
    this.base = base;
    this.scale = scale;
    this.far = NONE;
    this.farCount = this.sampleCount = this.sampleMask = 0;
    this.farLeast = Infinity;
  }
}
