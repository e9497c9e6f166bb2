// The game's loop, with saving, hot reload and the live panel.

import { createTree, type Snapshot } from "tickwood";
import { showViewer } from "tickwood/viewer";
import { draw } from "./draw.ts";
import { buildGuard } from "./guard.ts";
import { attempt, say } from "./notice.ts";
import { onWhistle, steer } from "./player.ts";
import { applyRules, distance, EARSHOT, newWorld, ROUTES, type World } from "./world.ts";

const NAMES = ["Red", "Blue", "Violet"];
const SAVE = "lantern-garden";
const element = (id: string) => document.getElementById(id) as HTMLElement;

/** A guard has nothing to lose. Where its progress does not fit an edited tree, that part begins again. */
const onMisfit = () => "restart" as const;

let blueprint = buildGuard();

function start(world: World, snapshots?: Snapshot[]) {
  const trees = world.guards.map((guard, index) => {
    const env = { world, guard };
    return snapshots
      ? createTree(blueprint, { env, snapshot: snapshots[index], onMisfit })
      : createTree(blueprint, { env, blackboard: { route: ROUTES[index] } });
  });
  // A name that is given again replaces its tree in the panel.
  for (const [index, tree] of trees.entries()) showViewer(tree, { name: NAMES[index], element: element("panel") });
  return { world, trees };
}

let game = start(newWorld());

// Saving: the world is plain data, and so is a snapshot of a tree.
element("save").onclick = () =>
  attempt(() => {
    const snapshots = game.trees.map((tree) => tree.snapshot());
    localStorage.setItem(SAVE, JSON.stringify({ world: game.world, snapshots }));
    say("Saved.");
  });

element("load").onclick = () =>
  attempt(() => {
    const saved = JSON.parse(localStorage.getItem(SAVE) ?? "null");
    if (saved === null) return say("Nothing is saved yet.");
    game = start(saved.world, saved.snapshots);
    say("Loaded.");
  });

element("new").onclick = () => {
  game = start(newWorld());
  say("");
};

// Hot reload: Vite gives the edited module, and each tree takes up its blueprint.
import.meta.hot?.accept("./guard.ts", (edited) =>
  attempt(() => {
    if (edited === undefined) throw new Error("The edited code did not load. The browser's console has the cause.");
    const next: typeof blueprint = edited.buildGuard();
    for (const tree of game.trees) tree.swap(next, { onMisfit });
    blueprint = next;
    say(["The guards follow the edited tree.", ...next.warnings.map(({ message }) => message)].join("\n"));
  }),
);

onWhistle(() => {
  const { world, trees } = game;
  const place = { x: world.thief.x, y: world.thief.y };
  world.whistle = { ...place, time: world.time };
  for (const tree of trees) if (distance(tree.env.guard, place) < EARSHOT) tree.blackboard.set("clue", place);
});

let before = 0;
requestAnimationFrame(function frame(now) {
  requestAnimationFrame(frame);
  const { world, trees } = game;
  // After a stall, as in a hidden tab, nobody jumps through a hedge.
  world.step = Math.min((now - before) / 1000, 0.05);
  world.time += world.step;
  before = now;
  steer(world);
  for (const tree of trees) attempt(() => tree.tick());
  applyRules(world);
  draw(world);
  const left = world.gems.length > 0 ? `Gems left: ${world.gems.length}` : "You have every gem!";
  element("score").textContent = `${left} · Caught: ${world.caught}`;
});
