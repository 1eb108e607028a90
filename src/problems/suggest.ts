import { closest } from "fastest-levenshtein";

const LISTED = 12;

/** A hint for a name that is not among `known`: the nearest one, and all of them if they are few. */
export function suggest(name: string, known: Iterable<string>): string {
  const names = [...known];
  if (names.length === 0) return "None is declared.";
  const lowered = names.map((each) => each.toLowerCase());
  const nearest = `Did you mean "${names[lowered.indexOf(closest(name.toLowerCase(), lowered))]}"?`;
  return names.length === 1 || names.length > LISTED ? nearest : `${nearest} The choices are ${names.join(", ")}.`;
}
