import { expect, test } from "vitest";
import { MATH_FUNCTIONS } from "../../src/engine/python/math.ts";
import { program as installed } from "../support/programs.ts";
import { program } from "./programs.ts";
import { inPython, inTeem } from "./python.ts";

const python = installed("python3");
const PROGRAMS = Number(process.env.TEEM_FUZZ_RUNS ?? 200);

function expectAgreement(texts: string[]): string[] {
  const wanted = inPython(python, texts);
  for (const [k, text] of texts.entries()) expect.soft(inTeem(text), text).toBe(wanted[k]);
  return wanted;
}

const returning = (expression: string) => `def main():\n    return ${expression}\n`;
const lines = (text: string) => text.trim().split(/\s*(?:\n|¦)\s*/);

test("generated programs give python3's result, or its exception on its line", {
  timeout: 50 * PROGRAMS + 20_000,
}, () => {
  const outcomes = expectAgreement(Array.from({ length: PROGRAMS }, (_, seed) => program(seed)));
  const completed = outcomes.filter((outcome) => outcome.startsWith("[")).length;
  expect(completed / PROGRAMS).toBeGreaterThan(0.6);
  expect(completed).toBeLessThan(PROGRAMS);
});

test("corners of the values agree with python3", () => {
  const expressions = lines(String.raw`
    -2 ** 2 ¦ 2 ** -1 ¦ 2 ** 3 ** 2 ¦ 0 ** 0 ¦ 0 ** -1 ¦ 0.0 ** -1 ¦ 10.0 ** 400 ¦ 0.5 ** 2000 ¦ (-1) ** (10 ** 30 + 1) ¦ (-8.0) ** 3
    1 // 0.1 ¦ -7 // 2 ¦ -7 % 3 ¦ 7 % -3 ¦ 6.0 % -3 ¦ -0.0 // 1 ¦ 1 // 0 ¦ 1 % 0 ¦ 0 * -1 ¦ 0 / -1 ¦ math.inf // 1 ¦ 5 % math.inf
    2 ** 53 + 1 ¦ 2 ** 53 + 1 == float(2 ** 53) ¦ (2 ** 53 - 1) // 3 ¦ -(2 ** 53 - 1) % (2 ** 53 - 2) ¦ 10 ** 400 / 10 ** 399 ¦ 10 ** 400 * 1.0
    (1234567890123 * 1103515245 + 12345) % 2 ** 31 ¦ int(1e22) ¦ int(math.nan) ¦ int(math.inf) ¦ int('ff', 16) ¦ int(' -1_0 ') ¦ int('1.5')
    int('1__0') ¦ float('1_0.5e-1') ¦ float('-Infinity') ¦ float('0x10') ¦ float('') ¦ 0o17 + 0b11 + 0xfF + 1_000 ¦ 1 << 100 >> 98 ¦ 1 << -1
    [round(x) for x in (0.5, 1.5, 2.5, -0.5)] ¦ round(2.675, 2) ¦ round(-0.01, 1) ¦ round(1250, -2) ¦ round(1350.0, -2) ¦ round(2.5, None)
    [1e16, 1e15, 1e-4, 1e-5, 1.5e300, -0.0, math.inf, math.nan] ¦ f'{0.5:.0f} {2.5:.0f} {-0.0:.1f} {1e22:.2f} {True:d} {3:f} {-5:<04d}'
    f'{1.5:d}' ¦ f'{None:5}' ¦ f"{'a' + 'b'!r:>6}{ {1: 2}[1] }{1 != 2}" 'c' ¦ ['\x00\x7f\xa0\u2028', '"\'', '\\'] ¦ '''a'b''' "c"
    math.nan == math.nan ¦ bool(math.nan) ¦ max(math.nan, 1) ¦ max(1, math.nan) ¦ min(1, 1.0) ¦ max(True, 1) ¦ [1, 2] == (1, 2)
    {1: 'a', 1.0: 'b', True: 'c'} ¦ {(1, 'a'): 0}[1.0, 'a'] ¦ len({('a,1', 'b'), ('a', '1,b'), 'None', None, '\0None', 2 ** 60, 2.0 ** 60})
    {'constructor': 1}.get('toString') ¦ {'__proto__': 1} ¦ {}['constructor'] ¦ []['length'] ¦ 'a'['length'] ¦ {[]: 1} ¦ {1: None}[1]
    {1: 2}.keys() == {1} ¦ {1: 2}.items() ¦ {1: 2, 3: 4} == {3: 4, 1: 2.0} ¦ max({1: 5, 2: 3}, key={1: 5, 2: 9}.get) ¦ list(reversed({1: 2, 3: 4}))
    range(0, 10, 3)[-1] ¦ range(10)[::-2] ¦ range(0) == range(5, 2) ¦ range(2) == [0, 1] ¦ 10 ** 12 in range(10 ** 15) ¦ range(2.0) ¦ range(1, 2, 0)
    '😀'[0] ¦ len('😀') ¦ '😀' > '\uffff' ¦ 'a\x1cb\ufeffc'.split() ¦ 'a'.split('') ¦ ''.join([1]) ¦ 'a'.index('b') ¦ 'A1'.isupper() ¦ ' '.isspace()
    'a1'.isalnum() ¦ 'ab'.removeprefix('a') ¦ ' a '.rstrip() ¦ 'AB'.lower() ¦ list(zip(*[(1, 2), (3, 4)])) ¦ list(zip()) ¦ sum([[1], [2]], [])
    sorted([(1, 'b'), (0, 'c'), (1, 'a')], key=lambda p: p[0], reverse=True) ¦ sorted([1, 'a']) ¦ (1, 2, 1).index(1, 1) ¦ (1, 1).count(True)
    math.fsum([1e100, 1.0, -1e100, 1e-100]) ¦ math.fsum([1e16, 1, 1e-16]) ¦ math.log(0) ¦ math.exp(1000) ¦ math.asin(2) ¦ math.sin(math.inf)
    math.log2(2 ** 29) ¦ math.hypot(3, 4) ¦ math.dist((0, 0), [3, 4]) ¦ math.perm(20, 18) ¦ math.factorial(-1) ¦ math.isnan(1) ¦ math.isinf(-math.inf)
    math.isfinite(1) ¦ math.pow(2, 3) ¦ math.pow(-1, 0.5) ¦ {1}.issuperset([1]) ¦ {1, 2}.difference([1]) ¦ {1}.intersection([1]) ¦ len(1) ¦ 1()
    (1).append(2) ¦ abs(1, 2) ¦ [f(-2.0) for f in (abs, int, str, math.fabs)] ¦ (1 if 0 else 2 if 0 else 3) ¦ not 1 == 2 ¦ 1 | 2 == 3 ¦ 1 < 2 > 1 != 0`);
  expectAgreement(expressions.map(returning));
});

