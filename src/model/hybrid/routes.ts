/** The links of a flow chart, and what follows from its shape. */
import type { Checker } from "../checker.ts";
import { shown } from "../json.ts";
import type { Conformed } from "../schema/model.ts";
import type { Block, Hybrid, Link } from "./checked.ts";
import { checkDuration } from "./durations.ts";

type Shape = Pick<Hybrid, "blocks" | "links">;

export function checkLinks(checker: Checker, { links, blocks: written }: Conformed, blocks: readonly Block[]): Link[] {
  const places = new Map(blocks.map(({ name }, place) => [name, place]));
  return links.flatMap((link) => {
    const [source, target] = (["source", "target"] as const).map((end) =>
      // The name may be that of a block that was refused.
      checker.damaged.has(written) ? places.get(link[end]) : checker.lookup(places, link, end, "E_LINK", "block"),
    );
    const delay = link.delay && checkDuration(checker, link.delay);
    if (source === undefined || target === undefined) return [];
    if (blocks[target].kind === "create")
      checker.report(
        "E_LINK",
        checker.pathOf(link, "target"),
        "No link can lead to a CREATE.",
        "Link to the block after it.",
      );
    return { path: checker.pathOf(link), source, target, delay };
  });
}

/** By block, its links in branch order. */
export function exitsOf({ blocks, links }: Shape): Link[][] {
  const exits = blocks.map((): Link[] => []);
  for (const link of links) exits[link.source].push(link);
  return exits;
}

/** The blocks that an entity passes without leaving the station that it comes from. */
const isPassage = ({ kind }: Block) => kind === "assign" || kind === "record" || kind === "chance" || kind === "branch";

/** The queues with few places that an entity may find full, while it still keeps the units of the block at `from`. */
export function queuesAhead(blocks: readonly Block[], exits: readonly Link[][], from: number): number[] {
  const reached = new Set<number>();
  const follow = (links: readonly Link[]) => {
    for (const { target, delay } of links) if (delay === undefined) reached.add(target);
  };
  const source = blocks[from];
  if (source.kind === "release" || (source.kind === "station" && source.releases)) follow(exits[from].slice(0, 1));
  for (const place of reached) if (isPassage(blocks[place])) follow(exits[place]);
  return [...reached].filter((place) => blocks[place].kind === "station" && blocks[place].request.places !== undefined);
}

/** The least and the most links that may leave a block, and why. */
function exitsWanted(block: Block): [least: number, most: number, hint: string] {
  if (block.kind === "dispose") return [0, 0, "Entities end at a DISPOSE."];
  if (block.kind === "chance" || block.kind === "branch") {
    const branches = (block.kind === "chance" ? block.probabilities : block.conditions).length;
    return [branches, branches + 1, `Give it a link for each of its ${branches} branches, and perhaps one for "else".`];
  }
  if (block.kind === "station" && (block.request.balkIf ?? block.request.patience))
    return [2, 2, "The first link takes those who were served, and the second those who balk or renege."];
  const least = block.kind === "hold" && block.signal === undefined ? 0 : 1;
  return [
    least,
    block.kind === "station" ? 2 : 1,
    "Link it to one block. Every way has to end in a DISPOSE; a DECIDE branches.",
  ];
}

function checkExits(checker: Checker, block: Block, count: number): void {
  const [least, most, hint] = exitsWanted(block);
  const { path } = block;
  const name = shown(block.name);
  const uncovered =
    block.kind === "branch" ||
    (block.kind === "chance" && block.probabilities.reduce((sum, share) => sum + share) < 1 - 1e-9);
  if (count < least || count > most)
    checker.report("E_BLOCK_LINKS", path, `${count} link${count === 1 ? " leaves" : "s leave"} ${name}.`, hint);
  else if (block.kind === "station" && count > least)
    checker.report(
      "W_QUEUE_LEAVE_LINK_UNUSED",
      path,
      `Nothing takes the second link from ${name}.`,
      "It is for balk_if and renege_after.",
    );
  else if (uncovered && count === least)
    checker.report(
      "W_DECIDE_NO_ELSE",
      path,
      `The run fails if no branch of ${name} takes an entity.`,
      'One more link is the "else".',
    );
}

/** Stations that can each be blocked by the next, in a ring, can all stop for good. */
function checkDeadlock(checker: Checker, blocks: readonly Block[], exits: readonly Link[][]): void {
  const resourceAt = (place: number) => ("resource" in blocks[place] ? blocks[place].resource : undefined);
  const blockedBy = new Map<unknown, number[]>();
  for (const place of blocks.keys()) {
    const ahead = queuesAhead(blocks, exits, place);
    if (ahead.length > 0) blockedBy.set(resourceAt(place), [...(blockedBy.get(resourceAt(place)) ?? []), ...ahead]);
  }
  for (const [resource, ahead] of blockedBy) {
    const reached = new Set(ahead);
    for (const place of reached) for (const further of blockedBy.get(resourceAt(place)) ?? []) reached.add(further);
    const closing = [...reached].find((place) => resourceAt(place) === resource);
    if (closing === undefined) continue;
    const message = `When the queue of ${shown(blocks[closing].name)} is full, it can block the units that it waits for.`;
    checker.report(
      "W_BLOCKING_LOOP",
      blocks[closing].path,
      message,
      "The loop may lock for good. Give a queue in it no limit, or balk_if.",
    );
  }
}

export function checkShape(checker: Checker, shape: Shape): void {
  const exits = exitsOf(shape);
  for (const [place, block] of shape.blocks.entries())
    if (block.kind !== "invalid") checkExits(checker, block, exits[place].length);
  checkDeadlock(checker, shape.blocks, exits);
}
