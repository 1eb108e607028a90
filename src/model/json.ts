/** Unchecked JSON, and pointers into it (RFC 6901). */
import { LIMITS } from "../problems/limits.ts";

export type JsonObject = Readonly<Record<string, unknown>>;
export type Key = string | number;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** What `value` itself holds under `key`: never an inherited `constructor` or the like. */
export function fieldOf(value: unknown, key: Key): unknown {
  return typeof value === "object" && value !== null && Object.hasOwn(value, key) ? Reflect.get(value, key) : undefined;
}

/** The text under `key`; "" for anything else. */
export function textOf(value: unknown, key: Key): string {
  const field = fieldOf(value, key);
  return typeof field === "string" ? field : "";
}

/** How many values `value` is made of, itself included. */
export function sizeOf(value: unknown): number {
  if (typeof value !== "object" || value === null) return 1;
  return Object.values(value).reduce((sum: number, item) => sum + sizeOf(item), 1);
}

export function listOf(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : [];
}

export function pointer(parent: string, key: Key): string {
  if (typeof key === "number" || !/[~/]/.test(key)) return `${parent}/${key}`;
  return `${parent}/${key.replaceAll("~", "~0").replaceAll("/", "~1")}`;
}

export function keysOf(path: string): string[] {
  const keys = path.split("/").slice(1);
  return keys.map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
}

export function isWithin(path: string, ancestor: string): boolean {
  return path === ancestor || path.startsWith(`${ancestor}/`);
}

/** True also of an object that contains itself. */
export function nestsTooDeeply(value: unknown, depth = 1): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth > LIMITS.nesting.most || Object.values(value).some((item) => nestsTooDeeply(item, depth + 1));
}

const SHOWN = 60;

/** A value as a message shows it. */
export function shown(value: unknown): string {
  if (Array.isArray(value)) return value.length === 0 ? "an empty list" : `a list of ${value.length}`;
  if (isObject(value)) return "an object";
  if (typeof value === "function") return "a function";
  if (typeof value !== "string") return String(value);
  return JSON.stringify(value.length > SHOWN ? `${value.slice(0, SHOWN)}…` : value);
}
