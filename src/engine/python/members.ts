/** Everything that may follow a dot. A name is looked up here, never on a JavaScript object. */
import { Api } from "../behaviour/api.ts";
import { View } from "../behaviour/view.ts";
import { AGENT_METHODS, AGENT_PROPERTIES, API_METHODS, API_PROPERTIES } from "./agent-methods.ts";
import { COST, spend } from "./budget.ts";
import { Callable, call, type Kind, type Library } from "./calls.ts";
import { DICT_METHODS, LIST_METHODS, SET_METHODS, TUPLE_METHODS } from "./container-methods.ts";
import { raise } from "./errors.ts";
import { Tuple } from "./sequences.ts";
import { STRING_METHODS } from "./string-methods.ts";
import { Dict, ValueSet } from "./tables.ts";
import { typeName, type Value } from "./values.ts";

/** A type with members. Each takes the object as its first parameter. */
export interface Owner {
  readonly name: string;
  /** The kinds that are known to be of this type. */
  readonly kinds?: readonly Kind[];
  readonly owns: (value: Value) => boolean;
  readonly methods: Library;
  readonly properties?: Library;
}

export const OWNERS: readonly Owner[] = [
  {
    name: "agent",
    kinds: ["agent", "self"],
    owns: (value) => value instanceof View,
    methods: AGENT_METHODS,
    properties: AGENT_PROPERTIES,
  },
  {
    name: "api",
    kinds: ["api"],
    owns: (value) => value instanceof Api,
    methods: API_METHODS,
    properties: API_PROPERTIES,
  },
  { name: "list", kinds: ["list", "agents"], owns: Array.isArray, methods: LIST_METHODS },
  { name: "dict", owns: (value) => value instanceof Dict, methods: DICT_METHODS },
  { name: "set", owns: (value) => value instanceof ValueSet, methods: SET_METHODS },
  { name: "str", kinds: ["str"], owns: (value) => typeof value === "string", methods: STRING_METHODS },
  { name: "tuple", owns: (value) => value instanceof Tuple, methods: TUPLE_METHODS },
];

/** A property's value, or a method bound to its object. */
export function member(object: Value, name: string): Value {
  const owner = OWNERS.find(({ owns }) => owns(object));
  const property = owner?.properties?.get(name);
  if (property) return call(property, [object]);
  const method = owner?.methods.get(name) ?? raise("AttributeError", `${typeName(object)} has no ${name}`);
  spend(2 * COST.closure);
  const run = (...values: unknown[]) => Reflect.apply(method.run, undefined, [object, ...values]);
  return new Callable(name, method.parameters.slice(1), method.result, run);
}
