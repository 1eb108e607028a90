import { expect, test } from "vitest";
import { checkModel } from "../../src/model/check.ts";
import { problem } from "../../src/problems/problem.ts";
import { check, clean, faults, one, pointedAt } from "./support.ts";

test("comments, trailing commas, a byte-order mark and CRLF are accepted", async () => {
  const checked = await clean('\uFEFF{ // note\r\n "parameters": {"a": 1,}, /* more */\r\n}');
  expect(checked.parameters).toMatchObject([{ name: "a", value: 1 }]);
});

test.each([
  ['{\n "a": 1\n "b": 2}', 3, 2],
  ["{\r\n 'a': 1}", 2, 2],
  ["{\r “a”: 1}", 2, 2],
  ["", 1, 1],
  ["{} {}", 1, 4],
])("%j is not JSON", async (text, line, column) => {
  expect((await check(text)).problems).toMatchObject([{ code: "E_JSON", file: "model.json", line, column }]);
});

test("a repeated key is refused, beside the model's other problems", async () => {
  const { problems } = await check('{"simulation": {"seed": 1,\n "seed": 2}, "oops": 1}');
  expect(problems).toMatchObject([
    { code: "E_DUPLICATE_KEY", path: "/simulation/seed", line: 2, column: 2 },
    { code: "E_UNKNOWN_KEY" },
  ]);
});

test("__proto__ is a key like any other", async () => {
  expect(await faults('{"__proto__": {"simulation": 1}}')).toEqual(["E_UNKNOWN_KEY /__proto__"]);
  const { measures } = await clean('{"measures": {"__proto__": 1}}', { set: { "measures.__proto__": 2 } });
  expect(measures).toMatchObject([{ name: "__proto__", value: { text: "2" } }]);
});

test("deep nesting is refused, in text and in an object that contains itself", async () => {
  expect(await faults("[".repeat(100_000))).toEqual(["E_LIMIT"]);
  const document = { info: {} };
  document.info = document;
  expect((await checkModel({ document })).problems).toMatchObject([{ code: "E_LIMIT" }]);
});

test("the caret finds its character through JSON's escapes", async () => {
  const { problems } = await check(String.raw`{"measures": {"a/b~": "COUNT(\"\u00e9😀\")\n\t^ 2"}}`);
  expect(problems[0].path).toBe("/measures/a~1b~0");
  expect(pointedAt(problems[0])).toBe('^ 2"}}');
});

test("the caret finds its character in a point, and in a long line", async () => {
  const text = JSON.stringify(
    one({ states: [{ name: "A", entry: [{ move_to: [12, "1 + oops"] }] }], description: "x".repeat(999) }),
  );
  const checked = await clean(text);
  const { path, tree } = checked.agentTypes[0].states[0].entry[0].destination;
  const located = checked.locate(problem("E_RUN", { path, offset: tree.items[1].right.start }, "here"));
  expect(pointedAt(located)).toMatch(/^oops".*…$/);
  expect(located.column).toBe(text.indexOf("oops") + 1);
});
