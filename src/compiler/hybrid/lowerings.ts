import type { Bridge } from "./bridge.ts";
import type { EntityLowering } from "./entities.ts";
import type { JoinLowering } from "./joins.ts";
import type { QuantityLowering } from "./quantities.ts";
import type { QueueLowering } from "./queues.ts";

/** The parts of one attempt at lowering that blocks draw on. */
export interface Lowerings {
  readonly bridge: Bridge;
  readonly entities: EntityLowering;
  readonly queues: QueueLowering;
  readonly quantities: QuantityLowering;
  readonly joins: JoinLowering;
}
