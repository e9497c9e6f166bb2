import { expect, test } from "vitest";
import { tickAside } from "../../src/engine/lifecycle.ts";
import { tickCleanups } from "../../src/engine/stopping/cleanup.ts";
import { seeded } from "../model/known-edits.ts";
import { all, FAMILIES, load, maker, runOnce, start, toXml } from "./random-edits.ts";

// RUNS=20000 TALLY=1 tries more trees, and counts the restores that go on. SEED is the first seed.
const RUNS = Number(process.env.RUNS ?? 150);
const SEED = Number(process.env.SEED ?? 1);
const MOST_TICKS = 400;

function randomEdit(seed, family, only?) {
  const random = seeded(Math.imul(seed, 0x9e3779b1));
  const { tree, edit, kinds, pick } = maker(random, family);
  const before = tree();
  const chosen = Array.from({ length: pick([1, 1, 1, 2, 4]) }, () => pick(only ?? kinds));
  return { random, pick, before, chosen, after: chosen.reduce(edit, before) };
}

/** Calls `check` with restores of random runs into edited trees. Gives the share that goes on, by kind of edit. */
function restores(family, check, { onMisfit, kinds: only } = {}) {
  const tally = {};
  for (let seed = SEED; seed < SEED + RUNS; seed++) {
    const { random, pick, before, chosen, after } = randomEdit(seed, family, only);
    const [old, now] = [load(before), load(after)];
    const kind = chosen.length === 1 ? chosen[0] : `${chosen.length} edits`;
    const first = start(old, []);
    for (let round = 0; round < 4 && first.run(1 + random(4)) === "RUNNING"; round++) {
      const snapshot = JSON.parse(JSON.stringify(first.tree.snapshot()));
      const finished = [...first.env.finished];
      try {
        const remedy = onMisfit && ((misfit) => onMisfit(misfit, pick, now.blueprint));
        const second = start(now, finished, { snapshot, onMisfit: remedy, blackboard: undefined, seed: undefined });
        tally[kind] ??= { all: 0, "goes on": 0 };
        const counts = tally[kind];
        const outcome = second.error?.misfits[0].cause ?? "goes on";
        counts.all++;
        counts[outcome] = (counts[outcome] ?? 0) + 1;
        for (const { path, name } of second.error?.misfits.slice(0, 10) ?? []) {
          expect([...old.marks.keys(), ...now.marks.keys()]).toContain(path);
          expect(second.error.message).toContain(name);
        }
        if (!second.error) check({ ...second, before, after, old, snapshot, finished, earlier: [...finished], random });
      } catch (error) {
        error.message += `\nSEED=${seed} ${chosen}\n${toXml(before)}\n${toXml(after)}\n${JSON.stringify(snapshot.nodes)}\n${first.env.finished} | ${finished}`;
        throw error;
      }
    }
  }
  if (process.env.TALLY) console.table(tally);
  return (kind) => tally[kind]["goes on"] / tally[kind].all;
}

const times = (list, mark) => list.filter((each) => each === mark).length;
const leavesOf = (root) => all(root).filter(({ isLeaf }) => isLeaf);
const stepsOf = (root) => leavesOf(root).filter(({ id }) => id !== "Is");

test(
  "a run goes on in an edited tree with no finished step repeated, or is refused with the node's name",
  () => {
    const share = restores(FAMILIES.all, ({ run, before, after, finished }) => {
      run(60);
      const again = [before, after].flatMap((root) => leavesOf(root).filter((leaf) => !runOnce(root).includes(leaf)));
      // Nobody can tell twins apart, so together they may run as often as there are of them.
      const kindOf = ({ id, attributes }) => `${id} ${attributes.job}`;
      const leaves = [...leavesOf(before), ...leavesOf(after)];
      for (const kind of new Set(leaves.map(kindOf))) {
        if (again.some((leaf) => kindOf(leaf) === kind)) continue;
        const marks = new Set(leaves.filter((leaf) => kindOf(leaf) === kind).map(({ mark }) => mark));
        expect(finished.filter((mark) => marks.has(mark)).length, kind).toBeLessThanOrEqual(marks.size);
      }
    });
    for (const kind of ["literal", "rename", "wrap", "extract", "insert"]) expect(share(kind)).toBeGreaterThan(0.85);
  },
  RUNS * 500,
);

test(
  "each step of a mission that is in both trees runs exactly once",
  () => {
    restores(FAMILIES.missions, ({ run, before, after, finished }) => {
      expect(run(MOST_TICKS)).not.toBe("RUNNING");
      const kept = stepsOf(after).filter(({ mark }) => all(before).some((node) => node.mark === mark));
      expect(kept.filter(({ mark }) => times(finished, mark) !== 1).map(({ mark }) => mark)).toEqual([]);
    });
  },
  RUNS * 500,
);

