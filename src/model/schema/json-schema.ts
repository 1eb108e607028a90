import * as z from "zod/mini";
import { action } from "./actions.ts";
import { descriptions } from "./fields.ts";
import { modelSchema } from "./model.ts";

/** The model file's JSON Schema, for editors. */
export function modelJsonSchema(): Record<string, unknown> {
  if (!descriptions.has(action)) descriptions.add(action, { id: "action" });
  const schema = z.toJSONSchema(modelSchema, { io: "input", target: "draft-7", metadata: descriptions });
  // The two `allow` keywords are VS Code's.
  return { title: "Teem model", allowComments: true, allowTrailingCommas: true, ...schema };
}
