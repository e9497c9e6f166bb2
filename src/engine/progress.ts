import { IDLE, RUNNING, STATUSES, type Status } from "../model/status.ts";
import { messageOf } from "../model/text.ts";
import { Activation, forEachPendingOutput } from "./activation.ts";
import { type Frame, frameOf } from "./frame.ts";
import { type Given, give, hold, isHeld } from "./hold.ts";
import { suspend } from "./lifecycle.ts";
import { ACTION, type NodeRecord, POLICY, SERIES } from "./node-record.ts";
import { LoopFrame, type ParentFrame } from "./parent-frame.ts";
import { PolicyFrame } from "./policy.ts";
import { oweCleanup } from "./stopping/cleanup.ts";
import { windDownsOf } from "./stopping/wind-down.ts";
import { DUE, HOSTED, type TreeState } from "./tree-state.ts";
import { readVerdict, verdictOf } from "./verdict.ts";
import {
  HAS_TURN,
  hasOnlySkipped,
  noteSkips,
  PLACE_SHIFT,
  resumeAt,
  runningBranch,
  STATUS_BITS,
  SUSPENDED,
  WAS_HALTED,
} from "./word.ts";

/** What a tree knows of one node, as plain data. A field that would hold its default is left out. */
export interface NodeProgress {
  uid: number;
  status?: Status;
  /** The index of a parent's running child. */
  branch?: number;
  /** Some child of a series has answered. */
  answered?: boolean;
  /** The tick of an action's last start, or in which a control's running branch became that. */
  stamp?: number;
  state?: unknown;
  memory?: unknown;
  /** By port: what a required input held at the start, where its entry has changed since. */
  held?: Record<string, unknown>;
  repeated?: boolean;
  /** The failure below a parent that it would pass on. */
  failed?: { uid: number; status: Status; reason?: string };
  /** Where a RUNNING action stands, unless it has yet to start. Any node may be held before its start. */
  work?: "restorable" | "interrupted" | "settled" | "paused" | "held";
  settledAt?: number;
  /** The node is a cleanup whose parent was halted, with this place in their order. */
  cleanup?: number;
  given?: Given;
  answer?: unknown;
  /** The message of the rejection that a settled action has yet to throw. */
  error?: string;
  reason?: string;
}

/** One blackboard entry. Scopes are numbered in depth-first order, from the main tree's 0. */
export interface EntryProgress {
  scope: number;
  key: string;
  value?: unknown;
  version: number;
}

/** All of a tree that changes. It shares its values with the tree. */
export interface Progress {
  ticks: number;
  time: number;
  seed?: number;
  nodes: NodeProgress[];
  entries: EntryProgress[];
}

export function captureProgress(tree: TreeState): Progress {
  const entries = tree.versions.map((version, slot): EntryProgress => {
    const { scope, key } = tree.address(slot);
    return { scope: scope.index, key, value: tree.read(slot), version };
  });
  // The next tick would land these before anything reads them.
  forEachPendingOutput(tree, (slot, value) => {
    entries[slot].value = value;
    entries[slot].version++;
  });
  const { ticks, lazyServices } = tree;
  const written = entries.filter(({ version }) => version > 0);
  return { ticks, time: tree.now(), seed: lazyServices?.seed, nodes: captureNodes(tree), entries: written };
}

/** `records` may leave out the nodes that are idle, and have neither a memory nor a stamp. */
export function captureNodes(tree: TreeState, records: Iterable<NodeRecord> = tree.records): NodeProgress[] {
  const nodes = new Map<NodeRecord, NodeProgress>();
  for (const node of records) {
    const progress = captureNode(tree, node);
    if (progress !== undefined) nodes.set(node, progress);
  }
  const windDowns = (tree.mode & HOSTED) === 0 ? tree.lazyServices?.windDowns : windDownsOf(tree);
  for (const [place, { tree: owner, node }] of windDowns?.cleanups.entries() ?? []) {
    if (owner === tree) nodes.set(node, { uid: node.uid, ...nodes.get(node), cleanup: place });
  }
  for (const [node, given] of tree.lazyServices?.given?.results ?? []) {
    nodes.set(node, { uid: node.uid, ...nodes.get(node), given });
  }
  return [...nodes.values()].sort((a, b) => a.uid - b.uid);
}

function captureNode(tree: TreeState, node: NodeRecord): NodeProgress | undefined {
  const word = tree.words[node.slot];
  const frame = node.frameSlot < 0 ? undefined : (tree.frames[node.frameSlot] as Frame | undefined);
  const stamp = node.stampSlot < 0 ? 0 : tree.words[node.stampSlot];
  if (word === IDLE && frame?.memory === undefined && stamp <= 0) return undefined;
  const progress: NodeProgress = { uid: node.uid, memory: frame?.memory };
  if (stamp > 0) progress.stamp = stamp;
  if (word !== IDLE) progress.status = STATUSES[word & STATUS_BITS];
  if ((word & STATUS_BITS) !== RUNNING) return progress;
  if (isHeld(tree, node)) return { ...progress, work: "held" };

  const held = node.required.flatMap(({ name, slot }, index) =>
    frame?.held[index] === undefined || Object.is(frame.held[index], tree.read(slot))
      ? []
      : [[name, frame.held[index]]],
  );
  if (held.length > 0) progress.held = Object.fromEntries(held);
  if (node.form === ACTION) return Object.assign(progress, captureWork(tree, node));
  progress.branch = branchOf(tree, node);
  if (node.form === SERIES) progress.answered = !hasOnlySkipped(tree, node, progress.branch);
  else {
    const { state, repeated, failedVerdict, failedReason } = frame as PolicyFrame;
    const failed = readVerdict(tree, failedVerdict, failedReason);
    Object.assign(progress, { state, repeated });
    if (failed) progress.failed = { uid: failed.node.uid, status: failed.status, reason: failed.reason };
  }
  return progress;
}

