/** Rewrites a model that has submodel instances as one that has none. */
import { enforceLimit } from "../../problems/limits.ts";
import type { Checker } from "../checker.ts";
import { fieldOf, type JsonObject, listOf, pointer, shown, textOf } from "../json.ts";
import type { Scope, Written } from "../origins.ts";
import { submodels } from "../schema/model.ts";
import { type SubmodelDocument, submodelBlock } from "../schema/submodels.ts";
import { scopeOf } from "./arguments.ts";
import { type Budget, Copier } from "./copier.ts";
import { FlowChart } from "./flow-chart.ts";
import { Templates } from "./templates.ts";

function isInstance(block: unknown): boolean {
  return fieldOf(block, "type") === "SUBMODEL";
}

class Expansion {
  private readonly checker: Checker;
  private readonly definitions: ReadonlyMap<string, SubmodelDocument>;
  private readonly chart: FlowChart;
  private readonly templates: Templates;
  private readonly budget: Budget = { copied: 0 };
  private readonly instanceSchema = submodelBlock();
  /** The definitions being expanded, outermost first. */
  private readonly open: SubmodelDocument[] = [];

  constructor(checker: Checker, document: JsonObject) {
    this.checker = checker;
    this.definitions = new Map(Object.entries(checker.conform(submodels, document, "submodels", "E_SUBMODEL") ?? {}));
    this.chart = new FlowChart(checker);
    this.templates = new Templates(checker, document);
  }

  expand(document: JsonObject): JsonObject {
    const written = (section: string) =>
      listOf(document[section]).map((value, index) => ({ value, path: pointer(`/${section}`, index) }));
    enforceLimit("submodelInstances", this.countInstances(listOf(document.blocks), new Map()), "Use fewer instances.");
    this.add(written("blocks"), written("links"));
    const expanded = { ...document, ...this.templates.sections(), ...this.chart.sections() };
    // A section of the wrong kind stays, for the schema to report.
    return Array.isArray(document.links ?? []) ? expanded : { ...expanded, links: document.links };
  }

  /** Counted before any is made, since a few definitions can stand for billions. */
  private countInstances(blocks: readonly unknown[], counts: Map<string, number>, depth = 1): number {
    const inside = (name: string) => {
      enforceLimit("submodelDepth", depth, "Nest the submodels less deeply.");
      if (!counts.has(name)) {
        // A definition that contains itself is reported later, at its place.
        counts.set(name, 0);
        counts.set(name, this.countInstances(this.definitions.get(name)?.blocks ?? [], counts, depth + 1));
      }
      return counts.get(name) ?? 0;
    };
    const instances = blocks.filter(isInstance);
    return instances.reduce(
      (sum: number, block) => sum + 1 + inside(textOf(fieldOf(block, "params"), "definition")),
      0,
    );
  }

  private add(blocks: readonly Written[], links: readonly Written[]): void {
    for (const block of blocks) {
      if (isInstance(block.value)) this.addInstance(block);
      else this.chart.addBlock(block);
    }
    for (const link of links) this.chart.addLink(link);
  }

  private addInstance(written: Written): void {
    const { checker } = this;
    const block = checker.conformAt(this.instanceSchema, written, "E_SUBMODEL");
    const definition = block && checker.lookup(this.definitions, block.params, "definition", "E_SUBMODEL", "submodel");
    if (block === undefined || definition === undefined) return;
    if (this.open.includes(definition)) {
      const message = `The submodel ${shown(block.params.definition)} contains itself.`;
      checker.report("E_SUBMODEL", checker.pathOf(block.params, "definition"), message, "Break the cycle.");
      return;
    }
    const scope = scopeOf(checker, block, definition, written.scope);
    if (block.name.trim() === "" || !this.chart.addInstance(scope)) {
      const message = `The instance name ${shown(block.name)} is empty or taken.`;
      checker.report("E_DUPLICATE_BLOCK", checker.pathOf(block, "name"), message, "Give each instance its own name.");
      return;
    }
    enforceLimit("submodelDepth", this.open.push(definition), "Nest the submodels less deeply.");
    const copier = new Copier(checker, scope, this.budget);
    const [blocks, links] = [definition.blocks, definition.links].map((list) => this.copied(list, scope, copier));
    this.templates.instantiate(definition, scope, copier);
    this.add(blocks, links);
    this.open.pop();
  }

  private copied(list: readonly unknown[], scope: Scope, copier: Copier): Written[] {
    return list.map((item, index) => {
      const path = this.checker.origins.pathOf(list, index);
      return { value: copier.copy(item, path), path, scope };
    });
  }
}

/** Undefined if the expansion is past a limit. */
export function expandSubmodels(checker: Checker, document: JsonObject): JsonObject | undefined {
  if (!listOf(document.blocks).some(isInstance)) return document;
  return checker.attempt("/submodels", () => new Expansion(checker, document).expand(document));
}
