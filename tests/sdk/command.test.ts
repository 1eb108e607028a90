import { expect, test } from "vitest";
import { execute, scratch, teem } from "../support/command.ts";

const MODEL = `import { ABMModel, Action, Agent, DoubleMessage, GridSpace, topology } from "teem/sdk";
class Node extends Agent.withState({ value: "float", mood: "str" }) {}
const tell = Action.create(Node, (node) => node.broadcast(DoubleMessage, "next", { body: node.rng.normal() }));
const hear = Action.create(Node, (node) => {
  for (const message of node.getMessages(DoubleMessage)) node.value += message.getBody();
  if (node.getGlobals().fragile && node.agentId === "Node_300") node.mood.missing.call();
  node.getAccumulator("total").add(node.value);
}, "hear");
export default class Gossip extends ABMModel {
  init() {
    this.registerAgentType("Node", Node);
    this.registerLinkType("next", "Node", "Node");
    this.createAccumulator("total");
  }
  setup(config) {
    this.setGlobals({ fragile: config.fragile });
    const nodes = this.createAgents(Node, config.nodes ?? 600);
    topology.ring(this, "next", nodes);
    new GridSpace(this, { width: 30, height: 20 }).fill(nodes);
    this.guardrails.maxAgents(500, { onBreach: "warn" });
  }
  step() { this.run(tell, hear); this.recordAccumulators(); }
}`;

test("a module runs with settings and replications, and prints the same on threads", async () => {
  const folder = scratch({ "model.ts": MODEL });
  const run = (...more) =>
    teem(
      folder,
      "run",
      "model.ts",
      "--json",
      "--agents",
      "--set",
      "steps=3",
      "--replications",
      "2",
      "--warmup",
      "2",
      ...more,
    );
  const [serial, threaded] = await Promise.all([run(), run("--threads", "2")]);
  const { kpis, frames, problems } = serial.json;
  const samples = frames.timeseries.filter(({ Run }) => Run === 0);
  expect(samples.map(({ Series, Time, Warmup }) => `${Series} ${Time} ${Warmup}`)).toEqual(
    [true, false, false].map((early, k) => `measure/total ${k + 1} ${early}`),
  );
  expect([kpis["measure/total/Final"].n, kpis["system/Messages Sent"].mean]).toEqual([2, 3600]);
  expect(frames.agents[31]).toEqual({
    Run: 0,
    Population: "Node",
    Id: "Node_31",
    State: "active",
    value: expect.any(Number),
    mood: "",
    cx: 1,
    cy: 1,
  });
  expect(problems.map(({ code }) => code)).toEqual(["W_GUARDRAIL"]);
  expect(threaded.stdout).toBe(serial.stdout);
});

test.each(["1", "2"])(
  "a mistake in an action is reported with its agent, action, tick and line, on %s threads",
  async (threads) => {
    const folder = scratch({ "model.ts": MODEL });
    const { status, stderr } = await teem(
      folder,
      "run",
      "model.ts",
      "--set",
      "steps=3",
      "--set",
      "fragile=true",
      "--threads",
      threads,
    );
    expect(status).toBe(1);
    expect(stderr).toContain('In the action "hear" of Node_300 at tick 0');
    expect(stderr).toContain("model.ts:6");
    expect(stderr).not.toMatch(/^\s+at /m);
  },
);

test.each([
  [["--set", "steps=1", "--set", "node=5"], 'Did you mean "nodes"?'],
  [[], "no number of steps"],
  [["--set", "steps=1", "--save", "state.teem"], "closures"],
])("%j is refused", async (args, message) => {
  const { status, stderr } = await teem(scratch({ "model.mjs": MODEL }), "run", "model.mjs", ...args);
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
});

test("a model that lists its settings takes no others", async () => {
  const { status, stderr } = await teem(scratch(), "run", "tumour", "--set", "deaths=0.2");
  expect([status, stderr]).toEqual([2, expect.stringContaining('Did you mean "death"?')]);
});

test("a script runs a model on threads from another file, and not from its own", async () => {
  const start =
    'const model = await Gossip.runSimulation({ steps: 2 }, { threads: 2, module: new URL("model.mjs", import.meta.url) });';
  const folder = scratch({
    "model.mjs": MODEL,
    "main.mjs": `import Gossip from "./model.mjs"; ${start} console.log(model.tick);`,
  });
  expect(await execute(folder, process.execPath, ["main.mjs"])).toMatchObject({ status: 0, stdout: "2\n" });
  const { stderr } = await execute(scratch({ "model.mjs": `${MODEL}\n${start}` }), process.execPath, ["model.mjs"]);
  expect(stderr).toContain("starts threads when it is imported");
});

test("a thread that runs out of memory ends the run with an error", async () => {
  const hoard = 'if (node.agentId === "Node_300") for (const kept = []; ; ) kept.push(new Array(1e5).fill(0.5));';
  const folder = scratch({ "model.mjs": MODEL.replace("  node.getAccumulator", `${hoard} node.getAccumulator`) });
  const args = [
    "--max-old-space-size=64",
    "node_modules/teem/dist/node/cli.js",
    "run",
    "model.mjs",
    "--set",
    "steps=1",
    "--threads",
    "2",
  ];
  expect(await execute(folder, process.execPath, args)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("Thread 1 ended"),
  });
});
