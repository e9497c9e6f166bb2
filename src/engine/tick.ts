import { outcomeCode } from "../define/answers.ts";
import { type Code, codeOf, FAILURE, IDLE, RUNNING, SKIPPED, SUCCESS } from "../model/status.ts";
import { finishAction, startAction, takeSettlement } from "./action.ts";
import type { Activation } from "./activation.ts";
import type { BaseContext } from "./base-context.ts";
import { type Frame, frameOf } from "./frame.ts";
import { awaitData, dropGiven, hold, takeGiven } from "./hold.ts";
import { intercept } from "./intercept.ts";
import {
  ACTION,
  ALWAYS,
  CONDITION,
  LOOP,
  type NodeRecord,
  POLICY,
  QUORUM,
  SERIES,
  SYNC_ACTION,
} from "./node-record.ts";
import type { ParentFrame } from "./parent-frame.ts";
import { haltNode } from "./stopping/halt.ts";
import { BY_RESULT, BY_WHILE, haltCode } from "./stopping/halt-cause.ts";
import { displace, HALT_ALL } from "./stopping/preemption.ts";
import {
  ASKING,
  FROZEN,
  HOLDING,
  JOURNALED,
  NOTED,
  PROBED,
  PROMPT,
  STOPPING,
  type TreeState,
  WALKING,
} from "./tree-state.ts";
import { giveVerdict, INDEX_SHIFT, setVerdict, verdictStatus } from "./verdict.ts";
import {
  HAS_TURN,
  hasOnlySkipped,
  markRunning,
  noteSkips,
  PLACE_SHIFT,
  REACHED,
  runningBranch,
  SKIPPING,
  STATUS_BITS,
  statusOf,
} from "./word.ts";

/** In place of a form: a pre-condition or an interceptor has answered for the node. */
const ANSWERED = -1;

/**
 * Ticks `root` and all below it.
 *
 * The walk goes down until a node answers, and then up until a parent has another child to tick. It goes straight to
 * the deepest node that has something to do, so a tick costs what happens in it, however deep the tree is. Most of a
 * program's time in the engine is spent here, where a call would cost as much as a node. So only rare work is called,
 * and `| 0` tells the compiler that it gives an integer.
 */
