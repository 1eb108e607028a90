import { outputOf, projectFile } from "../measure.ts";
import type { Figures, Suite } from "../suite.ts";
import { requireAgreement, timeC, timeProgram, timeTeem } from "../yardstick/compare.ts";
import { YARDSTICK } from "../yardstick/models.ts";

const RUNS = "3";
/** The mean of three runs scatters about four times as widely as that of the yardstick's 41. */
const LENIENCE = 4;

async function measure(name: string): Promise<Figures> {
  const teem = await timeTeem(name, YARDSTICK[name]);
  const c = timeC(name);
  const peer = (who: string, command: string, file: string) => {
    const timing = timeProgram(command, [projectFile(`bench/peers/${file}`), name, RUNS]);
    requireAgreement(who, timing, c, LENIENCE * YARDSTICK[name].within);
    return { [`${who} (ms)`]: timing.ms, [`${who} / Teem`]: timing.ms / teem.ms };
  };
  const mesa = (python: string) => {
    const version = outputOf(python, ["-c", "import mesa; print(mesa.__version__)"]).trim();
    return peer(`Mesa ${version}`, python, "mesa_models.py");
  };
  return {
    "C (ms)": c.ms,
    "Teem (ms)": teem.ms,
    ...peer("flocc 0.7", process.execPath, "flocc.mjs"),
    ...(process.env.MESA_PYTHON ? mesa(process.env.MESA_PYTHON) : { Mesa: "not measured" }),
  };
}

export const suite: Suite = {
  title: "Beside flocc and Mesa",
  method: `
The same rules, written for each framework (\`bench/peers\`). The peers' times are medians of three runs, set-up
included, and their outcomes must agree with C's. Mesa is optional: install it, for instance with
\`micromamba create -p ./mesa -c conda-forge mesa networkx\`, and set \`MESA_PYTHON=./mesa/bin/python\`.`,
  cases: ["schelling-large", "flocking-large", "wolf-sheep-large"].map((name) => ({
    name,
    measure: () => measure(name),
  })),
};
