import type { ActionContext } from "../define/context.ts";
import type { Activation } from "../engine/activation.ts";
import { frameOf } from "../engine/frame.ts";
import type { NodeRecord } from "../engine/node-record.ts";
import type { PolicyFrame } from "../engine/policy.ts";
import { forgetCleanups, oweCleanup } from "../engine/stopping/cleanup.ts";
import { routeTo, windDownsOf } from "../engine/stopping/wind-down.ts";
import type { TreeState } from "../engine/tree-state.ts";

/** Work that took effect, or may have, although its action was halted. */
export interface LateSuccess {
  /** By port. They are written if a Saga undoes the work; `undefined` unsets the entry. */
  readonly outputs?: Readonly<Record<string, unknown>>;
  /** Nobody can tell whether it took effect. It is undone all the same. */
  readonly isUncertain?: boolean;
  /** Ends the doubt, such as by asking again with the same key. It is called only if the undoing needs an output. */
  readonly findOut?: () => PromiseLike<LateSuccess | undefined>;
}

/**
 * What became of halted work: it `stopped`, a Saga has it `undone`, or its effect is `kept`. It has `finished` the tree
 * if it was the last step of that and of a Saga, with no undoing.
 */
export type LateOutcome = "stopped" | "undone" | "kept" | "finished";

/** A step of a Saga that the halted action would have finished. */
interface Step {
  readonly tree: TreeState;
  readonly node: NodeRecord;
  readonly saga: PolicyFrame;
  /** That of the Saga at the time of the halt. The frame may have started again since. */
  readonly state: { readonly next: number; readonly hasFailed: boolean };
  /** The action was all that the step was waiting for. */
  readonly isSole: boolean;
  /** At most instant nodes were still to come. In a loop or a Parallel, nobody can tell. */
  readonly isLastWork: boolean;
}

const hasUndoing = ({ node, saga }: Step): boolean => node !== saga.node.children.at(-1);

const hasWork = (node: NodeRecord): boolean =>
  node.kind === "action" ? node.behavior.onInterrupted !== "continue" : node.children.some(hasWork);

/** Controls with a `tick` of their own that run their children in order: how many at the end are not in that order. */
const SEQUENCES = new Map(Object.entries({ AsyncSequence: 0, SequenceWithMemory: 0, Finally: 1, TryCatch: 1 }));

/** Other built-in nodes that succeed with their child, and do not start it again. */
const SUCCEEDS_WITH_CHILD =
  /^(\w+Fallback|Switch\d|Backoff|WaitUntil|ForceSuccess|Precondition|RunOnce|Delay|Cooldown)$/;

const isSaga = ({ id, behavior }: NodeRecord): boolean => id === "Saga" && behavior.cleanupChild !== undefined;

/** The siblings that would have run after a success of `child`. */
function followers(child: NodeRecord, { id, behavior, children }: NodeRecord): readonly NodeRecord[] {
  const apart = behavior.proceedOn === "SUCCESS" ? 0 : SEQUENCES.get(id);
  return apart === undefined ? [] : children.slice(child.branch + 1, children.length - apart);
}

/** Whether a success of `child` is that of its parent at once. */
function endsWith(child: NodeRecord, { behavior, children, isSubtree }: NodeRecord): boolean {
  if (behavior.proceedOn !== undefined) return behavior.proceedOn === "FAILURE" || child === children.at(-1);
  return isSubtree || behavior.repeatOn === "FAILURE" || behavior.timer !== undefined;
}

/** Whether a success of `child` would be that of its parent too, once its followers have run. */
function leadsToSuccess(child: NodeRecord, parent: NodeRecord): boolean {
  const { id, behavior } = parent;
  if (id === "IfThenElse" || id === "WhileDoElse") return child.branch > 0;
  return (
    behavior.proceedOn !== undefined || SEQUENCES.has(id) || SUCCEEDS_WITH_CHILD.test(id) || endsWith(child, parent)
  );
}

