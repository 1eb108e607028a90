import type { Saved } from "../engine/memory/saved.ts";
import type { Replication } from "../engine/replication.ts";

export interface ReplicationRequest {
  readonly seed: number;
  /** From 0. */
  readonly replication: number;
  /** Values for this replication alone: a JSON model's parameters by address, or entries of an SDK model's `config`. */
  readonly parameters?: Readonly<Record<string, number>>;
  /** Also list the agents that are alive at the end. */
  readonly agents?: boolean;
  /** Nothing after this time is needed, so the run may end there. */
  readonly until?: number;
  /** Is handed the state at the end, for a checkpoint. Only JSON models are asked. */
  readonly onEnd?: (snapshot: Saved) => void;
  /** Called now and then with the share of the run that is done, from 0 to 1. */
  readonly onProgress?: (share: number) => void;
}

/** A model of either kind, with its settings applied, as experiments and commands run it. */
export interface Simulator {
  /** Runs one replication to its end, or throws a `TeemError`. */
  replicate(request: ReplicationRequest): Replication | Promise<Replication>;
}
