import { grown } from "../memory/arrays.ts";
import type { Kept } from "./kept.ts";

export type Value = number | boolean | string | null;

const UNSET = 0;
const NUMBER = 1;
const BOOLEAN = 2;
const TEXT = 3;
const NONE = 4;

/** A column of values of any kind, in which numbers are not boxed. */
export class ValueColumn implements Kept {
  private kinds = new Uint8Array(0);
  private numbers = new Float64Array(0);
  private texts: string[] = [];

  /** Undefined until it is set. */
  get(at: number): Value | undefined {
    const kind = at < this.kinds.length ? this.kinds[at] : UNSET;
    if (kind === NUMBER) return this.numbers[at];
    if (kind === BOOLEAN) return this.numbers[at] !== 0;
    if (kind === TEXT) return this.texts[at];
    return kind === NONE ? null : undefined;
  }

  set(at: number, value: Value | undefined): void {
    if (at >= this.kinds.length) {
      this.kinds = grown(this.kinds, at + 1);
      this.numbers = grown(this.numbers, at + 1);
    }
    if (typeof value === "number" || typeof value === "boolean") {
      this.kinds[at] = typeof value === "number" ? NUMBER : BOOLEAN;
      this.numbers[at] = Number(value);
    } else if (typeof value === "string") {
      this.kinds[at] = TEXT;
      while (this.texts.length < at) this.texts.push("");
      this.texts[at] = value;
    } else this.kinds[at] = value === null ? NONE : UNSET;
  }

  state() {
    const { kinds, numbers, texts } = this;
    return { kinds, numbers, texts };
  }
}
