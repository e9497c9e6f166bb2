import type { ParentContext } from "../../define/context.ts";
import { type Definition, define } from "../../define/definition.ts";
import type { NodeRecord } from "../../engine/node-record.ts";
import { FAILURE, IDLE, RUNNING, SKIPPED, STATUSES, type TickResult } from "../../model/status.ts";
import { withoutRequired } from "../../stand-ins/rebuild.ts";
import { isStandIn } from "../../stand-ins/stand-ins.ts";
import type { Stage } from "./stage.ts";

/** The branch of `node` that holds what a recorded node has become, or -1. */
function branchOf({ records, pairs, tape }: Stage, node: NodeRecord, old: number): number {
  let uid = old;
  while (uid < tape.ends[old] && pairs.newOf[uid] === 0) uid++;
  let child: NodeRecord | undefined = records[pairs.newOf[uid] - 1];
  while (child !== undefined && child.parent !== node) child = child.parent;
  return child?.branch ?? -1;
}

/** Makes the choices that the recorded parent made in this tick. Children that run leave no marks, and are ticked in order. */
function choose(stage: Stage, node: NodeRecord, context: ParentContext): TickResult {
  const { tape, cursor, probe, comparison } = stage;
  const { children } = context;
  const old = stage.pairs.oldOf[node.uid];
  const ticked = new Set<number>();
  const isWaiting = (index: number) => children.status(index) === "RUNNING" && !ticked.has(index);
  function tick(index: number): void {
    const status = children.tick(index);
    probe.flush();
    if (status === "RUNNING") ticked.add(index);
    if (comparison.hasStrayed(node.children[index])) refuse(stage, node);
  }

  probe.flush();
  if (stage.isPriming) {
    for (const child of node.children)
      if (tape.initial.get(stage.pairs.oldOf[child.uid]) === RUNNING) children.tick(child.branch);
    return "RUNNING";
  }
  if (comparison.hasStrayed(node) || stage.pairs.isEdited(node.uid, (name) => name[0] !== "_")) refuse(stage, node);
  stage.infer("The choices of % were taken from the recording.", node);
  const isFresh = comparison.hasJustStarted(node);
  if (stage.step?.error?.uid === old && !leadsOn(stage, old)) throw new Error(stage.step.error.message ?? "an error");
  let [last, isDue] = [-1, isFresh];
  for (let mark = cursor.nextWithin(old); mark !== last && mark >= 0; mark = cursor.nextWithin(old)) {
    const isOwn = tape.uid(mark) === old;
    if (!(cursor.hasCome(mark, stage.now) || (isDue && cursor.isNext(mark)))) break;
    if (isOwn && tape.to(mark) > RUNNING) {
      stage.entries.give(node, old, mark - 1, ({ at }) => at <= mark);
      stage.entries.forgetOutputs(node, old);
      const { reason } = tape.detail(mark);
      return tape.to(mark) === FAILURE && reason ? context.fail(reason) : (STATUSES[tape.to(mark)] as TickResult);
    }
    const index = isOwn ? -1 : branchOf(stage, node, tape.uid(mark));
    if (index < 0 || ticked.has(index)) break;
    const own = cursor.next(stage.pairs.oldOf[node.children[index].uid]);
    const isHalt = tape.to(mark) === IDLE && own >= 0 && tape.to(own) === IDLE && areHalts(stage, mark, own);
    // If this node is halted too, that comes from above.
    if (isHalt && areHalts(stage, mark, cursor.next(old))) break;
    stage.entries.give(node, old, mark - 1, ({ at }) => at <= mark);
    for (let before = 0; before < index && !isHalt; before++) if (isWaiting(before)) tick(before);
    if (isHalt) children.reset(index);
    else tick(index);
    probe.flush();
    [last, isDue] = [mark, children.status(index) !== "RUNNING" && tape.uid(cursor.nextWithin(old)) === old];
  }
  for (let index = 0; index < children.length; index++) if (isWaiting(index)) tick(index);
  if (isFresh && last < 0 && !tape.wasRunning(old, cursor.front))
    return STATUSES[cursor.held(old) || SKIPPED] as TickResult;
  return "RUNNING";
}

/** Whether the marks from `first` to `last` are all halts. */
function areHalts({ tape, cursor }: Stage, first: number, last: number): boolean {
  for (let mark = first; mark <= last; mark++) if (cursor.used[mark] === 0 && tape.to(mark) !== IDLE) return false;
  return last >= 0;
}

function leadsOn(stage: Stage, old: number): boolean {
  const mark = stage.cursor.nextWithin(old);
  return mark >= 0 && stage.tape.to(mark) !== IDLE;
}

function refuse(stage: Stage, node: NodeRecord): never {
  const hasCode = !isStandIn(stage.original.records[node.index].definition);
  const reason = hasCode ? "depends on what the recording does not hold" : "has no definition here";
  const message = `${node.name} must make a choice that is not in the recording, and it ${reason}.`;
  return stage.ask(node, { message, needs: hasCode ? undefined : "definition" });
}

/** A choice among other children, or among the same in another order, might have been another. */
function hasSameChildren(stage: Stage, node: NodeRecord): boolean {
  const old = stage.pairs.oldOf[node.uid];
  const olds = stage.tape.outline.nodes.filter(({ parent }) => parent === old);
  const isInPlace = ({ uid }: { uid: number }, index: number) => [index, -1].includes(branchOf(stage, node, uid));
  return olds.length === node.children.length && olds.every(isInPlace);
}

/** The stand-in for a parent whose choices cannot be worked out. It follows the recording, for as long as all is the same. */
export function followerOf(stage: Stage, { id, index, definition }: NodeRecord): Definition {
  let fits: boolean | undefined;
  function tick(context: ParentContext): TickResult {
    const node = stage.records[index];
    fits ??= hasSameChildren(stage, node);
    return fits || stage.isPriming ? choose(stage, node, context) : refuse(stage, node);
  }
  return define(id, "control", { ports: withoutRequired(definition.ports), tick });
}
