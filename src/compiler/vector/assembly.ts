/** As much of WebAssembly's binary format as kernels need (WebAssembly Core Specification 2.0, chapter 5). */

/** Bytes, nested at will. Operands come before their instruction. */
export type Wasm = number | readonly Wasm[];

export const I32 = 0x7f;
export const I64 = 0x7e;
export const F64 = 0x7c;
export const V128 = 0x7b;
export type ValueType = typeof I32 | typeof I64 | typeof F64 | typeof V128;

export const NO_RESULT = 0x40;
export const END = 0x0b;

function flattened(code: Wasm, bytes: number[] = []): number[] {
  if (typeof code === "number") bytes.push(code);
  else for (const part of code) flattened(part, bytes);
  return bytes;
}

/** LEB128. */
export function unsigned(value: number): Wasm {
  return value < 0x80 ? value : [(value & 0x7f) | 0x80, unsigned(Math.floor(value / 0x80))];
}

export function signed(value: number): Wasm {
  return value >= -0x40 && value < 0x40 ? value & 0x7f : [(value & 0x7f) | 0x80, signed(Math.floor(value / 0x80))];
}

const list = (items: readonly Wasm[]): Wasm => [unsigned(items.length), items];
const sized = (code: Wasm) => list(flattened(code));
const name = (text: string) => list([...text].map((letter) => letter.charCodeAt(0)));

export type Instruction = (...operands: Wasm[]) => Wasm;

function instruction(...opcode: Wasm[]): Instruction {
  return (...operands) => [operands, opcode];
}

export const simd = (opcode: number, ...immediates: Wasm[]) => instruction(0xfd, unsigned(opcode), immediates);

/** A load or store at `offset` bytes past its first operand, with no promise of alignment. */
export const access = (opcode: number, offset: number, ...lane: number[]) => simd(opcode, 0, unsigned(offset), lane);

export const i32 = {
  constant: (value: number): Wasm => [0x41, signed(value)],
  load: (address: Wasm, offset: number): Wasm => [address, 0x28, 0, unsigned(offset)],
  store: (address: Wasm, value: Wasm, offset: number): Wasm => [address, value, 0x36, 0, unsigned(offset)],
  less: instruction(0x48),
  below: instruction(0x49),
  add: instruction(0x6a),
  subtract: instruction(0x6b),
  multiply: instruction(0x6c),
  remainder: instruction(0x70),
  or: instruction(0x72),
  shiftLeft: instruction(0x74),
  fromDouble: instruction(0xfc, 0x02),
  /** The first operand if the third is not 0, else the second. */
  select: instruction(0x1b),
};

export const v128 = {
  constant: (lanes: ArrayBufferView) => simd(0x0c, [...new Uint8Array(lanes.buffer)])(),
  load: (address: Wasm, offset: number) => access(0x00, offset)(address),
  store: (address: Wasm, value: Wasm, offset: number) => access(0x0b, offset)(address, value),
  shuffle: (value: Wasm, bytes: readonly number[]) => simd(0x0d, bytes)(value, value),
  not: simd(0x4d),
  and: simd(0x4e),
  andNot: simd(0x4f),
  or: simd(0x50),
  /** Bits of the first operand where the third has ones, and elsewhere of the second. */
  select: simd(0x52),
};

export const f64 = {
  load: (address: Wasm, offset: number): Wasm => [address, 0x2b, 0, unsigned(offset)],
  add: instruction(0xa0),
};

export const f64x2 = {
  lane: (value: Wasm, lane: number) => simd(0x21, lane)(value),
  pair: (first: Wasm, second: Wasm) => simd(0x22, 1)(simd(0x14)(first), second),
  swap: (value: Wasm) =>
    v128.shuffle(
      value,
      Array.from({ length: 16 }, (_, byte) => byte ^ 8),
    ),
  /** Into the first two lanes of 32 bits. */
  toWords: simd(0xfc),
};

