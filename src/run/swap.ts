import { isDefinition } from "../define/definition.ts";
import { matches, type Swap } from "../define/tree-node.ts";
import type { Activation } from "../engine/activation.ts";
import { flushJournal } from "../engine/lifecycle.ts";
import { ACTION, type NodeRecord, POLICY } from "../engine/node-record.ts";
import { captureNodes, type NodeProgress } from "../engine/progress.ts";
import { haltSome } from "../engine/swap/halt-some.ts";
import { branchAt, entriesOf, type Passage } from "../engine/swap/passage.ts";
import { keepsResult, replaceProgram, showNewParents } from "../engine/swap/replace-program.ts";
import { BUSY, HOSTED, type Program, type TreeState } from "../engine/tree-state.ts";
import { shownStatus, statusOf } from "../engine/word.ts";
import { IDLE, RUNNING } from "../model/status.ts";
import { carryOver } from "../snapshot/carry/carry-over.ts";
import { checkOnMisfit, type OnMisfit, type Remedy } from "../snapshot/carry/misfit.ts";
import { outlineOf } from "../snapshot/outline.ts";
import { hasSameCode, hasSameLiterals, isSameNode } from "./same-code.ts";

/** What `tree.swap` takes. */
export interface SwapOptions {
  /** Says what to do about a node whose progress does not fit the new tree. */
  readonly onMisfit?: OnMisfit;
}

/** For what comes after the point at which a swap may be refused. */
const restart: OnMisfit = () => "restart";

/** Whether an action says that its work has ended, though no tick has taken the result. */
function hasEnded(tree: TreeState, node: NodeRecord): boolean {
  const activation = tree.frames[node.activationSlot] as Activation | undefined;
  const { settledAt, hosts, onInterrupted } = activation?.origin.behavior ?? {};
  return !hosts && onInterrupted !== "continue" && typeof settledAt?.(activation, tree.env) === "number";
}

/** Decides all, and changes nothing. `ended` are the nodes to halt, or whose results observers will see no more. */
function plan(tree: TreeState, to: Program, { onMisfit }: SwapOptions) {
  const { records } = tree;
  const from = outlineOf(tree.program);
  const hasNewCode = (old: number, next: number): boolean =>
    !hasSameCode(records[old - 1].definition, to.records[next - 1].definition);
  const hasNewLiterals = (old: number, next: number): boolean =>
    !hasSameLiterals(records[old - 1], to.records[next - 1]);
  // A cleanup that is owed finishes whatever the new tree is like, so only its memory is carried here.
  const cleanups = tree.services.windDowns?.cleanups.filter((each) => each.tree === tree) ?? [];
  const owed = new Set(cleanups.flatMap(({ node }) => branchAt(node)));
  const nodes = captureNodes(tree).map(
    (each): NodeProgress => (owed.has(records[each.uid - 1]) ? { uid: each.uid, memory: each.memory } : each),
  );
  const blank = { ticks: tree.ticks, time: tree.now(), nodes: [], entries: [] };
  const entries = entriesOf(tree).filter(({ version }) => version > 0);
  const remedies = new Map<string, Remedy | undefined>();
  const askOnce: OnMisfit = (misfit) => {
    if (!remedies.has(misfit.message)) remedies.set(misfit.message, onMisfit?.(misfit));
    return remedies.get(misfit.message);
  };
  const carry = () =>
    carryOver({ ...blank, nodes, entries }, from, to, { isLive: true, onMisfit: askOnce, hasNewCode, hasNewLiterals });
  let carried = carry();
  // Work that has ended must not be done again. Only those that would be halted are asked.
  const done = new Set(carried.stopped.filter((uid) => hasEnded(tree, records[uid - 1])));
  for (const each of nodes) if (done.has(each.uid)) each.work = "settled";
  if (done.size > 0) carried = carry();
  const next = new Map(carried.progress.nodes.map((each) => [each.uid, each]));
  // If this throws, it does so before anything has changed.
  for (const uid of next.keys()) to.records[uid - 1].behavior.memory?.();

  const stopped = new Set(carried.stopped);
  const kept = new Map<NodeRecord, NodeRecord>();
  for (const { uid, status } of nodes) {
    const [old, node] = [records[uid - 1], to.records[(carried.newOf(uid) ?? 0) - 1]];
    if (status !== "RUNNING" || stopped.has(uid) || next.get(node?.uid)?.status !== "RUNNING") continue;
    const hasContext = [old, node].some(({ form }) => form === POLICY || form === ACTION);
    if (!hasContext || (old.form === node.form && old.id === node.id)) kept.set(old, node);
  }
  const partnerOf = ({ uid }: NodeRecord): NodeRecord | undefined => to.records[(carried.newOf(uid) ?? 0) - 1];
  const passage: Passage = {
    to,
    nodes: carried.progress.nodes,
    kept,
    partnerOf,
    isSame: (old) => partnerOf(old) !== undefined && isSameNode(old, partnerOf(old) as NodeRecord),
    carryEntries: (entries) =>
      carryOver({ ...blank, entries }, from, to, { isLive: true, onMisfit: restart }).progress.entries,
  };
  const ended = records.filter((node) => {
    if (owed.has(node) || kept.has(node)) return false;
    return statusOf(tree, node) === RUNNING || (shownStatus(tree, node) !== IDLE && !keepsResult(node, passage));
  });
  return { passage, ended: new Set(ended), reports: carried.reports };
}

