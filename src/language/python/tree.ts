/** The syntax tree of a type's `python`. Spans are offsets into that text. */
import type { ArithmeticOperator, Binary, Comparison, Conditional, Span, Unary } from "../tree.ts";

export type Identity = "is" | "is not";
export type BitOperator = "|" | "^" | "&" | "<<" | ">>";
export type BinaryOperator = ArithmeticOperator | BitOperator;

export interface Name extends Span {
  readonly kind: "name";
  readonly name: string;
}

export interface Parameter {
  readonly name: Name;
  readonly fallback?: Expression;
}

/** A `def`, or a lambda, whose body is one `return`. */
export interface Definition extends Span {
  readonly name: string;
  readonly parameters: readonly Parameter[];
  readonly body: readonly Statement[];
}

export interface Clause {
  readonly target: Target;
  readonly source: Expression;
  readonly filters: readonly Expression[];
}

/** `{value!r:format}` in an f-string. */
export interface Field {
  readonly value: Expression;
  readonly repr: boolean;
  readonly format: string;
}

export type Expression =
  | Unary<Expression>
  | Binary<"arithmetic", ArithmeticOperator, Expression>
  | Binary<"bits", BitOperator, Expression>
  | Binary<"logical", "and" | "or", Expression>
  | Comparison<Expression, Identity>
  | Conditional<Expression>
  | Name
  | Operand;

type Operand = Span &
  Readonly<
    | { kind: "int"; value: bigint }
    | { kind: "float"; value: number }
    | { kind: "constant"; value: string | boolean | null }
    | { kind: "formatted"; parts: readonly (string | Field)[] }
    | { kind: "member"; object: Expression; name: string }
    | { kind: "index"; object: Expression; index: Expression }
    /** `bounds` are the start, stop and step; one left out is `None`. */
    | { kind: "slice"; object: Expression; bounds: readonly Expression[] }
    /** The last `keywords.length` arguments are given by name. */
    | { kind: "call"; callee: Expression; arguments: readonly Expression[]; keywords: readonly string[] }
    | { kind: "display"; shape: "list" | "tuple" | "set" | "dict"; items: readonly Expression[] }
    /** Only as an item of a dict, or the value of a dict comprehension. */
    | { kind: "entry"; key: Expression; value: Expression }
    /** Only as an item of a display, or an argument. */
    | { kind: "starred"; value: Expression }
    | {
        kind: "comprehension";
        shape: "list" | "set" | "dict" | "generator";
        value: Expression;
        clauses: readonly Clause[];
      }
    | { kind: "lambda"; definition: Definition }
  >;

export type ExpressionOf<Kind extends Expression["kind"]> = Extract<Expression, { kind: Kind }>;

/** `starred` is the position of the target that takes the rest, or -1. */
export type Target =
  | ExpressionOf<"name" | "index" | "slice">
  | { readonly kind: "unpack"; readonly targets: readonly Target[]; readonly starred: number };

type Block = readonly Statement[];

export type Statement = Span &
  Readonly<
    | { kind: "expression" | "return"; value: Expression }
    | { kind: "assign"; targets: readonly Target[]; value: Expression }
    | { kind: "update"; target: ExpressionOf<"name" | "index">; operator: BinaryOperator; value: Expression }
    | { kind: "delete"; target: ExpressionOf<"index" | "slice"> }
    | { kind: "assert"; test: Expression; message: Expression }
    | { kind: "if"; test: Expression; body: Block; otherwise: Block }
    | { kind: "while"; test: Expression; body: Block; otherwise: Block }
    | { kind: "for"; target: Target; source: Expression; body: Block; otherwise: Block }
    | { kind: "break" | "continue" }
    | { kind: "def"; target: Name; definition: Definition }
  >;

export type StatementOf<Kind extends Statement["kind"]> = Statement & { readonly kind: Kind };
