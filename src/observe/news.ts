import type { TreeNode } from "../define/tree-node.ts";
import type { Transition } from "../run/observers.ts";
import type { Tree } from "../run/tree.ts";

/** What a node last answered within one tick. */
interface Answer {
  readonly outcome: string;
  readonly tick: number;
}

/**
 * Tells `listener` only the transitions that are news. Left out are resets, the start of a node that ends in the same
 * tick, and such a node's result if it gave the same one in the tick before, as reactive conditions and heartbeats do.
 * A start is only known to last once the tick is over, so a tick's news comes at its end, in order.
 */
export function watchNews(tree: Tree, listener: (transition: Transition) => void): () => void {
  const answers = new Map<TreeNode, Answer>();
  /** The index in `pending` of each start that has had no end yet. */
  const starts = new Map<TreeNode, number>();
  const pending: (Transition | undefined)[] = [];
  let lastEnded = tree.ticks;

  function isRepeat({ node, to, reason, tick }: Transition): boolean {
    const last = answers.get(node);
    const outcome = reason === undefined ? to : `${to}${reason}`;
    answers.set(node, { outcome, tick });
    return last?.outcome === outcome && last.tick === tick - 1;
  }

  function hear(transition: Transition): void {
    const { node, from, to } = transition;
    const start = starts.get(node);
    starts.delete(node);
    if (to === "RUNNING") starts.set(node, pending.push(transition) - 1);
    else if (to === "IDLE") {
      if (from === "RUNNING") pending.push(transition);
    } else {
      if (start !== undefined) pending[start] = undefined;
      const hasLasted = from === "RUNNING" && start === undefined;
      if (hasLasted || !isRepeat(transition)) pending.push(transition);
    }
    // A halt or a pause between ticks has no end of a tick to wait for.
    if (transition.tick === lastEnded) flush();
  }

  function flush(): void {
    starts.clear();
    for (const transition of pending.splice(0)) if (transition !== undefined) listener(transition);
  }

  return tree.observe(hear, {
    onTick(tick) {
      lastEnded = tick;
      flush();
    },
    onSwap({ partnerOf }) {
      const olds = [...answers];
      answers.clear();
      for (const [node, answer] of olds) answers.set(partnerOf(node) ?? node, answer);
      for (const [node] of olds) answers.delete(node);
    },
  });
}

const VERBS = { RUNNING: "starts", SUCCESS: "succeeds", FAILURE: "fails", SKIPPED: "is skipped", IDLE: "is halted" };

/** What a leaf's transition says, unless it is a reset or the start of a node that answers at once. */
export function verbOf({ node, to, halt }: Transition): string | undefined {
  const isNews = to === "IDLE" ? halt !== undefined : to !== "RUNNING" || node.kind === "action";
  if (node.children.length > 0 || !isNews) return undefined;
  return halt?.kind === "error" && halt.node === node ? "throws" : VERBS[to];
}
