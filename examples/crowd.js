// A crowd of game agents: one blueprint, a small tree for each sheep, and a game loop that ticks them all.
import { build, condition, createTree, generatorAction, ReactiveFallback, Sequence, statefulAction } from "tickwood";

const SHEEP = 5000;
const FRAMES = 600;
const FIELD = 200;
const wolf = { x: 0, y: FIELD / 2 };
const distanceToWolf = ({ x, y }) => Math.sqrt((x - wolf.x) ** 2 + (y - wolf.y) ** 2);

const WolfIsNear = condition("WolfIsNear", { tick: (_, sheep) => distanceToWolf(sheep) < 10 });
const IsHungry = condition("IsHungry", { tick: (_, sheep) => sheep.hunger > 100 });

// In a generator action, each `yield` is one frame.
const Flee = generatorAction("Flee", {
  *run(_, sheep) {
    sheep.doing = "fleeing";
    for (let distance = distanceToWolf(sheep); distance < 20; distance = distanceToWolf(sheep)) {
      sheep.x += (sheep.x - wolf.x) / distance;
      sheep.y += (sheep.y - wolf.y) / distance;
      yield;
    }
  },
});

const Graze = generatorAction("Graze", {
  *run(_, sheep) {
    sheep.doing = "grazing";
    sheep.headDown = true;
    try {
      for (; sheep.hunger > 0; sheep.hunger -= 3) yield;
    } finally {
      // Runs on a halt too, and before Flee starts.
      sheep.headDown = false;
    }
  },
});

const Wander = statefulAction("Wander", {
  state: () => ({ heading: 0 }),
  onStart({ state, random }, sheep) {
    sheep.doing = "wandering";
    state.heading = random() * 2 * Math.PI;
    return "RUNNING";
  },
  onRunning({ state }, sheep) {
    sheep.x += Math.cos(state.heading) / 10;
    sheep.y += Math.sin(state.heading) / 10;
    return "RUNNING";
  },
});

const blueprint = build(ReactiveFallback(Sequence(WolfIsNear(), Flee()), Sequence(IsHungry(), Graze()), Wander()));

const flock = Array.from({ length: SHEEP }, (_, index) => {
  const sheep = { x: (index % 100) * 2 + 0.5, y: Math.floor(index / 100) * 4 + 0.5, hunger: index % 101 };
  return createTree(blueprint, { env: Object.assign(sheep, { doing: "", headDown: false }), seed: index });
});

const count = (test) => flock.filter(({ env }) => test(env)).length;
const startedAt = performance.now();
for (let frame = 1; frame <= FRAMES; frame++) {
  wolf.x = (FIELD * frame) / FRAMES;
  for (const tree of flock) {
    tree.env.hunger++;
    tree.tick();
  }
  if (frame % 100 > 0) continue;
  const census = ["wandering", "grazing", "fleeing"].map((what) => `${count(({ doing }) => doing === what)} ${what}`);
  console.log(`frame ${frame}: ${census.join(", ")}`);
}
console.log(`${count(({ doing, headDown }) => doing === "fleeing" && headDown)} sheep flee with their heads down`);
console.log(`${SHEEP} sheep took ${((performance.now() - startedAt) / FRAMES).toFixed(2)} ms a frame`);
