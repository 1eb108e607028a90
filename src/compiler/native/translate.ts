/**
 * Translates a generated function, with all that it calls, from JavaScript to one WebAssembly function. Nothing here knows
 * about models: the meaning is the JavaScript's, to the bit, without its checks of each index, sum and call.
 */
import { type Arena, PAGE } from "../../engine/memory/arena.ts";
import type { AnyFunction } from "../extension.ts";
import { Assembly, encodeModule, F64, I32 } from "../vector/assembly.ts";
import { call, Restart } from "./calls.ts";
import { Translation } from "./function.ts";
import { type Attempt, Scope } from "./scope.ts";
import { type Form, Untranslatable } from "./values.ts";
import { Workspace } from "./workspace.ts";

export type Turns = (beat: number) => void;

function attempt(target: Turns, program: Attempt["program"], cells: Float64Array): Attempt {
  const forms = new Map<object, Form>();
  const refused = new Set<AnyFunction>();
  for (;;) {
    const made = { code: new Translation(forms), workspace: new Workspace(cells), program, refused };
    try {
      const scope = new Scope(made, { callers: [], generated: true, handlers: [] });
      call(scope, target, undefined, [{ form: "double", code: made.code.assembly.parameters[0] }]);
      if (!made.code.outgrown) return made;
    } catch (error) {
      if (!(error instanceof Restart)) throw error;
    }
  }
}

/** `program` holds the generated source's names, and `cells` is room in its memory. Gives why not, if it cannot be done. */
export function translate(
  target: Turns,
  program: Attempt["program"],
  arena: Arena,
  cells: Float64Array,
): Turns | string {
  if (!arena.memory) return "there is no memory";
  try {
    const { code, workspace } = attempt(target, program, cells);
    const { refreshers, calls } = workspace;
    const refresh = () => {
      for (const each of refreshers) each();
    };
    const callOut = (number: number) => {
      const result = calls[number]();
      refresh();
      return Number(result);
    };
    const binary = encodeModule(
      [code.assembly],
      arena.memory.buffer.byteLength / PAGE,
      arena.shared,
      new Assembly([I32], [F64]),
    );
    const translated = arena.instantiate(binary, callOut)[0];
    return (beat) => {
      refresh();
      translated(beat);
    };
  } catch (error) {
    if (error instanceof Untranslatable) return error.message;
    throw error;
  }
}
