import { grown } from "../memory/arrays.ts";
import { Tally } from "./tally.ts";

const EXACT_UP_TO = 4096;
const BIN_BITS = 8;
const BINS = 1 << BIN_BITS;
/** Octaves from 2^-64 to 2^64; the first and last take what lies beyond. */
const OCTAVES = 128;
const FIRST_OCTAVE = 1023 - OCTAVES / 2;

const bits = new DataView(new ArrayBuffer(8));

/**
 * A tally of times, with percentiles in bounded memory. They are exact for up to 4,096 observations. Beyond that each
 * observation stands at the mean of its bin, 1/256 of an octave, so it is off by under 0.4%, and not at all if the bin
 * holds one value only.
 */
export class Durations extends Tally {
  private exact = new Float64Array(0);
  /** For each octave that is in use, 1 + its place among those in `bins`. */
  private octaves = new Uint8Array(0);
  private octavesUsed = 0;
  /** A count and a sum for each bin. */
  private bins = new Float64Array(0);

  override add(value: number): void {
    if (this.count > EXACT_UP_TO) this.bin(value);
    else this.keep(value);
    super.add(value);
  }

  /** Interpolates linearly between the two nearest observations. */
  percentile(share: number): number {
    if (this.count === 0) return NaN;
    const place = share * (this.count - 1);
    const sorted = this.count <= EXACT_UP_TO ? this.exact.slice(0, this.count).sort() : undefined;
    const [below, above] = [Math.floor(place), Math.ceil(place)].map((rank) => sorted?.[rank] ?? this.ranked(rank));
    return below + (above - below) * (place - Math.floor(place));
  }

  override restart(): void {
    super.restart();
    this.octaves.fill(0);
    this.bins.fill(0);
    this.octavesUsed = 0;
  }

  override state() {
    const { exact, octaves, octavesUsed, bins } = this;
    return { ...super.state(), exact, octaves, octavesUsed, bins };
  }

  private keep(value: number): void {
    if (this.count < EXACT_UP_TO) {
      if (this.count === this.exact.length) this.exact = grown(this.exact);
      this.exact[this.count] = value;
      return;
    }
    this.octaves = new Uint8Array(OCTAVES);
    for (const earlier of this.exact) this.bin(earlier);
    this.bin(value);
  }

  private bin(value: number): void {
    bits.setFloat64(0, value, true);
    const high = bits.getInt32(4, true);
    const octave = Math.min(Math.max((high >> 20) - FIRST_OCTAVE, 0), OCTAVES - 1);
    if (this.octaves[octave] === 0) this.open(octave);
    const at = 2 * ((this.octaves[octave] - 1) * BINS + ((high >> (20 - BIN_BITS)) & (BINS - 1)));
    this.bins[at]++;
    this.bins[at + 1] += value;
  }

  private open(octave: number): void {
    this.octaves[octave] = ++this.octavesUsed;
    const length = 2 * BINS * this.octavesUsed;
    if (length > this.bins.length) this.bins = grown(this.bins, length);
  }

  /** The mean of the bin in which `rank` others precede an observation. */
  private ranked(rank: number): number {
    let passed = 0;
    for (const place of this.octaves)
      for (let at = 2 * BINS * (place - 1); place > 0 && at < 2 * BINS * place; at += 2) {
        passed += this.bins[at];
        if (passed > rank) return Math.min(Math.max(this.bins[at + 1] / this.bins[at], this.min), this.max);
      }
    return this.max;
  }
}
