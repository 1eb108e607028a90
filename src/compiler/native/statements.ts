/** JavaScript's statements. */
import type {
  CatchClause,
  Expression,
  ForStatement,
  Statement,
  SwitchStatement,
  VariableDeclaration,
  WhileStatement,
} from "acorn";
import type { AnyFunction } from "../extension.ts";
import { evaluate, property } from "./expressions.ts";
import { BLOCK, LOOP } from "./function.ts";
import { BINARY } from "./operators.ts";
import type { Scope, Surroundings } from "./scope.ts";
import { asTruth, isKnown, refuse, type Value } from "./values.ts";

function declare(scope: Scope, { kind, declarations }: VariableDeclaration): void {
  for (const declaration of declarations) {
    const { id, init } = declaration;
    const value = init ? evaluate(scope, init) : { known: undefined };
    if (id.type === "Identifier" && kind === "const") scope.declare(id.name, value);
    else if (id.type === "Identifier") {
      const variable = scope.code.variable(declaration);
      variable.write(value);
      scope.declare(id.name, variable);
    } else if (id.type !== "ObjectPattern" || kind !== "const") refuse("a pattern");
    else
      for (const part of id.properties) {
        if (part.type !== "Property" || part.key.type !== "Identifier" || part.value.type !== "Identifier")
          refuse("a pattern");
        scope.declare(part.value.name, property(scope, value, { known: part.key.name }).read());
      }
  }
}

function loop(outer: Scope, node: ForStatement | WhileStatement): void {
  const scope = outer.inner();
  const { code } = scope;
  const { init, update } = node.type === "ForStatement" ? node : { init: undefined, update: undefined };
  if (init?.type === "VariableDeclaration") declare(scope, init);
  else if (init) evaluate(scope, init);
  code.nest(BLOCK, (breakTo) =>
    code.nest(LOOP, (again) => {
      if (node.test) code.jump(breakTo, [asTruth(evaluate(scope, node.test)), 0x45]);
      code.nest(BLOCK, (continueTo) => run(scope.inner({ breakTo, continueTo }), node.body));
      if (update) evaluate(scope, update);
      code.jump(again);
    }),
  );
}

/** Each case that has statements ends in a jump, as generated ones do. */
function select(scope: Scope, { discriminant, cases }: SwitchStatement): void {
  const chosen = evaluate(scope, discriminant);
  scope.code.nest(BLOCK, (breakTo) => {
    let matches = asTruth({ known: false });
    for (const { test, consequent } of cases) {
      matches = [matches, BINARY["==="][1](chosen, evaluate(scope, test ?? refuse("a default"))).code, 0x72];
      if (consequent.length === 0) continue;
      scope.branch(matches, () => runAll(scope.inner({ breakTo }), consequent));
      matches = asTruth({ known: false });
    }
  });
}

/** A generated `catch` is `throw place(error, places[site], ...)`. Only a call out to JavaScript can reach it. */
function handlerOf(scope: Scope, { body: { body } }: CatchClause): Surroundings["handlers"][number] {
  const thrown = body[0].type === "ThrowStatement" ? body[0].argument : undefined;
  const [, site, ...rest] = thrown?.type === "CallExpression" ? thrown.arguments : [];
  if (thrown?.type !== "CallExpression" || site?.type !== "MemberExpression") refuse("a catch");
  const parts = [thrown.callee, site.object, site.property, ...rest] as Expression[];
  const handle = (error: unknown, [place, places, at, ...more]: unknown[]) =>
    (place as (...values: unknown[]) => ReturnType<AnyFunction>)(error, (places as unknown[])[at as number], ...more);
  return () => [handle, parts.map((part): Value => evaluate(scope, part))];
}

export function runAll(scope: Scope, statements: readonly Statement[]): void {
  for (const statement of statements) run(scope, statement);
}

function run(scope: Scope, node: Statement): void {
  const { code, around } = scope;
  switch (node.type) {
    case "EmptyStatement":
      break;
    case "ExpressionStatement":
      evaluate(scope, node.expression);
      break;
    case "VariableDeclaration":
      declare(scope, node);
      break;
    case "BlockStatement":
      runAll(scope.inner(), node.body);
      break;
    case "IfStatement": {
      const test = evaluate(scope, node.test);
      const [whenTrue, whenFalse] = [node.consequent, node.alternate].map((arm) => () => arm && run(scope, arm));
      if (isKnown(test)) (test.known ? whenTrue : whenFalse)();
      else scope.branch(asTruth(test), whenTrue, whenFalse);
      break;
    }
    case "ForStatement":
    case "WhileStatement":
      loop(scope, node);
      break;
    case "SwitchStatement":
      select(scope, node);
      break;
    case "BreakStatement":
    case "ContinueStatement": {
      const label = node.type === "BreakStatement" ? around.breakTo : around.continueTo;
      code.jump(node.label || label === undefined ? refuse("a label") : label);
      break;
    }
    case "ReturnStatement": {
      const { label, result } = around.leave ?? refuse("a return");
      if (node.argument) result.write(evaluate(scope, node.argument));
      code.jump(label);
      break;
    }
    case "TryStatement":
      if (!node.handler || node.finalizer || !around.generated) refuse("a try");
      run(scope.inner({ handlers: [handlerOf(scope, node.handler), ...around.handlers] }), node.block);
      break;
    default:
      refuse(node.type);
  }
}
