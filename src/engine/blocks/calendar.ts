import type { Kept } from "../hybrid/kept.ts";
import { Line } from "./line.ts";

const NEAR = 8;

/**
 * When entities are next due; equal times leave in the order in which they came. The few earliest stand in a sorted
 * list, which is all that a small chart needs, and spares a large one the heap for what is due in the same instant.
 */
export class Calendar implements Kept {
  /** The earliest is last, at `near`. Place 0 has the time of the heap's first, and none in the list is later. */
  private times = new Float64Array(NEAR + 1).fill(Infinity);
  private entities = new Int32Array(NEAR + 1);
  private near = 0;
  private readonly far = new Line();
  /** One that joins the heap's end counts up; one that the list pushes out precedes all there, and counts down. */
  private tickets = 0;

  /** Infinity when empty. */
  get nextTime(): number {
    return this.times[this.near];
  }

  add(entity: number, time: number): void {
    const { times, entities } = this;
    if ((time >= times[0] || this.near === NEAR) && !this.spill(entity, time)) return;
    let place = ++this.near;
    for (; times[place - 1] <= time; place--) {
      times[place] = times[place - 1];
      entities[place] = entities[place - 1];
    }
    times[place] = time;
    entities[place] = entity;
  }

  /** Takes out the earliest. */
  pop(): number {
    return this.near > 0 ? this.entities[this.near--] : this.removeFar(this.far.first);
  }

  /** Takes the entity out, if it is there. */
  cancel(entity: number): void {
    const place = this.entities.lastIndexOf(entity, this.near);
    if (place > 0) this.close(place);
    else if (this.far.has(entity)) this.removeFar(entity);
  }

  state() {
    const { times, entities, near, far, tickets } = this;
    return { times, entities, near, far, tickets };
  }

  /** Puts into the heap either the entity or, and then it says so, the latest in the list. */
  private spill(entity: number, time: number): boolean {
    const { times, entities, far } = this;
    const displaces = this.near === NEAR && time < times[1];
    if (displaces) {
      far.push(entities[1], times[1], -++this.tickets);
      this.close(1);
    } else far.push(entity, time, ++this.tickets);
    times[0] = far.firstKey;
    return displaces;
  }

  private close(place: number): void {
    const { times, entities } = this;
    for (let k = place; k < this.near; k++) {
      times[k] = times[k + 1];
      entities[k] = entities[k + 1];
    }
    this.near--;
  }

  private removeFar(entity: number): number {
    this.far.remove(entity);
    this.times[0] = this.far.firstKey;
    return entity;
  }
}
