/** The functions that a type's `call` actions name: the caller's own, or its module's. */
import type { AgentType } from "../../model/checked.ts";
import { type Problem, problem } from "../../problems/problem.ts";
import { suggest } from "../../problems/suggest.ts";
import type { CodeAction } from "./code-actions.ts";
import { ENTRANCE } from "./entrance.ts";
import { type CodeOptions, exporters, type SourcePosition, type UserModule } from "./options.ts";
import { radiiIn, stringsOfFunction, UNREAD, usesOfFunction } from "./reach.ts";
import type { Rule, Script } from "./script.ts";

function functionsIn(exports: Readonly<Record<string, unknown>> = {}): [string, Rule][] {
  return Object.entries(exports).filter((entry): entry is [string, Rule] => typeof entry[1] === "function");
}

/** For a function from no module of ours: the stack's frame just above the call. */
function positionInStack(error: unknown): SourcePosition | undefined {
  const frames = error instanceof Error ? (error.stack ?? "").split("\n") : [];
  const frame = frames[frames.findIndex((each) => each.includes(ENTRANCE)) - 1] ?? "";
  const [, file, line, column] =
    /(?:\(|at |@)((?:file:\/\/)?(?:\/|[A-Z]:\\|https?:).*):(\d+):(\d+)\)?$/.exec(frame) ?? [];
  return file && !frame.includes("checkResult")
    ? { file: file.replace(/^file:\/\/(.*)/, (_, path) => decodeURI(path)), line: Number(line), column: Number(column) }
    : undefined;
}

function absence({ name, module }: AgentType, call: CodeAction, { allowCode }: CodeOptions): Problem {
  if (module && allowCode !== true) {
    const message = `The type "${name}" runs the module ${module.file}, and that needs your consent.`;
    const hint = "If you trust the file, add --allow-code, or allowCode: true. A module can do all that you can.";
    return problem("E_CONSENT", { path: module.path }, message, hint);
  }
  const hint = 'Pass it to runModel in { code }, or export it from the file that the type\'s "module" names.';
  return problem("E_AGENT_CODE", { path: `${call.path}/call` }, `There is no function "${call.name}" to call.`, hint);
}

/** The module is imported only with consent, and only if `code` lacks a function. */
export async function typescriptOf(
  type: AgentType,
  calls: readonly CodeAction[],
  options: CodeOptions,
): Promise<Script> {
  const given = new Map(functionsIn(options.code));
  const wanted = type.module && options.allowCode === true && calls.some(({ name }) => !given.has(name));
  const module: UserModule | undefined = wanted ? await options.importModule?.(type.module.file) : undefined;
  const functions = new Map([...functionsIn(module?.exports), ...given]);
  const lacking = calls.filter(({ name }) => !functions.has(name));
  const notExported = ({ name, path }: CodeAction) =>
    problem(
      "E_AGENT_CODE",
      { path: `${path}/call` },
      `The module ${type.module?.file} exports no function "${name}".`,
      suggest(name, functions.keys()),
    );
  const found = (name: string): Rule => functions.get(name) ?? (() => {});

  return {
    problems: module ? lacking.map(notExported) : [],
    refusal: lacking.length > 0 ? absence(type, lacking[0], options) : undefined,
    uses: lacking.length > 0 ? UNREAD : calls.flatMap(({ name }) => usesOfFunction(found(name))),
    strings: calls.flatMap(({ name }) => stringsOfFunction(found(name))),
    radii: calls.flatMap(({ name }) => radiiIn(Function.prototype.toString.call(found(name)))),
    instantiate: () => ({
      rule: found,
      failure(error, { name, path }) {
        const home = given.has(name) ? exporters.get(found(name)) : module;
        const position = home ? home.locate(error) : positionInStack(error);
        const heading = `The function "${name}" of the type "${type.name}" failed${position ? ` on line ${position.line}` : ""}`;
        return { cause: error, heading, code: "E_AGENT_CODE", place: { path }, position };
      },
    }),
  };
}
