import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { LIMITS, limitMessage } from "../../src/problems/limits.ts";
import { scratch } from "../support/command.ts";
import { one } from "./support.ts";

const COMMAND = join(import.meta.dirname, "../../dist/node/cli.js");

test("a flood of messages meets its limit within 4 GB", { timeout: 120_000 }, () => {
  const file = join(scratch(), "flood.json");
  const states = [{ name: "A", entry: [{ send: "m", to: { population: "P" } }] }];
  writeFileSync(file, JSON.stringify(one({ states }, { count: 20_000 })));
  const capped = ['ulimit -v 4000000; exec "$@"', "sh", process.execPath, COMMAND, "run", file];
  const { stderr } = spawnSync("sh", ["-c", ...capped], { encoding: "utf8" });
  expect(stderr).toContain(limitMessage("queuedMessages", LIMITS.queuedMessages.most + 1).slice(0, -1));
});
