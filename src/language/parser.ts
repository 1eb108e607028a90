/** Parses an expression of a model. */
import { LIMITS } from "../problems/limits.ts";
import { childrenOf } from "./children.ts";
import { Grammar, POWER, pastLimit } from "./grammar.ts";
import { SyntaxFault } from "./syntax-fault.ts";
import { tokenize } from "./tokens.ts";
import type { Operation, Syntax } from "./tree.ts";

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

class Parser extends Grammar<Syntax> {
  whole(): Syntax {
    if (this.next.kind === "end") throw new SyntaxFault(0, "The expression is empty.", "Write a number or a formula.");
    const { start } = this.next;
    const first = this.expression();
    const tree = this.sees("for") ? this.generator(first, start) : first;
    if (this.position < this.tokens.length - 1) throw this.unexpected("an operator");
    return tree;
  }

  protected operation(operation: Operation<Syntax>): Syntax {
    return operation;
  }

  protected instead(symbol: string): string | undefined {
    return INSTEAD.get(symbol);
  }

  protected postfix(): Syntax {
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

/**
 * A chain such as `a + b + c` deepens the tree without nesting the parser, and later passes recurse over the tree.
 * They also make a chain of a list, as in `x in (a, b, c)`, so each item counts as one level below the last.
 */
function limitHeight(node: Syntax, height = 1): void {
  if (height > LIMITS.expressionDepth.most) throw pastLimit("expressionDepth", node.start);
  for (const [index, child] of childrenOf(node).entries()) limitHeight(child, height + Math.max(1, index));
}

/** Throws a `SyntaxFault` at the first mistake. */
export function parseExpression(text: string): Syntax {
  if (text.length > LIMITS.expressionLength.most) throw pastLimit("expressionLength", 0);
  const tree = new Parser(tokenize(text)).whole();
  if (text.length > LIMITS.expressionDepth.most) limitHeight(tree);
  return tree;
}
