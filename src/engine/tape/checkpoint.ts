import { LogicError } from "../../define/errors.ts";
import { RUNNING } from "../../model/status.ts";
import type { Activation } from "../activation.ts";
import type { BaseContext } from "../base-context.ts";
import { frameOf } from "../frame.ts";
import { isHeld } from "../hold.ts";
import { ACTION, LOOP, type NodeRecord, POLICY, QUORUM } from "../node-record.ts";
import type { PolicyFrame } from "../policy.ts";
import { captureNodes, type NodeProgress, restoreNodes } from "../progress.ts";
import { oweCleanup } from "../stopping/cleanup.ts";
import { type Leftover, ownerOf, routeTo, windDownsOf } from "../stopping/wind-down.ts";
import { DUE, HAS_DEADLINES, PROBED, type TreeState } from "../tree-state.ts";
import { shownStatus, statusOf } from "../word.ts";
import type { Player } from "./player.ts";

// A snapshot has what a tree needs to go on with its program: work is begun again, and the next tick asks each parent
// anew. A replay must make just the calls that the run made, so a checkpoint adds what the engine knew besides. It has
// nothing of the program's own state, which the recording's cues stand for. Its fields and words are in files.

type Fields = Record<string, unknown>;

/** What the engine knows of a node beyond its progress. */
interface NodeDetail {
  readonly uid: number;
  readonly word: number;
  /** The status that the journal's readers were last given. */
  readonly shown: number;
  /** Of its frame or its activation, and of its list of children. */
  readonly context?: Fields;
  readonly children?: Fields;
  /** How many cleanups it has deferred. */
  readonly deferred?: number;
  /** The `error` that its work has ended with is the engine's own. */
  readonly isLogicError?: boolean;
}

/** Where a tree's nodes stand between two ticks. It shares its values with the tree. */
export interface Checkpoint {
  readonly nodes: readonly NodeProgress[];
  readonly details: readonly NodeDetail[];
  /** The earliest deadline of a parent that ticks pass by, if there is any. */
  readonly dueAt?: number;
  readonly isDue: boolean;
  readonly isProbed: boolean;
  readonly leftovers: readonly { id: number; uid: number; isAwaited: boolean; trouble?: string; hasFailed?: boolean }[];
  /** In their order. One that `isHosted` is in a tree that the action `uid` has run. */
  readonly cleanups: readonly { readonly uid: number; readonly isHosted: boolean }[];
}

/** By form. */
const CONTEXT_FIELDS: Record<number, readonly string[] | undefined> = {
  [ACTION]: ["ended", "reason", "settledAt"],
  [LOOP]: ["limit", "knowsLimit", "roundTick"],
  [QUORUM]: ["quorum", "knowsQuorum", "skipped"],
  [POLICY]: ["turn", "deadline", "reason"],
};
const CHILDREN_FIELDS = ["lastTicked", "isTicking", "firstRunning", "lastRunning", "displaces"];

const pick = (source: object, names: readonly string[] = []): Fields =>
  Object.fromEntries(names.map((name) => [name, (source as Fields)[name]]).filter(([, value]) => value !== undefined));

function contextOf(tree: TreeState, node: NodeRecord): BaseContext | undefined {
  return tree.frames[node.form === ACTION ? node.activationSlot : node.frameSlot];
}

function captureDetail(tree: TreeState, node: NodeRecord, isBuiltin: boolean): NodeDetail | [] {
  const detail = { uid: node.uid, word: tree.words[node.slot], shown: shownStatus(tree, node) };
  const context = contextOf(tree, node);
  const isRunning = statusOf(tree, node) === RUNNING && !isHeld(tree, node);
  // The program is asked for a fixed limit or quorum only once.
  const remembers = !isBuiltin && (node.form === LOOP || node.form === QUORUM);
  if (context === undefined || !(isRunning || remembers)) return detail.word === 0 && detail.shown === 0 ? [] : detail;
  const { error } = ((context as Activation).settlement ?? {}) as { error?: unknown };
  return {
    ...detail,
    context: pick(context, CONTEXT_FIELDS[node.form]),
    ...(node.form === POLICY && { children: pick((context as PolicyFrame).children, CHILDREN_FIELDS) }),
    ...(context.cleanups !== undefined && { deferred: context.cleanups.length }),
    ...(error instanceof LogicError && error.path === node.path && { isLogicError: true }),
  };
}

