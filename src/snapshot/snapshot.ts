import { spell } from "../blackboard/keys.ts";
import { SnapshotError } from "../define/errors.ts";
import { refuseIfBusy } from "../engine/lifecycle.ts";
import { captureProgress, type Progress, restoreProgress } from "../engine/progress.ts";
import type { Program, TreeState } from "../engine/tree-state.ts";
import { copyAsJson, hashJson } from "./json.ts";

const FORMAT = "tickwood-snapshot";
const VERSION = 1;

/** A tree's progress and blackboards, as JSON. */
export interface Snapshot extends Progress {
  readonly format: typeof FORMAT;
  readonly version: number;
  /** The tree that it was taken of. */
  readonly tree: { readonly id: string; readonly nodes: number; readonly fingerprint: string };
  readonly checksum: string;
}

const identities = new WeakMap<Program, Snapshot["tree"]>();

/** Layout, comments and the order of attributes do not count, nor whether the tree came from code or a file. */
function identify(blueprint: Program): Snapshot["tree"] {
  const identity = identities.get(blueprint) ?? {
    id: blueprint.id,
    nodes: blueprint.records.length,
    fingerprint: hashJson(
      blueprint.records.map(({ id, kind, children, description, definition }) => {
        const { counterpart } = description;
        const attributes = (counterpart ?? description).attributes.map(({ name, value }) => {
          return `${name}=${spell(value, (given) => definition.ports[name]?.type.format(given) ?? String(given))}`;
        });
        return [counterpart?.id ?? id, kind, children.length, attributes.sort()];
      }),
    ),
  };
  identities.set(blueprint, identity);
  return { ...identity };
}

export function takeSnapshot(tree: TreeState): Snapshot {
  refuseIfBusy(tree, "snapshot");
  const { ticks, time, seed, nodes, entries } = captureProgress(tree);
  const content = {
    format: FORMAT,
    version: VERSION,
    tree: identify(tree.program),
    ticks,
    time,
    ...(seed === undefined ? {} : { seed }),
    nodes: nodes.map((node) => copyAsJson(node, () => tree.program.records[node.uid - 1].path)),
    entries: entries.map(({ value, ...entry }) => {
      const { path } = tree.layout.scopes[entry.scope];
      const owner = (): string => `the entry "${entry.key}"${path === "" ? "" : ` of the subtree ${path}`}`;
      return value === undefined ? entry : { ...entry, value: copyAsJson(value, owner) };
    }),
  } as const;
  return { ...content, checksum: hashJson(content) };
}

export function restoreSnapshot(tree: TreeState, snapshot: Snapshot): void {
  function refuse(cause: string): never {
    throw new SnapshotError(`Cannot restore the snapshot: ${cause}`);
  }
  if (typeof snapshot === "string") refuse("it is text. Pass it through JSON.parse first.");
  if (snapshot?.format !== FORMAT) refuse(`it is damaged or is no snapshot, since its format is not "${FORMAT}".`);
  if (snapshot.version !== VERSION) {
    refuse(`it has version ${snapshot.version}, and this release reads version ${VERSION}. Upgrade Tickwood.`);
  }
  const { checksum, ...content } = snapshot;
  if (checksum !== hashJson(content)) refuse("it is damaged, or was edited: its checksum does not match its content.");
  const ours = identify(tree.program);
  const theirs = content.tree;
  if (theirs.fingerprint !== ours.fingerprint) {
    const trees = `${theirs.id} (${theirs.nodes} nodes), not ${ours.id} (${ours.nodes} nodes) as it is now`;
    refuse(`it was taken of another tree: ${trees}. Their nodes or attributes differ.`);
  }
  restoreProgress(tree, structuredClone(content));
}
