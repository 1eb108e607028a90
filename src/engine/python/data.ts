/** Copies between Python's values and the plain data that `agent` and `api` take and give. */
import type { Data } from "../behaviour/payloads.ts";
import { View } from "../behaviour/view.ts";
import { ascend, descend } from "./budget.ts";
import { collect, list } from "./sequences.ts";
import { Dict } from "./tables.ts";
import { Collection, expected, fromNumber, numeric, toFloat, toText, type Value } from "./values.ts";

function copied(value: Value): Data {
  if (numeric(value) !== undefined) return toFloat(value);
  if (value instanceof View) return value;
  if (!Array.isArray(value) && !(value instanceof Collection))
    expected("numbers, strings, agents, lists or dicts", value);
  descend();
  if (!(value instanceof Dict)) return ascend(collect(value).map(toData));
  return ascend(Object.fromEntries([...value.entries()].map((entry) => [toText(entry.key), toData(entry.value)])));
}

export function toData(value: Value): Data {
  return (typeof value !== "object" && typeof value !== "bigint") || value === null ? value : copied(value);
}

export function fromData(data: Data): Value {
  if (typeof data === "number") return fromNumber(data);
  if (typeof data !== "object" || data === null || data instanceof View) return data;
  if (Array.isArray(data)) return list(data.map(fromData));
  return Object.entries(data).reduce((dict, [key, value]) => dict.put(key, fromData(value)), new Dict());
}
