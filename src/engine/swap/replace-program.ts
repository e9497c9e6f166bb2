import { IDLE, RUNNING } from "../../model/status.ts";
import type { Activation } from "../activation.ts";
import type { Frame } from "../frame.ts";
import { endHold, give, hold, isHeld } from "../hold.ts";
import { ACTION, type NodeRecord } from "../node-record.ts";
import { captureNodes, type NodeProgress, restoreNodes } from "../progress.ts";
import { DUE, HOLDING, type Program, TreeState } from "../tree-state.ts";
import { hasReason, verdictIndex, verdictOf, verdictStatus } from "../verdict.ts";
import { statusOf } from "../word.ts";
import { hostFormer, sharedSlots } from "./former.ts";
import { commonAnchor, findRetired, hostsOf, moveWindDowns } from "./move-wind-downs.ts";
import { branchAt, entriesOf, type Passage } from "./passage.ts";

/** The fields of a tree that have the shape of its program. */
const SHAPED = ["program", "root", "records", "words", "frames", "layout", "values", "numbers", "versions", "late"];

/** Makes `tree` a new one of `program`, in place, since much refers to it. Returns a tree with what it had. */
function shed(tree: TreeState, program: Program): TreeState {
  const former = new TreeState(program, tree.env);
  for (const field of SHAPED as "root"[]) {
    const fresh = former[field];
    Object.assign(former, { [field]: tree[field] });
    Object.assign(tree, { [field]: fresh });
  }
  const { held, skips, waits } = tree.services;
  for (const node of held) hold(former, node);
  if (skips.length > 0) Object.assign(former.services.skips, skips.splice(0));
  held.clear();
  for (const [node, given] of tree.services.given?.results ?? []) give(former, node, given);
  tree.services.given = undefined;
  waits.clear();
  for (const waiter of tree.services.waiters.splice(0)) Object.assign(waiter, { isListed: false, deadline: Infinity });
  tree.mode &= ~HOLDING;
  // A deadline that was listed with the live tree has to be said again.
  former.mode |= DUE;
  tree.blankings++;
  return former;
}

/** Gives the new tree its entries. Returns their slots, by those that they had. */
function moveEntries(tree: TreeState, former: TreeState, { carryEntries }: Passage): Map<number, number> {
  const slotOf = ({ scope, key }: { scope: number; key: string }): number => tree.slot(tree.layout.scopes[scope], key);
  const entries = entriesOf(former);
  for (const entry of carryEntries(entries.filter(({ version }) => version > 0))) {
    tree.restore(slotOf(entry), entry.value, entry.version);
  }
  if (!tree.services.windDowns?.cleanups.length) return new Map();
  // Each entry, set or not, is carried once more with its slot as its value.
  const numbered = carryEntries(entries.map((entry, slot) => ({ ...entry, value: slot, version: entry.version || 2 })));
  // Where one goes to several places, the first is its own.
  return new Map(numbered.toReversed().map((entry) => [entry.value as number, slotOf(entry)]));
}

/** Of the cleanups that go on in the new tree: their progress, RUNNING nodes and all nodes. Others are `staying`. */
function carryCleanups(tree: TreeState, retired: ReadonlySet<NodeRecord>, { partnerOf }: Passage) {
  const owed = (tree.services.windDowns?.cleanups ?? []).filter((each) => each.tree === tree);
  const carried = owed.filter(({ route }) => !route.some((node) => retired.has(node)));
  const inside = new Set(carried.flatMap(({ node }) => branchAt(node)));
  const kept: [NodeRecord, NodeRecord][] = [];
  const nodes = (inside.size === 0 ? [] : captureNodes(tree)).flatMap((progress): NodeProgress[] => {
    const old = tree.records[progress.uid - 1];
    if (!inside.has(old)) return [];
    const node = partnerOf(old) as NodeRecord;
    const failed = progress.failed && { ...progress.failed, uid: progress.failed.uid - old.uid + node.uid };
    const within = tree.records[(progress.given?.within ?? 0) - 1];
    const given = progress.given && { ...progress.given, within: (within && partnerOf(within)?.uid) ?? 0 };
    if (progress.status === "RUNNING") kept.push([old, node]);
    return [{ ...progress, uid: node.uid, failed, given, cleanup: undefined }];
  });
  const staying = new Set(owed.flatMap(({ node }) => (inside.has(node) ? [] : branchAt(node))));
  return { nodes, kept, inside, staying };
}

