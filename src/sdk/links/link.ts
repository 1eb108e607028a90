import { wrong } from "../arguments.ts";
import { guarded } from "../data.ts";
import { modelOnly, turn } from "../turn.ts";
import type { LinkStore } from "./store.ts";

export type Metadata = Record<string, unknown>;

export function checkWeight(weight: number): void {
  if (typeof weight !== "number" || Number.isNaN(weight)) throw wrong("A link's weight", "a number", weight);
}

/** A typed, weighted edge from one agent to another. The model may change its weight and metadata; an action may not. */
export class Link {
  readonly linkType: string;
  readonly sourceId: string;
  readonly targetId: string;
  /** @internal Its own weight and metadata count only while it is in no store. */ _weight: number;
  /** @internal */ _metadata: Metadata | undefined;
  /** @internal */ _store: LinkStore | undefined;
  /** @internal How many links the store had created before it. */ _serial: number;
  /** @internal Where it lay in the store when last seen. */ _at: number;

  /** A description that belongs to no model. `createLink` makes a link that carries mail. */
  constructor(linkType: string, sourceId: string, targetId: string, weight = 1, metadata?: Metadata) {
    this.linkType = linkType;
    this.sourceId = sourceId;
    this.targetId = targetId;
    this._weight = weight;
    this._metadata = metadata;
    this._store = undefined;
    this._serial = 0;
    this._at = 0;
  }

  get weight(): number {
    return this._store === undefined ? this._weight : this._store.weightOf(this);
  }

  set weight(weight: number) {
    modelOnly("change a link's weight", "Use agent.unlink and agent.link.");
    checkWeight(weight);
    this._weight = weight;
    this._store?.setWeight(this, weight);
  }

  get metadata(): Metadata {
    this._metadata ??= this._store?.metadataOf(this) ?? {};
    return turn.agent === undefined ? this._metadata : guarded(this._metadata);
  }

  toJSON(): Pick<Link, "linkType" | "sourceId" | "targetId" | "weight" | "metadata"> {
    const { linkType, sourceId, targetId, weight, metadata } = this;
    return { linkType, sourceId, targetId, weight, metadata };
  }
}

Object.assign(Link.prototype, { [Symbol.for("nodejs.util.inspect.custom")]: Link.prototype.toJSON });
