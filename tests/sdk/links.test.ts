import fc from "fast-check";
import { Agent, EmptyMessage, Link, topology } from "teem/sdk";
import { describe, expect, test } from "vitest";
import { each, expectRunError, gather, Node, nodes, ring } from "./support.ts";

const pairs = (model) =>
  model
    .getAgents()
    .flatMap((agent) => agent.getLinks().map((link) => `${link.sourceId}>${link.targetId}`.replaceAll("Node_", "")))
    .join(" ");

describe("a link", () => {
  test("has a type, two ends, a weight and metadata", () => {
    expect(new Link("owes", "a", "b").toJSON()).toEqual({
      linkType: "owes",
      sourceId: "a",
      targetId: "b",
      weight: 1,
      metadata: {},
    });
    expect(new Link("owes", "a", "b", 2, { due: 3 })).toMatchObject({ weight: 2, metadata: { due: 3 } });
    const { model, all } = nodes(2);
    const made = model.createLink("next", all[0], "Node_1", 0.5, { due: 3 });
    const wanted = { linkType: "next", sourceId: "Node_0", targetId: "Node_1", weight: 0.5, metadata: { due: 3 } };
    expect([made, all[0].getLinks()[0], all[1].getIncomingLinks()[0]].map((link) => link.toJSON())).toEqual([
      wanted,
      wanted,
      wanted,
    ]);
    expect([model.removeLink(made), model.removeLink(made), made.toJSON()]).toEqual([true, false, wanted]);
  });

  test("takes a new weight or metadata from the model, through any handle", () => {
    const { model, all, links } = ring(1);
    const [other] = all[0].getIncomingLinks();
    other.weight = 7;
    other.metadata.note = "x";
    expect([links[0].weight, gather(model, (node) => node.getLinks()[0].metadata.note)]).toEqual([7, ["x"]]);
  });

  test("joins only its declared types, or their subclasses", () => {
    const { model, all } = nodes(1);
    class Hub extends Node {}
    class Rock extends Agent {}
    model.registerAgentType("Hub", Hub);
    model.registerAgentType("Rock", Rock);
    model.registerLinkType("feeds", Hub, Rock);
    const [hub, rock] = [model.createAgent(Hub), model.createAgent(Rock)];
    expect([model.createLink("next", hub, all[0]).sourceId, model.createLink("feeds", hub, rock).targetId]).toEqual([
      "Hub_0",
      "Rock_0",
    ]);
    expect(() => model.createLink("feeds", all[0], rock)).toThrow("goes from Hub to Rock, not from Node to Rock");
    expect(() => topology.bipartite(model, "feeds", [hub], [rock], { directed: false })).toThrow(
      "not from Rock to Hub",
    );
    expect(() => model.createLink("next", hub, nodes(1).all[0])).toThrow("one of this model's");
    expectRunError(() => model.run(each((node) => node.link("next", rock))), "not from Node to Rock");
  });

  test("is made and removed by an action when the phase ends, after its mail has gone", () => {
    const { model } = ring();
    const during = gather(model, (node) => {
      const [link] = node.getLinks();
      node.link("other", node.getIncomingLinks()[0].sourceId, 5, { by: node.agentId });
      if (link.weight === 1) node.unlink(link);
      else node.unlink("next", link.targetId);
      node.broadcast(EmptyMessage);
      return node.getLinks().length;
    });
    expect([during, pairs(model)]).toEqual([[1, 1, 1], "0>2 1>0 2>1"]);
    expect(
      gather(model, (node) => [
        node.getMessages()[0].senderId,
        node.getLinks()[0].weight,
        node.getLinks()[0].metadata,
      ])[0],
    ).toEqual(["Node_2", 5, { by: "Node_0" }]);
  });

  test("carries nothing once removed", () => {
    const { model, links } = ring(1);
    expect(model.removeLink(new Link("next", "Node_0", "Node_0"))).toBe(true);
    expectRunError(() => model.run(each((node) => node.send(EmptyMessage, links[0]))), "not one of the outgoing links");
  });

  test("of a hub is found by id, and goes with its far end", () => {
    const { model, all } = nodes(1500);
    topology.star(model, "next", all);
    const greet = (id) => () => model.run(each((node) => node === all[0] && node.send(EmptyMessage, id)));
    greet("Node_7")();
    expect(all[7].hasMessages()).toBe(true);
    model.removeLink(all[0].getLinks()[6]);
    for (const leaf of all.slice(1400)) model.removeAgent(leaf);
    expect([all[0].getLinks().length, all[0].getIncomingLinks("next").length]).toEqual([1398, 1399]);
    expectRunError(greet("Node_7"), "has no link to Node_7");
  });

  test("is listed at both ends in order of creation, through any churn", () => {
    const property = fc.property(fc.nat(), (seed) => {
      const { model } = nodes(6, seed);
      const { rng } = model;
      let plain = [];
      for (let weight = 0; weight < 600; weight++) {
        const agents = model.getAgents();
        const luck = rng.random();
        if (luck < 0.6)
          plain.push([
            model.createLink(rng.choice(["next", "other"]), rng.choice(agents), rng.choice(agents), weight),
            weight,
          ]);
        else if (luck < 0.95 && plain.length > 0)
          expect(model.removeLink(plain.splice(rng.integers(plain.length), 1)[0][0])).toBe(true);
        else {
          const { agentId } = rng.choice(agents);
          model.removeAgent(agentId);
          plain = plain.filter(([link]) => link.sourceId !== agentId && link.targetId !== agentId);
          gather(model, () => 0);
          model.createAgent(Node);
        }
        const agent = rng.choice(model.getAgents());
        const type = rng.choice(["next", "other", undefined]);
        const where = (end) =>
          plain
            .filter(([link]) => link[end] === agent.agentId && (type ?? link.linkType) === link.linkType)
            .map(([link, own]) => `${link.linkType} ${link.sourceId} ${link.targetId} ${own}`)
            .join();
        const listed = (links) =>
          links.map((link) => `${link.linkType} ${link.sourceId} ${link.targetId} ${link.weight}`).join();
        expect(`${listed(agent.getLinks(type))};${listed(agent.getIncomingLinks(type))}`).toBe(
          `${where("sourceId")};${where("targetId")}`,
        );
      }
    });
    fc.assert(property, { seed: 2, numRuns: 10 });
  });
});

