import type { CheckedModel } from "../model/checked.ts";
import type { ExtensionFactory } from "./extension.ts";
import type { CompileOptions } from "./interface.ts";

/** The extensions that a model needs. No other is loaded. */
export async function loadExtensions(_model: CheckedModel, _options: CompileOptions): Promise<ExtensionFactory[]> {
  return [];
}