function moveActivation(tree: TreeState, former: TreeState, old: NodeRecord, node: NodeRecord, state: unknown): void {
  const activation = former.frames[old.activationSlot] as Activation | undefined;
  tree.words[node.slot] = former.words[old.slot];
  tree.frames[node.activationSlot] = activation;
  former.frames[old.activationSlot] = undefined;
  if (activation === undefined) return;
  const { inputs } = tree.frames[node.frameSlot] ?? activation;
  Object.assign(activation, { node, inputs, state: state ?? activation.state });
  const { pendingOutputs } = tree.services;
  const pending = pendingOutputs?.get(activation);
  if (pending === undefined) return;
  const moved = [...pending].flatMap(([slot, value]): [number, unknown][] => {
    const port = old.bindings.find((each) => each.slot === slot && each.port.direction !== "input");
    const target = node.bindings.find(({ name }) => name === port?.name)?.slot ?? -1;
    return target < 0 ? [] : [[target, value]];
  });
  pendingOutputs?.set(activation, new Map(moved));
}

/** The frame of a loop holds parts of its behavior. */
const canMove = ({ form, behavior }: NodeRecord, to: NodeRecord): boolean =>
  form === to.form && behavior.repeatOn === to.behavior.repeatOn && behavior.endsTick === to.behavior.endsTick;

/** Puts the new nodes in their places, with the frames and the work of those that go on. */
function moveNodes(tree: TreeState, former: TreeState, nodes: NodeProgress[], kept: Passage["kept"]): void {
  const states = new Map<number, unknown>();
  const working = new Set<number>();
  for (const [old, node] of kept) {
    if (node.form === ACTION && !isHeld(former, old)) working.add(node.uid);
    const frame = former.frames[old.frameSlot] as Frame | undefined;
    if (frame === undefined || node.frameSlot < 0 || !canMove(old, node)) continue;
    // An action that has yet to start leaves its frame to the work before it, which may still wind down.
    if (node.form === ACTION && former.frames[old.activationSlot] === undefined) continue;
    frame.moveTo(tree, node);
    tree.frames[node.frameSlot] = frame;
  }
  const idled = nodes.map((progress) => {
    const { uid, work, state, memory } = progress;
    const frame = tree.frames[tree.records[uid - 1].frameSlot] as Frame | undefined;
    if (frame !== undefined && memory === undefined) frame.memory = frame.node.behavior.memory?.();
    if (!working.has(uid)) return progress;
    if (work === "restorable") states.set(uid, state);
    return { uid, status: progress.status, stamp: progress.stamp, held: progress.held, memory };
  });
  restoreNodes(tree, tree.ticks, idled);
  for (const [old, node] of kept) {
    if (working.has(node.uid)) moveActivation(tree, former, old, node, states.get(node.uid));
  }
}

/** Only the cleanups that are `staying` run in the former tree. An action that has ended may still read its ports there. */
function leaveNodes(tree: TreeState, former: TreeState, staying: ReadonlySet<NodeRecord>): void {
  for (const node of former.records) {
    const frame = former.frames[node.frameSlot] as Frame | undefined;
    const activation = former.frames[node.activationSlot] as Activation | undefined;
    const stays = staying.has(node);
    if (frame?.node === node && (stays || node.form === ACTION)) frame.moveTo(former, node);
    else if (frame !== undefined && node.form !== ACTION) former.frames[node.frameSlot] = undefined;
    if (activation !== undefined) leaveBehind(tree, former, activation);
    if (stays) continue;
    endHold(former, node);
    former.words[node.slot] = IDLE;
    former.journal?.shown.fill(IDLE, node.index, node.uid);
  }
}

