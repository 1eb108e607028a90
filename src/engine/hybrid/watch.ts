import { areEqual, type Value } from "../values/dynamic.ts";

/**
 * Notices when any of the things that an expression reads has changed. A checkpoint need not hold it: once an instant
 * has settled, it has noted all that matters.
 */
export class Watch {
  private readonly readers: readonly (() => Value)[];
  private readonly seen: Value[];

  constructor(readers: readonly (() => Value)[]) {
    this.readers = readers;
    this.seen = readers.map(() => null);
  }

  /** Whether a value differs from the one last noted. Changes nothing. */
  differs(): boolean {
    const { readers, seen } = this;
    for (let k = 0; k < readers.length; k++) {
      const value = readers[k]();
      if (!Object.is(value, seen[k]) && !areEqual(value, seen[k])) return true;
    }
    return false;
  }

  note(): void {
    const { readers, seen } = this;
    for (let k = 0; k < readers.length; k++) seen[k] = readers[k]();
  }
}
