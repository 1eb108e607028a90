import { SyntaxFault } from "../syntax-fault.ts";
import type { Expression, Name, Target } from "./tree.ts";

/** What an expression means on the left of `=`, or after `for`. */
export function targetOf(node: Expression): Target {
  if (node.kind === "name" || node.kind === "index" || node.kind === "slice") return node;
  if (node.kind === "member") {
    const hint = `To change an attribute of this agent, write agent.set("${node.name}", value).`;
    throw new SyntaxFault(node.start, "A name after a dot cannot be assigned to.", hint);
  }
  if (node.kind !== "display" || node.shape === "set" || node.shape === "dict") {
    throw new SyntaxFault(node.start, "This cannot be assigned to.", "To compare, write ==.");
  }
  const [first, second] = node.items.filter(({ kind }) => kind === "starred");
  if (second) throw new SyntaxFault(second.start, "Only one target may have a star.", "Leave this star out.");
  const targets = node.items.map((item) => targetOf(item.kind === "starred" ? item.value : item));
  return { kind: "unpack", targets, starred: node.items.indexOf(first) };
}

/** The variables that assigning to a target binds. */
export function namesIn(target: Target): Name[] {
  if (target.kind === "unpack") return target.targets.flatMap(namesIn);
  return target.kind === "name" ? [target] : [];
}