/** For each interceptor, the function that adds the nodes which it selects in the new tree. */
function selectAgain(tree: TreeState, { records }: Program): (() => void)[] {
  return tree.services.interceptions.map(({ selector, nodes }) => {
    // A module that is loaded again makes another definition with the same ID.
    const id = isDefinition(selector) ? selector.id : undefined;
    const chosen = records.filter((node) => node.id === id || (selector !== undefined && matches(selector, node)));
    return () => {
      for (const node of chosen) nodes.add(node);
    };
  });
}

function replace(tree: TreeState, passage: Passage): void {
  flushJournal(tree);
  const { journal, records } = tree;
  const swap: Swap = {
    oldNodes: records,
    partnerOf: (old) => (records[old.uid - 1] === old ? passage.partnerOf(old as NodeRecord) : undefined),
  };
  if (journal === undefined) {
    replaceProgram(tree, passage);
    return;
  }
  const { readers } = journal;
  journal.isTelling = true;
  const beginnings = readers.map((reader) => reader.beforeSwap?.(swap));
  replaceProgram(tree, passage);
  const started = showNewParents(tree, journal.shown);
  journal.open(undefined);
  for (const begin of beginnings) begin?.();
  for (const reader of readers) if (journal.readers.includes(reader)) reader.afterSwap?.(journal, swap, started);
  journal.isTelling = false;
}

export function swapTree(tree: TreeState, to: Program, options: SwapOptions): void {
  if ((tree.mode & BUSY) !== 0 || tree.journal?.isTelling) {
    throw new Error(
      "swap() was called within a tick or a halt of the same tree, or by one of its observers. " +
        "Call it after that has returned, as with queueMicrotask(() => tree.swap(blueprint)).",
    );
  }
  if ((tree.mode & HOSTED) !== 0) throw new Error("This tree is the work of an action. Swap the tree of that action.");
  checkOnMisfit(options.onMisfit);
  if (to === tree.program) return;
  const isSmall = tree.lazyServices === undefined;
  const { passage, ended, reports } = plan(tree, to, options);
  const selections = selectAgain(tree, to);
  let isAsPlanned = false;
  tree.services.isHalfSwapped = true;
  try {
    isAsPlanned = ended.size === 0 || haltSome(tree, ended);
  } finally {
    tree.services.isHalfSwapped = false;
    // A callback has thrown, or has halted the tree. That is no reason to keep the old one.
    if (!isAsPlanned) swapTree(tree, to, { onMisfit: restart });
  }
  if (!isAsPlanned) return;
  for (const select of selections) select();
  const isEqual =
    outlineOf(tree.program) === outlineOf(to) &&
    tree.records.every(({ definition, index }) => definition === to.records[index].definition);
  replace(tree, passage);
  for (const report of reports) tree.report(report);
  if (!isEqual) tree.wake();
  // They are as large as the rest of a tree in a crowd.
  if (isSmall && tree.services.areUnused) tree.lazyServices = undefined;
}
