import type { Problem } from "../../problems/problem.ts";
import { inert, errorInk as ink } from "./terminal.ts";

const indented = (text: string) => inert(text).replace(/^/gm, "  ");

/** The first line is `file:line:column: severity code: message`, which editors can follow. */
function described({ file, line, column, path, severity, code, message, excerpt, hint }: Problem): string {
  const position = [file, line, column].filter((part) => part !== undefined).join(":");
  const place = line === undefined ? [position, path].filter(Boolean).join(" ") : position;
  const label = (severity === "error" ? ink.red : ink.yellow)(`${severity} ${code}`);
  // The model format has one message begin with its own code.
  const said = message.startsWith(`${code}: `) ? message.slice(code.length + 2) : message;
  const lines = [`${place && `${ink.bold(inert(place))}: `}${label}: ${inert(said)}`];
  if (excerpt) lines.push(indented(excerpt));
  if (hint) lines.push(ink.cyan(indented(hint)));
  return `${lines.join("\n")}\n`;
}

export function printProblems(problems: readonly Problem[]): void {
  if (problems.length > 0) process.stderr.write(problems.map(described).join("\n"));
}
