/** `--set`, scenarios and sweeps: changes to a model before it is checked. */
import { Fault } from "../problems/fault.ts";
import type { Problem } from "../problems/problem.ts";
import type { Checker } from "./checker.ts";
import { fieldOf, isObject, isWithin, type JsonObject, type Key, shown } from "./json.ts";
import { Origins } from "./origins.ts";
import { resolvePath, withValue } from "./paths.ts";

export interface Override {
  /** A model-wide parameter's name, or a dotted path such as `populations.People.count`. */
  readonly path: string;
  readonly value: unknown;
}

/** Setting a parameter's number leaves its slider as it is. */
function keysFor(document: JsonObject, { path, value }: Override): Key[] {
  const keys = fieldOf(document.parameters, path) === undefined ? resolvePath(document, path) : ["parameters", path];
  const hasSlider = keys.length === 2 && keys[0] === "parameters" && isObject(fieldOf(document.parameters, keys[1]));
  return hasSlider && !isObject(value) ? [...keys, "value"] : keys;
}

/** Applies overrides in two rounds: to the model as written, and then, those that found nothing, to its clones. */
export class Overrider {
  private waiting: readonly Override[];
  private readonly origins: Origins;
  private readonly faults = new Map<Override, Fault>();
  /** By the pointer of what each replaced. */
  private readonly applied = new Map<string, Override>();

  constructor(overrides: readonly Override[], origins: Origins) {
    this.waiting = overrides;
    this.origins = origins;
  }

  apply(document: JsonObject): JsonObject {
    let changed = document;
    for (const override of this.waiting) {
      try {
        const keys = keysFor(changed, override);
        changed = withValue(changed, keys, override.value, this.origins);
        this.applied.set(this.origins.pathAlong(changed, keys), override);
        this.faults.delete(override);
      } catch (failure) {
        if (!(failure instanceof Fault)) throw failure;
        if (!this.faults.has(override) || override.path.includes("/")) this.faults.set(override, failure);
      }
    }
    this.waiting = [...this.faults.keys()];
    return changed;
  }

  /** Warns of an override so far that a submodel undoes, since a sweep over it would be flat with no sign why. */
  warnOfReplaced(checker: Checker): void {
    for (const [path, override] of this.applied) {
      const scoped = [...checker.replaced].find(([replaced]) => isWithin(path, replaced))?.[1];
      if (scoped === undefined) continue;
      const message = `The override ${shown(override.path)} sets a template's value, which this replaces in the clones.`;
      checker.report("W_OVERRIDE_REPLACED", scoped, message, "Set blocks.<instance>.params.arguments.<name> instead.");
    }
  }

  /** The overrides that neither round could apply, and why. */
  refusals(): { override: Override; message: string; hint: string }[] {
    return [...this.faults].map(([override, { message, hint }]) => ({
      override,
      message: `Cannot set ${shown(override.path)}. ${message}`,
      hint,
    }));
  }

  /** The file shows another value at an overridden place, so the message must say where this one came from. */
  explain(problem: Problem): Problem {
    const cause = [...this.applied].findLast(([path]) => isWithin(problem.path, path))?.[1];
    if (cause === undefined || problem.line !== undefined) return problem;
    const { offset: _, ...rest } = problem;
    const note = ` (Set by the override ${shown(cause.path)}.)`;
    return { ...rest, message: problem.message.endsWith(note) ? problem.message : problem.message + note };
  }
}

/** Warns of a scenario's paths that lead nowhere, in the model as written or once its submodels are expanded. */
export function checkOverridePaths(
  checker: Checker,
  overrides: readonly Override[],
  written: JsonObject,
  expanded: JsonObject,
): void {
  const trial = new Overrider(overrides, new Origins());
  trial.apply(written);
  if (expanded !== written) trial.apply(expanded);
  for (const { override, message, hint } of trial.refusals()) {
    checker.report("W_SCENARIO_PATH", checker.pathOf(override, "path"), message, hint);
  }
}
