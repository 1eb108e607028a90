const IMPORT = /^import (?:([^;]*?) from )?"[^"]+";\n/gm;
const EXPORTS = /^export \{([^}]*)\};\n/m;

const names = (list: string) => list.split(",").flatMap((item) => (item.trim() ? [item.trim().split(" as ")] : []));

/**
 * Moves a bundled chunk's code into a function. V8 assumes that every top-level `var`, function and import of a module
 * may change, so it reloads and rechecks them in hot loops; the same names inside a function become constants in
 * machine code. Exports are read once, when the chunk has run, so the source may hold no `export let`.
 */
export function makeFoldable(chunk: string): string {
  const copies: string[] = [];
  const imports = [...chunk.matchAll(IMPORT)].map(([statement, clause]) => {
    if (!clause?.startsWith("{")) return statement;
    const bindings = names(clause.slice(1, -1)).map(([outer, inner = outer]) => {
      copies.push(`var ${inner} = imported$${inner};`);
      return `${outer} as imported$${inner}`;
    });
    return statement.replace(clause, () => `{ ${bindings.join(", ")} }`);
  });
  const exported = names(chunk.match(EXPORTS)?.[1] ?? "");
  const locals = [...new Set(exported.map(([inner]) => inner))].join(", ");
  return [
    `${imports.join("")}const { ${locals} } = (function () {`,
    ...copies,
    chunk.replace(IMPORT, "").replace(EXPORTS, ""),
    `return { ${locals} };\n})();`,
    `export { ${exported.map((pair) => pair.join(" as ")).join(", ")} };\n`,
  ].join("\n");
}
