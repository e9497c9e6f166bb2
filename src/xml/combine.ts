import type { Description, NodeModel, TreeDescription } from "../model/description.ts";
import { type Diagnostic, diagnostic } from "../model/diagnostic.ts";
import { formatPosition, type SourceFile } from "../model/source.ts";
import { subtreesOf } from "../model/walk.ts";
import { refuseBareWords } from "./format3/bare-words.ts";
import { rankOf } from "./model-rank.ts";
import type { TreeFile } from "./tree-file.ts";

/** Files of the same rank. */
export type Tier = readonly TreeFile[];

/** What one file, or a whole library, has to offer. */
export type Stock = Pick<TreeFile, "trees" | "models"> & Partial<Pick<TreeFile, "source">>;

/** The description of a file. */
export interface FileDescription extends Description {
  /** The models that the file itself holds, also those that a better model replaces. */
  readonly ownModels?: readonly NodeModel[];
}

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

function chooseTrees(tiers: readonly (readonly Stock[])[]): Map<string, TreeDescription> {
  const chosen = new Map<string, TreeDescription>();
  for (const tier of tiers) {
    // A library is a stock with no source, whose ties are already settled.
    const ofTier = new Set(tier.map(({ source }) => source));
    for (const { trees } of tier) {
      for (const tree of trees) {
        const rival = chosen.get(tree.id);
        if (rival === undefined) chosen.set(tree.id, tree);
        else if (ofTier.has(rival.file)) chosen.set(tree.id, tie(rival, tree));
      }
    }
  }
  return chosen;
}

function chooseModels(files: readonly Stock[], trees: ReadonlyMap<string, TreeDescription>): NodeModel[] {
  const ofNodes = new Map<string, NodeModel>();
  const ofTrees = new Map<string, NodeModel>();
  for (const file of files) {
    let own: Map<string, TreeDescription> | undefined;
    for (const model of file.models) {
      const { id } = model;
      if (model.category !== "SubTree") {
        const rival = ofNodes.get(id);
        if (rival === undefined || rankOf(model) < rankOf(rival)) ofNodes.set(id, model);
      } else if (!ofTrees.has(id)) {
        // The port defaults of a tree that lost to another of its ID must not reach the winner.
        if (trees.has(id) && trees.get(id)?.file !== model.file) {
          own ??= new Map(file.trees.map((tree) => [tree.id, tree]));
          if (own.get(id)?.file === model.file) continue;
        }
        ofTrees.set(id, model);
      }
    }
  }
  return [...ofNodes.values(), ...ofTrees.values()];
}

/** Of several trees with one ID, that of the earliest tier wins; two in one tier are an error once that ID is used. */
export function stockOf(tiers: readonly Tier[]): Stock {
  const trees = chooseTrees(tiers);
  return { trees: [...trees.values()], models: chooseModels(tiers.flat(), trees) };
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
 * One description of a file, the files that it includes, and a library. They take precedence in that order, but a
 * node's model of a better rank wins wherever it stands, and those `fromCode` come before all.
 */
export function combine(
  entry: TreeFile,
  included: readonly Tier[],
  library: Stock,
  problems: readonly Diagnostic[],
  fromCode: readonly NodeModel[] = [],
): FileDescription {
  const tiers = [[entry], ...included, [library]];
  const trees = chooseTrees(tiers);
  refuseBareWords(trees);
  return {
    trees,
    origin: entry.root,
    included: included.flat().map(({ source }) => source),
    // A project has no trees of its own.
    main: entry.main ?? mainOf(entry.trees.length > 0 ? [entry] : included.flat()),
    models: chooseModels([{ trees: [], models: fromCode }, ...tiers.flat()], trees),
    ownModels: entry.models,
    diagnostics: [...[entry, ...included.flat()].flatMap(({ diagnostics }) => diagnostics), ...problems],
  };
}
