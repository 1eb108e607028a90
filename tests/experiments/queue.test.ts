import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { scratch, teem } from "../support/command.ts";
import { program } from "../support/programs.ts";
import { sir } from "./models.ts";

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

function printed(stream: NodeJS.ReadableStream | null, text: string): Promise<void> {
  let seen = "";
  return new Promise((resolve) =>
    stream?.on("data", (data) => {
      seen += data;
      if (seen.includes(text)) resolve();
    }),
  );
}

async function startRedis() {
  const port = await freePort();
  const server = spawn(program("redis-server"), ["--port", String(port), "--bind", "127.0.0.1", "--save", ""], {
    cwd: scratch(),
  });
  onTestFinished(() => void server.kill("SIGKILL"));
  await printed(server.stdout, "Ready to accept");
  return { server, address: `redis://127.0.0.1:${port}` };
}

/** In an empty folder, as on another machine. */
async function startWorker(address: string, files: object, ...flags: string[]) {
  const folder = scratch({ ...files });
  const { child } = teem(folder, "worker", "--queue", address, "--workers", "1", ...flags);
  await printed(child.stderr, "Serving");
  return { child, folder };
}

/** In a folder with the file `hold`, a replication says that it has begun, and never ends. */
const HELD_MODULE = `import { existsSync, writeFileSync } from "node:fs";
import { ABMModel } from "teem/sdk";
writeFileSync("loaded", "");
export default class Held extends ABMModel {
  init() { this.createAccumulator("y"); }
  step() {
    if (existsSync("hold")) { writeFileSync("held", ""); Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0); }
    this.getAccumulator("y").set(this.rng.random());
    this.recordAccumulators();
  }
}`;
const HELD = ["run", "held.mjs", "--set", "steps=1", "--replications", "60", "--json"];

test("with a worker killed in mid-job, the result is the local one", async () => {
  const { address } = await startRedis();
  const folder = scratch({ "held.mjs": HELD_MODULE });
  const doomed = await startWorker(address, { hold: "" }, "--allow-code");
  const study = teem(folder, ...HELD, "--queue", address);
  await vi.waitUntil(() => existsSync(join(doomed.folder, "held")), { timeout: 60_000 });
  await startWorker(address, {}, "--allow-code");
  doomed.child.kill("SIGKILL");
  const local = await teem(folder, ...HELD);
  expect(await study).toMatchObject({ status: 0, stdout: local.stdout });
  expect(local.json.kpis["measure/y/Final"].n).toBe(60);
});

test("a worker without consent runs a model with its tables, and no code", async () => {
  const { address } = await startRedis();
  const model = sir(100, { tables: [{ name: "t", file: "t.csv" }], measures: { m: "TABLE('t', 0, 'v')" } });
  const python = {
    ...model,
    agent_types: [
      {
        name: "Person",
        states: ["S", { name: "I", entry: [{ python: "f" }] }],
        python: "def f(agent, api):\n    pass\n",
      },
    ],
  };
  const folder = scratch({ "m.json": model, "t.csv": "v\n7\n", "held.mjs": HELD_MODULE, "python.json": python });
  const worker = await startWorker(address, {});
  const args = ["run", "m.json", "--replications", "9", "--json"];
  expect((await teem(folder, ...args, "--queue", address)).stdout).toBe((await teem(folder, ...args)).stdout);
  for (const study of [HELD, ["run", "python.json", "--allow-code", "--json"]])
    expect((await teem(folder, ...study, "--queue", address)).json.problems).toMatchObject([{ code: "E_CONSENT" }]);
  expect(existsSync(join(worker.folder, "loaded"))).toBe(false);
});

test("a Redis that goes away in mid-study is a clear error", async () => {
  const { address, server } = await startRedis();
  const study = teem(scratch({ "m.json": sir(100) }), "run", "m.json", "--queue", address, "--json");
  await printed(study.child.stderr, "Waiting for a worker");
  server.kill("SIGKILL");
  expect(await study).toMatchObject({ status: 1, json: { problems: [{ code: "E_QUEUE" }] } });
});

test("an unreachable Redis is a clear error, which keeps old results and hides the password", async () => {
  const folder = scratch({ "m.json": sir(100), "r.csv": "old" });
  const address = `redis://user:secret@127.0.0.1:${await freePort()}`;
  for (const args of [["run", "m.json", "--out", "r.csv"], ["worker"]]) {
    const { status, stderr } = await teem(folder, ...args, "--queue", address);
    expect([status, stderr]).toEqual([1, expect.stringMatching(/^error E_QUEUE: Cannot reach Redis at redis:\/\/127/)]);
    expect(stderr).not.toContain("secret");
  }
  expect(readFileSync(join(folder, "r.csv"), "utf8")).toBe("old");
});