/** The child that ran at the end of a parent's last tick. */
export function branchOf(tree: TreeState, node: NodeRecord): number {
  if (node.form === POLICY) return Math.max((frameOf(tree, node) as PolicyFrame).turn, 0);
  return node.reactive ? tree.words[node.slot] >> PLACE_SHIFT : runningBranch(tree, node);
}

function captureWork(tree: TreeState, node: NodeRecord): Partial<NodeProgress> {
  const activation = tree.frames[node.activationSlot] as Activation | undefined;
  if (activation === undefined) return (tree.words[node.slot] & WAS_HALTED) === 0 ? {} : { work: "paused" };
  const { settlement, settledAt, reason, state } = activation;
  if (settlement !== undefined) {
    return {
      work: "settled",
      reason,
      settledAt,
      ...("error" in settlement ? { error: messageOf(settlement.error) } : settlement),
    };
  }
  const { restorable, onInterrupted } = node.behavior;
  return restorable || onInterrupted === "continue" ? { work: "restorable", state } : { work: "interrupted" };
}

/** Puts `progress` into a new tree of the same blueprint, which takes over its values. */
export function restoreProgress(tree: TreeState, progress: Progress): void {
  tree.setTime(progress.time);
  tree.services.seed = progress.seed ?? tree.services.seed;
  for (const { scope, key, value, version } of progress.entries) {
    tree.restore(tree.slot(tree.layout.scopes[scope], key), value, version);
  }
  restoreNodes(tree, progress.ticks, progress.nodes);
}

export function restoreNodes(tree: TreeState, ticks: number, nodes: readonly NodeProgress[]): void {
  tree.ticks = ticks;
  // The next tick passes no parent by, so that each can say its deadline.
  tree.mode |= DUE;
  // Children first, so that a parent finds which of them run.
  for (const node of nodes.toReversed()) restoreNode(tree, tree.records[node.uid - 1], node);
  for (const { uid, status } of nodes) {
    const node = tree.records[uid - 1];
    if (status === "RUNNING" && node.stopOf !== undefined) resumeAt(tree, node.stopOf, node);
  }
  const cleanups = nodes.filter(({ cleanup }) => cleanup !== undefined);
  for (const { uid } of cleanups.sort((a, b) => Number(a.cleanup) - Number(b.cleanup))) {
    oweCleanup(tree, tree.records[uid - 1]);
  }
}

function restoreNode(tree: TreeState, node: NodeRecord, progress: NodeProgress): void {
  const { status = "IDLE", branch = 0, answered, stamp, memory, held } = progress;
  tree.words[node.slot] =
    STATUSES.indexOf(status) & (status === "RUNNING" ? STATUS_BITS : Math.max(node.resultBits, 0));
  if (stamp !== undefined && node.stampSlot >= 0) tree.words[node.stampSlot] = stamp;
  const frame = node.frameSlot < 0 ? undefined : frameOf(tree, node);
  if (frame !== undefined && memory !== undefined) frame.memory = memory;
  if (progress.given !== undefined) give(tree, node, progress.given);
  if (progress.work === "held") hold(tree, node);
  if (status !== "RUNNING" || progress.work === "held" || node.form < ACTION) return;
  frame?.holdInputs();
  node.required.forEach(({ name }, index) => {
    if (frame !== undefined && held !== undefined && Object.hasOwn(held, name)) frame.held[index] = held[name];
  });
  if (node.form === ACTION) restoreWork(tree, node, frame, progress);
  else if (node.reactive) tree.words[node.slot] |= HAS_TURN | (branch << PLACE_SHIFT);
  else if (node.form !== SERIES) restoreParent(frame as ParentFrame, progress);
  else if (!answered && branch > 0) noteSkips(tree, node, branch);
}

function restoreParent(frame: ParentFrame, { state, failed, repeated = false, branch = 0 }: NodeProgress): void {
  frame.state = frame instanceof PolicyFrame ? state : Object.assign(frame.state as object, state);
  frame.failedVerdict = failed
    ? verdictOf(failed.uid - 1, STATUSES.indexOf(failed.status), failed.reason !== undefined)
    : -1;
  frame.failedReason = failed?.reason;
  if (frame instanceof PolicyFrame) frame.restore(repeated, branch);
  else if (frame instanceof LoopFrame) frame.roundTick = -1;
}

function restoreWork(tree: TreeState, node: NodeRecord, frame: Frame | undefined, progress: NodeProgress): void {
  const { work, state, answer, error, reason, settledAt } = progress;
  if (work === "restorable") tree.frames[node.activationSlot] = new Activation(tree, node, frame, state);
  else if (work === "interrupted") suspend(tree, node, "a restart from a snapshot");
  else if (work === undefined) tree.words[node.slot] |= SUSPENDED;
  else if (work === "paused") tree.words[node.slot] |= SUSPENDED | WAS_HALTED;
  else {
    const settlement = error === undefined ? { answer } : { error: new Error(error) };
    tree.frames[node.activationSlot] = Object.assign(Activation.settled(tree, node, settlement, reason), { settledAt });
  }
}