test("scopes, layout and loops agree with python3", () => {
  expectAgreement(
    [
      "g = (x for x in range(5))\nfor a in g:\n    break\nreturn list(g), list(g)",
      "x = 1\ny = [x for x in (x, 2)]\nreturn x, y",
      "fs = [lambda k=k: k for k in range(3)]\nreturn [f() for f in fs]",
      "def f(a, b=[]):\n    b.append(a)\n    return b\nf(1)\nreturn f(2), f(3, [])",
      "def f():\n    return x\nx = 2.0\nreturn f()",
      "def f():\n    return x\nf()\nx = 1",
      "len = 3\nmath = [1]\nreturn len, math.pop()",
      "d = {1: 1}\nfor k in d:\n    d[k + 1] = 1",
      "a = [1, 2, 3, 4]\nfor x in a:\n    a.remove(x)\nreturn a",
      "a = b = [1]\na += (2,)\na *= 2\nb[0], b[1] = b[1], b[0]\nreturn a, b",
      "a = b = {1}\na ^= {1, 2}\nb.update([3])\nb.remove(3)\nc = b.copy()\nc.clear()\nreturn a, c",
      "for i in range(3):\n    for j in range(3):\n        pass\n    else:\n        break\nreturn i, j",
      "for i in range(3):\n    i += 0.5\nreturn i",
      "for i in []:\n    pass\nreturn i",
      "x: float = 1; y = (x +  # a comment \\\n\n  2); z = x + \\\n 1\n\n        # indented\nif x: return y, z",
      "g = (1 / x for x in [0])\n\nreturn list(g)",
      "if 0:\n    pass\nelif 1 / 0:\n    pass",
      "'''A docstring\nof two lines.'''\nreturn",
      "def f(n):\n    return f(n)\nreturn f(1)",
    ].map((body) => `def main():\n${body.replace(/^/gm, "    ")}\n`),
  );
  expectAgreement(["def main() -> int:\r\n\tif 1:\r\n\t\treturn 2\r\n", "def main(): return 1\ndef main(): return 2"]);
});

test("math's functions agree with C's to the last digits", () => {
  const names = "acos asin atan cos cosh exp log log10 log1p log2 radians sin sinh tan tanh".split(" ");
  const calls = [
    ...names.map((name) => `math.${name}(x)`),
    "math.atan2(x, -2)",
    "math.log(x, 3)",
    "math.hypot(x, 1e-3, 2)",
    "x ** 2.5",
  ];
  expect(names.filter((name) => !MATH_FUNCTIONS.has(name))).toEqual([]);
  const text = returning(`[y for x in (1e-9, 0.3, 0.77) for y in (${calls.join(", ")})]`);
  const wanted = JSON.parse(inPython(python, [text])[0]);
  for (const [k, value] of JSON.parse(inTeem(text)).entries())
    expect(Math.abs(value / wanted[k] - 1)).toBeLessThan(1e-15);
});
