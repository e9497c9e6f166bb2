import fc from "fast-check";
import { createTree, NodeError, SnapshotError } from "tickwood";
import { expect, test } from "vitest";
import { loadRun, randomRun, startRun } from "../support/random-runs.ts";
import { resealed, stored } from "../support/snapshots.ts";

const RUNS = Number(process.env.RUNS ?? 60);

/** Calls `visit` between the steps of a random run. */
async function follow(run, visit) {
  const { tree, step, end } = startRun(run);
  for (let count = 0; count < 30; count++) {
    await step();
    visit(tree, count);
  }
  await end();
}

function swap(tree, blueprint) {
  try {
    tree.swap(blueprint, { onMisfit: () => "restart" });
  } catch (error) {
    if (!(error instanceof NodeError)) throw error;
  }
}

function restore(run, blueprint, snapshot) {
  const { env } = startRun(run).tree;
  env.tree = createTree(blueprint, { env, clock: env.clock, snapshot, onReport() {} });
  return env.tree;
}

test("whatever a tree has been through, its snapshot restores to a tree with the same snapshot", async () => {
  const essence = ({ ticks, ending, entries, nodes, inner = [] }) => ({
    ticks,
    ending,
    entries: Object.fromEntries(entries.map((entry) => [`${entry.scope}/${entry.key}`, entry])),
    running: nodes
      .filter(({ status, cleanup }) => status === "RUNNING" || cleanup >= 0)
      .map(({ uid, cleanup }) => [uid, cleanup]),
    inner: inner.map(essence),
  });
  await fc.assert(
    fc.asyncProperty(randomRun, randomRun, async (run, other) => {
      const taken = [];
      await follow(run, (tree, count) => {
        const take = () => taken.push([tree.blueprint, stored(tree.snapshot())]);
        if (count === 0) tree.observe(() => {}, { onTick: take, onWrite: take });
        if (count % 7 === 0) swap(tree, loadRun(count % 2 ? other.main : run.main));
        take();
      });
      for (const [blueprint, snapshot] of taken) {
        expect(essence(restore(run, blueprint, snapshot).snapshot())).toEqual(essence(snapshot));
      }
    }),
    { seed: 5, numRuns: RUNS },
  );
}, 120_000);

const NONSENSE = [
  undefined,
  null,
  -1,
  0,
  1,
  2,
  3,
  0.5,
  1e9,
  "",
  "RUNNING",
  "held",
  "restorable",
  true,
  [],
  {},
  [null],
  { $: "Map" },
  { $: "plan", value: 0 },
];

function placesIn(value, places = []) {
  for (const key of typeof value === "object" && value !== null ? Object.keys(value) : []) {
    // What is within these is a node's own, as the values of entries are the program's.
    if (key !== "state" && key !== "memory" && key !== "value") placesIn(value[key], places).push([value, key]);
  }
  return places;
}

test("nonsense with a right checksum is refused as a SnapshotError, or gives a tree that can be ticked", async () => {
  await fc.assert(
    fc.asyncProperty(randomRun, fc.array(fc.nat(), { minLength: 60, maxLength: 60 }), (run, dice) =>
      follow(run, (tree, count) => {
        const snapshot = stored(tree.snapshot());
        const places = placesIn(snapshot);
        const [owner, key] = places[dice[count] % places.length];
        owner[key] = NONSENSE[dice[30 + count] % NONSENSE.length];
        let restored: typeof tree;
        try {
          restored = restore(run, tree.blueprint, resealed(snapshot));
        } catch (error) {
          if (error instanceof SnapshotError) return;
          throw error;
        }
        for (const work of ["tick", "tick", "snapshot", "halt", "tick"]) {
          try {
            restored[work]();
          } catch (error) {
            if (!(error instanceof NodeError)) throw error;
          }
        }
      }),
    ),
    { seed: 6, numRuns: RUNS },
  );
}, 120_000);
