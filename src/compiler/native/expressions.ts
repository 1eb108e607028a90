/** JavaScript's expressions. What is known is worked out now; everything else is kept as soon as it is made, in order. */
import type { AssignmentExpression, CallExpression, Expression, MemberExpression, Node, UpdateExpression } from "acorn";
import type { AnyFunction } from "../extension.ts";
import { call } from "./calls.ts";
import type { Variable } from "./function.ts";
import { BINARY, UNARY, wordQuotient } from "./operators.ts";
import type { Scope } from "./scope.ts";
import { asTruth, isKnown, type Known, refuse, type Value } from "./values.ts";
import { Element, isArray } from "./workspace.ts";

function binary(scope: Scope, operator: string, a: Value, b: Value): Value {
  const [fold, translate] = BINARY[operator] ?? refuse(operator);
  return isKnown(a) && isKnown(b)
    ? { known: fold(a.known as number, b.known as number) }
    : scope.code.keep(translate(a, b));
}

function choose(scope: Scope, origin: Node, test: Value, whenTrue: () => Value, whenFalse: () => Value): Value {
  if (isKnown(test)) return test.known ? whenTrue() : whenFalse();
  const result = scope.code.variable(origin);
  scope.branch(
    asTruth(test),
    () => result.write(whenTrue()),
    () => result.write(whenFalse()),
  );
  return result.read();
}

function getterOf(owner: object | null, key: PropertyKey): AnyFunction | undefined {
  if (!owner) return undefined;
  const own = Object.getOwnPropertyDescriptor(owner, key);
  return own ? own.get : getterOf(Object.getPrototypeOf(owner), key);
}

/** The property of something known, to read or to write. */
export function property(scope: Scope, owner: Value, key: Value): Variable {
  const { code, workspace } = scope;
  if (!isKnown(owner) || Object(owner.known) !== owner.known) refuse("a property of a number");
  const object = owner.known as object;
  const readOnly = (read: () => Value) => ({ read, write: () => refuse("a write outside the memory") });
  if (isArray(object) && !(isKnown(key) && typeof key.known === "string")) {
    if (workspace.holds(object)) {
      const element = new Element(object, key);
      return { read: () => code.keep(element.load()), write: (value) => code.add(element.store(value)) };
    }
    if (!isKnown(key))
      return owner.constant
        ? readOnly(() => code.keep(new Element(workspace.table(object), key).load()))
        : refuse("an array outside the memory");
  }
  const name = (isKnown(key) ? key.known : refuse("a key that is not known")) as PropertyKey;
  return readOnly(() => {
    const getter = !isArray(object) && getterOf(object, name);
    if (getter) return call(scope, getter, owner, []);
    const known = Reflect.get(object, name);
    if (typeof known === "number" && !(owner.constant && !isArray(object)))
      return code.keep(workspace.field(object, name).load());
    // Any other property may be replaced later, unless it is a method, or an array that is fixed in the memory.
    const fixed = owner.constant || typeof known === "function" || (isArray(known) && workspace.holds(known));
    return fixed ? { known, constant: owner.constant } : refuse(`the property ${String(name)}`);
  });
}

function member(scope: Scope, node: MemberExpression): [owner: Value, place: Variable] {
  const { object, property: name, computed } = node;
  const owner = evaluate(scope, object as Expression);
  const key = computed
    ? evaluate(scope, name as Expression)
    : name.type === "Identifier"
      ? { known: name.name }
      : refuse("a private name");
  return [owner, property(scope, owner, key)];
}

function assign(scope: Scope, node: AssignmentExpression | UpdateExpression): Value {
  const target = node.type === "UpdateExpression" ? node.argument : node.left;
  const place =
    target.type === "Identifier"
      ? scope.variable(target.name)
      : target.type === "MemberExpression"
        ? member(scope, target)[1]
        : refuse("a pattern");
  const before = node.operator === "=" ? undefined : place.read();
  const operand = node.type === "UpdateExpression" ? { known: 1 } : evaluate(scope, node.right);
  const after = before ? binary(scope, node.operator.slice(0, -1), before, operand) : operand;
  place.write(after);
  return node.type === "UpdateExpression" && !node.prefix ? (before as Value) : after;
}

function invoke(scope: Scope, { callee, arguments: operands }: CallExpression): Value {
  const [owner, place] = callee.type === "MemberExpression" ? member(scope, callee) : [];
  const target = place ? place.read() : evaluate(scope, callee as Expression);
  if (!isKnown(target) || typeof target.known !== "function") refuse("a call of what is not known");
  return call(
    scope,
    target.known as AnyFunction,
    owner as Known | undefined,
    operands.map((operand) => evaluate(scope, operand as Expression)),
  );
}

export function evaluate(scope: Scope, node: Expression): Value {
  switch (node.type) {
    case "Literal":
      return { known: node.value };
    case "Identifier":
      return scope.read(node.name);
    case "ThisExpression":
      return scope.read("this");
    case "MemberExpression":
      return member(scope, node)[1].read();
    case "CallExpression":
      return invoke(scope, node);
    case "AssignmentExpression":
    case "UpdateExpression":
      return assign(scope, node);
    case "SequenceExpression":
      return node.expressions.map((each) => evaluate(scope, each)).at(-1) as Value;
    case "UnaryExpression": {
      const operand = evaluate(scope, node.argument);
      const [fold, translate] = UNARY[node.operator] ?? refuse(node.operator);
      return isKnown(operand) ? { known: fold(operand.known as number) } : scope.code.keep(translate(operand));
    }
    case "BinaryExpression": {
      const { left, operator, right } = node;
      if (operator !== "|" || left.type !== "BinaryExpression" || left.operator !== "/")
        return binary(scope, operator, evaluate(scope, left as Expression), evaluate(scope, right));
      const [a, b] = [evaluate(scope, left.left as Expression), evaluate(scope, left.right)];
      const quotient = wordQuotient(a, b);
      return binary(
        scope,
        "|",
        quotient ? scope.code.keep(quotient) : binary(scope, "/", a, b),
        evaluate(scope, right),
      );
    }
    case "LogicalExpression": {
      const left = evaluate(scope, node.left);
      const [first, second] = [() => left, () => evaluate(scope, node.right)];
      if (node.operator === "??") refuse("??");
      return node.operator === "&&"
        ? choose(scope, node, left, second, first)
        : choose(scope, node, left, first, second);
    }
    case "ConditionalExpression":
      return choose(
        scope,
        node,
        evaluate(scope, node.test),
        () => evaluate(scope, node.consequent),
        () => evaluate(scope, node.alternate),
      );
    default:
      return refuse(node.type);
  }
}
