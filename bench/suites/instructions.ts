import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { promisify } from "node:util";
import { EPIDEMIC_SIZE, FEATURES, networkEpidemic, nLogN, SIZE, type Sized } from "../agents/features.ts";
import { projectFile, scratchFile } from "../measure.ts";
import type { Case, Suite } from "../suite.ts";

const SMALL = { warmups: 8, runs: 5 };
const LARGE = { warmups: 6, runs: 3 };

async function growthOf(modelOf: Sized, n: number): Promise<number> {
  const sizes = [
    { ...SMALL, model: modelOf(n) },
    { ...LARGE, model: modelOf(10 * n) },
  ];
  const dumps = scratchFile("dump");
  const counter = [
    "--tool=callgrind",
    "--instr-atstart=no",
    "--smc-check=all-non-file",
    `--callgrind-out-file=${dumps}`,
  ];
  const run = ["--single-threaded", projectFile("bench/agents/counted-run.mjs"), scratchFile("sizes.json", sizes)];
  await promisify(execFile)("valgrind", [...counter, process.execPath, ...run]);
  const countOf = (dump: number) => Number(readFileSync(`${dumps}.${dump}`, "utf8").match(/^totals: (\d+)/m)?.[1]);
  const fewest = (first: number, runs: number) =>
    Math.min(...Array.from({ length: runs }, (_, k) => countOf(first + k))) - countOf(2);
  return fewest(3 + SMALL.runs, LARGE.runs) / fewest(3, SMALL.runs);
}

function worstOf(name: string, models: Record<string, Sized>, n: number): Case {
  return {
    name,
    targets: [{ column: "Greatest growth", atMost: nLogN(n) }],
    async measure() {
      const waiting = Object.entries(models);
      const growths: [string, number][] = [];
      const work = async () => {
        for (let next = waiting.pop(); next; next = waiting.pop()) growths.push([next[0], await growthOf(next[1], n)]);
      };
      await Promise.all(Array.from({ length: availableParallelism() }, work));
      const [[worst, greatest]] = growths.sort(([, a], [, b]) => b - a);
      const least = growths[growths.length - 1][1];
      return { Models: growths.length, n, "Least growth": least, "Greatest growth": greatest, "Which is": worst };
    },
  };
}

export const suite: Suite = {
  title: "The same features, by instructions",
  method: `
The processor's instructions in a run of each model above, at 10 n over those at n. Unlike a time, this does not depend
on what fits in a cache. They are counted by Valgrind's callgrind, without the rule "fetch ahead", which would add a
few reads to each step at the larger size alone. A count is the least of five runs, or of three at the larger size, as V8
may still be compiling in some. The suite takes about half an hour, so it runs only when it is named:
\`npm run bench -- instructions\`.`,
  lengthy: true,
  cases: [
    ...Object.entries(FEATURES).map(([kind, models]) => worstOf(kind, models, SIZE)),
    worstOf("epidemic", { "hazard epidemic on a network": networkEpidemic }, EPIDEMIC_SIZE),
  ],
};
