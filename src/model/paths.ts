/** Dotted paths, such as `populations.People.count`, as overrides and submodels use them. */
import { Fault } from "../problems/fault.ts";
import { limitMessage } from "../problems/limits.ts";
import { suggest } from "../problems/suggest.ts";
import { fieldOf, isObject, type JsonObject, type Key, listOf, nestsTooDeeply, shown, textOf } from "./json.ts";
import type { Origins } from "./origins.ts";
import type { Schema } from "./schema/fields.ts";
import { modelSchema } from "./schema/model.ts";
import { childSchema, definitionOf, schemaFor, shapeOf } from "./schema/structure.ts";

/** The keys of an agent type that hold code. */
export const CODE_KEYS: readonly string[] = ["python", "module"];

function badPath(message: string, hint: string): Fault {
  return new Fault(message, hint, "E_SCENARIO_OVERRIDE");
}

function itemName(item: unknown): string | undefined {
  const [name, source, target] = ["name", "source", "target"].map((key) => fieldOf(item, key));
  if (typeof name === "string") return name;
  return typeof source === "string" && typeof target === "string" ? `${source}->${target}` : undefined;
}

/** The keys that a dictionary may gain. Anything else would be a misspelling that changes nothing. */
function newKeys(document: JsonObject, parent: unknown, key: Key | undefined, rest: string): string[] {
  if (key === "dist_params" || key === "colors" || key === "init") return [rest];
  if (key !== "arguments") return [];
  const definition = fieldOf(document.submodels, textOf(parent, "definition"));
  return listOf(fieldOf(definition, "parameters")).flatMap((parameter) => itemName(parameter) ?? []);
}

function namesInList(list: readonly unknown[], rest: string): Map<string, Key> {
  const names = new Map<string, Key>();
  for (const [index, item] of list.entries()) {
    const name = itemName(item);
    if (name !== undefined && !names.has(name)) names.set(name, index);
  }
  const [head] = rest.split(".");
  if (!names.has(head) && /^\d+$/.test(head) && Number(head) < list.length) names.set(head, Number(head));
  return names;
}

/** Names may hold dots, so the longest that fits wins. */
function longestMatch(names: Iterable<string>, rest: string): string | undefined {
  return [...names].filter((name) => `${rest}.`.startsWith(`${name}.`)).sort((a, b) => b.length - a.length)[0];
}

/** The keys that lead to `path`. Only the last, and objects that have a default, may be absent. */
export function resolvePath(document: JsonObject, path: string): Key[] {
  const keys: Key[] = [];
  let parent: unknown;
  let value: unknown = document;
  let field: Schema | undefined = modelSchema;
  for (let rest = path; ; ) {
    const definition = field && definitionOf(field);
    if (definition !== undefined && "defaultValue" in definition) value ??= definition.defaultValue;
    const passed = shown(path.slice(0, path.length - rest.length - 1));
    if (typeof value !== "object" || value === null) {
      throw badPath(`${passed} has no parts in this model.`, `Set ${passed} as a whole.`);
    }
    const schema: Schema | undefined = field && schemaFor(field, value);
    const known: string[] = [
      ...Object.keys(schema ? shapeOf(schema) : {}),
      ...newKeys(document, parent, keys.at(-1), rest),
    ];
    const names: Map<string, Key> = Array.isArray(value)
      ? namesInList(value, rest)
      : new Map([...Object.keys(value), ...known].map((key) => [key, key]));
    const name = longestMatch(names.keys(), rest);
    const key: Key | undefined = name === undefined ? undefined : names.get(name);
    if (name === undefined || key === undefined) {
      const [head] = rest.split(".");
      const where = keys.length === 0 ? "The model" : passed;
      const choices = keys.length === 0 ? [...Object.keys(Object(document.parameters)), ...names.keys()] : names.keys();
      const unnamed = Array.isArray(value) && value.length > 0 && names.size === 0;
      const hint = unnamed ? `Give a position, from 0 to ${listOf(value).length - 1}.` : suggest(head, choices);
      throw badPath(`${where} has no ${shown(head)}.`, hint);
    }
    keys.push(key);
    if (name.length === rest.length) return keys;
    rest = rest.slice(name.length + 1);
    [parent, value, field] = [value, fieldOf(value, key), schema && childSchema(schema, key)];
  }
}

/** A copy of `container` with `value` at `keys`. What is off the path is shared. */
function replaced(container: unknown, keys: readonly Key[], value: unknown, origins: Origins, path?: string): object {
  const [key, ...rest] = keys;
  const item = rest.length === 0 ? value : replaced(fieldOf(container, key), rest, value, origins, path);
  const before: object = Object(container);
  const copy = Array.isArray(before) ? before.with(Number(key), item) : { ...before, [key]: item };
  origins.mark(copy, origins.get(before));
  if (rest.length === 0 && path !== undefined) origins.markMoved(copy, key, path);
  return copy;
}

function mentionsCode(value: unknown): boolean {
  if (Array.isArray(value)) return value.some(mentionsCode);
  if (!isObject(value)) return false;
  return Object.entries(value).some(
    ([key, item]) => (CODE_KEYS.includes(key) && typeof item === "string") || mentionsCode(item),
  );
}

/** Each piece of code, with the type that has it. */
function codeOf(document: unknown): unknown[] {
  return listOf(fieldOf(document, "agent_types")).flatMap((type) =>
    CODE_KEYS.flatMap((key) => (fieldOf(type, key) === undefined ? [] : [key, fieldOf(type, key)])),
  );
}

/** The document with `value` at `keys`, unless that would bring or change code. `writtenAt` is the value's path. */
export function withValue(
  document: JsonObject,
  keys: readonly Key[],
  value: unknown,
  origins: Origins,
  writtenAt?: string,
): JsonObject {
  if (nestsTooDeeply(value)) throw new Fault(limitMessage("nesting"), "Give a flatter value.", "E_LIMIT");
  const changed = replaced(document, keys, value, origins, writtenAt);
  const [before, after] = [codeOf(document), codeOf(changed)];
  const sameCode = before.length === after.length && before.every((piece, index) => piece === after[index]);
  if (!isObject(changed) || !sameCode || mentionsCode({ [keys[keys.length - 1]]: value })) {
    throw badPath("An override may not bring or change python or module.", "Edit the model file instead.");
  }
  return changed;
}
