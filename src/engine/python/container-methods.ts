/** The methods of lists, tuples, dicts and sets. */
import { grow } from "./budget.ts";
import { sorted, updateDict } from "./builtins.ts";
import { library } from "./calls.ts";
import { matches, order } from "./compare.ts";
import { raise } from "./errors.ts";
import { missingKey, positionIn, positions, removeAt, setSlice } from "./items.ts";
import { and, extend, merge, or, subtract } from "./operators.ts";
import { append, collect, iterate, type Tuple, tuple } from "./sequences.ts";
import { Dict, DictView, ValueSet } from "./tables.ts";
import { repr } from "./text.ts";
import type { Value } from "./values.ts";

function count(items: readonly Value[], value: Value): number {
  return items.filter((item) => matches(item, value)).length;
}

function index(items: readonly Value[], value: Value, from: Value = null, to: Value = null): number {
  const { start, stop } = positions(items.length, from, to, null);
  for (let k = start; k < stop; k++) if (matches(items[k], value)) return k;
  return raise("ValueError", `${repr(value).slice(0, 200)} is not among the items`, "Test with in first.");
}

function insert(items: Value[], at: number, value: Value): null {
  grow(items.length + 1, 2 + (items.length >> 4));
  items.splice(at, 0, value);
  return null;
}

/** A method that changes its object gives None. */
function none(_: unknown): null {
  return null;
}

export const LIST_METHODS = library({
  "append(self, item)": append,
  "clear(self)": (items: Value[]) => none(items.splice(0)),
  "copy(self) -> list": collect,
  "count(self, item) -> int": count,
  "extend(self, iterable)": extend,
  "index(self, item, start?, stop?) -> int": index,
  "insert(self, index: int, item)": insert,
  "pop(self, index?)": (items: Value[], at: Value = -1) => removeAt(items, positionIn(items.length, at)),
  "remove(self, item)": (items: Value[], value: Value) => none(removeAt(items, index(items, value))),
  "reverse(self)": (items: Value[]) => none(grow(items.reverse().length)),
  "sort(self, key?, reverse?)": (items: Value[], key?: Value, reverse?: Value) =>
    none(setSlice(sorted(items, key, reverse), items, null, null, null)),
});

export const TUPLE_METHODS = library({
  "count(self, item) -> int": ({ items }: Tuple, value: Value) => count(items, value),
  "index(self, item, start?, stop?) -> int": ({ items }: Tuple, value: Value, from?: Value, to?: Value) =>
    index(items, value, from, to),
});

function get(dict: Dict, key: Value, otherwise: Value = null): Value {
  const found = dict.find(key);
  return found === undefined ? otherwise : found;
}

function pop(dict: Dict, key: Value, otherwise?: Value): Value {
  const value = get(dict, key, otherwise);
  return dict.delete(key) || otherwise !== undefined ? value : missingKey(key);
}

function popLast(dict: Dict): Value {
  const key = collect(dict).pop();
  return key === undefined ? raise("KeyError", "the dict is empty") : tuple([key, pop(dict, key)]);
}

export const DICT_METHODS = library({
  "clear(self)": (dict: Dict) => dict.clear(),
  "copy(self)": (dict: Dict) => merge(new Dict(), dict),
  "get(self, key, default?)": get,
  "items(self)": (dict: Dict) => new DictView(dict, "items"),
  "keys(self)": (dict: Dict) => new DictView(dict, "keys"),
  "pop(self, key, default?)": pop,
  "popitem(self)": popLast,
  "setdefault(self, key, default?)": (dict: Dict, key: Value, otherwise?: Value) =>
    get(dict.put(key, get(dict, key, otherwise)), key),
  "update(self, source?, **named)": (dict: Dict, source: Value | undefined, named: Dict) =>
    none(updateDict(dict, source, named)),
  "values(self)": (dict: Dict) => new DictView(dict, "values"),
});

function setOf(iterable: Value): ValueSet {
  return ValueSet.of(iterate(iterable));
}

export const SET_METHODS = library({
  "add(self, item)": (set: ValueSet, item: Value) => none(set.put(item, null)),
  "clear(self)": (set: ValueSet) => set.clear(),
  "copy(self)": setOf,
  "difference(self, other)": (set: ValueSet, other: Value) => subtract(set, setOf(other)),
  "discard(self, item)": (set: ValueSet, item: Value) => none(set.delete(item)),
  "intersection(self, other)": (set: ValueSet, other: Value) => and(set, setOf(other)),
  "issubset(self, other) -> bool": (set: ValueSet, other: Value) => order(set, setOf(other)) <= 0,
  "issuperset(self, other) -> bool": (set: ValueSet, other: Value) => order(set, setOf(other)) >= 0,
  "remove(self, item)": (set: ValueSet, item: Value) => (set.delete(item) ? null : missingKey(item)),
  "union(self, other)": (set: ValueSet, other: Value) => or(set, setOf(other)),
  "update(self, other)": (set: ValueSet, other: Value) => none(merge(set, setOf(other))),
});
