import Table from "cli-table3";
import { withSeparators } from "../../problems/limits.ts";
import type { Cell } from "../../results/frames.ts";
import { inert, ink } from "./terminal.ts";

const DIGITS = 4;
const BORDERS =
  "top top-mid top-left top-right bottom bottom-mid bottom-left bottom-right left left-mid mid mid-mid right right-mid";
const chars = { ...Object.fromEntries(BORDERS.split(" ").map((border) => [border, ""])), middle: "   " };

/** Four significant digits, and all of those before the point. */
export function figure(value: Cell | null, digits = DIGITS): string {
  if (typeof value !== "number") return value === undefined || value === null ? "" : String(value);
  if (!Number.isFinite(value)) return "-";
  const size = Math.abs(value);
  if (size >= 1e15 || (size < 1e-4 && size > 0)) return value.toExponential(digits - 2);
  if (size < 1000) return String(Number(value.toPrecision(digits)));
  return `${value < 0 ? "-" : ""}${withSeparators(Math.round(size))}`;
}

/** A mean with the half-width of its interval. */
export function plusMinus(mean: Cell, high: Cell | null): string {
  const hasWidth = typeof mean === "number" && typeof high === "number" && high > mean;
  return hasWidth ? `${figure(mean)} ± ${figure(high - mean, 2)}` : figure(mean);
}

/** The first `labels` columns are set to the left, and the others to the right. */
export function table(head: readonly string[], rows: readonly (readonly string[])[], labels = 1): string[] {
  const built = new Table({
    chars,
    style: { "padding-left": 0, "padding-right": 0, head: [], border: [] },
    colAligns: head.map((_, column) => (column < labels ? "left" : "right")),
  });
  built.push(...[head, ...rows].map((cells) => cells.map(inert)));
  const [first, ...rest] = built
    .toString()
    .split("\n")
    .map((line) => line.trimEnd());
  return [ink.bold(first), ...rest, ""];
}
