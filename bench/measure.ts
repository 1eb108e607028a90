/** Ways to take a figure. */
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const projectFile = (path: string) => fileURLToPath(new URL(`../${path}`, import.meta.url));
export const CLI = projectFile("dist/node/cli.js");

export interface Repeats {
  readonly runs?: number;
  /** Untimed runs that come first. */
  readonly warmups?: number;
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

export function geometricMean(values: readonly number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

/** `work` is told which run it is, from 0, to use as a seed. */
export async function medianMs(work: (run: number) => unknown, { runs = 5, warmups = 1 }: Repeats = {}) {
  const times: number[] = [];
  for (let run = 0; run < warmups + runs; run++) {
    const begun = performance.now();
    await work(run);
    times.push(performance.now() - begun);
  }
  return median(times.slice(warmups));
}

/** What a program prints. It must succeed. */
export function outputOf(command: string, args: readonly string[]): string {
  return execFileSync(command, args, { encoding: "utf8", stdio: "pipe", maxBuffer: 2 ** 29 });
}

/** The time of a whole `node` process: `nodeMs([CLI, "run", "sir"])`. */
export function nodeMs(args: readonly string[], repeats?: Repeats): Promise<number> {
  return medianMs(() => outputOf(process.execPath, args), repeats);
}

/** The peak resident bytes of a whole `node` process. */
export function nodePeakBytes(args: readonly string[]): number {
  const report = 'process.on("exit", () => console.log("\\n" + process.resourceUsage().maxRSS))';
  const printed = outputOf(process.execPath, ["--import", `data:text/javascript,${report}`, ...args]);
  return 1024 * Number(printed.trimEnd().split("\n").at(-1));
}

/** A path in a folder that goes when the process ends. With `content`, the file is written, as JSON unless a string. */
export function scratchFile(name: string, content?: unknown): string {
  const folder = mkdtempSync(join(tmpdir(), "teem-bench-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  const path = join(folder, name);
  if (content !== undefined) writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content));
  return path;
}
