import { inspect } from "node:util";
import { DoubleMessage, EmptyMessage, IntegerMessage, Message, Sequence, Split } from "teem/sdk";
import { describe, expect, test } from "vitest";
import { each, expectRunError, gather, nodes, ring } from "./support.ts";

class TradeOrder extends Message.withFields({ price: "float", quantity: "int", side: "str" }) {
  get worth() {
    return this.price * this.quantity;
  }
}
class UrgentOrder extends TradeOrder.withFields({ now: "bool" }) {}
class Price extends DoubleMessage {}
class Memo extends Message {
  topic = "none";
  tags: string[] = [];
}

describe("message classes", () => {
  test("have defaults, and take a sender and a body", () => {
    expect(
      [new Message(), new EmptyMessage(), new DoubleMessage(), new IntegerMessage()].map((m) => m.toDict()),
    ).toEqual([null, null, 0, 0].map((body) => ({ senderId: "", body })));
    expect(new Message("a", [1])).toMatchObject({ senderId: "a", body: [1] });
    expect(new TradeOrder().toDict()).toEqual({ senderId: "", body: null, price: 0, quantity: 0, side: "" });
    expect(new UrgentOrder("a", { price: 2, now: true })).toMatchObject({ senderId: "a", price: 2, now: true });
  });

  test("get and set a body of their type", () => {
    const [double, integer] = [new DoubleMessage("a", 1.5), new IntegerMessage("a", 2)];
    expect([double.getBody(), integer.getBody()]).toEqual([1.5, 2]);
    double.setBody(2.5);
    integer.setBody(3);
    expect([double.getBody(), integer.getBody()]).toEqual([2.5, 3]);
    expect(() => integer.setBody(0.5)).toThrow("a safe integer, not 0.5");
    expect(() => new IntegerMessage("a", 2 ** 53)).toThrow("a safe integer");
    expect(() => double.setBody("1" as any)).toThrow("a number");
  });

  test.each([
    new Message("a", { deep: [1, "x"] }),
    new EmptyMessage("b"),
    new DoubleMessage("c", 0.1),
    new IntegerMessage("d", -7),
    new UrgentOrder("e", { price: 1.5, quantity: 2, side: "buy", now: true }),
    Object.assign(new Memo("f"), { topic: "t", tags: ["u"] }),
  ])("go through toDict, JSON and fromDict unchanged: %o", (message) => {
    expect(
      (message.constructor as typeof Message).fromDict(JSON.parse(JSON.stringify(message.toDict()))),
    ).toStrictEqual(message);
  });

  test("refuse unknown fields, wrong types and bad schemas", () => {
    expect(() => TradeOrder.fromDict({ prise: 1 })).toThrow('no TradeOrder field "prise"');
    expect(() => TradeOrder.fromDict({ side: 1 })).toThrow("must be a string");
    expect(() => Message.withFields({ size: "number" as any })).toThrow('no field type "number"');
    expect(() => Message.withFields({ senderId: "str" })).toThrow("cannot be the name");
  });
});

