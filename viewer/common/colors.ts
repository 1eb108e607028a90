/** Colours as numbers. Text from a model is only ever parsed, by the browser, and never reaches a style. */
import { themeColor } from "./theme.ts";

export type Color = readonly [red: number, green: number, blue: number];

/** Okabe and Ito's colours, which stay apart under each common colour blindness, and then three more. */
const DISTINCT = "BLUE #e69f00 #009e73 #cc79a7 #56b4e9 #d55e00 #b8a90a #8b919b #6f5bd0 #8f3f52".split(" ");
const HEATS = ["#6f9f55", "#9a6fd0", "#b98a3c", "#4f9fb5"];
export const MAGNITUDES = ["#4338b8", "#9a3fae", "#df5b6c", "#f6b024"];

/** The model language's own colour names, in capitals, take the nearest of the safe colours. BLUE and BLACK follow the theme. */
const NAMED = new Map([
  ["RED", "#d9480f"],
  ["GREEN", "#009e73"],
  ["ORANGE", "#e69f00"],
  ["YELLOW", "#e3cb1c"],
  ["PURPLE", "#9b5fc0"],
  ["PINK", "#cc79a7"],
  ["CYAN", "#56b4e9"],
  ["BROWN", "#96633a"],
  ["GRAY", "#9aa0a9"],
  ["GREY", "#9aa0a9"],
]);

const probe = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });

/** Undefined for text that is no colour. */
export function parseColor(text: string): Color | undefined {
  if (!probe) return undefined;
  probe.fillStyle = "transparent";
  probe.fillStyle =
    text === "BLACK" ? themeColor("ink") : text === "BLUE" ? themeColor("blue") : (NAMED.get(text) ?? text);
  probe.clearRect(0, 0, 1, 1);
  probe.fillRect(0, 0, 1, 1);
  const [red, green, blue, alpha] = probe.getImageData(0, 0, 1, 1).data;
  return alpha > 0 ? [red, green, blue] : undefined;
}

export function knownColor(text: string): Color {
  return parseColor(text) ?? [128, 128, 128];
}

/** A category called "red" should not be drawn in blue. */
export function colorOfWord(word: string): Color | undefined {
  const name = word.toUpperCase();
  return NAMED.has(name) || name === "BLUE" || name === "BLACK" ? parseColor(name) : undefined;
}

export function distinctColor(position: number): Color {
  return knownColor(DISTINCT[position] ?? `oklch(${0.55 + 0.1 * (position % 3)} 0.13 ${position * 137.5})`);
}

export function areAlike(one: Color, other: Color): boolean {
  return Math.hypot(one[0] - other[0], one[1] - other[1], one[2] - other[2]) < 70;
}

export function css([red, green, blue]: Color): string {
  return `rgb(${red} ${green} ${blue})`;
}

/** An opaque pixel of an ImageData. */
export function pixel([red, green, blue]: Color): number {
  return (0xff000000 | (blue << 16) | (green << 8) | red) >>> 0;
}

export interface Ramp {
  readonly gradient: string;
  /** 256 of them, from low to high. */
  readonly pixels: Uint32Array;
}

export function magnitudeRamp(): Ramp {
  const stops = MAGNITUDES.map(knownColor);
  const pixels = Uint32Array.from({ length: 256 }, (_, shade) => {
    const along = (shade / 255) * (stops.length - 1);
    const [from, to = from] = stops.slice(Math.floor(along));
    return pixel(mix(from, to, along % 1));
  });
  return { gradient: `linear-gradient(to right, ${stops.map(css).join(", ")})`, pixels };
}

/** One quiet hue from clear to opaque, so that agents and other patches show against it. */
export function heatRamp(patch: number): Ramp {
  const color = mix(knownColor(HEATS[patch % HEATS.length]), knownColor(themeColor("floor")), 0.25);
  const pixels = Uint32Array.from({ length: 256 }, (_, shade) => (shade << 24) | (pixel(color) & 0xffffff));
  return { gradient: `linear-gradient(to right, transparent, ${css(color)})`, pixels };
}

/** A colour that is fine for an area may be too like the page for a thin line. */
export function lineColor(color: Color): string {
  const faint = areAlike(color, knownColor(themeColor("surface")));
  return css(faint ? mix(color, knownColor(themeColor("ink")), 0.35) : color);
}

function mix(from: Color, to: Color, share: number): Color {
  const channel = (at: number) => Math.round(from[at] + (to[at] - from[at]) * share);
  return [channel(0), channel(1), channel(2)];
}
