import type { Settings } from "../../experiments/study.ts";

/** What it takes to get the same results again. */
export interface Provenance {
  /** The model's file, without its folder. */
  readonly model: string;
  /** See `hashOf`. */
  readonly hash: string;
  readonly seed: number;
  /** Teem's. */
  readonly version: string;
  readonly settings: Settings;
}

export function provenanceRows({ settings, ...facts }: Provenance): [key: string, value: string][] {
  return Object.entries({ ...facts, settings: JSON.stringify(settings) }).map(([key, value]) => [key, String(value)]);
}
