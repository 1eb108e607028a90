/** The methods of strings. Each pays for reading its string. */
import { library } from "./calls.ts";
import { raise } from "./errors.ts";
import { length } from "./items.ts";
import { collect, list, Tuple, tuple } from "./sequences.ts";
import { joined, text, zeroFilled } from "./text.ts";
import { toText, type Value } from "./values.ts";

/** Python's white space is not quite JavaScript's. */
function isSpace(character: string): boolean {
  return /\p{White_Space}/u.test(character) || (character >= "\x1c" && character <= "\x1f");
}

function strip(self: string, among: string | undefined, left: boolean, right: boolean): string {
  const all = collect(self).map(toText);
  const stays = (character: string) => !(among === undefined ? isSpace(character) : text(among).includes(character));
  const first = all.findIndex(stays);
  return first < 0 ? "" : all.slice(left ? first : 0, right ? all.findLastIndex(stays) + 1 : undefined).join("");
}

function words(self: string, most: number): string[] {
  const all = collect(self).map(toText);
  const found: string[] = [];
  for (let start = 0; start < all.length; start++) {
    if (isSpace(all[start])) continue;
    let end = found.length === most ? all.length : start;
    while (end < all.length && !isSpace(all[end])) end++;
    found.push(all.slice(start, end).join(""));
    start = end;
  }
  return found;
}

/** The pieces between the first `most` occurrences, or all if that is negative. "" occurs around every character. */
function pieces(self: string, separator: string, most = -1): string[] {
  const all = separator !== "" ? text(self).split(separator) : ["", ...collect(self).map(toText), ""];
  list(all);
  return most < 0 || most >= all.length ? all : [...all.slice(0, most), all.slice(most).join(separator)];
}

function separating(separator: string): string {
  return separator || raise("ValueError", "the separator is empty");
}

/** In code points. */
function positionOf(self: string, unit: number): number {
  return unit < 0 ? -1 : length(text(self).slice(0, unit));
}

function index(self: string, part: string): number {
  const position = positionOf(self, text(self).indexOf(part));
  return position < 0 ? raise("ValueError", "the substring is not there", "Use find, which gives -1.") : position;
}

function affixes(affix: Value): string[] {
  return (affix instanceof Tuple ? collect(affix) : [affix]).map((each) => text(toText(each)));
}

function capitalized(self: string): string {
  return text(self.toLowerCase().replace(/^./su, (first) => first.toUpperCase()));
}

function partition(self: string, separator: string): Tuple {
  const [before, after] = pieces(self, separating(separator), 1);
  return tuple(after === undefined ? [before, "", ""] : [before, separator, after]);
}

/** Whether there is a character, and none that matches. */
function lacks(self: string, pattern: RegExp): boolean {
  return text(self) !== "" && !pattern.test(self);
}

export const STRING_METHODS = library({
  "capitalize(self) -> str": capitalized,
  "count(self, sub: str) -> int": (self: string, sub: string) => pieces(self, sub).length - 1,
  "endswith(self, suffix) -> bool": (self: string, suffix: Value) =>
    affixes(suffix).some((each) => self.endsWith(each)),
  "find(self, sub: str) -> int": (self: string, sub: string) => positionOf(self, text(self).indexOf(sub)),
  "index(self, sub: str) -> int": index,
  "isalnum(self) -> bool": (self: string) => lacks(self, /[^\p{L}\p{N}]/u),
  "isalpha(self) -> bool": (self: string) => lacks(self, /\P{L}/u),
  "isdigit(self) -> bool": (self: string) => lacks(self, /\P{Nd}/u),
  "islower(self) -> bool": (self: string) => lacks(self, /[\p{Uppercase}\p{Lt}]/u) && /\p{Lowercase}/u.test(self),
  "isspace(self) -> bool": (self: string) => self !== "" && strip(self, undefined, true, true) === "",
  "isupper(self) -> bool": (self: string) => lacks(self, /[\p{Lowercase}\p{Lt}]/u) && /\p{Uppercase}/u.test(self),
  "join(self, iterable) -> str": (self: string, iterable: Value) => joined(collect(iterable).map(toText), self),
  "lower(self) -> str": (self: string) => text(self.toLowerCase()),
  "lstrip(self, chars?: str) -> str": (self: string, chars?: string) => strip(self, chars, true, false),
  "partition(self, sep: str)": partition,
  "removeprefix(self, prefix: str) -> str": (self: string, prefix: string) =>
    text(self).startsWith(prefix) ? self.slice(prefix.length) : self,
  "removesuffix(self, suffix: str) -> str": (self: string, suffix: string) =>
    text(self).endsWith(suffix) ? self.slice(0, self.length - suffix.length) : self,
  "replace(self, old: str, new: str, count?: int) -> str": (self: string, old: string, fresh: string, most?: number) =>
    joined(pieces(self, old, most), fresh),
  "rfind(self, sub: str) -> int": (self: string, sub: string) => positionOf(self, text(self).lastIndexOf(sub)),
  "rstrip(self, chars?: str) -> str": (self: string, chars?: string) => strip(self, chars, false, true),
  "split(self, sep?: str, maxsplit?: int) -> list": (self: string, sep?: string, most = -1) =>
    sep === undefined ? words(self, most) : pieces(self, separating(sep), most),
  "startswith(self, prefix) -> bool": (self: string, prefix: Value) =>
    affixes(prefix).some((each) => self.startsWith(each)),
  "strip(self, chars?: str) -> str": (self: string, chars?: string) => strip(self, chars, true, true),
  "title(self) -> str": (self: string) => text(self).replace(/\p{Cased}+/gu, capitalized),
  "upper(self) -> str": (self: string) => text(self.toUpperCase()),
  "zfill(self, width: int) -> str": zeroFilled,
});
