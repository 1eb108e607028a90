import { expect, test } from "vitest";
import { signatureOf } from "../../src/compiler/lower/builtins/builtin.ts";
import { builtinGroups } from "../../src/compiler/lower/builtins/table.ts";

const INTRODUCTION = `# Functions

<!-- Made from src/compiler/lower/builtins by: npx vitest run tests/reference/functions --update -->

Everything that an agent model's [expressions](expressions.md) can call. An argument that ends in \`?\` may be left out, and
one that ends in \`...\` may be repeated. Names of populations, attributes, patches and tables are written in quotes.`;

test("docs/functions.md lists the compiler's functions", async () => {
  const sections = Object.entries(builtinGroups()).map(([heading, builtins]) => {
    const rows = builtins.map((each) => `| \`${signatureOf(each)}\` | ${each.summary.replaceAll("|", "\\|")} |`);
    return [`## ${heading}`, "", "| Function | Value |", "|---|---|", ...rows].join("\n");
  });
  await expect(`${[INTRODUCTION, ...sections].join("\n\n")}\n`).toMatchFileSnapshot("../../docs/functions.md");
});
