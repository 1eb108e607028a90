/** The WebAssembly function under construction: its variables, and its nesting of blocks. */
import { Assembly, END, F64, NO_RESULT, unsigned, type Wasm } from "../vector/assembly.ts";
import { type Form, formOf, isKnown, type Running, refuse, TYPES, type Value, widened, wider } from "./values.ts";

export const BLOCK = 0x02;
export const LOOP = 0x03;
const MOST_VALUES = 40_000;

/** Something that is assigned more than once. */
export interface Variable {
  read(): Value;
  write(value: Value): void;
}

/** A block or loop, by how many lie around it. */
export type Label = number;

export class Translation {
  readonly assembly = new Assembly([F64]);
  /** Whether a variable had to be made wider, so that this translation is void and another is due. */
  outgrown = false;
  readonly #forms: Map<object, Form>;
  #depth = 0;
  #values = 0;

  /** `forms` holds what earlier attempts have learnt of each variable. */
  constructor(forms: Map<object, Form>) {
    this.#forms = forms;
  }

  add(code: Wasm): void {
    this.assembly.add(code);
  }

  /** Works a value out here. */
  keep({ form, code }: Running): Running {
    if (++this.#values > MOST_VALUES) refuse("so much code");
    return { form, code: this.assembly.keep(TYPES[form], code) };
  }

  /** `origin` is the syntax that it stands for. */
  variable(origin: object): Variable {
    const form = this.#forms.get(origin) ?? "truth";
    const local = this.assembly.variable(TYPES[form], widened({ known: false }, form));
    return {
      read: () => this.keep({ form: this.#forms.get(origin) ?? form, code: local.get }),
      write: (value) => {
        if (isKnown(value) && value.known === undefined) return;
        const needed = wider(this.#forms.get(origin) ?? form, formOf(value));
        this.#forms.set(origin, needed);
        this.outgrown ||= needed !== form;
        local.set(widened(value, needed));
      },
    };
  }

  nest(kind: typeof BLOCK | typeof LOOP, body: (label: Label) => void): void {
    this.add([kind, NO_RESULT]);
    body(this.#depth++);
    this.#depth--;
    this.add(END);
  }

  branch(test: Wasm, whenTrue: () => void, whenFalse?: () => void): void {
    this.#depth++;
    this.assembly.branch(test, whenTrue, whenFalse);
    this.#depth--;
  }

  /** To the end of a block, or the start of a loop; with a test, only if that holds. */
  jump(label: Label, test?: Wasm): void {
    this.add([test === undefined ? 0x0c : [test, 0x0d], unsigned(this.#depth - 1 - label)]);
  }
}
