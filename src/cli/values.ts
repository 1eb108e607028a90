/** The values of options, from text. A parser of a repeatable option also takes what was gathered so far. */
import { InvalidArgumentError } from "commander";
import type { Range, Variations } from "../experiments/factors.ts";
import type { Settings } from "../experiments/study.ts";
import { mergeSettings } from "../library/settings.ts";
import type { Shard } from "../node/storage/shard.ts";

const NUMBER = String.raw`[-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:e[-+]?\d+)?`;
const RANGE = new RegExp(`^(${NUMBER})(:|\\.\\.)(${NUMBER})(?::(\\d+))?$`, "i");

export function number(text: string): number {
  if (text.trim() !== "" && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError("It must be a number.");
}

/** NaN for "auto". */
export const workers = (text: string) => (text === "auto" ? Number.NaN : number(text));

export const list = (text: string, earlier: readonly string[] = []) => [...earlier, text];

function jsonOrText(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // JSON lacks ".5" and "+1", which are plainly meant as numbers.
    return new RegExp(`^${NUMBER}$`, "i").test(text) ? Number(text) : text;
  }
}

function halves(text: string, form: string, at = text.indexOf("=")): [string, string] {
  if (at < 1) throw new InvalidArgumentError(`Write it as ${form}.`);
  return [text.slice(0, at), text.slice(at + 1)];
}

export function setting(text: string, earlier: Settings = {}): Settings {
  const [path, value] = halves(text, "PATH=VALUE");
  return mergeSettings(earlier, { [path]: jsonOrText(value) });
}

export function match(text: string, earlier: Readonly<Record<string, string>> = {}): Record<string, string> {
  const [series, column] = halves(text, "SERIES=COLUMN", text.lastIndexOf("="));
  return { ...earlier, [series]: column };
}

function rangeOrChoices(text: string): Range | unknown[] {
  const [, min, mark, max, points] = text.match(RANGE) ?? [];
  if (mark)
    return {
      min: Number(min),
      max: Number(max),
      points: points ? Number(points) : undefined,
      whole: mark === ".." || undefined,
    };
  if (text.includes("|")) return text.split("|").map(jsonOrText);
  throw new InvalidArgumentError("Write a range as LO:HI or LO:HI:N, whole numbers as LO..HI, and choices as 'a|b'.");
}

/** A bare parameter takes its declared range. */
export function variation(text: string, earlier: Variations = {}): Variations {
  const [path, values] = text.includes("=") ? halves(text, "PATH=LO:HI") : [text, undefined];
  if (Object.hasOwn(earlier, path)) throw new InvalidArgumentError(`"${path}" is varied twice.`);
  return { ...earlier, [path]: values === undefined ? {} : rangeOrChoices(values) };
}

export function shard(text: string): Shard {
  const [, index, count] = text.match(/^(\d+)\/(\d+)$/) ?? [];
  if (!count) throw new InvalidArgumentError("Write it as I/N, such as 3/10.");
  return { index: Number(index), count: Number(count) };
}
