/** Functions, and how arguments find their parameters. The compiler uses the same rule where it knows the callee. */
import { COST, spend } from "./budget.ts";
import { toData } from "./data.ts";
import { raise } from "./errors.ts";
import { Dict } from "./tables.ts";
import { expected, float, Instance, toFloat, toIndex, toText, type Value } from "./values.ts";

/**
 * What is known of a value before the run. A `float` is held as a bare JavaScript number, and has to be boxed to
 * become a `Value`. `self` is the acting agent. `agents` is a new list of agents, which nothing else refers to yet.
 */
export type Kind = "any" | "float" | "int" | "bool" | "str" | "list" | "self" | "agent" | "agents" | "api";

export const CONVERSIONS = { float: toFloat, int: toIndex, str: toText, data: toData };

export interface Parameter {
  readonly name: string;
  /** When left out, it is `undefined`. So is None, where there is a `type`. */
  readonly optional: boolean;
  readonly type?: keyof typeof CONVERSIONS;
  /** Takes a list of the arguments that are left, or a dict of the named ones. */
  readonly gathers?: "positional" | "named";
}

export class Callable extends Instance {
  readonly name: string;
  readonly parameters: readonly Parameter[];
  readonly result: Kind;
  /** Takes each parameter's value in turn, converted to its type. */
  readonly run: (...values: never[]) => unknown;

  constructor(name: string, parameters: readonly Parameter[], result: Kind, run: Callable["run"]) {
    super();
    this.name = name;
    this.parameters = parameters;
    this.result = result;
    this.run = run;
  }

  get typeName(): string {
    return "function";
  }
}

/** A function that the code defines. */
export function defined(name: string, parameters: readonly Parameter[], run: Callable["run"]): Callable {
  return new Callable(name, parameters, "any", run);
}

/** Built-in functions by name. */
export type Library = ReadonlyMap<string, Callable>;

const TYPES: readonly Parameter["type"][] = ["float", "int", "str", "data"];
const RESULTS: readonly Kind[] = ["float", "int", "bool", "str", "list", "agent", "agents"];

function parameterOf(written: string): Parameter {
  const [, stars, name, optional, type] = /^(\**)(\w+)(\??)(?:: (\w+))?$/.exec(written) ?? [];
  const gathers = stars === "" ? undefined : stars === "*" ? "positional" : "named";
  return { name, optional: optional !== "", type: TYPES.find((known) => known === type), gathers };
}

/** Each key is a signature, such as `log(x: float, base?: float) -> float` or `zip(*iterables)`. */
export function library(functions: Readonly<Record<string, Callable["run"]>>): Library {
  return new Map(
    Object.entries(functions).map(([signature, run]) => {
      const [, name, written, result] = /^(\w+)\((.*)\)(?: -> (\w+))?$/.exec(signature) ?? [];
      const parameters = written === "" ? [] : written.split(", ").map(parameterOf);
      return [name, new Callable(name, parameters, RESULTS.find((known) => known === result) ?? "any", run)];
    }),
  );
}

/**
 * For each parameter, the positions of its arguments among `count`, whose last ones are named by `keywords`.
 * A string says why they do not fit.
 */
export function matchArguments(
  { name, parameters }: Pick<Callable, "name" | "parameters">,
  count: number,
  keywords: readonly string[],
): number[][] | string {
  const matched = parameters.map((): number[] => []);
  const positional = count - keywords.length;
  for (let k = 0, next = 0; k < positional; k++) {
    if (next === parameters.length || parameters[next].gathers === "named") return `${name}() got too many arguments`;
    matched[next].push(k);
    if (!parameters[next].gathers) next++;
  }
  for (const [k, keyword] of keywords.entries()) {
    const gatherer = parameters.findIndex(({ gathers }) => gathers === "named");
    const at = gatherer >= 0 ? gatherer : parameters.findIndex((each) => each.name === keyword && !each.gathers);
    if (at < 0) return `${name}() has no parameter ${keyword}`;
    if (gatherer < 0 && matched[at].length > 0) return `${name}() got two values for ${keyword}`;
    matched[at].push(positional + k);
  }
  const lacking = parameters.find(({ optional, gathers }, at) => !optional && !gathers && matched[at].length === 0);
  return lacking ? `${name}() lacks the argument ${lacking.name}` : matched;
}

/** The last values are named by `keywords`. */
export function call(callee: Value, values: readonly Value[], keywords: readonly string[] = []): Value {
  if (!(callee instanceof Callable)) expected("a function", callee);
  const { parameters } = callee;
  spend(4);
  const plain = values.length === 1 && keywords.length === 0 && parameters.length === 1;
  const given = plain && !parameters[0].type && !parameters[0].gathers ? values : arrange(callee, values, keywords);
  const result = Reflect.apply(callee.run, undefined, given);
  return callee.result === "float" ? float(result) : result;
}

function arrange(callee: Callable, values: readonly Value[], keywords: readonly string[]): unknown[] {
  spend(COST.closure);
  const matched = matchArguments(callee, values.length, keywords);
  if (typeof matched === "string") raise("TypeError", matched);
  return callee.parameters.map(({ optional, type, gathers }, at) => {
    const given = matched[at].map((k) => values[k]);
    if (gathers === "positional") return given;
    if (gathers) return given.reduce<Dict>((dict, value, k) => dict.put(keywords[k], value), new Dict());
    if (given.length === 0 || type === undefined) return given[0];
    return optional && given[0] === null ? undefined : CONVERSIONS[type](given[0]);
  });
}
