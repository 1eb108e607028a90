import { enforceLimit } from "../../problems/limits.ts";
import type { Agent } from "../agents/agent.ts";
import type { Census } from "../agents/census.ts";
import { Link, type Origin } from "../links/link.ts";
import type { LinkStore } from "../links/store.ts";
import { ANY_TYPE } from "../links/types.ts";
import { outOfLine } from "../out-of-line.ts";
import type { Lockstep } from "../threads/lockstep.ts";
import { turn } from "../turn.ts";
import { type Audience, audienceOf } from "./audience.ts";
import { ChorusInbox } from "./chorus-inbox.ts";
import type { Inbox } from "./inbox.ts";
import { ANY_MESSAGE, DOUBLE, type Kind, Kinds } from "./kinds.ts";
import { CODE_BITS, type Mailbag } from "./lane.ts";
import { DoubleMessage, filled, type Message, type MessageClass } from "./message.ts";
import { type Chorus, Outbox } from "./outbox.ts";
import { Packer, type Parcels } from "./parcels.ts";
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

/** A message outside the columns: one that the model's own code sent or asked for. */
interface Letter {
  readonly kind: Kind;
  readonly fields: object;
}

/** A chorus is read through incoming links when it uses at least this share of them. */
const DENSE = 1 / 4;

const sendAny = outOfLine(
  (sender: Agent, type: MessageClass, target: Link | Agent | string, payload: object | undefined) =>
    sender._world.post.sendAny(sender, type, target, payload),
);

/** Takes mail during one phase, and serves it during the next. */
export class Post {
  sent = 0;
  outbox: Outbox;
  private packer: Packer;
  private readonly sorted: SortedInbox;
  private readonly chorused: ChorusInbox;
  /** Whichever of the two holds the mail. */
  private inbox: Inbox;
  private readonly kinds: Kinds;
  private readonly census: Census;
  private readonly links: LinkStore;
  private readonly lockstep: Lockstep;
  /** By link type's code. */
  private readonly audiences = new Map<number, Audience>();
  /** By recipient: what the model's code has sent on agents' behalf since the last phase. */
  private readonly letters = new Map<Agent, Letter[]>();
  /** Of mail for this thread's agents. */
  private droppedHere = 0;
  /** The listing of the link that a `DoubleMessage` last went along, in this phase. */
  private checked: Origin | undefined = undefined;

  constructor(census: Census, links: LinkStore, lockstep: Lockstep) {
    this.census = census;
    this.links = links;
    this.lockstep = lockstep;
    this.kinds = new Kinds(lockstep);
    this.sorted = new SortedInbox(this.kinds, census);
    this.chorused = new ChorusInbox(this.kinds, census);
    this.inbox = this.sorted;
    this.outbox = new Outbox(lockstep.team, census, links);
    this.packer = new Packer(lockstep.team);
  }

  get isEmpty(): boolean {
    return this.inbox.slots === 0;
  }

  /**
   * Once an agent has sent a `DoubleMessage` on one link of a listing, those on its other links need few checks. In
   * particular their payloads are not searched for stray keys, which would cost a fifth of the send.
   */
  send(
    sender: Agent,
    type: MessageClass,
    target: Link | Agent | string,
    payload: { body?: unknown } | undefined,
  ): void {
    if (
      target instanceof Link &&
      target._origin === this.checked &&
      target._origin.owner === sender &&
      type === DoubleMessage
    ) {
      const body = payload?.body;
      if (typeof body === "number") {
        this.outbox.send(target._far, (sender._slot << CODE_BITS) | DOUBLE, body);
        return;
      }
    }
    sendAny(sender, type, target, payload);
  }

  sendAny(sender: Agent, type: MessageClass, target: Link | Agent | string, payload: object | undefined): void {
    const kind = this.kinds.of(type);
    const slot = this.links.reach(sender, target);
    if (turn.agent === undefined) {
      this.handDeliver(sender, kind, slot, payload);
      return;
    }
    this.outbox.send(slot, (sender._slot << CODE_BITS) | kind.code, this.pack(kind, payload));
    if (kind.code === DOUBLE && target instanceof Link && target._origin.revision === this.links.revision)
      this.checked = target._origin;
  }

  broadcast(sender: Agent, type: MessageClass, linkType: string | undefined, payload: object | undefined): void {
    const kind = this.kinds.of(type);
    const linkCode = this.links.types.codeOf(linkType);
    if (turn.agent === undefined) for (const link of sender.getLinks(linkType)) this.send(sender, type, link, payload);
    else this.outbox.broadcast(linkCode, (sender._slot << CODE_BITS) | kind.code, this.pack(kind, payload));
  }

  read(agent: Agent, type: MessageClass | undefined): Message[] {
    const wanted = this.wanted(type);
    const messages = turn.agent === undefined ? this.readForModel(agent, wanted) : this.inbox.read(agent._slot, wanted);
    if (this.letters.size > 0) for (const letter of this.lettersFor(agent, wanted)) messages.push(this.open(letter));
    return messages;
  }

  count(agent: Agent, type: MessageClass | undefined): number {
    if (turn.agent === undefined) return this.read(agent, type).length;
    return this.countHere(agent, this.wanted(type));
  }

  /** The agent has stopped or is being removed, so it will never read what is waiting for it. */
  drop(agent: Agent): void {
    if (this.isHere(agent)) this.droppedHere += this.countHere(agent, this.wanted(undefined));
    this.letters.delete(agent);
  }

  dropped(): number {
    return this.lockstep.share("dropped", this.droppedHere).reduce((sum, count) => sum + count);
  }

