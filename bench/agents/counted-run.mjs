/**
 * Run under callgrind, by the suite `instructions`: warms up each model of a JSON list, and then has its runs counted.
 * Dump 1 is of starting to count, dump 2 of nothing but asking for a dump, and each later one of a run as well.
 */
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { compile } from "teem";

const tell = (option) => execFileSync("callgrind_control", [option, `${process.pid}`], { stdio: "ignore" });

const sizes = JSON.parse(readFileSync(process.argv[2], "utf8"));
const programs = [];
for (const { model, warmups } of sizes) {
  // Both sizes are to run the same code.
  const program = await compile(model, { without: ["fetch ahead"] });
  for (let seed = 0; seed < warmups; seed++) program.start({ seed }).advanceTo(Infinity);
  programs.push(program);
}
for (const option of ["--instr=on", "--dump", "--dump"]) tell(option);
for (const [k, { runs }] of sizes.entries())
  for (let run = 0; run < runs; run++) {
    programs[k].start({ seed: 0 }).advanceTo(Infinity);
    tell("--dump");
  }
