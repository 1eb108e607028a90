import type { Agent } from "../agents/agent.ts";
import type { Lockstep } from "../threads/lockstep.ts";
import type { Kind, Kinds } from "./kinds.ts";
import { filled, type Message } from "./message.ts";

interface Letter {
  readonly kind: Kind;
  readonly fields: object;
}

/** Mail outside the columns, which every thread holds: what the model's own code sends or asks for between phases. */
export class Letters {
  private readonly byRecipient = new Map<Agent, Letter[]>();
  private readonly kinds: Kinds;
  private readonly lockstep: Lockstep;

  constructor(kinds: Kinds, lockstep: Lockstep) {
    this.kinds = kinds;
    this.lockstep = lockstep;
  }

  get isEmpty(): boolean {
    return this.byRecipient.size === 0;
  }

  add(sender: Agent, recipient: Agent, kind: Kind, payload: object | undefined): void {
    const letters = this.byRecipient.get(recipient) ?? [];
    letters.push({ kind, fields: this.open({ kind, fields: { ...payload, senderId: sender._id } }) });
    this.byRecipient.set(recipient, letters);
    this.lockstep.note(recipient._slot);
    this.lockstep.noteData(payload);
  }

  read(agent: Agent, { accepts }: Kind): Message[] {
    const letters = this.byRecipient.get(agent) ?? [];
    return letters.filter(({ kind }) => accepts[kind.code] === 1).map((letter) => this.open(letter));
  }

  /** Copies, on every thread, of the messages that the thread `owner` holds. */
  fromThread(owner: number, messages: Message[]): Message[] {
    if (this.lockstep.team.size === 1) return messages;
    const told = messages.map((message) => ({
      key: this.kinds.of(Object.getPrototypeOf(message).constructor).key,
      fields: message.toDict(),
    }));
    const shared = this.lockstep.share("mail", told)[owner];
    return shared.map(({ key, fields }) => this.open({ kind: this.kinds.withKey(key), fields }));
  }

  discard(agent: Agent): void {
    this.byRecipient.delete(agent);
  }

  clear(): void {
    if (!this.isEmpty) this.byRecipient.clear();
  }

  private open({ kind, fields }: Letter): Message {
    const { type } = this.kinds.layout(kind);
    return filled(new type(), type, fields);
  }
}
