import type { Scope } from "../blackboard/scope.ts";
import type { Blueprint } from "../compile/blueprint.ts";
import { Activation } from "../engine/activation.ts";
import { frameOf } from "../engine/frame.ts";
import type { NodeRecord } from "../engine/node-record.ts";
import type { NodeProgress } from "../engine/progress.ts";
import { windDownsOf } from "../engine/stopping/wind-down.ts";
import { hostFormer, sharedSlots } from "../engine/swap/former.ts";
import { HOSTED, OWES_CLEANUPS, TreeState } from "../engine/tree-state.ts";
import { oncePer } from "../model/collections.ts";
import { RUNNING } from "../model/status.ts";
import type { Carried } from "./carry/carry-over.ts";
import type { InnerTree } from "./format.ts";
import { type Hosting, hostingOf } from "./hosting.ts";
import { outlineOf } from "./outline.ts";
import type { PlanReader } from "./plans.ts";
import { damaged, refuse } from "./refusal.ts";

/** A tree that has been given its progress. */
export interface Restored extends Carried {
  readonly tree: TreeState;
}

/** `top`, then the trees within it that run or owe a cleanup, each after the one that has its action. */
export function treesIn(top: TreeState): TreeState[] {
  const trees = new Set([top]);
  for (const tree of trees) {
    for (const frame of tree.frames) {
      const guest = frame instanceof Activation && hostingOf(frame.node.definition)?.guestOf(frame);
      if (guest) trees.add(guest);
    }
  }
  function include(tree: TreeState): boolean {
    if (!trees.has(tree) && (tree.mode & HOSTED) !== 0 && include(tree.host.engine)) trees.add(tree);
    return trees.has(tree);
  }
  if ((top.mode & (OWES_CLEANUPS | HOSTED)) !== 0) for (const { tree } of windDownsOf(top).cleanups) include(tree);
  return [...trees];
}

/** What the action chooses, given the inputs that it started with. It may no longer be able to say. */
function askAgain(activation: Activation, hosting: Hosting, held: NodeProgress["held"] = {}): Blueprint | undefined {
  const { engine: tree, node } = activation;
  const { seed } = tree.services;
  const changed = node.required.filter(({ name, slot }) => slot >= 0 && Object.hasOwn(held, name));
  const values = changed.map(({ slot }) => tree.read(slot));
  for (const { name, slot } of changed) tree.restore(slot, held[name], tree.versions[slot]);
  try {
    return hosting.choose(activation) as Blueprint;
  } catch {
    return undefined;
  } finally {
    changed.forEach(({ slot }, index) => void tree.restore(slot, values[index], tree.versions[slot]));
    tree.services.seed = seed;
  }
}

/** An inner tree keeps the plan that it began with. Its action is asked again, since only that has the plan's code. */
function findPlan(saved: InnerTree, plans: PlanReader, ask: () => Blueprint | undefined): Blueprint<never> {
  const { plan, outline, path } = saved;
  const chosen = ask();
  if (chosen?.records !== undefined && (plan === undefined || outlineOf(chosen) === outline)) return chosen;
  if (plan !== undefined) return plans.build(plan, chosen);
  refuse(`the tree that ${path} ran has a literal that could not be saved, and that node does not give it again.`);
}

/** The entries that a tree shares with `top`, if it is what a swap has left of an older one. */
export function sharedEntries(tree: TreeState, top: TreeState): InnerTree["shared"] {
  const slots = sharedSlots.get(tree);
  const addressOf = (owner: TreeState, slot: number) =>
    [owner.address(slot).scope.path, owner.address(slot).key] as const;
  return slots && Array.from(slots, ([own, live]) => [...addressOf(tree, own), ...addressOf(top, live)] as const);
}

