/** Known answers for statecharts. */
import { AB, about, alike, attributes, flags, gives, many, one, reads, set, sir, stops, table } from "./harness.ts";

const log = (digit) => set("log", `self.log * 10 + ${digit}`);
const colour = {
  name: "colour",
  kind: "category",
  categories: ["red", "blue", "green"],
  init: "IF(self.id < 3, 'red', 'blue')",
};
const hostile = `"); process.exit(7); \`\${process.exit(7)}\` */\n//`;
const machine = (history) =>
  one(
    {
      states: [{ name: "Up" }, { name: "Idle", parent: "Up" }, { name: "Busy", parent: "Up" }, { name: "Down" }],
      transitions: [
        { from: "Idle", to: "Busy", timeout: "2" },
        { from: "Up", to: "Down", timeout: "5" },
        { from: "Down", to: "Up", timeout: "1", ...history },
      ],
    },
    {},
    7,
  );

gives(
  "an own weight times a shared rate: z = 1 - E exp(-3sz)",
  sir(10000, "self.s * beta * COUNT('P', 'I') / COUNT('P')", { attributes: attributes({ s: "UNIF(0.5, 1.5)" }) }),
  { "agent/P/R/Final": about(9133, 45) },
  20,
);
gives(
  "events at the time limit run, later ones do not",
  one(AB({ timeout: "IF(self.id < 5, 10, 10.001)" }), { count: 7 }),
  { "agent/P/B/Final": 5 },
);
gives("state statistics are exact", one(AB({ timeout: "2 + 2 * self.id" }), { count: 2 }), {
  "agent/P/A/Avg Count": 0.6,
  "agent/P/A/Avg Sojourn": 3,
  "agent/P/A/Max": 2,
  "agent/P/A/Min": 0,
  "agent/P/A/Entries": 0,
  "agent/P/B/Entries": 2,
  "agents/P/B@0": 0,
  "agents/P/B@2": 1,
  "agents/P/B@10": 2,
});
gives(
  "statistics restart at the warm-up",
  one(AB({ timeout: "2 + 4 * self.id" }), { count: 2 }, 10, { simulation: { warmup: 5 } }),
  { "agent/P/A/Avg Count": 0.2, "agent/P/B/Entries": 1, "agent/P/A/Avg Sojourn": 6 },
);
gives(
  "attribute percentiles and time average",
  one(
    AB({ timeout: "5", actions: [set("w", "10")] }, { attributes: attributes({ v: "self.id", w: "1" }) }),
    { count: 5 },
    20,
  ),
  {
    "agent/P/v/All/End P05": 0.2,
    "agent/P/v/All/End P50": 2,
    "agent/P/v/B/End P95": 3.8,
    "agent/P/w/All/Time-Avg Mean": 7.75,
  },
);
gives(
  "competing rates split in proportion",
  one(
    {
      states: ["A", "B", "C"],
      transitions: [
        { from: "A", to: "B", rate: "1" },
        { from: "A", to: "C", rate: "3" },
      ],
    },
    { count: 40000 },
  ),
  { "agent/P/B/Final": about(10000, 360), "agent/P/A/Avg Sojourn": about(0.25, 0.006) },
);
gives(
  "a shared rate pauses and resumes with no burst",
  one(AB({ rate: "PULSE(0.5, 0, 1) + STEP(0.5, 3)" }), { count: 40000 }, 4),
  { "agent/P/A/Final": about(40000 / Math.E, 400) },
);
gives("a false guard consumes a timeout", one(AB({ timeout: "1", guard: "TNOW > 2" })), { "agent/P/A/Final": 1 });
gives("a false guard redraws a rate", one(AB({ rate: "1", guard: "TNOW >= 5" }), { count: 40000 }, 6), {
  "agent/P/A/Final": about(40000 / Math.E, 400),
});
gives(
  "a false guard holds a condition",
  many({ P: [AB({ condition: "True", guard: "COUNT('Q', 'B') > 0" })], Q: [AB({ timeout: "4" })] }, 10),
  { "agent/P/A/Avg Sojourn": 4 },
);
gives("scan polls a condition on its grid", one(AB({ condition: "TNOW * 2 >= 5", scan: 1 })), {
  "agent/P/A/Avg Sojourn": 3,
});
gives(
  "exit, then actions, then entry, then arming",
  one(
    {
      attributes: attributes({ log: "0" }),
      states: [{ name: "A", exit: [log(1)] }, { name: "B", entry: [log(3)] }, { name: "C" }],
      transitions: [
        { from: "A", to: "B", timeout: "1", actions: [log(2)] },
        { from: "B", to: "C", timeout: "self.log" },
      ],
    },
    {},
    200,
  ),
  { "agent/P/B/Avg Sojourn": 123 },
);
gives(
  "a message takes the first match whose guard holds, or is dropped",
  many(
    {
      Q: [AB({ timeout: "1", actions: [{ send: "offer", to: { population: "P" }, payload: "7" }] })],
      P: [
        {
          attributes: attributes({ got: "0" }),
          states: ["A", "Took", "Any"],
          transitions: [
            {
              from: "A",
              to: "Took",
              message: "offer",
              guard: "payload > self.id * 10",
              actions: [set("got", "payload")],
            },
            { from: "A", to: "Any", message: "", guard: "self.id == 1" },
          ],
        },
        { count: 3 },
      ],
    },
    2,
  ),
  { "agent/P/A/Dropped Messages": 1, "P.State": ["Took", "Any", "A"], "P.got": [7, 0, 0] },
);
gives(
  "messages go through one FIFO, breadth first",
  one(
    {
      states: ["A", "B", "Start"],
      transitions: [
        {
          from: "Start",
          to: "B",
          timeout: "1",
          actions: [
            { send: "m", to: 1 },
            { send: "m", to: 2 },
          ],
        },
        {
          from: "A",
          to: "B",
          message: "m",
          actions: [
            { target: "order", expr: "order + 1" },
            set("turn", "order"),
            { send: "m", to: "min(self.id + 2, 4)" },
          ],
        },
      ],
      attributes: attributes({ turn: "0" }),
    },
    { count: 5, initial: [{ state: "Start", count: 1 }] },
    2,
    { variables: [{ name: "order", initial: 0 }] },
  ),
  { "P.turn": [0, 1, 2, 3, 4] },
);
gives(
  "where sees the candidate as self and the sender as sender",
  one(
    {
      attributes: attributes({ age: "self.id * 10" }),
      states: ["A", "B"],
      transitions: [
        {
          from: "A",
          to: "A",
          timeout: "IF(self.id == 1, 6, 99)",
          actions: [{ send: "m", to: { population: "P", where: "self.age > sender.age" } }],
        },
        { from: "A", to: "B", message: "m" },
      ],
    },
    { count: 4 },
  ),
  { "P.State": ["A", "A", "B", "B"] },
);
gives(
  "a random recipient is uniform",
  many(
    {
      Q: [AB({ timeout: "1", actions: [{ send: "m", to: { population: "P", random: true } }] }), { count: 30000 }],
      P: [
        {
          attributes: attributes({ n: "0" }),
          transitions: [{ from: "S", to: "S", message: "m", actions: [set("n", "self.n + 1")] }],
        },
        { count: 3 },
      ],
    },
    2,
  ),
  { "P.n": Array(3).fill(about(10000, 340)) },
);
gives(
  "one agent a table row, and a count summed from a column",
  many(
    {
      P: [{ attributes: attributes({ age: { column: "age" } }) }, { count: { table: "T" } }],
      Q: [{}, { count: { table: "T", column: "age" } }],
    },
    1,
    { tables: [table("T", ["age"], [[34], [61], [8]])] },
  ),
  { "agent/Q/S/Final": 103, "P.age": [34, 61, 8] },
);
gives(
  "categories read back as names and are reported as shares",
  one(AB({ condition: "self.colour in ('blue', 'green')" }, { attributes: [colour] }), { count: 4 }),
  { "agent/P/colour=red/All/End Mean": 0.75, "agent/P/B/Final": 1, "P.colour": ["red", "red", "red", "blue"] },
);
reads(
  "COUNT by category, SUM and MEAN",
  {},
  {},
  {
    "COUNT('Q', 'colour', 'red')": [3],
    "COUNT('Q', 'X', 'colour', 'red')": [2],
    "SUM('Q', 'v', 'X')": [1],
    "MEAN('Q', 'v')": [1.5],
  },
  {
    others: {
      Q: [
        { states: ["S", "X"], attributes: [colour, { name: "v", init: "self.id" }] },
        { count: 4, initial: [{ state: "X", count: 2 }] },
      ],
    },
  },
);
reads(
  "tables are read by key",
  {},
  {},
  { "TABLE('step', 15)": [1], "TABLE('line', 15)": [2], "TABLE('two', 'b', 'Y')": [4] },
  {
    tables: [
      { name: "step", keys: [10, 20], values: [1, 3], key_mode: "step" },
      { name: "line", keys: [10, 20], values: [1, 3], key_mode: "linear" },
      {
        name: "two",
        keys: ["a", "b"],
        columns: ["x", "y"],
        values: [
          [1, 2],
          [3, 4],
        ],
      },
    ],
  },
);
gives(
  "samplers have the right means and tails",
  one(
    { attributes: attributes({ e: "EXPO(4)", n: "NORM(1, 2)", t: "TRIA(0, 1, 5)", d: "DISC(1, 0.25, 5, 0.75)" }) },
    { count: 100000 },
    1,
  ),
  {
    "agent/P/e/All/End Mean": about(4, 0.06),
    "agent/P/n/All/End P95": about(4.2897, 0.06),
    "agent/P/t/All/End Mean": about(2, 0.015),
    "agent/P/d/All/End Mean": about(4, 0.025),
  },
);
gives(
  "units convert to the model's own",
  one(AB({ timeout: "2", timeout_unit: "hours" }), {}, 200, { simulation: { time_unit: "minutes" } }),
  { "agent/P/A/Avg Sojourn": 120 },
);
gives("a composite's timer survives moves inside it", machine({}), {
  "agent/P/Up/Avg Sojourn": 5,
  "P.State": ["Idle"],
});
gives("history resumes the last leaf", machine({ history: "deep" }), { "P.State": ["Busy"] });
gives(
  "each submodel instance has its own population, arguments and streams",
  {
    ...one(
      AB({ timeout: "wait + COUNT('$P') / 100" }, { parameters: { wait: 1 }, attributes: attributes({ u: "RAND()" }) }),
    ),
    blocks: [
      { name: "a", type: "SUBMODEL", params: { definition: "D" } },
      { name: "b", type: "SUBMODEL", params: { definition: "D", arguments: { n: 5, w: 3 } } },
    ],
    submodels: {
      D: {
        parameters: [
          { name: "n", default: 2, type: "int" },
          { name: "w", default: 1, type: "number" },
        ],
        scoped: {
          agent_types: { "P type": { "parameters.wait": { $arg: "w" } } },
          populations: { P: { count: { $arg: "n" } } },
        },
      },
    },
  },
  { "agent/a/P/A/Avg Sojourn": 1.02, "agent/b/P/A/Avg Sojourn": 3.05 },
);
alike(
  "another population moves nobody's draws",
  one(AB({ rate: "0.1" }, { attributes: attributes({ u: "RAND()" }) }), { count: 50 }),
  many(
    {
      Q: [AB({ timeout: "EXPO(1)" }), { count: 9 }],
      P: [AB({ rate: "0.1" }, { attributes: attributes({ u: "RAND()" }) }), { count: 50 }],
    },
    10,
  ),
);
gives(
  "a name is never code",
  one({
    states: ["__proto__", hostile],
    attributes: attributes({ constructor: "2" }),
    transitions: [{ from: "__proto__", to: hostile, timeout: "self.constructor" }],
  }),
  { [`agent/P/${hostile}/Final`]: 1, "agent/P/__proto__/Avg Sojourn": 2 },
);
stops("an endless instant stops", one({ transitions: [{ from: "S", to: "S", condition: "True" }] }), "E_AGENT_LOOP");
stops("division by zero stops", one(AB({ timeout: "1 / self.id" })), "E_RUN");
flags("a rate that adds self to a count is refused", one(AB({ rate: "self.id + COUNT('P')" })), "E_AGENT_RATE_FORM");
flags("a rate that drifts with time is refused", one(AB({ rate: "TNOW" })), "E_AGENT_RATE_FORM");
flags("a condition may not draw", one(AB({ condition: "RAND() < 0.5" })), "E_AGENT_EXPRESSION");
flags("a transition has one trigger", one(AB({ rate: "1", timeout: "1" })), "E_AGENT_TRANSITION");
flags("an unknown category is refused", one({ attributes: [{ ...colour, init: "'pink'" }] }), "E_AGENT_ATTRIBUTE");
flags(
  "a category has no mean",
  one(AB({ condition: "MEAN('P', 'colour') > 0" }, { attributes: [colour] })),
  "E_AGENT_ATTRIBUTE",
);
flags("a misspelt key is refused", one(AB({ timeout: "1", gaurd: "False" })), "E_UNKNOWN_KEY");
