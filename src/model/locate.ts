/** From a problem's path and offset to its line, column and excerpt. */
import { type Node, parseTree } from "jsonc-parser";
import type { Problem } from "../problems/problem.ts";
import { keysOf } from "./json.ts";

/** How much of a long line an excerpt keeps on each side of the caret. */
const MARGIN = 60;

function withCaret(text: string, lineStart: number, offset: number): string {
  const from = Math.max(lineStart, offset - MARGIN);
  const before = (from > lineStart ? "…" : "") + text.slice(from, offset).trimStart();
  const [rest] = text.slice(offset, offset + MARGIN + 1).split(/[\r\n]/);
  const after = rest.length > MARGIN ? `${rest.slice(0, MARGIN)}…` : rest;
  // A control character would move the caret, or command the terminal.
  return `${(before + after).replace(/\p{Cc}/gu, " ")}\n${" ".repeat([...before].length)}^`;
}

export function excerptAt(text: string, offset: number): { line: number; column: number; excerpt: string } {
  let line = 1;
  let lineStart = 0;
  const lineEnd = /\r\n?|\n/g;
  for (; lineEnd.test(text) && lineEnd.lastIndex <= offset; line++) lineStart = lineEnd.lastIndex;
  return { line, column: offset - lineStart + 1, excerpt: withCaret(text, lineStart, offset) };
}

function childOf(node: Node, key: string): Node | undefined {
  if (node.type === "array") return node.children?.[Number(key)];
  return node.children?.findLast((property) => property.children?.[0].value === key)?.children?.[1];
}

/** Where the character at `offset` of a node's expression stands in the file. */
function positionInside(text: string, node: Node, offset: number): number {
  if (node.type === "array") {
    // A point is read as the one expression `[x, y]`.
    let start = "[".length;
    for (const item of node.children ?? []) {
      const end = start + String(item.value).length;
      if (offset >= start && offset <= end) return positionInside(text, item, offset - start);
      start = end + ", ".length;
    }
  }
  if (node.type !== "string") return node.offset;
  const closingQuote = node.offset + node.length - 1;
  let position = node.offset + 1;
  for (let passed = 0; passed < offset && position < closingQuote; passed++) {
    if (text[position] !== "\\") position++;
    else position += text[position + 1] === "u" ? 6 : 2;
  }
  return position;
}

/** A key that is not written, such as a default, is located at the nearest thing that is. */
function positionOf(text: string, root: Node, { code, path, offset }: Problem): number {
  let node = root;
  for (const key of keysOf(path)) {
    const child = childOf(node, key);
    if (child === undefined) return node.offset;
    node = child;
  }
  if (code === "E_UNKNOWN_KEY" || code === "E_UNSUPPORTED") {
    return node.parent?.type === "property" ? node.parent.offset : node.offset;
  }
  return offset === undefined ? node.offset : positionInside(text, node, offset);
}

/** The text is parsed again only if a problem turns up. */
export function locator(text?: string, file?: string): (problem: Problem) => Problem {
  let root: Node | undefined;
  return (unplaced) => {
    const problem = file === undefined ? unplaced : { file, ...unplaced };
    if (text === undefined || problem.line !== undefined || problem.path === "") return problem;
    root ??= parseTree(text, [], { allowTrailingComma: true });
    return root === undefined ? problem : { ...problem, ...excerptAt(text, positionOf(text, root, problem)) };
  };
}
