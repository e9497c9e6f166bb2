import type { Blueprint } from "../../compile/blueprint.ts";
import { matchTrees } from "../../model/match/match.ts";
import { type Outline, type OutlineNode, outlineOf } from "../../observe/outline.ts";

/** One difference between the recorded tree and the replayed one. A uid is 0 in the tree that lacks the node. */
export interface Edit {
  readonly old: number;
  readonly now: number;
  readonly words: string;
}

/** BehaviorTree.CPP's logs leave these out, or they change nothing. */
const UNCOMPARED = /^_(autoremap|description|format)$/;

export const labelOf = ({ id, name }: OutlineNode): string => (name === id ? id : `${id} "${name}"`);

function placeOf({ source }: OutlineNode): string {
  return source === undefined ? "" : ` (${source.file ? `${source.file}:` : "line "}${source.line})`;
}

/** The nodes without the ports that only repeat their defaults, which BehaviorTree.CPP writes into its logs. */
function withoutDefaults({ nodes }: Outline, models: Outline["models"]): OutlineNode[] {
  const defaults = new Set(
    models.flatMap(({ id, ports }) => ports.map((port) => `${id} ${port.name}=${port.default}`)),
  );
  return nodes.map((node) => {
    const counts = ([name, text]: readonly string[]) =>
      text !== "" && !UNCOMPARED.test(name) && !defaults.has(`${node.id} ${name}=${text}`);
    return { ...node, attributes: node.attributes.filter(counts) };
  });
}

/** A `.jsonl` names its nodes, and says nothing else of them. */
export const isBare = ({ nodes, models }: Outline): boolean =>
  models.length === 0 && nodes.every(({ attributes, source }) => attributes.length === 0 && source === undefined);

/** A bare outline, with the ports and scripts that its nodes have in `tree`. */
export function completeOutline(bare: Outline, tree: Outline): Outline {
  const stripped = tree.nodes.map((node) => ({ ...node, category: undefined, attributes: [] }));
  const { newOf } = matchTrees(bare.nodes, stripped);
  const isSeen = ({ id }: OutlineNode) => tree.nodes.some((node) => node.id === id);
  const fits = (node: OutlineNode, index: number) => node.name === tree.nodes[index]?.name || !isSeen(node);
  if (bare.nodes.every(fits)) return tree;
  const nodes = bare.nodes.map((node) => {
    const { uid, parent, id, name } = node;
    const other = tree.nodes[(newOf(uid) ?? 0) - 1];
    return other?.id === id ? { ...other, uid, parent, name } : node;
  });
  return { ...tree, nodes };
}

/** Which node of the replayed tree is which of the recorded one, and what was edited. */
export class Counterparts {
  readonly recorded: Outline;
  readonly replayed: Outline;
  /** By uid; 0 for none. */
  readonly oldOf: number[];
  readonly newOf: number[];
  readonly edits: Edit[] = [];
  /** By new uid: the attributes that differ. */
  private readonly changed = new Map<number, string[]>();

  constructor(recorded: Outline, blueprint: Blueprint<never>, isOwn: boolean) {
    this.recorded = recorded;
    this.replayed = outlineOf(blueprint);
    this.oldOf = [0, ...this.replayed.nodes.map(({ uid }) => (isOwn ? uid : 0))];
    this.newOf = [0, ...recorded.nodes.map(({ uid }) => (isOwn ? uid : 0))];
    if (isOwn) return;
    const models = [...recorded.models, ...this.replayed.models];
    const [olds, nows] = [withoutDefaults(recorded, models), withoutDefaults(this.replayed, models)];
    const matching = matchTrees(olds, nows);
    for (const now of nows) {
      const old = olds[(matching.oldOf(now.uid) ?? 0) - 1];
      const isLeaf = nows[now.uid]?.parent !== now.uid;
      if (old === undefined || (old.id !== now.id && (isLeaf || olds[old.uid]?.parent !== old.uid))) continue;
      this.join(old.uid, now.uid);
    }
    for (const now of nows) this.compare(olds[this.oldOf[now.uid] - 1], now, nows);
    for (const old of olds) {
      if (this.newOf[old.uid] === 0 && (old.parent === 0 || this.newOf[old.parent] !== 0))
        this.edits.push({ old: old.uid, now: 0, words: `${labelOf(old)} was removed` });
    }
  }

  /** Either may be 0, which leaves the other alone in its tree. */
  join(old: number, now: number): void {
    if (now > 0) this.oldOf[now] = old;
    if (old > 0) this.newOf[old] = now;
  }

  /** Whether a node is new or of another type, or has another text in an attribute that `matters`. */
  isEdited(uid: number, matters: (attribute: string) => boolean = () => true): boolean {
    const old = this.oldOf[uid];
    if (old === 0 || this.recorded.nodes[old - 1].id !== this.replayed.nodes[uid - 1].id) return true;
    return this.changed.get(uid)?.some(matters) === true;
  }

  private compare(old: OutlineNode | undefined, now: OutlineNode, nows: readonly OutlineNode[]): void {
    const note = (words: string) =>
      this.edits.push({ old: old?.uid ?? 0, now: now.uid, words: `${labelOf(now)} ${words}${placeOf(now)}` });
    if (old === undefined) {
      if (now.parent === 0 || this.oldOf[now.parent] !== 0) note("is new");
      return;
    }
    const [before, after] = [new Map(old.attributes), new Map(now.attributes)];
    const names = [...new Set([...before.keys(), ...after.keys()])].filter((key) => before.get(key) !== after.get(key));
    const describe = (name: string): string => {
      if (!after.has(name)) return `no longer has ${name}="${before.get(name)}"`;
      return `has ${name}="${after.get(name)}"${before.has(name) ? ` in place of "${before.get(name)}"` : ""}`;
    };
    this.changed.set(now.uid, names);
    if (old.id !== now.id) note(`takes the place of ${labelOf(old)}`);
    else if (names.length > 0) note(names.map(describe).join(", and "));
    else if (this.hasMoved(old, now, nows)) note("has moved");
  }

  private hasMoved(old: OutlineNode, now: OutlineNode, nows: readonly OutlineNode[]): boolean {
    const oldParent = this.oldOf[now.parent];
    if (oldParent !== old.parent) return oldParent !== 0 && this.newOf[old.parent] !== 0;
    let before = now.uid - 1;
    while (before > now.parent && nows[before - 1].parent !== now.parent) before = nows[before - 1].parent;
    return before > now.parent && this.oldOf[before] > old.uid;
  }
}
