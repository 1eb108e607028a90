import { expect, test } from "vitest";
import { CLI, execute, scratch, teem } from "../support/command.ts";

const FOUR_GIGABYTES = 4 * 2 ** 20;

test.each(["flocking", "life", "ants"])(
  "%s gives the same bytes with little address space, or no WebAssembly",
  async (name) => {
    const folder = scratch();
    const options = ["run", name, "--run-length", "12", "--workers", "1", "--json", "--agents"];
    const limited = ["-c", `ulimit -v ${FOUR_GIGABYTES} && exec "$@"`, "sh", process.execPath, CLI, ...options];
    const [free, ...confined] = await Promise.all([
      teem(folder, ...options),
      execute(folder, process.execPath, ["--wasm-max-mem-pages=0", CLI, ...options]),
      // Only Linux enforces the limit.
      ...(process.platform === "linux" ? [execute(folder, "sh", limited)] : []),
    ]);
    expect(free.status, free.stderr).toBe(0);
    for (const { stdout, stderr } of confined) expect(stdout === free.stdout, stderr).toBe(true);
  },
);
