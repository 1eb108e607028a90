import type { AgentFunction, AgentView } from "teem";

/** With this, a misspelt attribute, category or parameter does not compile. */
interface Person {
  attributes: { opinion: number; side: "left" | "centre" | "right" };
  states: "Talking";
  parameters: "tolerance" | "impatience";
  lets: never;
}

export const talk: AgentFunction<Person> = (agent, api) => {
  const own = agent.get("opinion");
  const heard = [own];
  const ignored: AgentView<Person>[] = [];
  for (const friend of api.links<Person>()) {
    const theirs = friend.get("opinion");
    if (Math.abs(theirs - own) <= api.params.tolerance) heard.push(theirs);
    else ignored.push(friend);
  }

  const opinion = heard.reduce((sum, each) => sum + each) / heard.length;
  agent.set("opinion", opinion);
  agent.set("side", opinion < 1 / 3 ? "left" : opinion > 2 / 3 ? "right" : "centre");

  if (ignored.length > 0 && api.random() < api.params.impatience) {
    api.unlink(ignored[api.integers(0, ignored.length)]);
    api.link(api.agent("People", api.integers(0, api.count("People"))));
  }
};
