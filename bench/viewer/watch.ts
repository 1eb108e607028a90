/** Opens a model in the viewer, in headless Chromium, and watches it. */
import { pathToFileURL } from "node:url";
import { chromium, type Page } from "playwright-core";
import { program } from "../../tests/support/programs.ts";
import { CLI, outputOf, scratchFile } from "../measure.ts";

export async function watch<Figures>(model: object, measure: (page: Page) => Promise<Figures>): Promise<Figures> {
  const site = scratchFile("site");
  outputOf(process.execPath, [CLI, "view", scratchFile("model.json", model), "--export", site]);
  const args = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"];
  const browser = await chromium.launch({ executablePath: program("chromium"), args });
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    await page.goto(pathToFileURL(`${site}/index.html`).href);
    await page.waitForFunction('document.querySelector(".stage")?.dataset.time > 2', null, { timeout: 120_000 });
    return await measure(page);
  } finally {
    await browser.close();
  }
}

/** Animation frames a second in which the world had been painted for a new time. */
export const FRAMES_PER_SECOND = `new Promise((resolve) => {
  const { dataset } = document.querySelector(".stage");
  const began = performance.now();
  let [frames, shown] = [0, dataset.time];
  requestAnimationFrame(function count() {
    if (dataset.time !== shown) frames++;
    shown = dataset.time;
    const seconds = (performance.now() - began) / 1000;
    seconds < 4 ? requestAnimationFrame(count) : resolve(frames / seconds);
  });
})`;

/** Milliseconds from a press of Zoom, and of Pause, to the end of the next frame; and until the run has stood still. */
export const ANSWER_TIMES = `(async () => {
  const find = (label) => document.querySelector('[aria-label="' + label + '"]');
  const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const rest = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
  const press = async (label) => {
    const due = performance.now() + 150;
    await rest(150);
    find(label).click();
    await frame();
    return [due, performance.now() - due];
  };
  const stage = document.querySelector(".stage");
  const rounds = [];
  for (let round = 0; round < 5; round++) {
    const [, zoom] = await press(round % 2 ? "Zoom out" : "Zoom in");
    const [pressed, pause] = await press("Pause");
    if (!find("Play")) throw new Error("Pause did not answer.");
    while (stage.ariaBusy === "true") await frame();
    rounds.push([zoom, pause, performance.now() - pressed]);
    find("Play").click();
  }
  return rounds;
})()`;
