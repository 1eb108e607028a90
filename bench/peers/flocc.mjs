// The large yardstick models for flocc, by the rules of yardstick.c.
//
//   node flocc.mjs CASE RUNS   prints: median_ms mean_outcome
//
// flocc's GridEnvironment is not exported, so the grids are arrays of agents. Birds look at every other bird, which
// at this size is quicker than flocc's KDTree.
import flocc from "flocc";

const { Agent, Environment, utils } = flocc;
const below = (n) => Math.floor(utils.uniform() * n);
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

function schelling(side, count, radius, wanted) {
  const town = new Environment();
  const places = utils.shuffle([...Array(side * side).keys()]);
  const vacant = places.slice(count);
  const residents = Array(side * side).fill(null);
  function tick(agent) {
    const { place, group } = agent.getData();
    const [x, y] = [place % side, Math.floor(place / side)];
    let alike = -1;
    for (let v = Math.max(y - radius, 0); v <= Math.min(y + radius, side - 1); v++)
      for (let u = Math.max(x - radius, 0); u <= Math.min(x + radius, side - 1); u++)
        if (residents[v * side + u]?.get("group") === group) alike++;
    agent.set("happy", alike >= wanted);
    if (alike >= wanted) return;
    const pick = below(vacant.length);
    agent.set("place", vacant[pick]);
    residents[vacant[pick]] = agent;
    residents[place] = null;
    vacant[pick] = place;
  }
  for (let i = 0; i < count; i++) {
    residents[places[i]] = withRule(tick, { place: places[i], group: i % 2 });
    town.addAgent(residents[places[i]]);
  }
  town.tick({ count: 20, randomizeOrder: true });
  return mean(town.stat("happy"));
}

function flocking(side, count, sight) {
  const sky = new Environment({ width: side, height: side, torus: true });
  const short = (d) => d - side * Math.round(d / side);
  function tick(bird) {
    const { x, y, vx, vy } = bird.getData();
    const seen = sky.getAgents().filter((other) => {
      const dx = short(other.data.x - x);
      const dy = short(other.data.y - y);
      return dx * dx + dy * dy <= sight * sight && other !== bird;
    });
    let [ux, uy] = [vx, vy];
    for (const other of seen) {
      const [dx, dy] = [short(other.get("x") - x), short(other.get("y") - y)];
      const pull = dx * dx + dy * dy < 1 ? 0.015 : 0.03;
      ux += (pull * dx + 0.05 * other.get("vx")) / seen.length;
      uy += (pull * dy + 0.05 * other.get("vy")) / seen.length;
    }
    const length = Math.sqrt(ux * ux + uy * uy);
    bird.set({ vx: ux / length, vy: uy / length, x: x + ux / length, y: y + uy / length });
  }
  for (let i = 0; i < count; i++) {
    const [x, y, vx, vy] = Array.from({ length: 4 }, () => utils.uniform());
    sky.addAgent(withRule(tick, { x: x * side, y: y * side, vx: 2 * vx - 1, vy: 2 * vy - 1 }));
  }
  sky.tick({ count: 100, randomizeOrder: true });
  return Math.hypot(mean(sky.stat("vx")), mean(sky.stat("vy")));
}

function wolfSheep(side, sheepCount, wolfCount, regrowth, lamb, cub) {
  const grass = Array.from({ length: side * side }, () => (below(2) ? regrowth : below(regrowth)));
  const herd = (gain, fertility, eat) => ({ all: new Environment(), at: grass.map(() => []), gain, fertility, eat });
  const sheep = herd(5, lamb, (place) => {
    if (grass[place] < regrowth) return false;
    grass[place] = 0;
    return true;
  });
  const wolves = herd(13, cub, (place) => {
    if (sheep.at[place].length === 0) return false;
    die(sheep, utils.sample(sheep.at[place]));
    return true;
  });
  function leave({ at }, animal) {
    const mates = at[animal.get("place")];
    mates.splice(mates.indexOf(animal), 1);
  }
  function die(kind, animal) {
    leave(kind, animal);
    kind.all.removeAgent(animal);
  }
  function bear(kind, place, energy) {
    const animal = withRule(() => live(kind, animal), { place, energy });
    kind.all.addAgent(animal);
    kind.at[place].push(animal);
  }
  function live(kind, animal) {
    const way = (5 + below(8)) % 9;
    const from = animal.get("place");
    const x = (from + (way % 3) + side - 1) % side;
    const place = ((Math.floor(from / side) + Math.floor(way / 3) + side - 1) % side) * side + x;
    leave(kind, animal);
    kind.at[place].push(animal);
    const energy = animal.get("energy") - 1 + (kind.eat(place) ? kind.gain : 0);
    animal.set({ place, energy });
    if (energy < 0) die(kind, animal);
    else if (utils.uniform() < kind.fertility) {
      animal.set("energy", energy / 2);
      bear(kind, place, energy / 2);
    }
  }
  for (let i = 0; i < sheepCount; i++) bear(sheep, below(side * side), 1 + below(10));
  for (let i = 0; i < wolfCount; i++) bear(wolves, below(side * side), 1 + below(26));
  const counts = [];
  for (let step = 0; step < 100; step++) {
    sheep.all.tick({ randomizeOrder: true });
    wolves.all.tick({ randomizeOrder: true });
    for (let place = 0; place < grass.length; place++) if (grass[place] < regrowth) grass[place]++;
    counts.push(sheep.all.getAgents().length);
  }
  return mean(counts);
}

function withRule(tick, data) {
  return new Agent({ ...data, tick });
}

const CASES = {
  "schelling-large": () => schelling(100, 8000, 2, 8),
  "flocking-large": () => flocking(150, 400, 15),
  "wolf-sheep-large": () => wolfSheep(100, 1000, 500, 10, 0.4, 0.2),
};

const [name, runs] = process.argv.slice(2);
const times = [];
const outcomes = [];
for (let seed = 1; seed <= Number(runs); seed++) {
  utils.seed(seed);
  const begun = performance.now();
  outcomes.push(CASES[name]());
  times.push(performance.now() - begun);
}
console.log(`${utils.median(times)} ${mean(outcomes)}`);
