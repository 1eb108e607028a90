/** Checks for callers that have no compiler to make them. */
import { Fault } from "../problems/fault.ts";
import { suggest } from "../problems/suggest.ts";

/** A value as an error message names it. */
export function shown(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "function") return value.name === "" ? "a function" : value.name;
  if (typeof value !== "object" || value === null) return String(value);
  return Array.isArray(value) ? "an array" : `an object (${value.constructor?.name ?? "Object"})`;
}

export function wrong(subject: string, wanted: string, value: unknown, hint = ""): Fault {
  return new Fault(`${subject} must be ${wanted}, not ${shown(value)}.`, hint);
}

export function unknown(kind: string, name: unknown, known: Iterable<string>): Fault {
  return new Fault(`There is no ${kind} ${shown(name)}.`, suggest(String(name), known));
}

export function checkWhole(subject: string, value: number, least: number, most = Infinity): void {
  if (Number.isInteger(value) && value >= least && value <= most) return;
  throw wrong(
    subject,
    most === Infinity ? `a whole number, ${least} or more` : `a whole number from ${least} to ${most}`,
    value,
  );
}

export function checkNewName(kind: string, name: string, taken: { has(name: string): boolean }): void {
  if (typeof name !== "string" || name === "") throw wrong(`The name of the ${kind}`, "some text", name);
  if (taken.has(name)) throw new Fault(`The ${kind} "${name}" exists already.`, "Give each a name of its own.");
}

export function checkChoice(kind: string, value: string, known: readonly string[]): void {
  if (!known.includes(value)) throw unknown(kind, value, known);
}

export function checkOptions(owner: string, options: object, known: readonly string[]): void {
  if (typeof options !== "object" || options === null)
    throw wrong(`The options of ${owner}`, `{ ${known.join(", ")} }`, options);
  for (const key of Object.keys(options)) checkChoice(`${owner} option`, key, known);
}

/** Nothing waits for a promise, so its work would land at some later tick, or never. */
export function checkSynchronous(subject: string, result: unknown): void {
  if (!(result instanceof Promise)) return;
  result.catch(() => {});
  throw new Fault(`${subject} cannot be async.`, "Load what it needs at the top level of the module.");
}
