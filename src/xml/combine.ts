import type { Description, NodeModel, TreeDescription } from "../core/description.ts";
import { type Diagnostic, diagnostic } from "../core/diagnostic.ts";
import { formatPosition, type SourceFile } from "../core/source.ts";
import { subtreesOf } from "../core/walk.ts";
import type { TreeFile } from "./tree-file.ts";

/** Files of equal standing. */
export type Tier = readonly TreeFile[];

/** A library may have hundreds of trees of one ID that nobody uses, so the error is only worded when it is asked for. */
function tie(first: TreeDescription, second: TreeDescription): TreeDescription {
  const place = ({ file, offset = 0 }: TreeDescription) => formatPosition((file as SourceFile).position(offset));
  let found: Diagnostic[] | undefined;
  const { id, root, file, offset } = first;
  return {
    id,
    root,
    file,
    offset,
    get diagnostics() {
      const message = `The tree "${id}" is defined twice, at ${place(first)} and at ${place(second)}. Rename or remove one.`;
      found ??= [diagnostic("error", "duplicate-tree", second, message)];
      return found;
    },
  };
}

function chooseTrees(tiers: readonly Tier[]): Map<string, TreeDescription> {
  const chosen = new Map<string, TreeDescription>();
  for (const tier of tiers) {
    const ofTier = new Set<string>();
    for (const { trees } of tier) {
      for (const tree of trees) {
        const rival = chosen.get(tree.id);
        if (rival === undefined) ofTier.add(tree.id);
        if (ofTier.has(tree.id)) chosen.set(tree.id, rival ? tie(rival, tree) : tree);
      }
    }
  }
  return chosen;
}

function chooseModels(files: Tier, trees: ReadonlyMap<string, TreeDescription>): NodeModel[] {
  const ofNodes = new Map<string, NodeModel>();
  const ofTrees = new Map<string, NodeModel>();
  for (const file of files) {
    let own: Set<string> | undefined;
    for (const model of file.models) {
      const chosen = model.category === "SubTree" ? ofTrees : ofNodes;
      if (chosen.has(model.id)) continue;
      own ??= new Set(file.trees.map(({ id }) => id));
      // The port defaults of a tree that lost to another of its ID must not reach the winner.
      const hasLost = chosen === ofTrees && own.has(model.id) && trees.get(model.id)?.file !== file.source;
      if (!hasLost) chosen.set(model.id, model);
    }
  }
  return [...ofNodes.values(), ...ofTrees.values()];
}

const only = (ids: readonly string[]) => (new Set(ids).size === 1 ? ids[0] : undefined);

/** The tree that the files name, or else the one that no other runs. */
function mainOf(files: Tier): string | undefined {
  const trees = files.flatMap((file) => file.trees);
  const ids = trees.map(({ id }) => id);
  const named = only(files.flatMap(({ main }) => main ?? [])) ?? only(ids);
  if (named !== undefined) return named;
  const used = new Set(trees.flatMap(subtreesOf));
  return only(ids.filter((id) => !used.has(id)));
}

/**
 * One description of a file, the files that it includes, and a library of others. Of several trees with one ID, that of
 * the earliest tier wins; two in one tier are an error once that ID is used.
 */
export function combine(
  entry: TreeFile,
  included: readonly Tier[],
  library: readonly Tier[],
  problems: readonly Diagnostic[],
): Description {
  const tiers = [[entry], ...included, ...library];
  const trees = chooseTrees(tiers);
  return {
    trees,
    origin: entry.root,
    included: included.flat().map(({ source }) => source),
    format: entry.format,
    // A project has no trees of its own.
    main: entry.main ?? mainOf(entry.trees.length > 0 ? [entry] : included.flat()),
    models: chooseModels(tiers.flat(), trees),
    diagnostics: [...[entry, ...included.flat()].flatMap(({ diagnostics }) => diagnostics), ...problems],
  };
}
