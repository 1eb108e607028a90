import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packageFile } from "../../src/node/package.ts";
import { execute, scratch } from "../support/command.ts";

test("the published types infer fields, payloads and inboxes, and refuse mistakes", async () => {
  const folder = scratch({ "model.mts": readFileSync(packageFile("tests/sdk/models/typed.ts")) });
  const flags = [
    "--strict",
    "--noEmit",
    "--skipLibCheck",
    "--module",
    "nodenext",
    "--lib",
    "es2023",
    "--target",
    "es2023",
  ];
  const { status, stdout } = await execute(folder, process.execPath, [
    packageFile("node_modules/typescript/bin/tsc"),
    ...flags,
    "model.mts",
  ]);
  expect([stdout, status]).toEqual(["", 0]);
});