describe("topology", () => {
  test.each<[string, number, object, string]>([
    ["fullyConnected", 3, {}, "0>1 0>2 1>0 1>2 2>0 2>1"],
    ["ring", 3, { directed: true }, "0>1 1>2 2>0"],
    ["ring", 4, {}, "0>1 0>3 1>0 1>2 2>1 2>3 3>2 3>0"],
    ["ring", 2, {}, "0>1 1>0"],
    ["star", 3, {}, "0>1 0>2 1>0 2>0"],
    ["star", 3, { directed: true }, "0>1 0>2"],
    ["smallWorld", 4, { k: 2, beta: 0, directed: true }, "0>1 1>2 2>3 3>0"],
    ["scaleFree", 3, { m: 2 }, "0>2 1>2 2>0 2>1"],
    ["random", 2, { p: 1 }, "0>1 1>0"],
    ["random", 1, { meanDegree: 0 }, ""],
    ["grid", 4, { width: 2, neighbourhood: "von_neumann" }, "0>1 0>2 1>0 1>3 2>0 2>3 3>1 3>2"],
    ["grid", 3, { width: 3, torus: true }, "0>2 0>1 1>0 1>2 2>1 2>0"],
  ])("%s of %i with %j", (name, count, options, wanted) => {
    const { model, all } = nodes(count);
    const made = { ...topology }[name](model, "next", all, { ...options, weight: 2 });
    expect([pairs(model), made]).toEqual([wanted, wanted.split(">").length - 1]);
    expect(all.flatMap((node) => node.getLinks()).every(({ weight }) => weight === 2)).toBe(true);
  });

  test("bipartite and fromEdges", () => {
    const { model, all } = nodes(4);
    topology.bipartite(model, "next", all.slice(0, 2), all.slice(2));
    topology.fromEdges(model, "other", all, [[3, "Node_2", 9]], { directed: false });
    expect([pairs(model), all[2].getLinks()[0].weight]).toEqual(["0>2 0>3 1>2 1>3 2>3 3>2", 9]);
  });

  test.each([true, false])(
    "random has the mean out-degree asked for (directed: %s), from a stream of its own",
    (directed) => {
      const build = (before) => {
        const { model, all } = nodes(2000);
        before(model, all);
        return { all, made: topology.random(model, "next", all, { meanDegree: 4, directed }) };
      };
      const { all, made } = build(() => {});
      expect(made / 2000).toBeCloseTo(4, 0.4);
      const mutual = all.flatMap((node) =>
        node.getLinks().filter((link) => node.getIncomingLinks().some(({ sourceId }) => sourceId === link.targetId)),
      );
      expect(mutual.length / made).toBeCloseTo(directed ? 0 : 1, 1);
      expect(
        build((model, agents) => [model.rng.random(), topology.random(model, "other", agents, { p: 0.001 })]).made,
      ).toBe(made);
    },
  );

  test.each<[string, object, string]>([
    ["random", {}, "either p or meanDegree"],
    ["random", { p: 2 }, "p must be from 0 to 1"],
    ["random", { meanDegree: 5 }, "meanDegree must be from 0 to 4"],
    ["random", { p: 0.5, directd: true }, 'no random option "directd"'],
    ["smallWorld", { k: 3, beta: 0 }, "an even number"],
    ["smallWorld", { k: 2 }, "beta must be"],
    ["scaleFree", { m: 5 }, "from 1 to 4"],
    ["grid", { width: 2, height: 2 }, "from 0 to 4"],
    ["fromEdges", [[0, 5]], "from 0 to 4"],
  ])("%s refuses %j", (name, options, message) => {
    const { model, all } = nodes(5);
    expect(() => ({ ...topology })[name](model, "next", all, options)).toThrow(message);
  });
});