export const tickNode = (tree: TreeState, root: NodeRecord): Code => {
  const { words, frames, env } = tree;
  const rootIndex = root.index;
  const place = words[root.slot] >> PLACE_SHIFT;
  // A copy, which is taken again after each call that may change it.
  let { mode } = tree;
  let node =
    place !== 0 && root.passes === true && ((mode & WALKING) | root.preconditions) === 0 ? tree.records[place] : root;
  if ((mode & FROZEN) !== 0) node = firstInFrozenWalk(tree, root, node);
  down: for (;;) {
    let status = IDLE;
    let { form } = node;
    if (((mode & ASKING) | node.preconditions) !== 0 && isAsked(tree, node)) {
      status = runBefore(tree, node) | 0;
      mode = tree.mode;
      if (status !== IDLE) form = ANSWERED;
    }
    if (form === ACTION) {
      const { index } = node;
      const activation = frames[node.activationSlot] as Activation | undefined;
      tree.current = index;
      if (activation === undefined) status = startAction(tree, node) | 0;
      else if (activation.settlement !== undefined) status = takeSettlement(tree, node, activation) | 0;
      else {
        const { tick } = activation.origin;
        const answer = (mode & PROMPT) === 0 ? tick(activation, env) : tree.call(tick, activation);
        tree.verdict = (index << INDEX_SHIFT) | RUNNING;
        status = answer === "RUNNING" ? RUNNING : finishAction(tree, node, activation, answer) | 0;
      }
      mode = tree.mode;
    } else if (form > ACTION) {
      const { slot, firstChild } = node;
      const word = words[slot];
      if (word >= 1 << PLACE_SHIFT && node.passes === true && (mode & WALKING) === 0) {
        node = tree.records[word >> PLACE_SHIFT];
      } else if (form !== SERIES) {
        const frame = frameOf(tree, node) as ParentFrame;
        // A call for each form, so that each has one target.
        status = ~(form === LOOP ? frame.enter(word) : form === QUORUM ? frame.enter(word) : frame.enter(word));
        mode = tree.mode;
        if (status < 0) node = node.children[~status];
      } else if ((word & STATUS_BITS) === RUNNING) {
        node = node.passes === true ? node.children[runningBranch(tree, node)] : firstChild;
      } else {
        if (node.stopOf === undefined && (mode & JOURNALED) === 0) words[slot] = RUNNING;
        else markRunning(tree, node);
        node = firstChild;
      }
      if (status <= IDLE) continue;
    } else if (form !== ANSWERED) {
      for (; ; node = node.nextLeaf) {
        const { tick, index } = node;
        let context: BaseContext | undefined = node.context;
        tree.current = index;
        if (context === undefined) {
          context = frames[node.frameSlot];
          if (context === undefined || (context as Frame).checkedAt !== tree.blankings) {
            context = prepare(tree, node);
            mode = tree.mode;
            status = verdictStatus(tree.verdict);
            if (context === undefined) break;
          }
        }
        const answer = (mode & JOURNALED) === 0 ? tick(context, env) : callInstant(tree, node, context);
        mode = tree.mode;
        if (answer === true) status = SUCCESS;
        else if (answer === undefined) status = node.form === SYNC_ACTION ? SUCCESS : IDLE;
        else if (answer === false) status = FAILURE;
        else status = answer === "SUCCESS" ? SUCCESS : answer === "FAILURE" ? FAILURE : IDLE;
        tree.verdict = (index << INDEX_SHIFT) | status;
        if (status === node.flowsOn && (mode & (ASKING | STOPPING | NOTED | JOURNALED)) === 0) continue;
        if (status === IDLE || (mode & NOTED) !== 0) {
          status = takeOtherAnswer(tree, node, answer) | 0;
          mode = tree.mode;
        }
        break;
      }
    }

    for (;;) {
      if (((mode & (PROBED | STOPPING)) | node.postconditions) !== 0) {
        status = runAfter(tree, node, status) | 0;
        mode = tree.mode;
      }
      let child = node;
      if (status !== RUNNING) {
        const { resultBits } = node;
        const next =
          status === SUCCESS ? node.afterSuccess : status === FAILURE ? node.afterFailure : afterSkip(tree, node);
        if (resultBits >= 0) words[node.slot] = status & resultBits;
        if ((mode & JOURNALED) !== 0) tree.journal?.result(node, status);
        // A halt may walk one child of a series alone.
        if (next !== undefined && node !== root) {
          node = next;
          continue down;
        }
      } else if ((mode & PROBED) === 0) child = node.outermost;
      if (child.index <= rootIndex) return status;
      if (status === RUNNING && child.beside !== undefined && (words[child.slot + 1] & STATUS_BITS) === RUNNING) {
        node = child.beside;
        continue down;
      }

      node = child.parent as NodeRecord;
      const { branch } = child;
      if (node.form !== SERIES) {
        const frame = frames[node.frameSlot] as ParentFrame;
        status = ~(node.form === LOOP
          ? frame.take(branch, status)
          : node.form === QUORUM
            ? frame.take(branch, status)
            : frame.take(branch, status));
        mode = tree.mode;
        if (status > IDLE) continue;
        node = node.children[~status];
        continue down;
      }
      if (status !== RUNNING) {
        status = (child.endings >> (status * 3)) & 7;
        if ((mode & JOURNALED) !== 0 || (node.passes === false && words[node.slot] >> PLACE_SHIFT > branch)) {
          resetOthers(tree, node, branch, branch + 1);
          mode = tree.mode;
        }
        if (status === IDLE) status = endWithSkip(tree, node) | 0;
      } else if (node.passes === false) {
        const word = RUNNING | HAS_TURN | (branch << PLACE_SHIFT);
        if (words[node.slot] !== word || (mode & JOURNALED) !== 0) {
          takeTurn(tree, node, branch, word);
          mode = tree.mode;
        }
      }
    }
  }
};

const callInstant = (tree: TreeState, node: NodeRecord, context: BaseContext): unknown => {
  if (node.form === SYNC_ACTION) tree.journal?.change(node, RUNNING);
  return tree.call(node.tick, context);
};

/** Makes an instant node ready for its call, and gives its context; or nothing, if the verdict answers for it. */
function prepare(tree: TreeState, node: NodeRecord): Frame | undefined {
  const frame = frameOf(tree, node);
  if (node.form === CONDITION) frame.requireInputs();
  const missing = node.form === CONDITION ? undefined : frame.missingInput();
  if (missing !== undefined) return void giveVerdict(tree, node, FAILURE, missing);
  const { waitsFor } = node.behavior;
  // Unless there is more to do for each call, this holds until some entry is unset.
  if (node.makeState === undefined && !node.preempts && waitsFor === undefined) frame.checkedAt = tree.blankings;
  frame.state = node.makeState?.();
  const lack = waitsFor && tree.call(waitsFor, frame);
  if (lack !== undefined) {
    if ((tree.mode & NOTED) !== 0) tree.releaseInstant(node);
    return void awaitData(tree, node, String(lack));
  }
  tree.stopIfAsked();
  if (node.form === SYNC_ACTION && node.preempts) displace(tree, node, HALT_ALL);
  if (node.form === SYNC_ACTION && node.guards?._onHalted) {
    frame.checkedAt = -1;
    tree.words[node.slot] = RUNNING;
  }
  return frame;
}

function takeOtherAnswer(tree: TreeState, node: NodeRecord, answer: unknown): Code {
  const reason = (tree.mode & NOTED) === 0 ? undefined : tree.releaseInstant(node);
  return giveVerdict(tree, node, outcomeCode(node, answer, reason), reason);
}