/** The progress within cleanups, which is all that counts of a tree that no action runs. */
export function onlyCleanups(nodes: readonly NodeProgress[], { records }: TreeState): NodeProgress[] {
  const inside = new Set<number | undefined>();
  return nodes.filter(({ uid, cleanup }) => {
    let node: NodeRecord | undefined = records[uid - 1];
    while (cleanup === undefined && node !== undefined && !inside.has(node.uid)) node = node.parent;
    return node !== undefined && inside.add(uid);
  });
}

function slotFinder(tree: TreeState): (path: string, key: string) => number | undefined {
  const scopes = new Map(tree.layout.scopes.map((scope) => [scope.path, scope]));
  return (path, key) => (scopes.has(path) ? tree.slot(scopes.get(path) as Scope, key) : undefined);
}

/** For cleanups that no action of the tree stands for, since a swap or an edit has changed it. They finish as written. */
function hostWithoutAction(
  top: TreeState,
  outer: TreeState,
  anchor: NodeRecord,
  saved: InnerTree,
  plans: PlanReader,
): TreeState {
  const { shared = [] } = saved;
  const likeness = shared.length > 0 ? (top.program as Blueprint) : undefined;
  const guest = new TreeState(
    findPlan(saved, plans, () => likeness),
    top.env,
  );
  const [ownSlot, liveSlot] = [guest, top].map(slotFinder);
  const pairs = shared.map(([ownScope, ownKey, scope, key]) => [ownSlot(ownScope, ownKey), liveSlot(scope, key)]);
  const slots = new Map(pairs.filter((pair) => !pair.includes(undefined)) as [number, number][]);
  hostFormer(top, guest, anchor, slots, undefined);
  Object.assign(guest.host, { engine: outer });
  return guest;
}

/** Makes the new tree for `saved`, as the work of its action. One that an edit has stopped only does its cleanups. */
export function hostAgain(
  top: TreeState,
  outer: Restored,
  saved: InnerTree,
  plans: PlanReader,
): { tree: TreeState; isRunning: boolean } {
  const { tree } = outer;
  const node = tree.records[(outer.newOf(saved.uid) ?? 0) - 1] ?? tree.root;
  const hosting = saved.shared === undefined ? hostingOf(node.definition) : undefined;
  if (hosting === undefined) return { tree: hostWithoutAction(top, tree, node, saved, plans), isRunning: false };
  const progress = progressOf(outer, saved);
  const isRunning = saved.isRunning && progress?.work === "interrupted";
  const activation = new Activation(tree, node, node.frameSlot < 0 ? undefined : frameOf(tree, node), undefined);
  // What it writes while it is asked has been written once already.
  activation.ended = true;
  const plan = findPlan(saved, plans, () => askAgain(activation, hosting, progress?.held));
  const { seed } = tree.services;
  const guest = hosting.adopt(activation, plan);
  tree.services.seed = seed;
  if (isRunning) {
    if ((tree.frames[node.activationSlot] as Activation).work !== undefined) damaged(`${node.path} runs two trees`);
    activation.ended = false;
    tree.frames[node.activationSlot] = activation;
    tree.words[node.slot] = RUNNING;
  }
  return { tree: guest, isRunning };
}

const byUid = oncePer(({ progress }: Restored) => new Map(progress.nodes.map((node) => [node.uid, node])));

/** That of the action which ran `saved`, in the tree as it is now. */
export function progressOf(outer: Restored, saved: InnerTree): NodeProgress | undefined {
  return byUid(outer).get(outer.newOf(saved.uid) ?? 0);
}

/** The cleanups of all the trees have one order. */
export function orderCleanups(trees: readonly Restored[]): void {
  const ranks = new Map(
    trees.map(({ tree, progress }) => [tree, new Map(progress.nodes.map(({ uid, cleanup }) => [uid, cleanup]))]),
  );
  const { cleanups } = windDownsOf(trees[0].tree);
  for (const each of cleanups) each.rank = ranks.get(each.tree)?.get(each.node.uid) ?? each.rank;
  cleanups.sort((a, b) => a.rank - b.rank);
  for (const [rank, each] of cleanups.entries()) each.rank = rank;
}
