/** Rewrites a model that has submodel instances as one that has none. */
import { enforceLimit } from "../../problems/limits.ts";
import type { Checker } from "../checker.ts";
import { fieldOf, type JsonObject, listOf, pointer, shown, textOf } from "../json.ts";
import type { Scope, Written } from "../origins.ts";
import { submodels } from "../schema/model.ts";
import { type SubmodelDocument, submodelBlock } from "../schema/submodels.ts";
import { scopeOf } from "./arguments.ts";
import { type Budget, Copier, limitCopied } from "./copier.ts";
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
    const blocks = listOf(document.blocks);
    const instances = this.total(blocks, () => 1);
    enforceLimit("submodelInstances", instances, "Use fewer instances.");
    limitCopied(this.total(blocks, (definition) => this.templates.leastCopied(definition)));
    this.add(written("blocks"), written("links"));
    const expanded = { ...document, ...this.templates.sections(), ...this.chart.sections() };
    // A section of the wrong kind stays, for the schema to report.
    return Array.isArray(document.links ?? []) ? expanded : { ...expanded, links: document.links };
  }

  /** The sum of `cost` over all instances, found before any is made, since a few definitions can stand for billions. */
  private total(outermost: readonly unknown[], cost: (definition: SubmodelDocument) => number): number {
    const totals = new Map<SubmodelDocument, number>();
    const ofInstance = (block: unknown, depth: number) => {
      enforceLimit("submodelDepth", depth, "Nest the submodels less deeply.");
      const definition = this.definitions.get(textOf(fieldOf(block, "params"), "definition"));
      if (definition === undefined) return 1;
      if (!totals.has(definition)) {
        // A definition that contains itself is reported later, at its place.
        totals.set(definition, 1);
        totals.set(definition, cost(definition) + among(definition.blocks, depth + 1));
      }
      return totals.get(definition) ?? 0;
    };
    const among = (blocks: readonly unknown[], depth: number): number =>
      blocks.filter(isInstance).reduce((sum: number, block) => sum + ofInstance(block, depth), 0);
    return among(outermost, 1);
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
