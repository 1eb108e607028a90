/** Expressions mean what they mean to python3, errors included. */
import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { type Dice, dice, range } from "../space/dice.ts";
import { program } from "../support/programs.ts";
import { attributes, one, results } from "./harness.ts";

const VALUES = { a: -7, b: 2.5, c: 0, d: 3, e: -0.75 };

function expression(d: Dice, depth: number): string {
  if (depth === 0) return d.pick(...Object.keys(VALUES), "0", "1", "2", "5", "0.5", "1.25", "1e2", "True", "False");
  const part = () => expression(d, d.whole(0, depth - 1));
  const operand = () => {
    const text = part();
    return /not|if/.test(text) || d.chance(0.4) ? `(${text})` : text;
  };
  const comparison = () => d.pick("<", "<=", ">", ">=", "==", "!=");
  return d.pick(
    () => `${operand()} ${d.pick("+", "-", "*", "/")} ${operand()}`,
    () => `${operand()} ${d.pick("//", "%")} ${operand()}`,
    () => `${operand()} ** ${d.pick("2", "3", "-1", "0", "d")}`,
    () => `${d.pick("-", "+")}${operand()}`,
    () => `${operand()} ${comparison()} ${operand()}`,
    () => `${operand()} ${comparison()} ${operand()} ${comparison()} ${operand()}`,
    () => `${operand()} ${d.pick("and", "or")} ${part()}`,
    () => `not ${operand()}`,
    () => `${operand()} if ${operand()} else ${part()}`,
    () => `(${operand()} ${d.pick("in", "not in")} (${part()}, 1, ${part()}))`,
    () => `${d.pick("abs", "round", "int", "float", "floor", "ceil", "sqrt")}(${part()})`,
    () => `round(${part()}, ${d.pick(1, 2, -1)})`,
    () => `${d.pick("min", "max")}(${part()}, ${part()}, ${part()})`,
  )();
}

const ORACLE = `
import json, sys
from math import ceil, exp, floor, log, log10, sqrt
values, texts = json.load(sys.stdin)
def value(text):
    try: return float(eval(text, globals(), values))
    except (ArithmeticError, ValueError): return "E_RUN"
print(json.dumps([value(text) for text in texts]))`;

const CHOSEN = [
  "round(2.675, 2)",
  "round(-0.5)",
  "round(0.125, 2)",
  "1 // 0.1",
  "1 % 0.1",
  "log(8, 2)",
  "log(c)",
  "log10(1000)",
  "exp(1000 + c)",
  "exp(b)",
  "b ** e",
  "c ** -1",
  "1 < 0 < 1 / c",
  "'a' + 'b' == 'ab'",
  "'a' < 'b'",
  "None == 0",
];
const texts = [...CHOSEN, ...range(400).map((seed) => expression(dice(seed), 3))];

test.each([
  ["constants", (text: string) => text, { parameters: VALUES }],
  ["attributes", (text: string) => text.replace(/(?<![\w'])[a-e](?![\w'])/g, "self.$&"), {}],
])("over %s", async (_, reword, type) => {
  const input = JSON.stringify([VALUES, texts]);
  const answers = JSON.parse(execFileSync(program("python3"), ["-c", ORACLE], { input, encoding: "utf8" }));
  const evaluate = async (batch: string[]) => {
    const inits = {
      ...("parameters" in type ? {} : VALUES),
      ...Object.fromEntries(batch.map((text, k) => [`r${k}`, reword(text)])),
    };
    const [row] = (await results(one({ ...type, attributes: attributes(inits) }, {}, 1))).frames.agents;
    return batch.map((_, k) => row[`r${k}`]);
  };
  const sound = texts.filter((_, k) => answers[k] !== "E_RUN");
  const values = await evaluate(sound);
  const wrong = sound
    .map((text, k) => ({ text, value: values[k], wanted: answers[texts.indexOf(text)] }))
    .filter(({ value, wanted }) => !(Math.abs(value - wanted) <= 1e-14 * Math.abs(wanted)));
  expect(wrong).toEqual([]);
  for (const text of texts.filter((_, k) => answers[k] === "E_RUN"))
    await expect(evaluate([text]), text).rejects.toMatchObject({ code: "E_RUN" });
});
