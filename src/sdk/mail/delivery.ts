import { enforceLimit } from "../../problems/limits.ts";
import type { Census } from "../agents/census.ts";
import type { LinkStore } from "../links/store.ts";
import type { Lockstep } from "../threads/lockstep.ts";
import { type Audience, audienceOf } from "./audience.ts";
import { ChorusInbox } from "./chorus-inbox.ts";
import type { Inbox } from "./inbox.ts";
import { type Kinds, NO_MAIL } from "./kinds.ts";
import type { Mailbag } from "./lane.ts";
import type { Chorus, Outbox } from "./outbox.ts";
import type { Parcels } from "./parcels.ts";
import { SortedInbox } from "./sorted-inbox.ts";

/** What one thread's agents sent in a phase. */
export interface Dispatch {
  readonly sent: number;
  readonly chorus: Chorus | undefined;
  /** The chorus if there is one, else a bag for each thread. */
  readonly bags: readonly Mailbag[];
  /** Its kinds, by its own codes. */
  readonly keys: readonly string[];
  /** The codes of those that it sent. */
  readonly used: readonly number[];
  readonly parcels: Parcels;
}

/** A chorus is read through incoming links when it uses at least this share of them. */
const DENSE = 1 / 4;

/** The chorus that all the mail belongs to, if there is one. */
function commonChorus(dispatches: readonly Dispatch[]): Chorus | undefined {
  const [first, ...others] = dispatches.filter(({ sent }) => sent > 0).map(({ chorus }) => chorus);
  return others.every((other) => other?.action === first?.action && other?.linkCode === first?.linkCode)
    ? first
    : undefined;
}

/** Turns all threads' dispatches into this thread's inbox, in whichever form is cheaper. Every thread chooses alike. */
export class Delivery {
  readonly sorted: SortedInbox;
  private readonly chorused: ChorusInbox;
  /** By link type's code. */
  private readonly audiences = new Map<number, Audience>();
  private readonly kinds: Kinds;
  private readonly census: Census;
  private readonly links: LinkStore;
  private readonly lockstep: Lockstep;

  constructor(kinds: Kinds, census: Census, links: LinkStore, lockstep: Lockstep) {
    this.kinds = kinds;
    this.census = census;
    this.links = links;
    this.lockstep = lockstep;
    this.sorted = new SortedInbox(kinds, census);
    this.chorused = new ChorusInbox(kinds, census);
  }

  deliver(dispatches: readonly Dispatch[], sent: number, outbox: Outbox): Inbox {
    const inbox = this.fill(dispatches, sent, outbox);
    inbox.parcels = dispatches.map(({ parcels }) => parcels);
    // No thread may write its lanes again while another is reading them.
    this.lockstep.share("delivered", undefined);
    return inbox;
  }

  private fill(dispatches: readonly Dispatch[], sent: number, outbox: Outbox): Inbox {
    const { rank } = this.lockstep.team;
    const translations = dispatches.map(({ keys }, from) =>
      keys.map((key, code) => (from === rank ? code : this.kinds.withKey(key).code)),
    );
    const used = new Set(dispatches.flatMap((dispatch, from) => dispatch.used.map((code) => translations[from][code])));
    const [onlyCode] = used.size === 1 ? used : [NO_MAIL];

    const chorus = commonChorus(dispatches);
    const links = chorus === undefined ? Infinity : this.links.count(chorus.linkCode);
    if (chorus !== undefined && sent >= DENSE * links) {
      const held = dispatches.map(({ bags }) => bags[0]);
      this.chorused.fill(held, translations, sent === links ? onlyCode : NO_MAIL, this.audience(chorus.linkCode));
      return this.chorused;
    }

    enforceLimit("messages", sent, "Send fewer in one phase.");
    let lanes = dispatches.map(({ bags }) => bags);
    if (dispatches.some((dispatch) => dispatch.chorus !== undefined)) {
      outbox.spreadHeld();
      lanes = this.lockstep.share("spread", outbox.bags());
    }
    const mine = lanes.map((bags) => bags[rank]);
    this.sorted.fill(mine, translations, onlyCode);
    return this.sorted;
  }

  private audience(linkCode: number): Audience {
    let audience = this.audiences.get(linkCode);
    if (audience?.version !== this.links.columns.version) {
      audience = audienceOf(this.census, this.links, linkCode, this.lockstep.team.rank);
      this.audiences.set(linkCode, audience);
    }
    return audience;
  }
}