test(
  "a halted Saga undoes exactly the steps that were done, before the edit or after it",
  () => {
    let undone = 0;
    restores(FAMILIES.sagas, ({ run, tree, after, finished, earlier, random, clock }) => {
      if (run(random(6)) !== "RUNNING") return;
      const isRunning = (index) => tree.status(tree.blueprint.nodes[index]) === "RUNNING";
      const sagas = all(after).filter(({ id }, index) => id === "Saga" && isRunning(index));
      tree.halt();
      for (let tick = 0; tick < 100; tick++) {
        clock.jump(10);
        tickAside(tree.engine, () => tickCleanups(tree.engine));
      }
      for (const { children } of sagas) {
        for (let index = 0; index + 1 < children.length; index += 2) {
          const [step, undoing] = children.slice(index, index + 2);
          if (![step, undoing].every((each) => stepsOf(after).includes(each)) || earlier.includes(undoing.mark))
            continue;
          expect(times(finished, undoing.mark), `undoing ${undoing.mark}`).toBe(times(finished, step.mark));
          undone += times(finished, undoing.mark);
        }
      }
    });
    expect(undone).toBeGreaterThan(10);
  },
  RUNS * 500,
);

test(
  "a new name or an extracted subtree changes nothing in a run",
  () => {
    const check = ({ run, old, snapshot, finished, earlier }) => {
      const unedited = start(old, earlier, { snapshot, blackboard: undefined, seed: undefined });
      expect([run(40), finished]).toEqual([unedited.run(40), earlier]);
    };
    const decorators = FAMILIES.all.decorators.filter((tag) => !/RateController|SingleTrigger/.test(tag));
    restores({ ...FAMILIES.all, decorators }, check, { kinds: ["rename", "extract"] });
  },
  RUNS * 500,
);

test(
  "with any remedy, a run goes on and can be stored again",
  () => {
    const onMisfit = (_, pick, { nodes }) => pick(["restart", "SUCCESS", "FAILURE", { goTo: nodes.at(-2).path }]);
    const check = ({ run, tree, after, random }) => {
      run(random(3));
      const third = start(load(after), [], { snapshot: tree.snapshot(), blackboard: undefined, seed: undefined });
      expect(third.error).toBeUndefined();
      third.run(40);
    };
    expect(restores(FAMILIES.all, check, { onMisfit })("move")).toBe(1);
  },
  RUNS * 500,
);

test(
  "over a swap, each step of a mission that is in both trees runs exactly once",
  () => {
    let swaps = 0;
    // The removal of a Finally is a halt, whose cleanup runs whatever the new tree does with that step.
    const controls = FAMILIES.missions.controls.filter((id) => id !== "Finally");
    for (let seed = SEED; seed < SEED + RUNS; seed++) {
      const { random, before, after } = randomEdit(seed, { ...FAMILIES.missions, controls });
      const { tree, env, run } = start(load(before), []);
      if (run(1 + random(8)) !== "RUNNING") continue;
      const { blueprint, marks } = load(after);
      try {
        tree.swap(blueprint);
      } catch (error) {
        expect(error.message).toContain(error.misfits[0].name);
        continue;
      }
      swaps++;
      env.marks = marks;
      expect(run(MOST_TICKS)).not.toBe("RUNNING");
      const kept = stepsOf(after).filter(({ mark }) => all(before).some((node) => node.mark === mark));
      const wrong = kept.filter(({ mark }) => times(env.finished, mark) !== 1);
      expect(wrong, `SEED=${seed}\n${toXml(before)}\n${toXml(after)}\n${env.finished}`).toEqual([]);
    }
    if (process.env.TALLY) console.log(`${swaps} swaps went on`);
    expect(swaps).toBeGreaterThan(RUNS / 3);
  },
  RUNS * 500,
);

test(
  "a swap and a restore go on alike, where neither has to stop an action",
  () => {
    let compared = 0;
    const kinds = ["rename", "insert", "wrap", "group", "extract", "unwrap", "reorder", "move", "retype"];
    // A swap halts a TryCatch that was removed, since it may catch a halt.
    const controls = FAMILIES.all.controls.filter((id) => id !== "TryCatch");
    for (let seed = SEED; seed < SEED + RUNS; seed++) {
      const { random, before, after } = randomEdit(seed, { ...FAMILIES.all, controls }, kinds);
      // Unlike a Call, a Drive goes on from a snapshot.
      for (const node of [...all(before), ...all(after)]) if (node.id === "Call") node.id = "Drive";
      const live = start(load(before), []);
      if (live.run(1 + random(8)) !== "RUNNING") continue;
      const now = load(after);
      const options = { snapshot: live.tree.snapshot(), blackboard: undefined, seed: undefined };
      const restored = start(now, [...live.env.finished], options);
      if (restored.error) continue;
      live.tree.swap(now.blueprint);
      live.env.marks = now.marks;
      const [swapped, usual] = [live, restored].map(({ run, env }) => `${run(40)} ${env.finished}`);
      expect(swapped, `SEED=${seed}\n${toXml(before)}\n${toXml(after)}\n`).toBe(usual);
      compared++;
    }
    expect(compared).toBeGreaterThan(RUNS / 4);
  },
  RUNS * 500,
);