function leaveBehind(tree: TreeState, former: TreeState, activation: Activation): void {
  const pending = tree.services.pendingOutputs?.get(activation) ?? [];
  tree.services.pendingOutputs?.delete(activation);
  Object.assign(activation, { engine: former });
  for (const [slot, value] of pending) activation.writeOutput(activation.node.portSlots.indexOf(slot), value);
}

/** Makes `tree` one of another program. It is at rest, and the nodes that do not go on have been halted. */
export function replaceProgram(tree: TreeState, passage: Passage): void {
  const { journal, services, verdict } = tree;
  const { windDowns } = services;
  const { partnerOf } = passage;
  const retired = windDowns === undefined ? new Set<NodeRecord>() : findRetired(windDowns, passage);
  const hosts = windDowns && hostsOf(windDowns);
  const cleanups = carryCleanups(tree, retired, passage);
  const kept = new Map([...passage.kept, ...cleanups.kept]);
  const nodes = new Map([...passage.nodes, ...cleanups.nodes].map((each) => [each.uid, each]));
  const waits = [...services.waits];

  const former = shed(tree, passage.to);
  const oldShown = journal?.shown;
  if (journal !== undefined) journal.shown = new Uint8Array(tree.records.length);
  const slots = moveEntries(tree, former, passage);
  for (const guest of new Set(windDowns?.cleanups.map((each) => each.tree))) {
    const shared = sharedSlots.get(guest);
    for (const [own, live] of shared ?? []) {
      if (slots.has(live)) shared?.set(own, slots.get(live) as number);
      else shared?.delete(own);
    }
  }
  if (retired.size > 0) hostFormer(tree, former, commonAnchor(tree, retired, passage), slots, oldShown?.slice());
  const inOrder = [...nodes.values()].sort((a, b) => a.uid - b.uid);
  moveNodes(tree, former, inOrder, kept);
  leaveNodes(tree, former, cleanups.staying);
  if (windDowns !== undefined && hosts !== undefined) moveWindDowns(windDowns, former, retired, hosts, passage);
  if (windDowns?.leftovers.size) services.formers ??= new WeakMap();
  services.formers?.set(former.layout, former);

  for (const [old, wait] of waits) if (kept.has(old)) services.waits.set(kept.get(old) as NodeRecord, wait);
  const answerer = verdict < 0 ? undefined : partnerOf(former.records[verdictIndex(verdict)]);
  tree.verdict = answerer === undefined ? -1 : verdictOf(answerer.index, verdictStatus(verdict), hasReason(verdict));
  if (journal === undefined || oldShown === undefined) return;
  for (const old of former.records) {
    const isCarried =
      kept.has(old) || cleanups.inside.has(old) || (oldShown[old.index] > RUNNING && keepsResult(old, passage));
    if (isCarried) journal.shown[(kept.get(old) ?? (partnerOf(old) as NodeRecord)).index] = oldShown[old.index];
  }
}

/** Whether observers may go on seeing the result of a node that has finished: its parent has yet to reset it. */
export function keepsResult(old: NodeRecord, { kept, partnerOf }: Passage): boolean {
  const parent = kept.get(old.parent as NodeRecord);
  return parent !== undefined && partnerOf(old)?.parent === parent;
}

/** The new parents that are RUNNING by the swap alone. From now on observers see them so. */
export function showNewParents(tree: TreeState, shown: Uint8Array): NodeRecord[] {
  const parents = tree.records.filter((node) => {
    return node.form > ACTION && shown[node.index] === IDLE && statusOf(tree, node) === RUNNING && !isHeld(tree, node);
  });
  for (const { index } of parents) shown[index] = RUNNING;
  return parents;
}
