import { modelJsonSchema } from "../../model/schema/json-schema.ts";
import { printLines } from "../display/terminal.ts";

export function schema(): Promise<void> {
  return printLines([JSON.stringify(modelJsonSchema(), null, 2)]);
}
