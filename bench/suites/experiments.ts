import { CLI, medianMs, nodeMs, nodePeakBytes, scratchFile } from "../measure.ts";
import type { Suite } from "../suite.ts";

const MANY = 100_000;

const epidemic = (count: number) => ({
  parameters: { beta: 0.3 },
  agent_types: [
    {
      name: "Person",
      states: ["S", "I", "R"],
      transitions: [
        { from: "S", to: "I", rate: "beta * COUNT('P', 'I') / COUNT('P')" },
        { from: "I", to: "R", timeout: "EXPO(10)" },
      ],
    },
  ],
  populations: [{ name: "P", type: "Person", count, initial: [{ state: "I", count: 2 }] }],
  simulation: { time_limit: 200 },
});

/** Microseconds for each of `MANY` runs in a plain loop that keeps nothing. */
async function bareMicroseconds(model: object): Promise<number> {
  const program = await (await import("teem")).compile(model);
  const loop = () => {
    for (let replication = 0; replication < MANY; replication++) {
      const run = program.start({ replication });
      run.advanceTo(Infinity);
      run.release();
    }
  };
  return (1000 * (await medianMs(loop, { runs: 1, warmups: 0 }))) / MANY;
}

function tiny(name: string, args: (size: number) => string[]) {
  return {
    name,
    targets: [{ column: "Overhead (µs)", atMost: 50 }],
    async measure() {
      const file = scratchFile("tiny.json", epidemic(10));
      const command = (size: number) => [CLI, ...args(size), file, "--workers", "1"];
      const bare = await bareMicroseconds(epidemic(10));
      const whole = (1000 * (await nodeMs(command(MANY), { runs: 1, warmups: 0 }))) / MANY;
      const [few, many] = [MANY / 10, MANY].map((size) => nodePeakBytes(command(size)) / 1e6);
      return {
        "A run (µs)": bare,
        "Overhead (µs)": whole - bare,
        "Peak at 10,000 (MB)": few,
        "Peak at 100,000 (MB)": many,
      };
    },
  };
}

export const suite: Suite = {
  title: "Studies",
  method: `Whole \`teem\` processes. The overhead of a replication is the command's time over 100,000 runs of a 10-agent
epidemic, less the time of such a run in a plain loop that keeps no results. The long study is 4,000 replications of
20,000 agents, with the start of its workers included.`,
  cases: [
    tiny("100,000 replications", (size) => ["run", "--replications", String(size)]),
    tiny("100,000 points of a sweep", (size) => [
      "sweep",
      "--vary",
      `beta=0.1:0.5:${size}`,
      "--response",
      "agent/P/R/Final",
    ]),
    {
      name: "A long study on two workers",
      targets: [{ column: "Speed-up", atLeast: 1.8 }],
      async measure() {
        const command = [CLI, "run", scratchFile("long.json", epidemic(20_000)), "--replications", "4000", "--workers"];
        const one = await nodeMs([...command, "1"], { runs: 1, warmups: 0 });
        const two = await nodeMs([...command, "2"], { runs: 1, warmups: 0 });
        return { "One worker (ms)": one, "Two workers (ms)": two, "Speed-up": one / two };
      },
    },
  ],
};
