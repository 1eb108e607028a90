import { closest } from "fastest-levenshtein";

const LISTED = 12;
/** The distance is quadratic in the length, and names that differ do so early. */
const COMPARED = 100;

/** The name most like `name`, whatever the case. `names` is not empty. */
export function nearest(name: string, names: readonly string[]): string {
  const compared = (each: string) => each.slice(0, COMPARED).toLowerCase();
  const candidates = names.map(compared);
  // A short name often stands for a path that has it as a part, as "wolves" does for "measure/wolves/Final".
  const holder = candidates.find((each) => each.includes("/") && each.split("/").includes(compared(name)));
  return names[candidates.indexOf(holder ?? closest(compared(name), candidates))];
}

/** A hint for a name that is not among `known`: the nearest one, and all of them if they are few. */
export function suggest(name: string, known: Iterable<string>): string {
  const names = [...known];
  if (names.length === 0) return "None is declared.";
  const guess = `Did you mean "${nearest(name, names)}"?`;
  return names.length === 1 || names.length > LISTED ? guess : `${guess} The choices are ${names.join(", ")}.`;
}
