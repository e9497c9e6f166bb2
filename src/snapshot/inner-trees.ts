import type { Blueprint } from "../compile/blueprint.ts";
import { Activation } from "../engine/activation.ts";
import { frameOf } from "../engine/frame.ts";
import type { NodeRecord } from "../engine/node-record.ts";
import type { NodeProgress } from "../engine/progress.ts";
import { windDownsOf } from "../engine/stopping/wind-down.ts";
import { HOSTED, OWES_CLEANUPS, type TreeState } from "../engine/tree-state.ts";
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

/** A cleanup finishes even if an edit has taken its action away. Any other of that kind can stand for that. */
function findHost({ tree, newOf }: Restored, { uid, path }: InnerTree): NodeRecord {
  const partner = tree.records[(newOf(uid) ?? 0) - 1];
  const hosts = (node: NodeRecord | undefined) => node !== undefined && hostingOf(node.definition) !== undefined;
  return (
    (hosts(partner) ? partner : tree.records.find(hosts)) ??
    refuse(`a tree that ${path} ran has a cleanup to finish, and no node runs a tree now. Finish it in the old tree.`)
  );
}

/** Makes the new tree for `saved`, as the work of its action. One that an edit has stopped only does its cleanups. */
export function hostAgain(
  outer: Restored,
  saved: InnerTree,
  plans: PlanReader,
): { tree: TreeState; isRunning: boolean } {
  const { tree } = outer;
  const node = findHost(outer, saved);
  const hosting = hostingOf(node.definition) as Hosting;
  const progress = progressOf(outer, saved);
  const isRunning = saved.isRunning && progress?.uid === node.uid && progress.work === "interrupted";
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

const indexes = new WeakMap<Restored, Map<number | undefined, NodeProgress>>();

/** That of the action which ran `saved`, in the tree as it is now. */
export function progressOf(outer: Restored, saved: InnerTree): NodeProgress | undefined {
  const index = indexes.get(outer) ?? new Map(outer.progress.nodes.map((node) => [node.uid, node]));
  indexes.set(outer, index);
  return index.get(outer.newOf(saved.uid));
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
