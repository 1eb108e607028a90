import type { Kept } from "../hybrid/kept.ts";
import { grown } from "../memory/arrays.ts";

const KEYS = 3;

/** A binary heap of entities, any of which may leave early. The least key is first, then the least rank, then ticket. */
export class Line implements Kept {
  size = 0;
  /** Key, rank and ticket, place after place. */
  private keys = new Float64Array(0);
  private entities = new Int32Array(0);
  /** Each entity's place, if it is in the line. */
  private places = new Int32Array(0);

  get first(): number {
    return this.entities[0];
  }

  /** Infinity when empty. */
  get firstKey(): number {
    return this.size > 0 ? this.keys[0] : Infinity;
  }

  has(entity: number): boolean {
    if (entity >= this.places.length) return false;
    const place = this.places[entity];
    return place < this.size && this.entities[place] === entity;
  }

  keyOf(entity: number): number {
    return this.keys[KEYS * this.places[entity]];
  }

  push(entity: number, key: number, rank: number, ticket: number): void {
    if (this.size + 1 >= this.entities.length || entity >= this.places.length) this.grow(entity);
    const place = this.size++;
    const { keys } = this;
    keys[KEYS * place] = key;
    keys[KEYS * place + 1] = rank;
    keys[KEYS * place + 2] = ticket;
    this.entities[place] = entity;
    this.places[entity] = place;
    if (place > 0) this.rise(place);
  }

  remove(entity: number): void {
    const place = this.places[entity];
    const last = --this.size;
    if (place === last) return;
    this.move(last, place);
    if (place > 0) this.rise(place);
    if (2 * place + 1 < last) this.sink(place);
  }

  /** Gives every entity a new rank. */
  rerank(rankOf: (entity: number) => number): void {
    for (let place = 0; place < this.size; place++) this.keys[KEYS * place + 1] = rankOf(this.entities[place]);
    for (let place = (this.size >> 1) - 1; place >= 0; place--) this.sink(place);
  }

  [Symbol.iterator](): Iterator<number> {
    return this.entities.subarray(0, this.size).values();
  }

  state() {
    const { size, keys, entities, places } = this;
    return { size, keys, entities, places };
  }

  private precedes(place: number, other: number): boolean {
    const { keys } = this;
    const a = KEYS * place;
    const b = KEYS * other;
    if (keys[a] !== keys[b]) return keys[a] < keys[b];
    return keys[a + 1] !== keys[b + 1] ? keys[a + 1] < keys[b + 1] : keys[a + 2] < keys[b + 2];
  }

  private move(from: number, to: number): void {
    const { keys, entities } = this;
    keys[KEYS * to] = keys[KEYS * from];
    keys[KEYS * to + 1] = keys[KEYS * from + 1];
    keys[KEYS * to + 2] = keys[KEYS * from + 2];
    entities[to] = entities[from];
    this.places[entities[to]] = to;
  }

  /** The last place is kept spare, for the entity that is on its way, here and in `sink`. */
  private rise(start: number): void {
    let place = start;
    if (!this.precedes(place, (place - 1) >> 1)) return;
    const spare = this.entities.length - 1;
    this.move(place, spare);
    for (let parent = (place - 1) >> 1; place > 0 && this.precedes(spare, parent); parent = (place - 1) >> 1) {
      this.move(parent, place);
      place = parent;
    }
    this.move(spare, place);
  }

  private sink(start: number): void {
    let place = start;
    const { size } = this;
    const spare = this.entities.length - 1;
    this.move(place, spare);
    for (let child = 2 * place + 1; child < size; child = 2 * place + 1) {
      if (child + 1 < size && this.precedes(child + 1, child)) child++;
      if (!this.precedes(child, spare)) break;
      this.move(child, place);
      place = child;
    }
    this.move(spare, place);
  }

  private grow(entity: number): void {
    if (entity >= this.places.length) this.places = grown(this.places, entity + 1);
    if (this.size + 1 < this.entities.length) return;
    this.entities = grown(this.entities);
    this.keys = grown(this.keys, KEYS * this.entities.length);
  }
}
