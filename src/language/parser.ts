/** A Pratt parser for expressions, with Python's precedence (Pratt 1973, "Top down operator precedence"). */
import { LIMITS, type Limit, limitMessage } from "../problems/limits.ts";
import { childrenOf } from "./children.ts";
import { SyntaxFault } from "./syntax-fault.ts";
import { type Token, tokenize } from "./tokens.ts";
import type { ArithmeticOperator, ComparisonOperator, Span, Syntax } from "./tree.ts";

const POWER = { conditional: 1, or: 2, and: 3, not: 4, comparison: 5, sum: 6, product: 7, sign: 8, exponent: 9 };

const ARITHMETIC: readonly (readonly [ArithmeticOperator, number])[] = [
  ["+", POWER.sum],
  ["-", POWER.sum],
  ["*", POWER.product],
  ["/", POWER.product],
  ["//", POWER.product],
  ["%", POWER.product],
  ["**", POWER.exponent],
];
const COMPARISONS: readonly ComparisonOperator[] = ["==", "!=", "<", "<=", ">", ">=", "in"];

/** What to write instead of a symbol from another language, or from the part of Python that expressions lack. */
const INSTEAD = new Map(
  Object.entries({
    "=": "To compare, write ==. Arguments are given by position, not by name.",
    "^": "For a power, write **.",
    "&&": "Write and.",
    "&": "Write and.",
    "||": "Write or.",
    "|": "Write or.",
    "!": "Write not.",
    "~": "Write not.",
    "?": "Write IF(test, a, b), or a if test else b.",
    "[": "There is no indexing. To look a value up, use TABLE(name, key).",
    is: "Write == or !=.",
    for: "A query is written REDUCER(value for o in source if test).",
  }),
);

function pastLimit(limit: Limit, offset: number): SyntaxFault {
  return new SyntaxFault(offset, limitMessage(limit), "Split the expression with let, or use a table.", "E_LIMIT");
}

class Parser {
  private readonly tokens: readonly Token[];
  private position = 0;
  private nesting = 0;

  constructor(tokens: readonly Token[]) {
    this.tokens = tokens;
  }

  whole(): Syntax {
    if (this.next.kind === "end") throw new SyntaxFault(0, "The expression is empty.", "Write a number or a formula.");
    const { start } = this.next;
    const first = this.expression();
    const tree = this.sees("for") ? this.generator(first, start) : first;
    if (this.position < this.tokens.length - 1) throw this.unexpected("an operator");
    return tree;
  }

  private get next(): Token {
    return this.tokens[this.position];
  }

  private sees(symbol: string, ahead = 0): boolean {
    return this.tokens[this.position + ahead].text === symbol;
  }

  private accept(symbol: string): boolean {
    if (!this.sees(symbol)) return false;
    this.position++;
    return true;
  }

  private expect(symbol: string): void {
    if (!this.accept(symbol)) throw this.unexpected(`"${symbol}"`);
  }

  private name(): string {
    if (this.next.kind !== "name") throw this.unexpected("a name");
    return this.tokens[this.position++].text;
  }

  private unexpected(wanted: string): SyntaxFault {
    const { kind, text, start } = this.next;
    const found = kind === "end" ? "the expression ends" : `found ${kind === "string" ? text : `"${text}"`}`;
    return new SyntaxFault(start, `Expected ${wanted}, but ${found}.`, INSTEAD.get(text) ?? `Write ${wanted} here.`);
  }

  private since(start: number): Span {
    return { start, end: this.tokens[this.position - 1].end };
  }

  /** An expression whose operators all bind at least as tightly as `least`. */
  private expression(least = POWER.conditional): Syntax {
    const { start } = this.next;
    if (++this.nesting > LIMITS.expressionDepth.most) throw pastLimit("expressionDepth", start);
    let tree = this.prefix(least);
    for (let longer = this.infix(tree, start, least); longer; longer = this.infix(tree, start, least)) tree = longer;
    this.nesting--;
    return tree;
  }

  private prefix(least: number): Syntax {
    const { start, text: operator } = this.next;
    if (operator !== "+" && operator !== "-" && (operator !== "not" || least > POWER.not)) return this.postfix();
    this.position++;
    const operand = this.expression(operator === "not" ? POWER.not : POWER.sign);
    return { kind: "unary", operator, operand, ...this.since(start) };
  }

