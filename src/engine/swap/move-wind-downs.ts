import type { Activation } from "../activation.ts";
import type { NodeRecord } from "../node-record.ts";
import type { Route } from "../stopping/ledger.ts";
import { type Cleanup, ownerOf, routeTo, type WindDown, type WindDowns } from "../stopping/wind-down.ts";
import type { TreeState } from "../tree-state.ts";
import { branchAt, type Passage } from "./passage.ts";

/** The old nodes whose cleanups cannot go on in the new tree. All that winds down below them stays in the former one. */
export function findRetired({ tree, cleanups }: WindDowns, { partnerOf, isSame }: Passage): Set<NodeRecord> {
  const fits = (old: NodeRecord): boolean => {
    const partner = partnerOf(old);
    const isInPlace = partner?.parent !== undefined && partner.parent === partnerOf(old.parent as NodeRecord);
    return isInPlace && isSame(old) && partner.children.length === old.children.length;
  };
  const misfits = cleanups.filter(({ tree: owner, node }) => {
    const parent = node.parent as NodeRecord;
    return (
      owner === tree &&
      !(isSame(parent) && branchAt(node).every((each) => fits(each) && (each === node || isInOrder(each))))
    );
  });
  function isInOrder(old: NodeRecord): boolean {
    return partnerOf(old)?.branch === old.branch;
  }
  return new Set(misfits.map(({ node }) => node.parent as NodeRecord));
}

/** The partner of `old`, or else that of the nearest node above it which has one. */
function anchorOf(tree: TreeState, old: NodeRecord | undefined, passage: Passage): NodeRecord {
  return old === undefined ? tree.root : (passage.partnerOf(old) ?? anchorOf(tree, old.parent, passage));
}

/** The lowest node of the new tree that has the places of all the `retired` in it. */
export function commonAnchor(tree: TreeState, retired: ReadonlySet<NodeRecord>, passage: Passage): NodeRecord {
  const [first, ...others] = [...retired].map((node) => routeTo(tree, anchorOf(tree, node, passage)));
  return first.findLast((node, at) => others.every((route) => route[at] === node)) as NodeRecord;
}

/** The action of `tree` that has run `guest`, itself or through others. */
function hostIn(tree: TreeState, guest: TreeState): Activation {
  return guest.host.engine === tree ? guest.host : hostIn(tree, guest.host.engine);
}

/** Files all that winds down under the nodes of the new program. `hosts` are those of `hostsOf`. */
export function moveWindDowns(
  windDowns: WindDowns,
  former: TreeState,
  retired: ReadonlySet<NodeRecord>,
  hosts: ReadonlyMap<Cleanup, Activation>,
  passage: Passage,
): void {
  const { tree, pending, overdue, leftovers, cleanups } = windDowns;
  const moved = new Set<WindDown>();
  // The order of those that are overdue decides which of them a failure names.
  overdue.within([], (each) => !moved.add(each));
  for (const each of [...leftovers.values(), ...cleanups]) moved.add(each);
  for (const each of moved) {
    pending.delete(each.route, each);
    overdue.delete(each.route, each);
  }
  for (const each of moved) {
    const owner = ownerOf(each.route);
    const length = each.route.indexOf(owner) + 1;
    const stays = each.route.slice(0, length).some((node) => retired.has(node));
    const node = stays ? owner : anchorOf(tree, owner, passage);
    const route: Route = [...routeTo(stays ? former : tree, node), ...each.route.slice(length)];
    const host = hosts.get(each as Cleanup);
    if (host !== undefined) Object.assign(host, { engine: stays ? former : tree, node });
    else if (each.rank !== undefined) Object.assign(each, { tree: stays ? former : tree, node });
    each.route = route;
    if (!("isAwaited" in each) || each.isAwaited) pending.add(route, each);
    if (each.trouble !== undefined) overdue.add(route, each);
  }
  windDowns.takeStock();
}

/** For each cleanup in another tree: the action of this one that leads there. */
export function hostsOf({ tree, cleanups }: WindDowns): Map<Cleanup, Activation> {
  return new Map(cleanups.flatMap((each) => (each.tree === tree ? [] : [[each, hostIn(tree, each.tree)]])));
}
