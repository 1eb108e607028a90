/** The package as a stranger gets it, in an empty folder. */
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { runInNewContext } from "node:vm";
import { buildSync } from "esbuild";
import { expect, onTestFinished, test } from "vitest";
import { packageFile } from "../../src/node/package.ts";
import { plain, RECOVERED, sir } from "../experiments/models.ts";
import { execute } from "../support/command.ts";

const PROGRAM = `import { compile, runModel, type Results } from "teem";
import { ABMModel } from "teem/sdk";
class Count extends ABMModel {
  override init() { this.createAccumulator("n"); }
  override step() { this.getAccumulator("n").add(1); this.recordAccumulators(); }
}
const model = ${JSON.stringify(sir(100))};
export async function figures(): Promise<number[]> {
  const all: Results[] = [(await compile(model)).run(), await runModel(model, { replications: 3 }), await runModel(Count, { runLength: 4 })];
  // @ts-expect-error
  all[0].kpi;
  return all.map(({ kpis }) => (kpis["${RECOVERED}"] ?? kpis["measure/n/Final"]).mean);
}
`;

function emptyFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "teem-install-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

function copyWithout(...names: string[]): string {
  const folder = emptyFolder();
  const left = [".git", ".cache", "tests", ...names].map(packageFile);
  cpSync(packageFile(""), folder, { recursive: true, filter: (path) => !left.includes(path) });
  return folder;
}

async function shell(folder: string, script: string): Promise<string> {
  const { status, stdout, stderr } = await execute(folder, "sh", ["-ec", script]);
  expect(status, `${script}\n${stdout}${stderr}`).toBe(0);
  return stdout;
}

async function installed(source: string): Promise<string> {
  const folder = emptyFolder();
  writeFileSync(join(folder, "package.json"), '{"type": "module"}');
  await shell(folder, `npm install --prefer-offline --no-audit --no-fund '${source}'`);
  return folder;
}

test("from a tarball: the command, workers, the viewer, both imports, their types, and a browser bundle", async () => {
  const built = copyWithout("node_modules", "src");
  // Some versions of npm build again when they pack, whatever they are told.
  const tarball = await shell(built, "npm pkg delete scripts && npm pack --silent");
  const folder = await installed(join(built, tarball.trim()));

  await shell(folder, "teem run sir --replications 2 --workers 2 --out r.xlsx --report r.html");
  await shell(
    folder,
    "teem run bank-contagion --threads 2 && teem view sugarscape --export site && test -s site/index.html",
  );

  writeFileSync(join(folder, "program.ts"), PROGRAM);
  await shell(
    folder,
    `'${packageFile("node_modules/.bin/tsc")}' --strict --module nodenext --target es2023 program.ts`,
  );
  const inNode = await shell(
    folder,
    `node --input-type=module -e 'console.log(JSON.stringify(await (await import("./program.js")).figures()))'`,
  );
  expect(JSON.parse(inNode)[2]).toBe(4);

  const [bundle] = buildSync({
    entryPoints: [join(folder, "program.ts")],
    bundle: true,
    platform: "browser",
    globalName: "page",
    write: false,
  }).outputFiles;
  const inBrowser = await runInNewContext(`${bundle.text}; page.figures()`, {
    TextEncoder,
    TextDecoder,
    performance,
    structuredClone,
    window: {},
  });
  expect(plain(inBrowser)).toEqual(JSON.parse(inNode));
});

test("from a git URL, which builds itself", { timeout: 300_000 }, async () => {
  const repository = copyWithout("node_modules", "dist");
  await shell(
    repository,
    "git init -q && git add -A && git -c user.name=test -c user.email=test@example.invalid commit -qm all",
  );
  const folder = await installed(`git+${pathToFileURL(repository)}`);
  expect(await shell(folder, "teem run sir && test -s node_modules/teem/dist/types/index.d.ts")).toContain(
    "agent/People/R",
  );
});
