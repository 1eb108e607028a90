import { useLayoutEffect, useRef } from "preact/hooks";
import type { Revision } from "../../src/playback/project.ts";
import { usePalette } from "../common/palette.ts";
import { useSize } from "../common/size.ts";
import { Engine, type Running } from "../live/engine.ts";
import { Camera } from "../world/camera.ts";
import { Painter } from "../world/painter.ts";
import { Stage } from "../world/stage.ts";

/** A moment of a run, or why there is none. */
export type Glimpse = Running | string;

const PATIENCE_MILLISECONDS = 2500;
const SHARE_OF_RUN = 0.2;
const MOST_TICKS = 150;
const SETTLING_FRAMES = 25;

export async function glimpse(address: string): Promise<Glimpse> {
  const response = await fetch(address);
  if (!response.ok) return "Cannot be read";
  const { project }: Revision = await response.json();
  const engine = new Engine(false);
  await new Promise<void>((resolve) => {
    setTimeout(resolve, PATIENCE_MILLISECONDS);
    let sought = false;
    engine.onChange = () => {
      const { running, checked } = engine;
      if (checked.problems.some(({ severity }) => severity === "error")) resolve();
      if (!running) return;
      const { timeLimit = 100, beat = Infinity } = running.outline;
      const time = Math.min(SHARE_OF_RUN * timeLimit, MOST_TICKS * beat);
      if (running.frame.ended || running.frame.scene.time > time - Math.min(beat, time / 100)) resolve();
      else if (!sought) {
        sought = true;
        engine.send({ kind: "seek", time });
      }
    };
    engine.open(project);
  });
  engine.close();
  const error = engine.checked.problems.find(({ severity }) => severity === "error");
  if (error) return error.code === "E_CONSENT" ? "Its code needs --allow-code" : "Has errors";
  const { running } = engine;
  return running && running.outline.populations.length > 0 ? running : running ? "Blocks and levels" : "";
}

export function Thumbnail({ glimpse }: { glimpse?: Glimpse }) {
  return typeof glimpse === "object" ? <Still {...glimpse} /> : <div class="thumbnail">{glimpse}</div>;
}

function Still({ outline, frame: { scene } }: Running) {
  const box = useRef<HTMLDivElement>(null);
  const size = useSize(box);
  const palette = usePalette(outline);
  useLayoutEffect(() => {
    if (!box.current || size.width === 0) return;
    const stage = new Stage(outline, scene);
    let frames = 0;
    do stage.place(scene);
    while (!stage.settled && ++frames < SETTLING_FRAMES);
    const camera = new Camera();
    camera.frame(stage.bounds, size, 8);
    new Painter(box.current).paint({ stage, scene, palette, view: camera.projection, size });
  }, [size, palette]);
  return (
    <div class="thumbnail world" ref={box}>
      <canvas />
      <canvas />
    </div>
  );
}