  /** Ends this thread's sending. */
  dispatch(): Dispatch {
    const { sent, chorus, held, lanes } = this.outbox;
    const bags = (chorus === undefined ? lanes : [held]).map((lane) => lane.contents());
    const used = this.kinds.all.filter(({ isSent }) => isSent).map(({ code }) => code);
    for (const kind of this.kinds.all) kind.isSent = false;
    this.checked = undefined;
    return { sent, chorus, bags, used, keys: this.kinds.all.map(({ key }) => key), parcels: this.packer.close() };
  }

  /** Replaces the old mail with all threads' new. */
  deliver(dispatches: readonly Dispatch[]): void {
    const sent = dispatches.reduce((sum, dispatch) => sum + dispatch.sent, 0);
    this.expire();
    if (sent > 0) {
      this.inbox = this.fill(dispatches, sent);
      this.inbox.parcels = dispatches.map(({ parcels }) => parcels);
      // No thread may write its lanes again while another is reading them.
      this.lockstep.share("delivered", undefined);
      if (this.census.stoppedCount > 0)
        this.droppedHere += this.inbox.countFor(this.census.stopped, this.wanted(undefined));
    }
    this.sent += sent;
    this.outbox.reset();
  }

  expire(): void {
    this.inbox.slots = 0;
    this.letters.clear();
  }

  /** The other threads have gone, and this one has every agent. */
  goAlone(dropped: number): void {
    this.droppedHere = dropped;
    this.outbox = new Outbox(this.lockstep.team, this.census, this.links);
    this.packer = new Packer(this.lockstep.team);
    this.audiences.clear();
  }

  private pack(kind: Kind, payload: object | undefined): number {
    kind.isSent = true;
    return this.packer.pack(this.kinds.layout(kind), payload);
  }

  private fill(dispatches: readonly Dispatch[], sent: number): Inbox {
    const { rank } = this.lockstep.team;
    const codes = dispatches.map(({ keys }, from) =>
      keys.map((key, code) => (from === rank ? code : this.kinds.withKey(key).code)),
    );
    const used = new Set(dispatches.flatMap((dispatch, from) => dispatch.used.map((code) => codes[from][code])));
    const [onlyCode] = used.size === 1 ? used : [0];
    const senders = dispatches.filter((dispatch) => dispatch.sent > 0);
    const { chorus } = senders[0];
    const isOne = senders.every(
      (other) => other.chorus?.action === chorus?.action && other.chorus?.linkCode === chorus?.linkCode,
    );
    if (chorus !== undefined && isOne && sent >= DENSE * this.linkCount(chorus.linkCode)) {
      const isFull = sent === this.linkCount(chorus.linkCode);
      this.chorused.fill(
        dispatches.map(({ bags }) => bags[0]),
        codes,
        isFull ? onlyCode : 0,
        this.audience(chorus.linkCode),
      );
      return this.chorused;
    }
    enforceLimit("messages", sent, "Send fewer in one phase.");
    let bags = dispatches.map((dispatch) => dispatch.bags);
    if (senders.some((dispatch) => dispatch.chorus !== undefined)) {
      this.outbox.spreadHeld();
      bags = this.lockstep.share(
        "spread",
        this.outbox.lanes.map((lane) => lane.contents()),
      );
    }
    this.sorted.fill(
      bags.map((bag) => bag[rank]),
      codes,
      onlyCode,
    );
    return this.sorted;
  }

  private linkCount(linkCode: number): number {
    return linkCode === ANY_TYPE ? this.links.columns.count : this.links.types.all[linkCode - 1].count;
  }

  private audience(linkCode: number): Audience {
    let audience = this.audiences.get(linkCode);
    if (audience?.version !== this.links.columns.version) {
      audience = audienceOf(this.census, this.links, linkCode, this.lockstep.team.rank);
      this.audiences.set(linkCode, audience);
    }
    return audience;
  }

  private wanted(type: MessageClass | undefined | null): Kind {
    return type === undefined || type === null ? this.kinds.all[ANY_MESSAGE] : this.kinds.of(type);
  }

  private isHere(agent: Agent): boolean {
    return this.census.owners[agent._slot] === this.lockstep.team.rank;
  }

  private countHere(agent: Agent, wanted: Kind): number {
    return this.inbox.count(agent._slot, wanted) + (this.letters.size > 0 ? this.lettersFor(agent, wanted).length : 0);
  }

  private lettersFor(agent: Agent, { accepts }: Kind): Letter[] {
    return this.letters.get(agent)?.filter(({ kind }) => accepts[kind.code] === 1) ?? [];
  }

  private open({ kind, fields }: Letter): Message {
    const { type } = this.kinds.layout(kind);
    return filled(new type(), type, fields);
  }

  private handDeliver(sender: Agent, kind: Kind, slot: number, payload: object | undefined): void {
    const recipient = this.census.agents[slot];
    const letters = this.letters.get(recipient) ?? [];
    letters.push({ kind, fields: this.open({ kind, fields: { ...payload, senderId: sender._id } }) });
    this.letters.set(recipient, letters);
    this.lockstep.note(slot);
    this.lockstep.noteData(payload);
    this.sent++;
    if (this.census.hasStopped(recipient)) this.drop(recipient);
  }

  /** Only the agent's own thread has its mail, so that one tells the others. */
  private readForModel(agent: Agent, wanted: Kind): Message[] {
    if (this.isEmpty || this.census.hasStopped(agent)) return [];
    const messages = this.inbox.read(agent._slot, wanted);
    if (this.lockstep.team.size === 1) return messages;
    const told = messages.map((message) => ({
      key: this.kinds.of(Object.getPrototypeOf(message).constructor).key,
      fields: message.toDict(),
    }));
    const shared = this.lockstep.share(`mail ${agent._slot}`, told)[this.census.owners[agent._slot]];
    return shared.map(({ key, fields }) => this.open({ kind: this.kinds.withKey(key), fields }));
  }
}