describe("mail", () => {
  test("goes to a link, an agent or an id, and names its sender", () => {
    const { model, all } = ring();
    model.run(
      each((node) => {
        const [link] = node.getLinks();
        const targets = [link, model.getAgent(link.targetId), link.targetId];
        for (const [body, target] of targets.entries()) node.send(IntegerMessage, target, { body });
      }),
    );
    expect(
      gather(model, (node) =>
        node
          .getMessages(IntegerMessage)
          .map((m) => `${m.senderId}:${m.getBody()}`)
          .join(),
      ),
    ).toEqual([2, 0, 1].map((from) => [0, 1, 2].map((body) => `${all[from].agentId}:${body}`).join()));
  });

  test("is readable in the next phase only, across calls of run too", () => {
    const { model } = ring();
    const counts: number[] = [];
    const ping = each((node) => node.broadcast(EmptyMessage));
    const count = each((node) => void (node.agentId === "Node_0" && counts.push(node.getMessages().length)));
    model.run(new Sequence(ping, count, count));
    model.run(new Split(ping, count));
    model.run(new Split(count, count), count);
    expect(counts).toEqual([1, 0, 0, 1, 1, 0]);
  });

  test("is broadcast over one link type, or over all", () => {
    const { model, all } = ring();
    model.createLink("other", all[0], all[2]);
    const reach = (linkType?: string) => {
      model.run(each((node) => void (node === all[0] && node.broadcast(EmptyMessage, linkType))));
      return gather(model, (node) => node.hasMessages());
    };
    expect([reach("next"), reach("other"), reach()]).toEqual([
      [false, true, false],
      [false, false, true],
      [false, true, true],
    ]);
    expectRunError(() => reach("nxt"), 'no link type "nxt"');
  });

  test("is filtered by class, subclasses included, and keeps its fields, defaults and methods", () => {
    const { model } = ring(1);
    model.run(
      each((node) => {
        node.broadcast(UrgentOrder, "next", { side: "sell", now: true, price: 2, quantity: 3 });
        node.broadcast(Price, "next", { body: 4 });
        node.broadcast(TradeOrder, "next", { quantity: 5 });
        node.broadcast(DoubleMessage);
        node.broadcast(Memo, "next", { tags: ["x"] });
      }),
    );
    gather(model, (node) => {
      const classes = (type?) => node.getMessages(type).map(({ constructor: made }) => made);
      expect(classes()).toEqual([UrgentOrder, Price, TradeOrder, DoubleMessage, Memo]);
      expect(classes(Message)).toEqual(classes());
      expect([classes(TradeOrder), classes(UrgentOrder), classes(IntegerMessage)]).toEqual([
        [UrgentOrder, TradeOrder],
        [UrgentOrder],
        [],
      ]);
      expect([node.hasMessages(Price), node.hasMessages(EmptyMessage)]).toEqual([true, false]);
      expect(node.getMessages(DoubleMessage).map((m) => m.getBody())).toEqual([4, 0]);
      const [urgent, plain] = node.getMessages(TradeOrder);
      expect(urgent).toMatchObject({ senderId: "Node_0", side: "sell", now: true, worth: 6 });
      expect(plain.toDict()).toEqual({ senderId: "Node_0", body: null, price: 0, quantity: 5, side: "" });
      expect(node.getMessages(Memo)[0]).toMatchObject({ senderId: "Node_0", topic: "none", tags: ["x"] });
      expect([inspect(plain), JSON.stringify(plain)].every((text) => text.includes("Node_0"))).toBe(true);
      node.broadcast(TradeOrder, "next", { ...plain, price: 9 });
    });
    expect(gather(model, (node) => node.getMessages(TradeOrder)[0].worth)).toEqual([45]);
  });

  test("gives each recipient its own copy of the payload as it was when sent", () => {
    const { model, all } = nodes(3);
    for (const target of all) model.createLink("next", all[0], target);
    model.run(
      each((node) => {
        const body = { list: [1], map: new Map([["k", [2]]]) };
        node.broadcast(Message, "next", { body });
        body.list.push(99);
      }),
    );
    const lengths = gather(model, (node) => {
      const { list, map } = node.getMessages<Message<any>>(Message)[0].body;
      return [list.push(0), map.get("k").push(0)];
    });
    expect(lengths).toEqual(Array(3).fill([2, 2]));
  });

  test("keeps the id of a sender that has gone, even when its place has been taken", () => {
    const { model } = ring(2);
    model.run(each((node) => [node.broadcast(EmptyMessage), node.agentId === "Node_0" && node.remove()]));
    model.createAgents("Node", 1);
    const [[kept]] = gather(model, (node) => node.getMessages());
    model.createAgents("Node", 3);
    expect(kept.senderId).toBe("Node_0");
  });

  test("for a stopped or removed agent is dropped, and counted once", () => {
    const { model, all } = ring(6);
    all[0].stop();
    model.run(
      each((node) => [node.broadcast(EmptyMessage), node === all[2] && node.stop(), node === all[3] && node.remove()]),
    );
    expect(model.droppedMessages).toBe(3);
    all[4].stop();
    model.removeAgent(all[4]);
    model.removeAgent(all[5]);
    expect([model.droppedMessages, all[2].getMessages()]).toEqual([5, []]);
    all[1].broadcast(EmptyMessage);
    expect(model.droppedMessages).toBe(6);
  });

  test("can be sent and read by the model on an agent's behalf", () => {
    const { model, all } = ring();
    model.run(each((node) => node.broadcast(IntegerMessage, "next", { body: 1 })));
    all[0].broadcast(IntegerMessage, "next", { body: 2 });
    const bodies = (node) => node.getMessages(IntegerMessage).map(({ body }) => body);
    expect(bodies(all[1])).toEqual([1, 2]);
    expect([gather(model, bodies), gather(model, bodies)]).toEqual([
      [[1], [1, 2], [1]],
      [[], [], []],
    ]);
  });

  test.each<[string, (node: any) => void]>([
    ["has no link to Node_2", (node) => node.send(EmptyMessage, "Node_2")],
    ['no agent "nobody"', (node) => node.send(EmptyMessage, "nobody")],
    ["not one of the outgoing links", (node) => node.send(EmptyMessage, node.getIncomingLinks()[0])],
    ["must be one of this model's", (node) => node.send(EmptyMessage, undefined)],
    ["a class that extends Message", (node) => node.broadcast(new EmptyMessage())],
    ['no TradeOrder field "prise"', (node) => node.broadcast(TradeOrder, "next", { prise: 1 })],
    ['no DoubleMessage field "bdy"', (node) => node.send(DoubleMessage, node.getLinks()[0], { bdy: 1 })],
    ['no EmptyMessage field "body"', (node) => node.broadcast(EmptyMessage, "next", { body: 1 })],
    ["a number, not undefined", (node) => node.broadcast(DoubleMessage, "next", { body: undefined })],
    ["a safe integer, not 1.5", (node) => node.broadcast(TradeOrder, "next", { quantity: 1.5 })],
    ["A payload must be an object", (node) => node.broadcast(DoubleMessage, "next", 5)],
    ["cannot carry an object (Node)", (node) => node.broadcast(Message, "next", { body: [node] })],
  ])("is refused: %s", (message, send) => {
    expectRunError(() => ring().model.run(each(send)), message);
  });
});
