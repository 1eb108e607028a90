import { runInThisContext } from "node:vm";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { packageFile } from "../../src/node/package.ts";
import { useBrowser } from "../viewer/browser.ts";

const open = useBrowser();

const PROGRAM = `
import { math } from "teem/sdk";
import Market from "./examples/market.ts";

export async function numbers() {
  const { rng, recorder } = await Market.runSimulation({ steps: 3, seed: 1 });
  const draws = () => [rng.normal(), rng.gamma(0.5), rng.beta(2, 0.5), rng.poisson(50), rng.binomial(99, 0.4), rng.weibull(1, 3)];
  const values = () => Object.values(math).map((fn) => fn(rng.normal() * 3, rng.normal()));
  return String([recorder.series("price"), Array.from({ length: 2000 }, () => [draws(), values()])]);
}`;

test("a model, the samplers and the elementary functions give the same bits in Chromium as in Node", async () => {
  const stdin = { contents: PROGRAM, resolveDir: packageFile("") };
  const { outputFiles } = await build({
    stdin,
    bundle: true,
    platform: "browser",
    globalName: "program",
    write: false,
  });
  const script = `(() => { "use strict"; ${outputFiles[0].text}; return program.numbers(); })()`;
  const inNode = await runInThisContext(script);
  expect(inNode.length).toBeGreaterThan(500_000);
  expect((await (await open("about:blank")).evaluate(script)) === inNode).toBe(true);
});
