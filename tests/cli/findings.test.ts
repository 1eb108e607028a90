import { expect, test } from "vitest";
import { one } from "../model/support.ts";
import { scratch, teem } from "../support/command.ts";

const model = one(
  {
    states: ["A", "B", "C", "D"],
    attributes: [{ name: "size", init: "self.id / 7" }],
    transitions: [{ from: "A", to: "B", rate: "k / 10" }],
  },
  { count: 1000 },
  { parameters: { k: 1 }, measures: { triple: "3 * k" } },
);
const printed = (document: object, line: string) => teem(scratch({ "m.json": document }), ...line.split(" "));

test("a sweep's table leads with the model's own measures, and says that there is more", async () => {
  const { stdout } = await printed(model, "sweep m.json --vary k=1..2");
  expect(stdout).toMatch(/^k +measure\/triple\/Final +agent\/P\/A\/Final.*\n1 +3 +\d{3} .*\n2 +6 +\d{3} /m);
  expect(stdout).toMatch(/4 of \d+ KPIs. --response/);
});

test("a comparison leaves out differences that are only rounding", async () => {
  const { stdout } = await printed(model, "scenarios m.json --scenario k=2");
  expect(stdout).toContain("agent/P/B/Final");
  expect(stdout).not.toContain("size/All");
});

test("a problem's code is printed once", async () => {
  const births = one({ transitions: [{ from: "A", timeout: 1, actions: [{ spawn: "P", count: 1e15 }] }] });
  expect((await printed(births, "run m.json")).stderr).toContain("error E_POPULATION_FULL: a birth");
});
