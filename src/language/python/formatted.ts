/** Splits an f-string into text and fields. */
import { SyntaxFault } from "../syntax-fault.ts";
import { readEscape, readToken, type Token } from "../tokens.ts";
import type { Expression, Field } from "./tree.ts";

const FIELD_END = /(!r)?(?::([<>^]?\d{0,3}(?:d|(?:\.\d\d?)?f)?))?\}/y;

/** The tokens of a field's expression, up to the first `}`, `!` or `:` outside brackets. */
function fieldTokens(text: string, from: number): Token[] {
  const tokens: Token[] = [];
  let depth = 0;
  for (let token = readToken(text, from); ; token = readToken(text, token.end)) {
    if (token.kind === "end" || (depth === 0 && /^[}!]$|^:/.test(token.text))) {
      return [...tokens, { kind: "end", text: "the field ends", start: token.start, end: token.start }];
    }
    if (/^[([{]$/.test(token.text)) depth++;
    else if (/^[)\]}]$/.test(token.text)) depth--;
    tokens.push(token);
  }
}

/** `source` is the whole text that the string's token points into. */
export function splitFormatted(
  source: string,
  { start, end, text: written }: Token,
  parse: (tokens: Token[]) => Expression,
): (string | Field)[] {
  const quotes = written.startsWith(written[0].repeat(3)) ? 3 : 1;
  const text = source.slice(0, end - quotes);
  const parts: (string | Field)[] = [];
  let literal = "";
  for (let at = start + quotes; at < text.length; ) {
    const character = text[at];
    const brace = character === "{" || character === "}";
    if (!brace || text[at + 1] === character) {
      const piece = character === "\\" ? readEscape(text, at) : { value: character, length: brace ? 2 : 1 };
      literal += piece.value;
      at += piece.length;
      continue;
    }
    if (character === "}") throw new SyntaxFault(at, "This } closes no field.", "Write }} for a brace.");
    const tokens = fieldTokens(text, at + 1);
    FIELD_END.lastIndex = tokens[tokens.length - 1].start;
    const ending = FIELD_END.exec(text);
    if (ending === null) {
      const hint = "A field is {value}, {value!r}, or has a format such as {value:.2f}, {value:03d} or {value:>8}.";
      throw new SyntaxFault(at, "This field is not closed, or its format is not supported.", hint);
    }
    if (text.slice(at, FIELD_END.lastIndex).includes("\\")) {
      throw new SyntaxFault(at, "A field cannot hold a backslash.", "Put the value in a variable first.");
    }
    at = FIELD_END.lastIndex;
    parts.push(literal, { value: parse(tokens), repr: ending[1] !== undefined, format: ending[2] ?? "" });
    literal = "";
  }
  return [...parts, literal];
}
