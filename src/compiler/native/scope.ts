import type { AnyFunction } from "../extension.ts";
import type { Wasm } from "../vector/assembly.ts";
import type { Label, Translation, Variable } from "./function.ts";
import { engineName } from "./sources.ts";
import { refuse, type Value } from "./values.ts";
import type { Workspace } from "./workspace.ts";

/** All that one attempt at a translation works with. */
export interface Attempt {
  readonly code: Translation;
  readonly workspace: Workspace;
  /** The generated program's own names. */
  readonly program: Readonly<Record<string, unknown>>;
  /** The functions that have turned out to be beyond the translator. */
  readonly refused: Set<AnyFunction>;
}

/** Where a statement stands. */
export interface Surroundings {
  /** The functions that are being inlined, outermost first. */
  readonly callers: readonly AnyFunction[];
  readonly generated: boolean;
  readonly leave?: { readonly label: Label; readonly result: Variable };
  readonly breakTo?: Label;
  readonly continueTo?: Label;
  /** What the enclosing `catch` clauses make of an error, innermost first: a function, and what else it is given. */
  readonly handlers: readonly (() => readonly [
    handle: (error: unknown, values: unknown[]) => unknown,
    values: Value[],
  ])[];
}

/** The names in one block of a function that is being inlined. */
export class Scope implements Attempt {
  readonly code: Translation;
  readonly workspace: Workspace;
  readonly program: Attempt["program"];
  readonly refused: Set<AnyFunction>;
  readonly around: Surroundings;
  /** How many branches lie between here and the start of the function. */
  branches: number;
  readonly #names = new Map<string, Value | Variable>();
  readonly #outer: Scope | undefined;

  constructor({ code, workspace, program, refused }: Attempt, around: Surroundings, outer?: Scope) {
    this.code = code;
    this.workspace = workspace;
    this.program = program;
    this.refused = refused;
    this.around = around;
    this.branches = outer?.branches ?? 0;
    this.#outer = outer;
  }

  inner(around: Partial<Surroundings> = {}): Scope {
    return new Scope(this, { ...this.around, ...around }, this);
  }

  branch(test: Wasm, whenTrue: () => void, whenFalse?: () => void): void {
    this.branches++;
    this.code.branch(test, whenTrue, whenFalse);
    this.branches--;
  }

  declare(name: string, thing: Value | Variable): void {
    this.#names.set(name, thing);
  }

  read(name: string): Value {
    const found = this.#find(name);
    if (found) return "read" in found ? found.read() : found;
    if (!this.around.generated || !Object.hasOwn(this.program, name)) return engineName(name);
    // An array that the program was given, and did not make, is a table of the compiler's.
    return { known: this.program[name], constant: ArrayBuffer.isView(this.program[name]) };
  }

  variable(name: string): Variable {
    const found = this.#find(name);
    return found && "read" in found ? found : refuse(`an assignment to ${name}`);
  }

  #find(name: string): Value | Variable | undefined {
    return this.#names.get(name) ?? (this.#outer ? this.#outer.#find(name) : undefined);
  }
}
