/** The colour of each state and category of a model. The world, the legend, charts and diagrams all ask here. */
import { useMemo } from "preact/hooks";
import type { Outline } from "../../src/playback/outline.ts";
import {
  areAlike,
  type Color,
  colorOfWord,
  distinctColor,
  heatRamp,
  magnitudeRamp,
  parseColor,
  type Ramp,
} from "./colors.ts";
import { useTheme } from "./theme.ts";

export interface Swatch {
  readonly color: Color;
  /** What the model gave as the colour, when that is none. */
  readonly unknown?: string;
}

/** Past this many, colours are no longer kept apart from those that the model chose. */
const COLORS_KEPT_APART = 10;

export class Palette {
  readonly magnitudes = magnitudeRamp();
  /** By patch. */
  readonly heats: readonly Ramp[];
  private readonly outline: Outline;
  private readonly swatches = new Map<string, Swatch>();
  private readonly chosen: Color[];
  /** The traits that colour the world at first share one sequence of colours; each other trait has its own. */
  private readonly used = new Map<string, number>();

  constructor(outline: Outline) {
    this.outline = outline;
    this.heats = outline.patches.map((_, patch) => heatRamp(patch));
    const first = outline.populations.map(({ traits, colorBy }) => traits[colorBy]);
    const written = first.flatMap(({ colors }) => colors.map(([, text]) => parseColor(text)));
    const implied = first.flatMap(({ categories = [] }) => categories.map(colorOfWord));
    this.chosen = [...written, ...implied].filter((color) => color !== undefined);
    outline.populations.forEach(({ traits, states }, population) => {
      traits.forEach(({ categories = [] }, trait) => {
        const drawn = categories.filter((_, code) => trait > 0 || states[code].initial === undefined);
        for (const category of drawn) this.swatch(population, trait, category);
      });
    });
  }

  swatch(population: number, trait: number, category: string): Swatch {
    const key = `${population} ${trait} ${category}`;
    let swatch = this.swatches.get(key);
    if (!swatch) {
      const { traits, colorBy } = this.outline.populations[population];
      const written = traits[trait].colors.find(([name]) => name === category)?.[1];
      const color = written === undefined ? colorOfWord(category) : parseColor(written);
      const sequence = trait === colorBy ? "" : `${population} ${trait}`;
      swatch = color ? { color } : { color: this.nextColor(sequence), unknown: written };
      this.swatches.set(key, swatch);
    }
    return swatch;
  }

  private nextColor(sequence: string): Color {
    for (let position = this.used.get(sequence) ?? 0; ; position++) {
      const color = distinctColor(position);
      if (position < COLORS_KEPT_APART && this.chosen.some((other) => areAlike(color, other))) continue;
      this.used.set(sequence, position + 1);
      return color;
    }
  }
}

export function usePalette(outline: Outline): Palette {
  const theme = useTheme();
  return useMemo(() => new Palette(outline), [outline, theme]);
}
