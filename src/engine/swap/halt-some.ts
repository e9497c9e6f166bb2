import { IDLE } from "../../model/status.ts";
import { interrupt } from "../lifecycle.ts";
import type { NodeRecord } from "../node-record.ts";
import { resetNode } from "../stopping/halt.ts";
import { BY_SWAP, haltCode } from "../stopping/halt-cause.ts";
import { HOLDING, STOPPING, type TreeState } from "../tree-state.ts";

/**
 * Makes `nodes` IDLE, children first, and leaves all others as they are, even those below them. Says whether that is all
 * that has happened: a callback may halt the whole tree.
 */
export function haltSome(tree: TreeState, nodes: ReadonlySet<NodeRecord>): boolean {
  const { words, ticks, ending } = tree;
  const spared = [...nodes].flatMap(({ children }) => children.filter((child) => !nodes.has(child)));
  const { held } = tree.services;
  let wasStopped = false;

  function visit(node: NodeRecord): void {
    for (const child of node.children) visit(child);
    if (nodes.has(node) && !nodes.has(node.parent as NodeRecord)) resetNode(tree, node, haltCode(BY_SWAP, node));
  }
  /** A halt passes by a child that looks IDLE. Returns the function that undoes this. */
  function hide(node: NodeRecord): () => void {
    const shown = tree.journal?.shown ?? [];
    const [word, status, wasHeld] = [words[node.slot], shown[node.index], held.delete(node)];
    words[node.slot] = shown[node.index] = IDLE;
    return () => {
      [words[node.slot], shown[node.index]] = [word, status];
      if (!wasHeld) return;
      held.add(node);
      tree.mode |= HOLDING;
    };
  }

  tree.tape?.act("haltSome", undefined, ...[...nodes].map(({ uid }) => uid));
  interrupt(tree, 0, () => {
    const reveals = spared.map(hide);
    visit(tree.root);
    for (const reveal of reveals) reveal();
    tree.journal?.drain();
    wasStopped = (tree.mode & STOPPING) !== 0;
  });
  return !wasStopped && tree.ticks === ticks && tree.ending === ending;
}
