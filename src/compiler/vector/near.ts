/** A kernel that folds the entries of some runs into a query's totals. Even and odd entries of a run are folded apart. */
import { NO_ENTRY } from "../../engine/space/bins.ts";
import { type Code, join, js } from "../emit/code.ts";
import type { Emitter } from "../emit/emitter.ts";
import type { Frame } from "../emit/frame.ts";
import { STARTS } from "../emit/reductions.ts";
import { FLOAT64, INT32 } from "../emit/storage.ts";
import type { Node, NodeOf, Reduction, SourceOf } from "../tree/nodes.ts";
import { Assembly, F64, I32, i32, i32x4, V128, v128, type Wasm } from "./assembly.ts";
import type { BinsCode } from "./bins-code.ts";
import { uniformIn, vectorForm } from "./forms.ts";
import { DOUBLES, everyLane } from "./lanes.ts";
import type { NearInput, NearTerm } from "./near-terms.ts";
import { FOLDS, inputsOf, scalarForm } from "./terms.ts";

const { add, lesser, greater, equal } = DOUBLES.instructions;
const VECTOR_FOLDS: Readonly<Record<Reduction["kind"], typeof add>> = { sum: add, least: lesser, greatest: greater };

/** Far above the relative rounding of an offset. */
const MARGIN = 1 + 1e-9;

export class NearPass {
  readonly #kinds: readonly Reduction["kind"][];
  readonly #source: SourceOf<"near">;
  /** Each total's share, and on a torus the same again for a search that is clear of the edges. */
  readonly #forms: readonly (readonly NearTerm[])[];
  readonly #uniforms: readonly (NearInput & { kind: "uniform" })[];

  constructor({ reductions }: NodeOf<"reduce">, source: SourceOf<"near">, forms: readonly (readonly NearTerm[])[]) {
    this.#kinds = reductions.map(({ kind }) => kind);
    this.#source = source;
    this.#forms = forms;
    this.#uniforms = inputsOf(forms.flat()).filter((input) => input.kind === "uniform");
  }