/** Of the pre-conditions, only `_while` is tested while a node runs. */
const isAsked = (tree: TreeState, node: NodeRecord): boolean =>
  node.preconditions === ALWAYS || (tree.mode & ASKING) !== 0 || statusOf(tree, node) !== RUNNING;

/** Gives the status that takes the place of the node's tick, or IDLE. The order is BehaviorTree.CPP's. */
const runBefore = (tree: TreeState, node: NodeRecord): Code => {
  const { guards } = node;
  tree.current = node.index;
  if ((tree.mode & FROZEN) !== 0) return freeze(tree, node);
  if ((tree.mode & HOLDING) !== 0) {
    const given = takeGiven(tree, node);
    if (given !== IDLE) return given;
  }
  if (guards !== undefined) {
    const { _failureIf, _successIf, _skipIf, _while } = guards;
    const isRunning = statusOf(tree, node) === RUNNING;
    if (!isRunning) {
      if (_failureIf !== undefined && _failureIf(tree) === true)
        return giveVerdict(tree, node, FAILURE, "its _failureIf is true");
      if (_successIf !== undefined && _successIf(tree) === true) return setVerdict(tree, node, SUCCESS);
      if (_skipIf !== undefined && _skipIf(tree) === true) return SKIPPED;
    }
    if (_while !== undefined && _while(tree) === false) {
      if (isRunning) haltNode(tree, node, haltCode(BY_WHILE, node));
      return SKIPPED;
    }
  }
  return (tree.mode & PROBED) === 0 ? IDLE : intercept(tree, node, IDLE);
};

/** The walk that finishes settled work begins at that action. */
function firstInFrozenWalk({ services: { finishing } }: TreeState, root: NodeRecord, usual: NodeRecord): NodeRecord {
  return finishing?.root === root ? finishing.action : usual;
}

/** In a frozen walk, only the action whose work has settled is ticked. */
function freeze(tree: TreeState, node: NodeRecord): Code {
  const { services } = tree;
  if (statusOf(tree, node) !== RUNNING) return hold(tree, node);
  return services.finishing?.action === node ? IDLE : setVerdict(tree, node, RUNNING);
}

function runAfter(tree: TreeState, node: NodeRecord, status: Code): Code {
  const { guards } = node;
  const hasResult = status === SUCCESS || status === FAILURE;
  if (guards !== undefined && hasResult && ((tree.mode & HOLDING) === 0 || !dropGiven(tree, node))) {
    // The node has finished even if a script throws, so the throw waits until that is recorded.
    const script = status === SUCCESS ? guards._onSuccess : guards._onFailure;
    if (script !== undefined) tree.attempt(node, script, tree, undefined);
    if (guards._post !== undefined) tree.attempt(node, guards._post, tree, undefined);
  }
  const isSeen = (tree.mode & PROBED) !== 0 && (status !== RUNNING || (tree.mode & FROZEN) === 0);
  const result = isSeen ? intercept(tree, node, status) : status;
  if ((tree.mode & STOPPING) === 0) return result;
  if (result !== RUNNING) {
    // A leaf that called `halt()` and then finished has done its work, which its parent may have to remember.
    if (node.parent?.form === POLICY && node.children.length === 0 && !tree.services.fault) return result;
    tree.words[node.slot] = result & Math.max(node.resultBits, 0);
    tree.journal?.result(node, result);
  }
  return tree.stopIfAsked() as never;
}

function afterSkip(tree: TreeState, { parent, branch, afterSkip: next }: NodeRecord): NodeRecord | undefined {
  if (parent?.form === SERIES && hasOnlySkipped(tree, parent, branch)) noteSkips(tree, parent, branch + 1);
  return next;
}

/** The result of a series whose last child was skipped. */
function endWithSkip(tree: TreeState, series: NodeRecord): Code {
  if (hasOnlySkipped(tree, series, series.children.length)) return SKIPPED;
  const status = codeOf(series.behavior.proceedOn);
  return verdictStatus(tree.verdict) === status ? status : setVerdict(tree, series, status);
}

/** Resets the first `count` children of a series, and halts a later one than that at `branch` which still runs. */
const resetOthers = (tree: TreeState, series: NodeRecord, branch: number, count: number): void => {
  if (tree.journal !== undefined) tree.journal.resetFirst(series, count);
  const previous = series.reactive === true ? tree.words[series.slot] >> PLACE_SHIFT : 0;
  if (previous > branch && tree.words[series.firstChildSlot + previous] !== IDLE) {
    haltNode(tree, series.children[previous], haltCode(BY_RESULT, series));
  }
};

/** The child at `branch` runs, which gives the reactive series this `word`. A turn begins if another child ran before, or none. */
const takeTurn = (tree: TreeState, series: NodeRecord, branch: number, word: number): void => {
  const { words } = tree;
  if (tree.journal !== undefined || words[series.slot] >> PLACE_SHIFT > branch)
    resetOthers(tree, series, branch, branch);
  if (series.stampSlot >= 0 && (words[series.slot] & ~(SKIPPING | REACHED)) !== word)
    words[series.stampSlot] = tree.ticks;
  words[series.slot] = word;
};
