/** Plays a recording. */
import { useEffect, useState } from "preact/hooks";
import type { Outline } from "../../src/playback/outline.ts";
import { paceOf } from "../../src/playback/pace.ts";
import type { Scene } from "../../src/playback/scene.ts";
import type { Palette } from "../common/palette.ts";
import { Transport } from "../common/transport.tsx";
import { Legend } from "../world/legend.tsx";
import { World } from "../world/world.tsx";

const SPEEDS = [0.25, 0.5, 1, 2, 4];
const SCENES_PER_SECOND = { least: 4, most: 60 };

export function Playback({
  outline,
  scenes,
  palette,
}: {
  outline: Outline;
  scenes: readonly Scene[];
  palette: Palette;
}) {
  const [position, setPosition] = useState(0);
  const [started, setStarted] = useState(false);
  const [speed, setSpeed] = useState(1);
  const last = scenes.length - 1;
  const playing = started && position < last;
  const moveTo = (next: number) => {
    setPosition(Math.min(last, Math.max(0, next)));
    setStarted(false);
  };

  useEffect(() => {
    if (!playing) return undefined;
    const { least, most } = SCENES_PER_SECOND;
    const perSecond = speed * Math.min(most, Math.max(least, (paceOf(outline) * last) / scenes[last].time));
    const timer = setInterval(() => setPosition((now) => Math.min(last, now + 1)), 1000 / perSecond);
    return () => clearInterval(timer);
  }, [playing, speed]);

  const scene = scenes[position];
  return (
    <div class="player" data-time={scene.time}>
      <World scrolls {...{ outline, scene, palette }} />
      <Legend {...{ outline, scene, palette }} />
      <Transport
        {...{ outline, playing, speed }}
        time={scene.time}
        length={scenes[last].time}
        horizon={0}
        speeds={SPEEDS}
        onPlaying={(wanted) => {
          if (wanted && position === last) setPosition(0);
          setStarted(wanted);
        }}
        onStep={(direction) => moveTo(position + direction)}
        onSeek={(time) => moveTo(scenes.findLastIndex((each) => each.time <= time))}
        onSpeed={setSpeed}
        onReset={() => moveTo(0)}
      />
    </div>
  );
}
