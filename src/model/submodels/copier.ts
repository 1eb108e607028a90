import { enforceLimit } from "../../problems/limits.ts";
import { suggest } from "../../problems/suggest.ts";
import type { Checker } from "../checker.ts";
import { fieldOf, isObject, type Key, pointer, shown, sizeOf, textOf } from "../json.ts";
import type { Scope } from "../origins.ts";
import { CODE_KEYS } from "../paths.ts";
import { isScopedName, scopedName } from "./substitute.ts";

const QUOTED_NAME = /"\$([^"\n]+)"|'\$([^'\n]+)'/g;

/** Shared by all instances of a model. */
export interface Budget {
  copied: number;
}

export function limitCopied(values: number): void {
  enforceLimit("submodelValues", values, "Use fewer instances, or one large population in place of many.");
}

/** Adds to `names` each `$name` that is written in `value`. */
export function noteMentions(value: unknown, names: Set<string>): void {
  if (typeof value === "object" && value !== null) for (const item of Object.values(value)) noteMentions(item, names);
  if (typeof value !== "string" || !value.includes("$")) return;
  for (const [, double, single] of value.matchAll(QUOTED_NAME)) names.add(double ?? single);
  if (isScopedName(value)) names.add(value.slice(1));
}

/** Copies parts of the model for one instance: it fills in `$arg`, renames `$name`, and notes the names that it met. */
export class Copier {
  readonly mentioned = new Set<string>();
  private readonly checker: Checker;
  private readonly scope: Scope;
  private readonly budget: Budget;

  constructor(checker: Checker, scope: Scope, budget: Budget) {
    this.checker = checker;
    this.scope = scope;
    this.budget = budget;
  }

  copy(value: unknown, path: string): unknown {
    this.charge(1);
    if (typeof value === "string") return this.text(value);
    if (typeof value !== "object" || value === null) return value;
    if (fieldOf(value, "$arg") !== undefined) return this.argument(value, path);

    const moved = new Map<Key, string>();
    const item = (child: unknown, key: Key) => {
      if (typeof child === "number") return this.copy(child, path);
      const source = this.sourceOf(child);
      if (source !== undefined) moved.set(key, source);
      return this.copy(child, pointer(path, key));
    };
    const copy = Array.isArray(value)
      ? value.map(item)
      : Object.fromEntries(Object.entries(value).map(([key, child]) => [key, item(child, key)]));
    return moved.size === 0 ? copy : this.checker.origins.mark(copy, { moved });
  }

  /** An agent type's code takes no argument, so that no instance can bring code of its own. */
  copyAgentType(type: unknown, path: string): unknown {
    if (!isObject(type)) return type;
    const copy: Record<string, unknown> = Object(this.copy(type, path));
    for (const key of CODE_KEYS) if (key in copy) copy[key] = type[key];
    if (typeof type.python === "string") {
      const renamed = (_: string, double?: string, single?: string) =>
        JSON.stringify(this.scope.prefix + (double ?? single));
      copy.python = type.python.replace(QUOTED_NAME, renamed);
    }
    return copy;
  }

  /** Where the argument that `value` stands for was written, if it stands for one. */
  sourceOf(value: unknown): string | undefined {
    const name = fieldOf(value, "$arg");
    return typeof name === "string" ? this.scope.arguments.get(name)?.path : undefined;
  }

  /** Expressions keep their text, and are renamed as trees once they are parsed. */
  private text(value: string): string {
    noteMentions(value, this.mentioned);
    return scopedName(value, this.scope);
  }

  private argument(reference: object, path: string): unknown {
    const name = textOf(reference, "$arg");
    const { arguments: known } = this.scope;
    if (!known.has(name)) {
      const message = `The submodel has no parameter ${shown(name)}.`;
      this.checker.report("E_SUBMODEL", pointer(path, "$arg"), message, suggest(name, known.keys()));
    }
    const value = known.get(name)?.value;
    this.charge(sizeOf(value));
    return typeof value === "string" ? this.text(value) : value;
  }

  private charge(values: number): void {
    this.budget.copied += values;
    limitCopied(this.budget.copied);
  }
}
