import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { scratch, teem } from "../support/command.ts";
import { button, downloaded, eventually, pixelsOf, seek, shownTime, useBrowser } from "./browser.ts";
import { epidemic, HOSTILE, HOSTILE_COLOR, hostile } from "./models.ts";

const open = useBrowser();
const FINAL = "agent/People/R/Final";

async function report(model: object, command: string, ...flags: string[]) {
  const folder = scratch({ "model.json": model, "cases.csv": "day,cases\n2,30\n4,90\n6,150\n8,170\n" });
  const finished = await teem(
    folder,
    command,
    "model.json",
    ...flags,
    "--workers",
    "1",
    "--json",
    "--report",
    "report.html",
  );
  expect(finished.status, finished.stdout).toBe(0);
  const page = await open(pathToFileURL(join(folder, "report.html")).href);
  await page.locator(".figures svg").first().waitFor();
  return { page, results: finished.json };
}

const section = (page: Page, name: string) => page.getByRole("region", { name, exact: true }).first();
const marks = (page: Page, figure: string, kind: string) =>
  page.getByRole("figure", { name: figure, exact: true }).locator(`g[aria-label=${kind}] > *`).count();
const shown = (value: number) => value.toLocaleString("en", { maximumSignificantDigits: 4 });

test("a run's report has its intervals, bands, playback, model and seed", async () => {
  const { page, results } = await report(epidemic, "run", "--replications", "5", "--seed", "7", "--set", "beta=0.9");
  const { mean, low, high } = results.kpis[FINAL];
  expect(await section(page, "KPIs").innerText()).toContain(`${shown(mean)}\n${shown(low)} to ${shown(high)}`);
  expect([await marks(page, "People", "area"), await marks(page, "People", "line")]).toEqual([3, 3]);
  expect(await section(page, "What made this report").innerText()).toMatch(/Seed\s+7\s+Set\s+beta = 0.9/);
  await page.getByText("The model", { exact: true }).click();
  expect(JSON.parse(await downloaded(page, "Download"))).toEqual(epidemic);

  await seek(page, 8);
  const { Value } = results.frames.timeseries.find(
    (row: any) => row.Run === 0 && row.Time === 8 && row.Series === "agents/People/I",
  );
  expect(await page.locator(".legend").innerText()).toMatch(new RegExp(`\\bI\\s+${Value}\\b`));
  expect(await pixelsOf(page, [255, 0, 0])).toBeGreaterThan(20 * Value);
  await button(page, "Play").click();
  await eventually(shownTime(page)).toBeGreaterThan(8);
});

test("a comparison of scenarios shows hostile names and colours as text", async () => {
  const { page } = await report(hostile, "scenarios", "--replications", "2");
  for (const name of ["Comparison", "Over time", "KPIs of the baseline", "Playback"]) {
    for (const text of HOSTILE) expect(await section(page, name).textContent(), name).toContain(text);
  }
  expect(await marks(page, "Difference from the baseline", "dot")).toBe(2);
  expect(await page.locator(".legend").textContent()).toContain(HOSTILE_COLOR);
  expect(await page.locator("h1").textContent()).toBe(hostile.info.title);
  expect([await page.locator("img").count(), await page.locator("script").count()]).toEqual([0, 2]);
});

test("a sweep is drawn as curves and a heat map, or as sensitivity indices", async () => {
  const vary = ["--vary", "beta=0.2:1:4", "--vary", "populations.People.count=100|200", "--response", FINAL];
  const { page } = await report(epidemic, "sweep", ...vary, "--replications", "2");
  expect([await marks(page, FINAL, "dot"), await marks(page, "Over both factors", "cell")]).toEqual([8, 8]);
  const sobol = await report(
    epidemic,
    "sweep",
    "--vary",
    "beta=0.2:1",
    "--response",
    FINAL,
    "--design",
    "sobol",
    "--samples",
    "16",
  );
  expect(await marks(sobol.page, "Total index", "dot")).toBe(1);
  expect(await section(sobol.page, "Responses").innerText()).toContain(
    shown(sobol.results.frames.sensitivity[0].Total),
  );
});

test("a calibration shows its fit beside the data, and its posterior", async () => {
  const data = ["--data", "cases.csv", "--time", "day", "--match", "agents/People/I=cases", "--fit", "beta=0.3:1.5"];
  const { page, results } = await report(
    epidemic,
    "calibrate",
    ...data,
    "--method",
    "abc",
    "--samples",
    "20",
    "--budget",
    "100",
  );
  expect(await section(page, "Fit").innerText()).toContain(shown(results.fit.beta));
  expect([await marks(page, "agents/People/I", "dot"), await marks(page, "agents/People/I", "line")]).toEqual([4, 1]);
  expect(await marks(page, "beta", "rect")).toBeGreaterThan(3);
});