  private infix(left: Syntax, start: number, least: number): Syntax | undefined {
    for (const [operator, power] of ARITHMETIC) {
      if (power < least || !this.accept(operator)) continue;
      // `**` groups from the right, and its exponent may have a sign.
      const right = this.expression(operator === "**" ? POWER.sign : power + 1);
      return { kind: "arithmetic", operator, left, right, ...this.since(start) };
    }
    for (const operator of ["and", "or"] as const) {
      if (POWER[operator] < least || !this.accept(operator)) continue;
      const right = this.expression(POWER[operator] + 1);
      return { kind: "logical", operator, left, right, ...this.since(start) };
    }
    if (least <= POWER.conditional && this.accept("if")) {
      const test = this.expression(POWER.or);
      this.expect("else");
      const whenFalse = this.expression();
      return { kind: "conditional", test, whenTrue: left, whenFalse, ...this.since(start) };
    }
    return least <= POWER.comparison ? this.comparison(left, start) : undefined;
  }

  private comparison(first: Syntax, start: number): Syntax | undefined {
    const operands = [first];
    const operators: ComparisonOperator[] = [];
    for (let operator = this.comparisonOperator(); operator; operator = this.comparisonOperator()) {
      operators.push(operator);
      operands.push(this.expression(POWER.sum));
    }
    return operators.length === 0 ? undefined : { kind: "comparison", operands, operators, ...this.since(start) };
  }

  private comparisonOperator(): ComparisonOperator | undefined {
    if (!this.sees("not") || !this.sees("in", 1)) return COMPARISONS.find((operator) => this.accept(operator));
    this.position += 2;
    return "not in";
  }

  private postfix(): Syntax {
    const { start } = this.next;
    let tree = this.atom();
    while (this.accept(".")) {
      if (this.next.text.startsWith("_")) {
        throw new SyntaxFault(this.next.start, "A name after a dot may not start with _.", "Rename the attribute.");
      }
      tree = { kind: "member", object: tree, name: this.name(), ...this.since(start) };
    }
    if (!this.sees("(")) return tree;
    const hint = "Call a function by its bare name, as in sqrt(x). To multiply, write *.";
    throw new SyntaxFault(this.next.start, "What stands before this bracket is not a function.", hint);
  }

  private atom(): Syntax {
    const token = this.next;
    const { start, end, text } = token;
    if (this.accept("(")) {
      const items = this.items(")");
      const bracketed = items.length === 1 && !this.sees(",", -2);
      return bracketed ? items[0] : { kind: "sequence", items, ...this.since(start) };
    }
    if (this.accept("[")) {
      const items = this.items("]");
      const comprehension = items.length === 1 && items[0].kind === "generator";
      return comprehension ? items[0] : { kind: "sequence", items, ...this.since(start) };
    }
    if (this.accept("True") || this.accept("true")) return { kind: "boolean", value: true, start, end };
    if (this.accept("False") || this.accept("false")) return { kind: "boolean", value: false, start, end };
    if (this.accept("None")) return { kind: "none", start, end };
    if (token.kind === "symbol" || token.kind === "end") throw this.unexpected("a value");
    this.position++;
    if (token.kind === "number") return { kind: "number", value: token.value, integer: token.integer, start, end };
    if (token.kind === "string") return { kind: "string", value: token.value, start, end };
    if (!this.accept("(")) return { kind: "name", name: text, start, end };
    return { kind: "call", name: text, arguments: this.items(")"), ...this.since(start) };
  }

  /** What stands between an opening bracket, just read, and `close`. The last item may be a bare generator. */
  private items(close: string): Syntax[] {
    const open = this.tokens[this.position - 1];
    const items: Syntax[] = [];
    while (!this.sees(close) && this.next.kind !== "end") {
      const { start } = this.next;
      const item = this.expression();
      const bare = this.sees("for");
      items.push(bare ? this.generator(item, start) : item);
      if (bare || !this.accept(",")) break;
    }
    if (this.next.kind === "end") throw new SyntaxFault(open.start, "This bracket is never closed.", `Add ${close}.`);
    this.expect(close);
    return items;
  }

  private generator(value: Syntax, start: number): Syntax {
    this.expect("for");
    const item = this.name();
    this.expect("in");
    const source = this.expression(POWER.or);
    const filter = this.accept("if") ? { filter: this.expression(POWER.or) } : {};
    return { kind: "generator", value, item, source, ...filter, ...this.since(start) };
  }
}

/** A chain such as `a + b + c` deepens the tree without nesting the parser, and later passes recurse over the tree. */
function limitHeight(tree: Syntax): void {
  let level: readonly Syntax[] = [tree];
  for (let height = 1; level.length > 0; height++) {
    if (height > LIMITS.expressionDepth.most) throw pastLimit("expressionDepth", level[0].start);
    level = level.flatMap(childrenOf);
  }
}

/** Throws a `SyntaxFault` at the first mistake. */
export function parseExpression(text: string): Syntax {
  if (text.length > LIMITS.expressionLength.most) throw pastLimit("expressionLength", 0);
  const tree = new Parser(tokenize(text)).whole();
  if (text.length > LIMITS.expressionDepth.most) limitHeight(tree);
  return tree;
}
