import type { Ground, Network, Population } from "./world.ts";

export type Direction = "forward" | "backward";

/** What a node's value is, and how generated code holds it. */
export type Type = Readonly<
  /** `any` is a `Value`; `tuple` lasts only while lowering; `invalid` has been reported. */
  | { kind: "number" | "boolean" | "text" | "none" | "any" | "tuple" | "invalid" }
  /** A category or a state: a position in `names`. */
  | { kind: "choice"; names: readonly string[]; statesOf?: Population }
  /** A slot; if optional, perhaps `NOBODY` or `REMOVED`. `via` is the link that it was found along. */
  | { kind: "agent"; population: Population; optional: boolean; via?: { network: Network; direction: Direction } }
  /** A cell's number; if optional, perhaps -1. */
  | { kind: "cell"; ground: Ground; optional: boolean }
>;

export const NUMBER: Type = { kind: "number" };
export const BOOLEAN: Type = { kind: "boolean" };
export const TEXT: Type = { kind: "text" };
export const NONE: Type = { kind: "none" };
export const ANY: Type = { kind: "any" };

export const agentOf = (population: Population, optional = false): Type => ({ kind: "agent", population, optional });
export const cellOf = (ground: Ground, optional = false): Type => ({ kind: "cell", ground, optional });

export function isOptional(type: Type): boolean {
  return (type.kind === "agent" || type.kind === "cell") && type.optional;
}

export function withOptional(type: Type, optional: boolean): Type {
  return type.kind === "agent" || type.kind === "cell" ? { ...type, optional } : type;
}

export function sameNames(a: readonly string[], b: readonly string[]): boolean {
  return a === b || (a.length === b.length && a.every((name, k) => name === b[k]));
}
