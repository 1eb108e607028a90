import { guarded } from "./data.ts";

export type DeepReadonly<Value> = Value extends (...args: never[]) => unknown
  ? Value
  : Value extends ReadonlyMap<infer Key, infer Item>
    ? ReadonlyMap<Key, DeepReadonly<Item>>
    : Value extends ReadonlySet<infer Item>
      ? ReadonlySet<DeepReadonly<Item>>
      : { readonly [Key in keyof Value]: DeepReadonly<Value[Key]> };

/** The model's settings, as properties. The model may write them; agents get a read-only view. */
export class GlobalState {
  [name: string]: unknown;

  constructor(values: object = {}) {
    // biome-ignore lint/correctness/noConstructorReturn: an action that captured this object must not be able to write it.
    return guarded(Object.assign(this, values));
  }
}
