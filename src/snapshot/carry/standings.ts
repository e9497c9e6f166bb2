import type { NodeProgress } from "../../engine/progress.ts";
import { countLeading } from "../../model/collections.ts";
import type { Result } from "../../model/status.ts";
import type { OutlineNode } from "../outline.ts";
import { isBlank } from "../shape.ts";
import { isStep, isWithin, type Pairs } from "./pairs.ts";

// Where a step stands in the present round. One that is asked anew on each tick has none of these.
/** It has run, or may have. */
export const SPENT = 1;
/** It has yet to run, or to finish. */
export const PENDING = 2;
/** Only the state or memory of a parent knows. */
export const KEPT = 4;

const SKIPPING = /^_(skipIf|while|successIf|failureIf)$/;

export const hasPolicy = ({ form }: OutlineNode): boolean =>
  form === "decorator" || form === "control" || form === "cleaner" || form === "catcher";

/** The result on which a series goes on to its next child. */
export const proceedsOn = ({ form }: OutlineNode): Result | undefined =>
  form === "sequence" ? "SUCCESS" : form === "fallback" ? "FAILURE" : undefined;

/** What each node of the old tree had done, and from that, what the nodes of the new one hold. */
export class Standings {
  /** Of an old node, its own; of a new one, those of all the steps in it. */
  readonly marks = new Map<OutlineNode, number>();
  /** Of the nodes that have surely finished. */
  readonly results = new Map<OutlineNode, Result | undefined>();
  /** For an old node that is KEPT: the child of that parent which it is in. */
  private readonly keptIn = new Map<OutlineNode, OutlineNode>();
  /** For an old parent that runs while no child does: the index after the last that has a result. */
  private readonly reached = new Map<OutlineNode, number>();
  private readonly heirs = new Map<OutlineNode | undefined, OutlineNode | undefined>();
  private readonly origins = new Map<OutlineNode, OutlineNode | undefined>();
  /** For a new parent: its children that have an origin, each with the highest old index up to there. */
  private readonly milestones = new Map<OutlineNode, { index: number; furthest: number }[]>();
  private readonly pairs: Pairs;
  private readonly stored: ReadonlyMap<OutlineNode | undefined, NodeProgress>;

  constructor(pairs: Pairs, stored: ReadonlyMap<OutlineNode | undefined, NodeProgress>) {
    this.pairs = pairs;
    this.stored = stored;
    for (const node of pairs.old.nodes) {
      if (stored.get(node)?.branch === node.children.length) {
        this.reached.set(node, node.children.findLastIndex((child) => stored.get(child)?.status) + 1);
      }
      const standing = this.read(node);
      this.set(node, standing);
      if (standing === KEPT) this.keptIn.set(node, this.keptIn.get(node.above as OutlineNode) ?? node);
    }
  }

  set(node: OutlineNode, standing: number | Result): void {
    this.marks.set(node, typeof standing === "string" ? SPENT : standing);
    this.results.set(node, typeof standing === "string" ? standing : undefined);
  }

  has(node: OutlineNode, marks: number): boolean {
    return ((this.marks.get(node) ?? 0) & marks) !== 0;
  }

  private read(node: OutlineNode): number | Result {
    const { stored, pairs } = this;
    const { above, branch: index } = node;
    const { status, given, cleanup } = stored.get(node) ?? {};
    if (status === "RUNNING" || cleanup !== undefined || above === undefined) return PENDING;
    if (given && stored.get(pairs.old.nodes[given.within - 1])?.status === "RUNNING") return given.status;
    const parent = stored.get(above);
    const { form } = above;
    const maySkip = node.attributes.some(([name, text]) => SKIPPING.test(name) || text === "SKIPPED");
    const ended = (result: Result | undefined) => (maySkip ? SPENT : (result ?? SPENT));
    if (parent?.status !== "RUNNING" || parent.work === "held") {
      const result = this.results.get(above);
      if (this.has(above, SPENT)) return ended(form === "subtree" || result === proceedsOn(above) ? result : undefined);
      return this.has(above, PENDING) && !isBlank(parent?.memory) ? KEPT : (this.marks.get(above) as number);
    }
    if (status === "SUCCESS" || status === "FAILURE") return status;
    const { state, memory } = parent;
    const branch = this.reached.get(above) ?? parent.branch ?? 0;
    if (index >= branch || form === "quorum" || form === "loop" || form === "decorator") return PENDING;
    if (hasPolicy(above)) return (state ?? memory) === undefined ? PENDING : KEPT;
    if (form !== "branch") return form === "reactive" ? 0 : ended(proceedsOn(above));
    const next = pairs.records[(pairs.partners.get(above)?.uid ?? 0) - 1]?.behavior.next;
    const first = (["SUCCESS", "FAILURE"] as const).find((each) => next?.(0, each, above.children.length) === branch);
    return index === 0 ? ended(first) : first ? 0 : SPENT;
  }

