import type { Kept } from "./kept.ts";
import { type Value, ValueColumn } from "./values.ts";

/** Notices when any of the things that an expression reads has changed. */
export class Watch implements Kept {
  private readonly readers: readonly (() => Value)[];
  private readonly seen = new ValueColumn();

  constructor(readers: readonly (() => Value)[]) {
    this.readers = readers;
  }

  /** Whether a value differs from the one last noted. Changes nothing. */
  differs(): boolean {
    const { readers, seen } = this;
    for (let k = 0; k < readers.length; k++) if (!Object.is(readers[k](), seen.get(k))) return true;
    return false;
  }

  note(): void {
    const { readers, seen } = this;
    for (let k = 0; k < readers.length; k++) seen.set(k, readers[k]());
  }

  state() {
    return { seen: this.seen };
  }
}