  /** What `run` needs the values of. */
  get operands(): Node[] {
    const { x, y, radius, except } = this.#source;
    return [x, y, radius, ...this.#uniforms.map(({ value }) => value), ...(except ? [except] : [])];
  }

  /** Gives the totals. */
  run(frame: Frame, code: BinsCode, operands: readonly Code[]): Code[] {
    const { program } = frame;
    const { totals, kernel, addresses } = program.once(this, () => this.#define(program, code));
    const [x, y, radius, ...rest] = operands.map((operand) => frame.constant(js`operand`, operand));
    const { except, population } = this.#source;
    if (code.changes) frame.branch(js`${code.bins}.crowded`, (inner) => code.sort(inner));
    const left = except ? js`${code.entries}[${rest[this.#uniforms.length]}]` : NO_ENTRY;
    const { space } = population;
    const isClear = (at: Code, axis: number) =>
      space?.kind === "continuous"
        ? js`+(Math.abs(${at} - ${(space.bounds[axis] + space.bounds[axis + 2]) / 2}) + ${radius} * ${MARGIN} < ${(space.bounds[axis + 2] - space.bounds[axis]) / 2 / MARGIN})`
        : js`0`;
    const clear = this.#forms.length > 1 ? js`${isClear(x, 0)} & ${isClear(y, 1)}` : 0;
    const uniforms = this.#uniforms.map((_, k) => js`+${rest[k]}`);
    frame.line(
      js`${kernel}(${join([...addresses, js`${code.bins}.around(${x}, ${y}, ${radius})`, left, clear, ...uniforms])});`,
    );
    return this.#kinds.map((kind, k) =>
      frame.constant(js`total`, FOLDS[kind].emit([js`${totals}[${2 * k}]`, js`${totals}[${2 * k + 1}]`], frame)),
    );
  }

  #define(program: Emitter, code: BinsCode) {
    const totals = program.scratch(js`totals`, FLOAT64, 2 * this.#kinds.length);
    program.memory.placeForEachThread(totals);
    const uniforms = this.#uniforms.map((_, k) => js`uniform${k}`);
    const parameters = [js`runsAt`, js`totalsAt`, js`runs`, js`except`, js`clear`, ...uniforms];
    const kernel = program.kernel(js`foldNear`, this.#assemble(program, code), parameters, (frame) =>
      this.#scalar(frame, code, totals, uniforms),
    );
    const addresses = [code.runs, totals].map((array) => program.declare(js`address`, js`${array}.byteOffset`));
    return { totals, kernel, addresses };
  }

  #scalar(frame: Frame, code: BinsCode, totals: Code, uniforms: readonly Code[]): void {
    for (const [k, kind] of this.#kinds.entries())
      frame.line(js`${totals}[${2 * k}] = ${totals}[${2 * k + 1}] = ${STARTS[kind]};`);
    frame.count(js`run`, 0, js`runs`, (outer, run) => {
      const start = outer.constant(js`start`, js`${code.runs}[2 * ${run}]`);
      outer.count(js`entry`, start, js`${code.runs}[2 * ${run} + 1]`, (inner, entry) => {
        const value = scalarForm<NearInput>(inner, (input) => {
          if (input.kind === "eligible") return js`+(${entry} !== except)`;
          return input.kind === "uniform"
            ? uniforms[this.#uniforms.indexOf(input)]
            : js`${code.copyOf(input.carried)}[${entry}]`;
        });
        for (const [k, kind] of this.#kinds.entries()) {
          const total = js`${totals}[${2 * k} + ((${entry} - ${start}) & 1)]`;
          inner.line(js`${total} = ${FOLDS[kind].emit([total, value(this.#forms[0][k])], inner)};`);
        }
      });
    });
  }

  #assemble(program: Emitter, code: BinsCode): Assembly {
    const assembly = new Assembly([I32, I32, I32, I32, I32, ...this.#uniforms.map((): typeof F64 => F64)]);
    const [runsAt, totalsAt, runs, except, clear, ...uniforms] = assembly.parameters;
    const totals = this.#kinds.map((kind) => assembly.variable(V128, everyLane(DOUBLES, STARTS[kind])));
    const words = (...values: number[]) => assembly.hoist(v128.constant(Int32Array.from(values)));
    const runBytes = 2 * INT32.bytes;
    const lastRun = assembly.keep(I32, i32.add(runsAt, i32.multiply(runs, i32.constant(runBytes))));

    const read = (input: NearInput, truth: boolean, address: Wasm, eligible: Wasm): Wasm => {
      if (input.kind === "eligible") return eligible;
      if (input.kind === "uniform") return uniformIn(assembly, DOUBLES, uniforms[this.#uniforms.indexOf(input)], truth);
      const values = v128.load(address, program.memory.place(code.copyOf(input.carried)));
      return truth ? equal(values, everyLane(DOUBLES, 1)) : values;
    };
    const fold = (shares: readonly NearTerm[]) => () =>
      assembly.count(runsAt, lastRun, runBytes, (run) => {
        const [start, end] = [0, INT32.bytes].map((offset) => assembly.keep(I32, i32.load(run, offset)));
        const ends = assembly.keep(V128, i32x4.splat(end));
        // Both halves of a lane hold its entry's number, so that a test of them gives a whole mask.
        const entries = assembly.variable(V128, i32x4.add(i32x4.splat(start), words(0, 0, 1, 1)));
        const [from, to] = [start, end].map((entry) =>
          assembly.keep(I32, i32.multiply(entry, i32.constant(FLOAT64.bytes))),
        );
        assembly.count(from, to, DOUBLES.count * FLOAT64.bytes, (address) => {
          const eligible = v128.andNot(
            i32x4.less(entries.get, ends),
            i32x4.equal(entries.get, assembly.hoist(i32x4.splat(except))),
          );
          const value = vectorForm<NearInput>(assembly, DOUBLES, (input, truth) =>
            read(input, truth, address, eligible),
          );
          for (const [k, total] of totals.entries())
            total.set(VECTOR_FOLDS[this.#kinds[k]](total.get, value(shares[k])));
          entries.set(i32x4.add(entries.get, words(2, 2, 2, 2)));
        });
      });
    const [general, straight] = this.#forms.map(fold);
    if (straight) assembly.branch(clear, straight, general);
    else general();
    for (const [k, total] of totals.entries()) assembly.add(v128.store(totalsAt, total.get, 2 * k * FLOAT64.bytes));
    return assembly;
  }
}