/** In a replay all work goes on, and only the engine and the built-in nodes have state. */
function forReplay(node: NodeRecord, progress: NodeProgress, isBuiltin: boolean): NodeProgress {
  const { state, memory, held, cleanup: _, ...rest } = progress;
  const own = isBuiltin ? { state, memory, held } : node.form === LOOP || node.form === QUORUM ? { state } : {};
  // An instant node that has thrown may still be marked RUNNING, which its word says.
  const isInstant = node.form < ACTION && rest.work === undefined;
  const kept = isInstant
    ? { uid: node.uid, stamp: rest.stamp, given: rest.given, memory: isBuiltin ? memory : undefined }
    : { ...rest, ...own, ...(rest.work === "interrupted" && { work: "restorable" }) };
  return pick(kept, Object.keys(kept)) as never;
}

/** Of a tree that is at rest. */
export function captureCheckpoint(
  { engine: tree }: { readonly engine: TreeState },
  isBuiltin: (node: NodeRecord) => boolean,
): Checkpoint {
  const { records, mode, services } = tree;
  const { leftovers = [], cleanups = [], overdue } = services.windDowns ?? {};
  // The order of those that are overdue decides which of them a failure names.
  const ordered = new Set<Leftover>();
  overdue?.within([], (each) => !ordered.add(each as Leftover));
  for (const each of leftovers.values()) ordered.add(each);
  return {
    nodes: captureNodes(tree).map((each) => forReplay(records[each.uid - 1], each, isBuiltin(records[each.uid - 1]))),
    details: records.flatMap((node) => captureDetail(tree, node, node.frameSlot < 0 || isBuiltin(node))),
    ...((mode & HAS_DEADLINES) !== 0 && { dueAt: services.dueAt }),
    isDue: (mode & DUE) !== 0,
    isProbed: (mode & PROBED) !== 0,
    leftovers: [...ordered].map(({ route, ...leftover }) => ({ ...leftover, uid: ownerOf(route).uid })),
    cleanups: cleanups.map((each) => ({ uid: ownerOf(each.route).uid, isHosted: each.tree !== tree })),
  };
}

function restoreDetail(tree: TreeState, detail: NodeDetail, player: Player): void {
  const node = tree.records[detail.uid - 1];
  tree.words[node.slot] = detail.word;
  if (detail.context === undefined) return;
  const context = contextOf(tree, node) ?? frameOf(tree, node);
  if (detail.deferred) context.cleanups = Array(detail.deferred).fill(() => player.playEnding(context));
  Object.assign(context, pick(detail.context, CONTEXT_FIELDS[node.form]));
  if (detail.isLogicError) {
    const { message } = ((context as Activation).settlement as { error: Error }).error;
    (context as Activation).settlement = { error: Object.assign(new LogicError(node, ""), { message }) };
  }
  if (node.form !== POLICY) return;
  const frame = context as PolicyFrame;
  Object.assign(frame.children, pick(detail.children ?? {}, CHILDREN_FIELDS));
  frame.isListed = frame.deadline < Infinity;
  if (frame.isListed) tree.services.waiters.push(frame);
}

/** Makes a player's new tree stand as the recorded one did after so many ticks. It has its entries already. */
export function restoreCheckpoint(player: Player, ticks: number, checkpoint: Checkpoint): void {
  const { tree } = player;
  const { nodes, details, dueAt, isDue, isProbed, leftovers, cleanups } = checkpoint;
  const windDowns = windDownsOf(tree);
  restoreNodes(tree, ticks, nodes);
  for (const detail of details) {
    restoreDetail(tree, detail, player);
    tree.journal?.shown.fill(detail.shown, detail.uid - 1, detail.uid);
  }
  tree.services.dueAt = dueAt ?? Infinity;
  tree.mode &= ~DUE;
  tree.mode |= (dueAt === undefined ? 0 : HAS_DEADLINES) | (isDue ? DUE : 0) | (isProbed ? PROBED : 0);
  for (const { id, uid, isAwaited, trouble, hasFailed } of leftovers) {
    const leftover = windDowns.begin(routeTo(tree, tree.records[uid - 1]), isAwaited, id);
    if (trouble !== undefined) windDowns.leaveTime(Object.assign(leftover, { hasFailed }), trouble);
  }
  for (const { uid, isHosted } of cleanups) {
    if (isHosted) player.oweGuestCleanup(tree.records[uid - 1]);
    else oweCleanup(tree, tree.records[uid - 1]);
  }
}
