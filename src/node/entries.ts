import type { Entries } from "./module-bundle.ts";

/** What a user's module gets when it imports Teem: the copy that is running. */
export const ENTRIES: Entries = {
  teem: () => import("../index.ts"),
  "teem/sdk": () => import("./sdk.ts"),
};