  /** For a node of the new tree: the child of its parent's partner that it comes from. */
  originOf(child: OutlineNode): OutlineNode | undefined {
    const { pairs, origins, stored } = this;
    const parent = pairs.partners.get(child.above as OutlineNode);
    if (parent === undefined || origins.has(child)) return origins.get(child);
    const inside = pairs.across(pairs.now, child).filter((node) => node !== parent && isWithin(node, parent));
    const running = inside.findLast((node) => stored.get(node)?.status === "RUNNING");
    let origin: OutlineNode | undefined = running ?? inside.find((node) => !pairs.doubtful.has(node)) ?? inside[0];
    while (origin !== undefined && origin.above !== parent) origin = origin.above;
    origins.set(child, origin);
    return origin;
  }

  /** For an old child: the first child of its parent's partner that comes from it. */
  heirOf(old: OutlineNode): OutlineNode | undefined {
    const { heirs, pairs } = this;
    if (!heirs.has(old)) {
      for (const sibling of old.above?.children ?? []) heirs.set(sibling, undefined);
      const children = pairs.partners.get(old.above as OutlineNode)?.children ?? [];
      for (const child of children.toReversed()) heirs.set(this.originOf(child), child);
    }
    return heirs.get(old);
  }

  /**
   * The child of a new parent that follows those which its partner had passed, when it had come to `oldIndex`. Only the
   * children before `limit` count.
   */
  placeIn(parent: OutlineNode, oldIndex: number, limit = Infinity): number {
    let milestones = this.milestones.get(parent);
    if (milestones === undefined) {
      let furthest = 0;
      milestones = parent.children.flatMap((child) => {
        const was = this.originOf(child)?.branch;
        furthest = Math.max(furthest, was ?? 0);
        return was === undefined ? [] : [{ index: child.branch, furthest }];
      });
      this.milestones.set(parent, milestones);
    }
    const passed = countLeading(milestones, ({ index, furthest }) => furthest < oldIndex && index < limit);
    return passed === 0 ? 0 : milestones[passed - 1].index + 1;
  }

  /** Whether the parent that knows of a KEPT step still has it in the same child. */
  private staysKept(old: OutlineNode, node: OutlineNode): boolean {
    const child = this.keptIn.get(old) as OutlineNode;
    const keeper = this.pairs.partners.get(child.above as OutlineNode);
    let top: OutlineNode | undefined = node;
    while (top !== undefined && top.above !== keeper) top = top.above;
    return keeper !== undefined && top !== undefined && this.originOf(top) === child;
  }

  /** Works out the new tree's marks and results. */
  project(): void {
    const { pairs, marks, results } = this;
    for (const node of pairs.now.nodes.toReversed()) {
      const old = pairs.likes.get(node);
      const isSure = pairs.partners.has(node) && !pairs.doubtful.has(node);
      // A cleanup that is owed runs apart from its parent.
      const isApart = (child: OutlineNode) =>
        node.form === "cleaner" && this.stored.get(this.originOf(child))?.cleanup !== undefined;
      let mark = node.children.reduce((all, child) => (isApart(child) ? all : all | (marks.get(child) as number)), 0);
      if (isStep(node)) {
        mark = (old && marks.get(old)) ?? 0;
        if (old && mark === KEPT && !this.staysKept(old, node)) mark = SPENT | PENDING;
      }
      marks.set(node, mark);
      let result = old && isSure ? results.get(old) : undefined;
      const { kind, behavior } = pairs.records[node.uid - 1];
      if (kind === "decorator" && result === undefined) {
        // A wrapper has finished with what it wraps.
        const inner = results.get(node.children[0]);
        result = inner && (behavior.results?.[inner as "SUCCESS"] ?? inner);
      }
      const proceedOn = proceedsOn(node);
      if (proceedOn && node.children.every((child) => results.get(child) === proceedOn)) result ??= proceedOn;
      results.set(node, (mark & PENDING) === 0 ? result : undefined);
    }
  }
}
