/** Calls. Each is inlined, unless it is a rare one that can be left to JavaScript. */
import type { AnyFunction } from "../extension.ts";
import { evaluate } from "./expressions.ts";
import { BLOCK } from "./function.ts";
import { BUILT_IN } from "./operators.ts";
import { Scope } from "./scope.ts";
import { syntaxOf } from "./sources.ts";
import { runAll } from "./statements.ts";
import { isKnown, type Known, refuse, Untranslatable, type Value } from "./values.ts";

/** Thrown to begin the translation again, now that a function is known to be beyond it. */
export class Restart extends Error {}

const onlyThrows = (target: AnyFunction) =>
  /\bthrow\b/.test(String(target)) && !/\b(return|catch)\b/.test(String(target));

function inline(caller: Scope, target: AnyFunction, receiver: Known | undefined, operands: readonly Value[]): Value {
  const { code, around, program } = caller;
  if (around.callers.includes(target)) refuse("recursion");
  const syntax = syntaxOf(target);
  const { params, body } = syntax;
  const result = code.variable(syntax);
  let plain: Value | undefined;
  code.nest(BLOCK, (label) => {
    const generated = /_\d+$/.test(target.name) && program[target.name] === target;
    const scope = new Scope(caller, {
      callers: [...around.callers, target],
      generated,
      leave: { label, result },
      handlers: around.handlers,
    });
    if (receiver) scope.declare("this", receiver);
    for (const [k, parameter] of params.entries()) {
      const { name } = parameter.type === "Identifier" ? parameter : refuse("a pattern");
      const isAssigned = new RegExp(`\\b${name} *([-+*&|^]?=[^=>]|\\+\\+|--)`).test(String(target));
      const variable = isAssigned ? code.variable(parameter) : undefined;
      variable?.write(operands[k]);
      scope.declare(name, variable ?? operands[k] ?? { known: undefined });
    }
    if (body.type === "BlockStatement") runAll(scope, body.body);
    else plain = evaluate(scope, body);
  });
  return plain ?? result.read();
}

function callOut(scope: Scope, target: AnyFunction, receiver: Known | undefined, operands: readonly Value[]): Value {
  const handlers = scope.around.handlers.map((handler) => handler());
  const perform = (values: unknown[]) => {
    try {
      return Reflect.apply(target, receiver?.known, values.splice(0, operands.length));
    } catch (error) {
      throw handlers.reduce((thrown, [handle, own]) => handle(thrown, values.splice(0, own.length)), error);
    }
  };
  const result = scope.code.keep({
    form: "double",
    code: scope.workspace.call([...operands, ...handlers.flatMap(([, own]) => own)], perform),
  });
  if (!onlyThrows(target) || /\bif\b/.test(String(target))) return result;
  scope.code.add(0x00);
  return { known: undefined };
}

/** A call out costs as much as a whole turn, so it is taken only to throw, or from a branch of the engine's own, for a rare case. */
export function call(
  scope: Scope,
  target: AnyFunction,
  receiver: Known | undefined,
  operands: readonly Value[],
): Value {
  const builtIn = BUILT_IN.get(target);
  if (builtIn)
    return operands.every(isKnown)
      ? {
          known: Reflect.apply(
            target,
            undefined,
            operands.map(({ known }) => known),
          ),
        }
      : scope.code.keep(builtIn(...operands));
  const isRare = scope.branches > 0 && (onlyThrows(target) || !scope.around.generated);
  if (isRare && scope.refused.has(target)) return callOut(scope, target, receiver, operands);
  try {
    return inline(scope, target, receiver, operands);
  } catch (error) {
    if (!isRare || !(error instanceof Untranslatable)) throw error;
    scope.refused.add(target);
    throw new Restart();
  }
}
