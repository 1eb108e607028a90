import { expect, test } from "vitest";
import { LIMITS, withSeparators } from "../../src/problems/limits.ts";
import { check, faults, one } from "./support.ts";

test("docs/limits.md is what the table says (vitest -u writes it)", async () => {
  const rows = Object.values(LIMITS).map(({ most, what }) => `| ${what} | ${withSeparators(most)} |`);
  await expect(`# Limits

Past one of these limits Teem stops with \`E_LIMIT\`, naming it. What can be known from the model is refused when it is
checked, before any memory is taken; the rest, such as waiting messages, stops the run that gets there.

| What | At most |
|---|--:|
${rows.join("\n")}

The errors of a model past the first ${withSeparators(LIMITS.problems.most)} are only left unlisted. A machine may run out of memory well inside
these limits. This page is generated from \`src/problems/limits.ts\`.
`).toMatchFileSnapshot("../../docs/limits.md");
});

test("text that is too long is refused unread", async () => {
  expect(await faults(" ".repeat(LIMITS.modelBytes.most + 1))).toEqual(["E_LIMIT"]);
});

test("too many states, or states nested too deeply, are refused", async () => {
  const names = (length: number) => Array.from({ length }, (_, index) => `S${index}`);
  expect(await faults(one({ states: names(LIMITS.states.most + 1) }))).toEqual(["E_LIMIT /agent_types/0/states"]);
  const chain = names(LIMITS.nesting.most + 1).map((name, index, all) => ({ name, parent: all[index - 1] }));
  expect(await faults(one({ states: chain }))).toEqual(["E_LIMIT /agent_types/0/states/100/parent"]);
});

test.each([
  ["text", "'ab'", "v + v"],
  ["lists", [1], [{ $arg: "v" }, { $arg: "v" }]],
])("arguments that double their %s at each level are refused", async (_, first, doubled) => {
  const instance = (level: number, v) => ({
    name: "i",
    type: "SUBMODEL",
    params: { definition: `D${level}`, arguments: { v } },
  });
  const levels = Array.from({ length: 30 }, (_, level) => [
    `D${level}`,
    { parameters: [{ name: "v" }], blocks: level < 29 ? [instance(level + 1, doubled)] : [] },
  ]);
  const { problems } = await check({ blocks: [instance(0, first)], submodels: Object.fromEntries(levels) });
  expect(problems.map(({ code }) => code)).toContain("E_LIMIT");
});

test("errors stop being listed at their limit, and warnings do not crowd them out", async () => {
  const overrides = Array.from({ length: LIMITS.problems.most }, () => ({ path: "nope", value: 1 }));
  const variables = Array.from({ length: 2 * LIMITS.problems.most }, () => ({ name: "1" }));
  const { problems } = await check({ scenarios: [{ name: "s", overrides }], variables });
  expect(problems.filter(({ severity }) => severity === "error")).toHaveLength(LIMITS.problems.most);
});

test.each([
  ["blocks", { blocks: [{ name: "d", type: "DELAY", description: Array(100).fill(0) }] }],
  ["listed templates", { scoped: { populations: { P: {} } } }],
  ["mentioned templates", { blocks: [{ name: "d", type: "DELAY", params: { duration: "COUNT('$P')" } }] }],
])("instances whose %s are too much to copy are refused before the first is made", async (_, leaf) => {
  const instances = (definition: string) =>
    Array.from({ length: 200 }, (_, index) => ({ name: `i${index}`, type: "SUBMODEL", params: { definition } }));
  const submodels = { row: { blocks: instances("leaf") }, leaf };
  const { problems } = await check(
    one({ description: Array(100).fill(0) }, {}, { submodels, blocks: instances("row") }),
  );
  // Copying would have stopped just past the limit, not knowing the whole.
  expect(problems).toMatchObject([{ code: "E_LIMIT", message: expect.stringMatching(/copied.*needs 4,\d{3},\d{3}/) }]);
});
