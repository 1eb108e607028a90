import { existsSync, readdirSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { CLI, execute, scratch, teem } from "../support/command.ts";
import { formula, LINE_MODULE, RECOVERED, sir } from "./models.ts";

const journals = (folder: string) =>
  existsSync(join(folder, ".state/teem"))
    ? readdirSync(join(folder, ".state/teem")).map((name) => join(folder, ".state/teem", name))
    : [];

test("any number of workers gives the same bytes, with tables from files too", async () => {
  const model = sir(300, { tables: [{ name: "t", file: "t.csv" }], measures: { m: "TABLE('t', 0, 'v')" } });
  const folder = scratch({ "m.json": model, "t.csv": "v\n7\n" });
  const args = ["run", "m.json", "--replications", "25", "--agents", "--json", "--workers"];
  const [one, three] = await Promise.all([teem(folder, ...args, "1"), teem(folder, ...args, "3")]);
  expect(three.stdout).toBe(one.stdout);
  expect(one.json.kpis["measure/m/Final"]).toMatchObject({ mean: 7, n: 25 });
  expect(journals(folder)).toEqual([]);
});

test("an SDK model is swept on workers", async () => {
  const folder = scratch({ "line.ts": LINE_MODULE });
  const { json } = await teem(
    folder,
    "sweep",
    "line.ts",
    "--set",
    "steps=3",
    "--vary",
    "slope=1..3",
    "--response",
    "measure/y/Final",
    "--workers",
    "2",
    "--json",
  );
  expect(json.frames.sweep.map((row) => row["measure/y/Final"])).toEqual([3, 6, 9]);
});

test("a failed replication comes with the command that repeats it", async () => {
  const folder = scratch({ "my model.json": formula("1 / RANDINT(0, n)", { n: 1 }) });
  const args = ["sweep", "my model.json", "--vary", "n=1000|30", "--replications", "200", "--json", "--workers"];
  const [one, two] = await Promise.all([teem(folder, ...args, "1"), teem(folder, ...args, "2")]);
  expect([two.status, two.stdout]).toEqual([1, one.stdout]);
  const [{ message, hint }] = one.json.problems;
  const alone = await execute(folder, "sh", ["-c", `${hint.split("Repeat it alone with: ")[1]} --json`]);
  expect(alone.json.problems).toMatchObject([{ code: "E_RUN", message }]);
});

/** Each replication waits while the file `hold` exists, once `free` of them have passed. */
const HELD_MODULE = `import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { ABMModel } from "teem/sdk";
const sleep = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
let runs = 0;
export default class Held extends ABMModel {
  init() { this.createAccumulator("y"); }
  step() {
    if (existsSync("hold")) { if (++runs > 8) { appendFileSync("held", "."); sleep(1e6); } sleep(60); }
    appendFileSync("log", ".");
    this.getAccumulator("y").set(this.rng.random() + Number(readFileSync("base", "utf8")));
    this.recordAccumulators();
  }
}`;
const HELD = ["run", "held.mjs", "--set", "steps=1", "--replications", "20", "--workers", "1", "--json"];

async function interrupted(signal: NodeJS.Signals) {
  const folder = scratch({ "held.mjs": HELD_MODULE, hold: "", base: "0" });
  const running = teem(folder, ...HELD);
  await vi.waitUntil(() => existsSync(join(folder, "held")), { timeout: 60_000 });
  running.child.kill(signal);
  expect((await running).status).toBe(signal);
  await execute(folder, "rm", ["hold", "log"]);
  return folder;
}

test("after a kill, the same command goes on from what was finished", async () => {
  const folder = await interrupted("SIGKILL");
  const [journal] = journals(folder);
  truncateSync(journal, statSync(journal).size - 5);
  const resumed = await teem(folder, ...HELD);
  expect(resumed.stderr).toContain("Going on from 7 finished");
  // One more checks that the model still gives what it gave.
  expect(statSync(join(folder, "log")).size).toBe(13 + 1);
  expect(journals(folder)).toEqual([]);
  expect(resumed.stdout).toBe((await teem(folder, ...HELD)).stdout);
});

test("after Ctrl-C and a change to a file that the model reads, nothing stale is used", async () => {
  const folder = await interrupted("SIGINT");
  writeFileSync(join(folder, "base"), "100");
  const { json, stderr } = await teem(folder, ...HELD);
  expect(stderr).not.toContain("Going on");
  expect(json.kpis["measure/y/Final"].sd).toBeLessThan(1);
});

test("a full disk under the journal is a clear error, and what was finished is kept", async () => {
  const folder = scratch({ "m.json": sir(20) });
  const args = ["sweep", "m.json", "--vary", "beta", "--replications", "4000", "--workers", "1", "--out", "r.csv"];
  const full = await execute(folder, "sh", ["-c", 'ulimit -f 400; exec "$@"', "sh", process.execPath, CLI, ...args]);
  expect(full).toMatchObject({ status: 1, stderr: expect.stringMatching(/E_FILE: Cannot write the study's journal/) });
  expect(await teem(folder, ...args)).toMatchObject({ status: 0, stderr: expect.stringContaining("Going on from") });
});

test("shards merge to the bytes of the whole, and a missing, foreign or damaged one is refused", async () => {
  const folder = scratch({ "m.json": sir(100) });
  const study = [
    "sweep",
    "m.json",
    "--vary",
    "beta",
    "--design",
    "sobol",
    "--samples",
    "4",
    "--replications",
    "2",
    "--response",
    RECOVERED,
  ];
  const [whole] = await Promise.all([
    teem(folder, ...study, "--json"),
    ...["0/5", "1/2", "2/2"].map((shard) => teem(folder, ...study, "--shard", shard)),
    teem(folder, ...study, "--seed", "1", "--shard", "2/2", "--out", "other"),
  ]);
  const merge = (...files: string[]) => teem(folder, "merge", ...files, "--json");
  const [first, second] = ["shard-1-of-2.teem", "shard-2-of-2.teem"];
  await execute(folder, "sh", ["-c", `rm m.json; head -c -9 ${second} > cut`]);
  const [merged, ...refused] = await Promise.all([
    merge(second, "shard-5-of-5.teem", first, first),
    merge(first),
    merge(first, "other"),
    merge(first, "cut"),
  ]);
  expect(merged.stdout).toBe(whole.stdout);
  expect(refused.map(({ status, json }) => [status, json.problems[0].message])).toEqual([
    [2, "Of 2 shards, these are missing: 2."],
    [2, `This shard is of another study than ${first}.`],
    [2, "This shard is damaged or cut short."],
  ]);
});

test("an SDK model has scenarios and assertions, and is calibrated to a file", async () => {
  const folder = scratch({ "line.ts": LINE_MODULE, "d.csv": "Counts\n\nDay;Seen\n1;2,5\n3;6,5\n" });
  const fitting = [
    "--data",
    "d.csv",
    "--time",
    "day",
    "--match",
    "measure/y=seen",
    "--fit",
    "slope=0:5",
    "--fit",
    "offset=-2:2",
  ];
  const [compared, asserted, fitted] = await Promise.all([
    teem(folder, "scenarios", "line.ts", "--run-length", "2", "--response", "measure/y/Final", "--json"),
    teem(folder, "run", "line.ts", "--run-length", "2", "--set", "slope=-1", "--json"),
    teem(folder, "calibrate", "line.ts", ...fitting, "--json"),
  ]);
  expect(compared.json.frames.comparison[1]).toMatchObject({ Scenario: "steep", "Diff vs baseline": 4 });
  expect([asserted.status, asserted.json]).toEqual([
    1,
    { problems: [expect.objectContaining({ code: "E_ASSERTION" })] },
  ]);
  expect(fitted.json.fit).toEqual({ slope: expect.closeTo(2, 3), offset: expect.closeTo(0.5, 3) });
});