export const i32x4 = {
  splat: simd(0x11),
  lane: (value: Wasm, lane: number) => simd(0x1b, lane)(value),
  allTrue: simd(0xa3),
  equal: simd(0x37),
  less: simd(0x39),
  add: simd(0xae),
};

export interface Variable {
  readonly get: Wasm;
  set(value: Wasm): void;
}

/** One function under construction. */
export class Assembly {
  readonly parameters: readonly Wasm[];
  readonly #types: ValueType[];
  readonly #results: readonly ValueType[];
  readonly #prologue: Wasm[] = [];
  readonly #body: Wasm[] = [];
  readonly #hoisted = new Map<string, Wasm>();

  constructor(parameters: readonly ValueType[], results: readonly ValueType[] = []) {
    this.#types = [...parameters];
    this.#results = results;
    this.parameters = parameters.map((_, index) => [0x20, unsigned(index)]);
  }

  add(code: Wasm): void {
    this.#body.push(code);
  }

  variable(type: ValueType, initial: Wasm, into = this.#body): Variable {
    const index = unsigned(this.#types.push(type) - 1);
    into.push([initial, 0x21, index]);
    return { get: [0x20, index], set: (value) => this.add([value, 0x21, index]) };
  }

  /** Works a value out here, to be used any number of times. */
  keep(type: ValueType, value: Wasm): Wasm {
    return this.variable(type, value).get;
  }

  /** A vector that depends on the parameters alone, worked out once on entry. */
  hoist(value: Wasm): Wasm {
    const key = flattened(value).join();
    const kept = this.#hoisted.get(key) ?? this.variable(V128, value, this.#prologue).get;
    this.#hoisted.set(key, kept);
    return kept;
  }

  branch(test: Wasm, whenTrue: () => void, whenFalse?: () => void): void {
    this.add([test, 0x04, NO_RESULT]);
    whenTrue();
    if (whenFalse) this.add(0x05);
    whenFalse?.();
    this.add(END);
  }

  /** Counts from `from` up to, but not including, `to`. */
  count(from: Wasm, to: Wasm, step: number, body: (index: Wasm) => void): void {
    const index = this.variable(I32, from);
    const more = i32.less(index.get, to);
    this.branch(more, () => {
      this.add([0x03, NO_RESULT]);
      body(index.get);
      index.set(i32.add(index.get, i32.constant(step)));
      this.add([more, 0x0d, 0, END]);
    });
  }

  get signature(): Wasm {
    return [0x60, list(this.#types.slice(0, this.parameters.length)), list(this.#results)];
  }

  get code(): Wasm {
    const locals = this.#types.slice(this.parameters.length).map((type) => [1, type]);
    return sized([list(locals), this.#prologue, this.#body, END]);
  }
}

/**
 * A module that imports `run.memory`, of exactly so many pages, and exports each function under its position.
 * With `helper` for its signature, it also imports `run.helper`, which is function 0.
 */
export function encodeModule(
  functions: readonly Assembly[],
  pages: number,
  shared: boolean,
  helper?: Assembly,
): Uint8Array {
  const section = (id: number, items: readonly Wasm[]) => [id, sized(list(items))];
  const each = (describe: (assembly: Assembly, index: number) => Wasm) => functions.map(describe);
  const limits = [shared ? 0x03 : 0x01, unsigned(pages), unsigned(pages)];
  const types = [...functions, ...(helper ? [helper] : [])].map(({ signature }) => signature);
  const imported = helper ? [[name("run"), name("helper"), 0x00, unsigned(functions.length)]] : [];
  const indexes = each((_, index) => unsigned(index));
  const exports = each((_, index) => [name(`${index}`), 0x00, unsigned(imported.length + index)]);
  const bodies = each(({ code }) => code);
  return Uint8Array.from(
    flattened([
      [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
      section(1, types),
      section(2, [[name("run"), name("memory"), 0x02, limits], ...imported]),
      section(3, indexes),
      section(7, exports),
      section(10, bodies),
    ]),
  );
}
