import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { importModule } from "../../src/node/modules.ts";

class Agent {}
const entries = { "teem/sdk": async () => ({ Agent }) };

function folderOf(files: Record<string, string>): string {
  const folder = mkdtempSync(join(tmpdir(), "teem módules %20"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

async function problemOf(file: string) {
  const error = await importModule(file, entries).catch((thrown) => thrown);
  return error.problems[0];
}

test("a TypeScript module gets the running Teem, its own files and its packages, and nothing is left behind", async () => {
  const folder = folderOf({
    "model.ts": `import { Agent } from "teem/sdk"; import { data } from "./lib/data.js"; import twice from "twice";
      export class Bank extends Agent { static copy(): Bank { return new Bank(); } }
      export const value: number = twice(await data);`,
    "lib/data.ts": `import { readFile } from "node:fs/promises";
      export const data = readFile(new URL("n.txt", import.meta.url), "utf8").then(Number);`,
    "lib/n.txt": "21",
    "node_modules/twice/index.js": "module.exports = (x) => 2 * x;",
  });
  const { exports } = await importModule(join(folder, "model.ts"), entries);
  expect(exports.value).toBe(42);
  expect(exports.Bank.copy()).toBeInstanceOf(Agent);
  expect(exports.Bank.name).toBe("Bank");
  expect(readdirSync(folder).sort()).toEqual(["lib", "model.ts", "node_modules"]);
});

test("an edited file is read again", async () => {
  const file = join(folderOf({ "a.js": "export default 1" }), "a.js");
  expect((await importModule(file, entries)).exports.default).toBe(1);
  writeFileSync(file, "export default 2");
  expect((await importModule(file, entries)).exports.default).toBe(2);
});

test("a top-level function keeps its name, and a closure is not renamed each time it is made", async () => {
  const file = join(folderOf({ "a.ts": "export const f = () => { const g = () => 1; return g(); }" }), "a.ts");
  const { exports } = await importModule(file, entries);
  expect([exports.f(), exports.f.name]).toEqual([1, "f"]);
  expect(String(exports.f)).not.toContain("__name");
});

test.each(["", "import.meta.url;"])("a later error is traced to the user's line %s", async (first) => {
  const folder = folderOf({
    "a.ts": "export { step } from './in here/b.ts';",
    "in here/b.ts": `${first}\ntype T = number;\nexport function step(x: T) {\n  throw new Error('no');\n}`,
  });
  const module = await importModule(join(folder, "a.ts"), entries);
  expect.assertions(1);
  try {
    module.exports.step();
  } catch (error) {
    expect(module.locate(error)).toMatchObject({ file: join(folder, "in here/b.ts"), line: 4 });
  }
});

test.each([
  ["const a = 1;\nconst = 2;", /Expected identifier/],
  ["import.meta.url;\nconst = 2;", /Expected identifier/],
  ["\nimport { Agnt } from 'teem/sdk'; Agnt;", /Agnt/],
  ["\nimport x from 'not-installed'; x;", /not-installed/],
  ["type T = 1;\nthrow new RangeError('early');", /RangeError: early/],
])("%j is refused with its line", async (text, message) => {
  const file = join(folderOf({ "a.ts": text }), "a.ts");
  expect(await problemOf(file)).toMatchObject({
    code: "E_MODULE",
    file,
    line: 2,
    message: expect.stringMatching(message),
  });
});

test("a missing file is named", async () => {
  expect(await problemOf("no/such.ts")).toMatchObject({
    code: "E_FILE",
    message: expect.stringContaining("no/such.ts"),
  });
});
