/** The syntax tree of an expression. Brackets leave no node; `true` and `false` are read as `True` and `False`. */

/** Offsets into the expression's text, in UTF-16 units; `end` is excluded. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export type ArithmeticOperator = "+" | "-" | "*" | "/" | "//" | "%" | "**";
export type ComparisonOperator = "==" | "!=" | "<" | "<=" | ">" | ">=" | "in" | "not in";

export type Syntax = Span &
  Readonly<
    | { kind: "number"; value: number; integer: boolean }
    | { kind: "string"; value: string }
    | { kind: "boolean"; value: boolean }
    | { kind: "none" }
    | { kind: "name"; name: string }
    | { kind: "member"; object: Syntax; name: string }
    | { kind: "call"; name: string; arguments: readonly Syntax[] }
    | { kind: "unary"; operator: "+" | "-" | "not"; operand: Syntax }
    | { kind: "arithmetic"; operator: ArithmeticOperator; left: Syntax; right: Syntax }
    | { kind: "logical"; operator: "and" | "or"; left: Syntax; right: Syntax }
    /** `a < b <= c` has three operands and two operators. */
    | { kind: "comparison"; operands: readonly Syntax[]; operators: readonly ComparisonOperator[] }
    | { kind: "conditional"; test: Syntax; whenTrue: Syntax; whenFalse: Syntax }
    /** A tuple or a list. */
    | { kind: "sequence"; items: readonly Syntax[] }
    /** `value for item in source if filter`: in brackets, or as a call's last argument. */
    | { kind: "generator"; value: Syntax; item: string; source: Syntax; filter?: Syntax }
    /** Stands for text that did not parse, and has been reported. */
    | { kind: "invalid" }
  >;

export type SyntaxOf<Kind extends Syntax["kind"]> = Extract<Syntax, { kind: Kind }>;
