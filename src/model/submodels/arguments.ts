import { parseExpression } from "../../language/parser.ts";
import { suggest } from "../../problems/suggest.ts";
import type { Checker } from "../checker.ts";
import { evaluateConstant } from "../constant.ts";
import { fieldOf, shown } from "../json.ts";
import type { Scope } from "../origins.ts";
import { choices } from "../schema/expectation.ts";
import type { InstanceDocument, SubmodelDocument } from "../schema/submodels.ts";
import { substitute } from "./substitute.ts";

type Declared = SubmodelDocument["parameters"][number];

const TEXT_TYPES = ["name", "choice", "string"];

/** Text is an expression over a scope's arguments; any other value is itself. Undefined if it fails. */
export function evaluateOnce(checker: Checker, value: unknown, path: string, scope: Scope | undefined): unknown {
  if (typeof value !== "string") return value;
  const evaluate = () => evaluateConstant(scope ? substitute(parseExpression(value), scope) : parseExpression(value));
  return checker.attempt(path, evaluate, "E_SUBMODEL");
}

/** What `value` fails to be, if anything. */
function unmet({ type, min, max, choices: allowed = [] }: Declared, value: unknown): string | undefined {
  if (type === "int" && !Number.isInteger(value)) return "a whole number";
  if (type === "number" && !Number.isFinite(value)) return "a number";
  if (min !== undefined && !(typeof value === "number" && value >= min)) return `at least ${min}`;
  if (max !== undefined && !(typeof value === "number" && value <= max)) return `at most ${max}`;
  return allowed.length > 0 && !allowed.includes(value) ? choices(allowed) : undefined;
}

/** An instance's arguments over its definition's defaults. The first read the enclosing instance; the second, this. */
export function scopeOf(
  checker: Checker,
  { name, params }: InstanceDocument,
  definition: SubmodelDocument,
  outer: Scope | undefined,
): Scope {
  const declared = checker.named(definition.parameters, "E_SUBMODEL", "parameter");
  for (const key of Object.keys(params.arguments)) {
    if (declared.has(key)) continue;
    const message = `The submodel ${shown(params.definition)} has no parameter ${shown(key)}.`;
    checker.report("E_SUBMODEL", checker.pathOf(params.arguments, key), message, suggest(key, declared.keys()));
  }

  const values = new Map<string, { value: unknown; path: string }>();
  const scope = { prefix: `${outer?.prefix ?? ""}${name}/`, arguments: values };
  for (const [key, parameter] of declared) {
    const given = fieldOf(params.arguments, key) ?? undefined;
    const written = given ?? parameter.default;
    const path = given === undefined ? checker.pathOf(parameter, "default") : checker.pathOf(params.arguments, key);
    if (written === undefined) {
      const message = `The instance ${shown(name)} needs the argument ${shown(key)}.`;
      checker.report("E_SUBMODEL", checker.pathOf(params), message, "Add it to arguments, or give it a default.");
    }
    const isText = TEXT_TYPES.includes(parameter.type ?? "");
    const value = isText ? written : evaluateOnce(checker, written, path, given === undefined ? scope : outer);
    const wanted = value === undefined ? undefined : unmet(parameter, value);
    if (wanted !== undefined) {
      const message = `The argument ${shown(key)} must be ${wanted}, but is ${shown(value)}.`;
      checker.report("E_SUBMODEL", path, message, parameter.description ?? `Give ${wanted}.`);
    }
    values.set(key, { value: wanted === undefined ? value : undefined, path });
  }
  return scope;
}
