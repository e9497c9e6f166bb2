import { keyOf } from "../../blackboard/scope.ts";
import type { Blueprint } from "../../compile/blueprint.ts";
import { matchTrees } from "../../model/match/match.ts";
import type { Breakpoint } from "../../observe/debugger.ts";
import type { Outline } from "../../observe/outline.ts";
import { canFollow, type StandIns } from "../../stand-ins/stand-ins.ts";
import type { LiveTree } from "../../viewer-link/live-tree.ts";
import type { Command } from "../../viewer-link/protocol.ts";

type Edit = Extract<Command, { type: "set" }>;

/** What was set on one version of a tree. */
interface Kept {
  readonly outline: Outline;
  readonly breakpoints: readonly Breakpoint[];
  readonly plans: readonly (readonly [uid: number, plan: string])[];
  readonly edits: readonly Edit[];
}

/** The path of each subtree's blackboard, with the `uid` of its SubTree node. */
function scopesOf({ nodes }: Outline): [scope: string, uid: number][] {
  return nodes
    .filter(({ parent }) => nodes[parent - 1]?.category === "SubTree")
    .map(({ scope, parent }) => [scope, parent]);
}

/** The breakpoints, plans and edited entries of a rehearsal. They follow their nodes from one version of a tree to the next. */
export class Adjustments {
  /** By the ID of the main tree, the latest last. */
  private readonly kept = new Map<string, Kept>();
  private readonly edits = new Map<string, Edit>();

  noteEdit(edit: Edit): void {
    const address = `${edit.scope}\0${keyOf(edit.key)}`;
    // Two keys may reach one entry, so they are written again in their order.
    this.edits.delete(address);
    this.edits.set(address, edit);
  }

  /** Takes them from a tree that is about to go. */
  keep({ id, nodes }: Blueprint, standIns: StandIns | undefined, live: LiveTree): void {
    const plans = nodes.flatMap((node) => {
      const plan = standIns?.has(node) ? standIns.planOf(node) : undefined;
      return plan === undefined ? [] : [[node.uid, plan] as const];
    });
    const { outline, debugger: controls } = live;
    this.kept.set(id, { outline, breakpoints: controls.breakpoints, plans, edits: [...this.edits.values()] });
    this.edits.clear();
  }

  /** Gives them to the next version of that tree. */
  restore(blueprint: Blueprint, standIns: StandIns | undefined, live: LiveTree): void {
    const { outline, breakpoints = [], plans = [], edits = [] } = this.take(blueprint) ?? {};
    if (outline === undefined || breakpoints.length + plans.length + edits.length === 0) return;
    const { newOf } = matchTrees(outline.nodes, live.outline.nodes);
    for (const point of breakpoints) {
      const uid = newOf(point.uid);
      if (uid !== undefined) live.obey({ type: "break", breakpoint: { ...point, uid } });
    }
    // A path from the command line may now lead to another node.
    for (const node of blueprint.nodes) if (standIns?.has(node)) standIns.setPlan(node.path, undefined);
    for (const [uid, plan] of plans) {
      const node = blueprint.nodes[(newOf(uid) ?? 0) - 1];
      if (node !== undefined && canFollow(node, plan)) standIns?.setPlan(node.path, plan);
    }
    const owners = new Map(scopesOf(outline));
    const scopes = new Map(scopesOf(live.outline).map(([scope, uid]) => [uid, scope]));
    for (const edit of edits) {
      const scope = edit.scope === "" ? "" : scopes.get(newOf(owners.get(edit.scope) ?? 0) ?? 0);
      if (scope === undefined) continue;
      live.obey({ ...edit, scope });
      this.noteEdit({ ...edit, scope });
    }
  }

  /** A tree with a new ID is the last one renamed, if that is gone. */
  private take({ id, description }: Blueprint): Kept | undefined {
    const last = [...this.kept.keys()].at(-1) ?? id;
    const key = this.kept.has(id) || description.trees.has(last) ? id : last;
    const kept = this.kept.get(key);
    this.kept.delete(key);
    return kept;
  }
}
