import type { Results } from "../results/results.ts";
import type { Outline } from "./outline.ts";
import type { Scene } from "./scene.ts";

export type StudyKind = "run" | "scenarios" | "sweep" | "calibrate" | "optimize";

/** Results, with the keys that each kind of study adds. */
export interface StudyResults extends Results {
  readonly design?: string;
  readonly factors?: readonly string[];
  readonly responses?: readonly string[];
  readonly method?: string;
  readonly fit?: Readonly<Record<string, number>>;
  readonly distance?: number;
  readonly response?: string;
  readonly goal?: "min" | "max";
  readonly best?: Readonly<Record<string, unknown>>;
}

/** What a report's page is given. */
export interface ReportPage {
  readonly kind: StudyKind;
  /** With only the frames that are drawn. */
  readonly results: StudyResults;
  /** What was left out to keep the file small, in sentences. */
  readonly omissions: readonly string[];
  readonly file: string;
  /** The model as written: JSON, or a module's source. */
  readonly text: string;
  /** What was set on top of it, by path. */
  readonly settings: Readonly<Record<string, unknown>>;
  readonly hash: string;
  readonly version: string;
  readonly outline: Outline;
  /** The recorded run, and which it is; or no scenes, and why. */
  readonly playback: { readonly scenes: readonly Scene[]; readonly caption: string };
}