/** Innermost first, up to the first that has an undoing. `endsTree` says that the whole tree waited only for the action. */
function stepsAbove({ engine, node: action }: Activation): { steps: Step[]; endsTree: boolean } {
  const steps: Step[] = [];
  let isSole = true;
  let isLastWork = true;
  for (let tree = engine, node = action; ; ) {
    const { parent } = node;
    const { host } = tree.services;
    if (parent === undefined && host === undefined) return { steps, endsTree: isSole };
    if (parent !== undefined && isSaga(parent)) {
      const saga = frameOf(tree, parent) as PolicyFrame;
      if (node.branch % 2 === 1) break;
      steps.push({ tree, node, saga, state: saga.state as Step["state"], isSole, isLastWork });
      if (node !== parent.children.at(-1)) break;
    } else if (parent !== undefined) {
      if (followers(node, parent).some(hasWork)) break;
      isSole &&= endsWith(node, parent);
      isLastWork &&= leadsToSuccess(node, parent);
    }
    [tree, node] = parent === undefined ? [(host as Activation).engine, (host as Activation).node] : [tree, parent];
  }
  return { steps, endsTree: false };
}

/** Whether the step's own result leaves the work without an undoing. One that runs on and tries again must be undone first. */
function needsUndoing({ node: { branch }, saga, state, isSole }: Step): boolean {
  if (state.next > branch) return state.hasFailed && state.next === branch + 2;
  return isSole || !saga.active || saga.state !== state;
}

const wouldSucceed = ({ isLastWork, state }: Step): boolean => isLastWork && !state.hasFailed;

function needsOutputOf(action: NodeRecord, node: NodeRecord): boolean {
  const isWritten = (slot: number) =>
    action.bindings.some((each) => each.slot === slot && each.port.direction === "output");
  return (
    node.required.some(({ slot }) => slot >= 0 && isWritten(slot)) ||
    node.children.some((child) => needsOutputOf(action, child))
  );
}

/** It comes after the cleanups within the step, and before those of the Saga and of all around it. */
function oweUndoing({ tree, node, saga }: Step): void {
  const undoing = saga.node.children[node.branch + 1];
  const { cleanups } = windDownsOf(tree);
  if (cleanups.some((each) => each.tree === tree && each.node === undoing)) return;
  const above = routeTo(tree, saga.node);
  const before = cleanups.find((each) => above.includes(each.node.parent as NodeRecord));
  oweCleanup(tree, undoing, before);
}

/**
 * For `onHalted` to return, if the work may succeed although it is told to stop. `ending` gives nothing if it did stop.
 * Otherwise the Saga whose step it would have finished undoes it.
 */
export async function finishAfterHalt(
  context: Pick<ActionContext, "signal">,
  ending: PromiseLike<LateSuccess | undefined>,
): Promise<LateOutcome> {
  const { engine, node } = context as Activation;
  const { steps, endsTree } = stepsAbove(context as Activation);
  let late = await ending;
  const last = steps.at(-1);
  const isUndone = steps.every((step) => needsUndoing(step) && (hasUndoing(step) || wouldSucceed(step)));
  const undoing = last?.tree === engine && isUndone && last.saga.node.children[last.node.branch + 1];
  if (late?.findOut && undoing && needsOutputOf(node, undoing)) late = await late.findOut();
  if (late === undefined) return "stopped";
  if (steps.length > 0 && engine.records[node.index] !== node) {
    const message = `${node.path} may have taken effect after its halt, and a swap has since replaced its Saga.`;
    engine.report({ kind: "node", node, message });
    return "kept";
  }
  for (const step of steps) {
    if (!needsUndoing(step)) return "kept";
    if (hasUndoing(step)) oweUndoing(step);
    // A Saga whose last step cannot be undone has succeeded with it.
    else if (!late.isUncertain && wouldSucceed(step)) forgetCleanups(step.tree, step.saga.node);
    else {
      const message = `${node.path} ${late.isUncertain ? "may have taken effect" : "took effect after its halt"}, and its Saga has no undoing for it.`;
      engine.report({ kind: "node", node, message });
      return "kept";
    }
    for (const { name, slot, port } of node.bindings) {
      if (slot >= 0 && port.direction !== "input" && Object.hasOwn(late.outputs ?? {}, name))
        engine.writeFromOutside(slot, late.outputs?.[name]);
    }
  }
  if (steps.some(hasUndoing)) return "undone";
  return endsTree && steps.length > 0 ? "finished" : "kept";
}
