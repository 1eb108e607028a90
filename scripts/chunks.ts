/**
 * Moves a bundled chunk's code into a function. V8 assumes that every top-level `var`, function and import of a module
 * may change, so it reloads and rechecks them in hot loops; the same names inside a function become constants in
 * machine code. Exports are read once, when the chunk has run, so the source may hold no `export let`.
 */
const IMPORT = /^import (?:([^;]*?) from )?("[^"]+");\n/gm;
const EXPORTS = /^export \{([^}]*)\};\n/m;

/** `a as b, c` as [["a", "b"], ["c", "c"]]. */
function pairs(list: string): [string, string][] {
  const items = list.split(",").filter((item) => item.trim());
  return items.map((item) => item.trim().split(" as ")).map(([first, second = first]) => [first, second]);
}

function takeApart(chunk: string) {
  const imports = [...chunk.matchAll(IMPORT)].map(([, clause = "", from]) => ({
    from,
    /** The name of a default or namespace import. */
    whole: clause.match(/^(?:\* as )?([\w$]+)/)?.[1],
    named: pairs(clause.match(/\{([^}]*)\}/)?.[1] ?? ""),
  }));
  const exports = pairs(chunk.match(EXPORTS)?.[1] ?? "");
  const late = exports.find(([inner]) => inner.startsWith("init_"));
  if (late) throw new Error(`${late[0]} sets exports after its chunk has run.`);
  return { imports, exports, body: chunk.replace(IMPORT, "").replace(EXPORTS, "").replace(/^#!.*/, "") };
}

/** An ES module, for a browser's bundler. */
export function asModule(chunk: string): string {
  const { imports, exports, body } = takeApart(chunk);
  const locals = [...new Set(exports.map(([inner]) => inner))].join(", ");
  return [
    ...imports.map(
      ({ from, named }) => `import { ${named.map(([outer, inner]) => `${outer} as ${inner}$`)} } from ${from};`,
    ),
    `const { ${locals} } = (function () {`,
    ...imports.flatMap(({ named }) => named.map(([, inner]) => `var ${inner} = ${inner}$;`)),
    `${body}return { ${locals} };\n})();`,
    `export { ${exports.map((pair) => pair.join(" as ")).join(", ")} };\n`,
  ].join("\n");
}

/** A script for src/node/loader.ts: a function that takes the loader's services, and returns the exports. */
export function asScript(chunk: string): string {
  const { imports, exports, body } = takeApart(chunk);
  return [
    '(function (require, import$, importMeta$) { "use strict";',
    ...imports.map(({ from, whole, named }) => {
      const fields = named.map(([outer, inner]) => `${outer}: ${inner}`).join(", ");
      return `var { ${fields} } = require(${from})${whole ? `, ${whole} = require(${from})` : ""};`;
    }),
    body.replace(/(?<![\w$."'`])import\(/g, "import$$("),
    `return { ${exports.map(([inner, outer]) => `${outer}: ${inner}`).join(", ")} };\n})\n`,
  ].join("\n");
}
