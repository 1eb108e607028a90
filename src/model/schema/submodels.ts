import * as z from "zod/mini";
import {
  anything,
  coded,
  defaulted,
  dictionary,
  ignored,
  optional,
  record,
  required,
  section,
  text,
  unsupported,
} from "./fields.ts";

/** The sections whose records can be templates. */
export const TEMPLATE_SECTIONS = [
  "variables",
  "tables",
  "timeseries_inputs",
  "spaces",
  "agent_types",
  "populations",
  "link_types",
  "events",
  "resources",
  "levels",
  "flows",
  "auxiliaries",
  "delays",
] as const;

export type TemplateSection = (typeof TEMPLATE_SECTIONS)[number];

export function submodel() {
  const parameter = () =>
    record({
      name: required(text, "The name that arguments and $arg use."),
      default: optional(anything, "Its value where an instance gives none."),
      type: optional(text, "number, int or bool; or name, choice or string, whose text is not evaluated."),
      min: optional(z.number(), "The least value that it may take."),
      max: optional(z.number(), "The greatest value that it may take."),
      choices: optional(z.array(anything), "For a choice: the values that it may take."),
      unit: ignored,
      label: ignored,
      help: ignored,
      group: ignored,
      refers_to: ignored,
    });
  const templates = () => z.record(text, z.record(text, anything));
  return record({
    parameters: section(parameter, "What an instance may set."),
    scoped: dictionary(templates, "By section and name, the templates to clone, each with its overrides by path."),
    blocks: defaulted(z.array(anything), [], "Blocks, copied for each instance."),
    links: defaulted(z.array(anything), [], "The links among them."),
    info: ignored,
    annotations: ignored,
    code: unsupported(),
    extends: unsupported(),
    remove: unsupported(),
    repeat: unsupported(),
  });
}

export function submodelBlock() {
  const params = z.strictObject({
    definition: required(text, "A key of submodels."),
    arguments: dictionary(() => anything, "Values for the definition's parameters."),
    preset: ignored,
  });
  return coded(
    "E_SUBMODEL",
    record({
      name: required(text, "The instance's name, which leads its clones' names."),
      type: z.literal("SUBMODEL"),
      params,
    }),
  );
}

export function portBlock() {
  const params = z.strictObject({ port: optional(text, "Default: in for an entry, out for an exit.") });
  return record({ name: text, type: z.enum(["SUB_ENTRY", "SUB_EXIT"]), params: defaulted(params, {}) });
}

/** A link that leaves a port. It is merged into the link that reaches the port. */
export function portLink() {
  return record({ source: text, target: text, delay: ignored, source_port: ignored, target_port: ignored });
}

export type SubmodelDocument = z.output<ReturnType<typeof submodel>>;
export type InstanceDocument = z.output<ReturnType<typeof submodelBlock>>;
