import { addTo, groupBy, memo } from "../../model/collections.ts";
import { MAIN_TREE } from "../../xml/elements.ts";
import { attributeOf } from "../../xml/parse.ts";
import type { NodeType, PortType } from "../language.ts";
import type { Source, Sources } from "../sources.ts";
import { Call } from "./calls.ts";
import { contentsOf, type Model, type Node, type Tree, treeOf } from "./trees.ts";
import { type Use, usesIn } from "./uses.ts";

/** The uses of a tree's keys, which hold as long as the types of its nodes stay as they were. */
interface TreeUses {
  readonly types: ReadonlyMap<string, NodeType | undefined>;
  readonly byKey: ReadonlyMap<string, readonly Use[]>;
}

const usesCache = new WeakMap<Tree, TreeUses>();
const callCache = new WeakMap<Node, Call>();

const isSame = (a: NodeType | undefined, b: NodeType | undefined) => a === b || JSON.stringify(a) === JSON.stringify(b);

/** How the files of a project use each other. It is valid only until one of them changes. */
export class Project {
  readonly sources: Sources;

  constructor(sources: Sources) {
    this.sources = sources;
  }

  private readonly treesFrom = memo((from: Source) =>
    memo((id: string) => {
      const found = this.sources.findTree(id, from);
      return found && treeOf(found.source, found.tree);
    }),
  );

  findTree(id: string, from: Source): Tree | undefined {
    return this.treesFrom(from)(id);
  }

  /** The tree that a SubTree runs. */
  calleeOf({ id, tree }: Node): Tree | undefined {
    return this.findTree(id, tree.source);
  }

  /** The nodes and the models that have an ID. It may be that of a type or of a tree. */
  readonly nodesCalled = memo((id: string) =>
    this.sources.all().flatMap((each) => contentsOf(each).nodes.get(id) ?? []),
  );
  readonly modelsCalled = memo((id: string) =>
    this.sources.all().flatMap((each) => contentsOf(each).models.get(id) ?? []),
  );
  readonly treesCalled = memo((id: string) =>
    this.sources.all().flatMap((each) => contentsOf(each).trees.filter((tree) => tree.id === id)),
  );

  /** The tree that an ID stands for in a model or a file's head. A file of models alone may not reach it. */
  treeMeant(id: string, from: Source): Tree | undefined {
    return this.findTree(id, from) ?? (this.treesCalled(id).length === 1 ? this.treesCalled(id)[0] : undefined);
  }

  readonly modelsOf = memo((tree: Tree): Model[] =>
    this.modelsCalled(tree.id).filter(({ isSubtree, source }) => isSubtree && this.treeMeant(tree.id, source) === tree),
  );

  readonly callOf = memo((node: Node): Call => {
    const callee = this.calleeOf(node);
    const models = callee ? this.modelsOf(callee) : [];
    const from = (file: Source | undefined) => models.find(({ source }) => source === file);
    const model = from(node.tree.source) ?? from(callee?.source) ?? models[0];
    const known = callCache.get(node);
    const call = known && known.model === model ? known : new Call(node, model);
    callCache.set(node, call);
    return call;
  });

  readonly callsIn = memo((tree: Tree): Call[] => tree.subtrees.map(this.callOf));

  readonly callsTo = memo((tree: Tree): Call[] =>
    this.nodesCalled(tree.id)
      .filter((node) => node.isSubtree && this.calleeOf(node) === tree)
      .map(this.callOf),
  );

  /** The files whose trees run this one, however indirectly, and its own. */
  private readonly filesAbove = memo((tree: Tree): Source[] => {
    const trees = new Set([tree]);
    // The loop also visits what is added to the set.
    for (const each of trees) for (const { node } of this.callsTo(each)) trees.add(node.tree);
    return [...new Set([...trees].map(({ source }) => source))];
  });

  /** Every tree that a SubTree may run. The file that is loaded decides, and it may have its own tree of that ID. */
  possibleCallees({ id, tree }: Node): Tree[] {
    const files = this.treesCalled(id).length > 1 ? this.filesAbove(tree) : [tree.source];
    return [...new Set(files.flatMap((file) => this.findTree(id, file) ?? []))];
  }

  /** Whether a program may run the tree as its main one. */
  isTop(tree: Tree): boolean {
    return this.callsTo(tree).length === 0 || attributeOf(tree.source.root, MAIN_TREE) === tree.id;
  }

  typeOf({ id, tree, isSubtree }: Node): NodeType | undefined {
    return isSubtree ? undefined : this.sources.findType(id, tree.source);
  }

  /** The port that holds a key's value, if something describes it. */
  portOf({ node, port, form, takesEntry }: Use): PortType | undefined {
    const isName = form === "script" || takesEntry;
    return isName ? undefined : this.typeOf(node)?.ports.find(({ name }) => name === port);
  }

  private readonly writtenUses = memo((tree: Tree): TreeUses["byKey"] => {
    const known = usesCache.get(tree);
    if (known && [...known.types].every(([id, type]) => isSame(type, this.sources.findType(id, tree.source))))
      return known.byKey;
    const types = new Map<string, NodeType | undefined>();
    const uses = tree.nodes.flatMap((node) => {
      if (node.isSubtree) return usesIn(node, undefined);
      if (!types.has(node.id)) types.set(node.id, this.typeOf(node));
      return usesIn(node, types.get(node.id));
    });
    const byKey = groupBy(uses, ({ key }) => key);
    usesCache.set(tree, { types, byKey });
    return byKey;
  });

  /** Whether a tree leaves no doubt that it has a key of this name. */
  private surelyHas(tree: Tree, key: string): boolean {
    const passes = (call: Call) => [...call.arguments.values()].some(({ use }) => use?.key === key);
    return (
      this.writtenUses(tree)
        .get(key)
        ?.some(({ isDoubtful }) => !isDoubtful) ||
      this.callsIn(tree).some(passes) ||
      this.callsTo(tree).some((call) => call.arguments.has(key))
    );
  }

  private readonly hasKey = memo((source: Source) =>
    memo(
      (key: string) =>
        source.root.file.text.includes(key) && contentsOf(source).trees.some((tree) => this.surelyHas(tree, key)),
    ),
  );

  private readonly isKey = memo((key: string) => this.sources.all().some((source) => this.hasKey(source)(key)));

  private counts({ key, form, isDoubtful, node }: Use): boolean {
    if (form === "guess" && isDoubtful) return this.hasKey(node.tree.source)(key);
    if (form === "script" && this.sources.enums.includes(key)) return false;
    return !isDoubtful || this.sources.given.includes(key) || this.isKey(key);
  }

  private passedBy(call: Call): Use[] {
    return [...call.arguments.values()].flatMap(({ use }) => use ?? []);
  }

  /** The keys that one node names, or leaves to a default. */
  usesAt(node: Node): Use[] {
    const own = usesIn(node, this.typeOf(node)).filter((use) => this.counts(use));
    return node.isSubtree ? [...own, ...this.passedBy(this.callOf(node))] : own;
  }

  /** The same for all the nodes of a tree, by key. */
  readonly usesOf = memo((tree: Tree): ReadonlyMap<string, readonly Use[]> => {
    const byKey: Map<string, readonly Use[]> = groupBy(
      this.callsIn(tree).flatMap((call) => this.passedBy(call)),
      ({ key }) => key,
    );
    for (const [key, all] of this.writtenUses(tree)) {
      const isSure = !this.sources.enums.includes(key) && all.some(({ isDoubtful }) => !isDoubtful);
      const uses = isSure ? all : all.filter((use) => this.counts(use));
      if (uses.length > 0) byKey.set(key, byKey.has(key) ? uses.concat(byKey.get(key) as Use[]) : uses);
    }
    return byKey;
  });

  /** The keys of its own tree that a SubTree reaches without naming them. */
  readonly sharedBy = memo((call: Call): string[] => {
    const callee = this.calleeOf(call.node);
    const inner = callee === undefined ? [] : call.sharesKeys ? this.keysIn(callee) : this.globalsIn(callee);
    return [...new Set([...inner, ...call.arguments.keys()])].filter((key) => call.shares(key));
  }, []);

  private readonly globalsIn = memo(
    (tree: Tree): string[] => [...this.keysIn(tree)].filter((key) => key[0] === "@"),
    [],
  );

  /** The SubTrees that share each key of a tree. */
  readonly sharersIn = memo((tree: Tree): ReadonlyMap<string, readonly Call[]> => {
    const sharers = new Map<string, Call[]>();
    for (const call of this.callsIn(tree)) for (const key of this.sharedBy(call)) addTo(sharers, key, call);
    return sharers;
  }, new Map());

  /** The keys that a tree names, and those that its subtrees share with it. */
  readonly keysIn = memo(
    (tree: Tree): ReadonlySet<string> => new Set([...this.usesOf(tree).keys(), ...this.sharersIn(tree).keys()]),
    new Set(),
  );

  /** The node, this one or one that shares its keys, that may reach keys which no file names. */
  readonly blindSpotAt = memo((node: Node): Node | undefined => {
    if (!node.isSubtree) return this.usesAt(node).some(({ isIndirect }) => isIndirect) ? node : undefined;
    if (!this.callOf(node).sharesKeys) return undefined;
    const callee = this.calleeOf(node);
    return callee ? this.blindSpotIn(callee) : node;
  });

  readonly blindSpotIn = memo((tree: Tree): Node | undefined => {
    const indirect = [...this.usesOf(tree).values()].flat().find(({ isIndirect }) => isIndirect);
    return indirect?.node ?? tree.subtrees.map(this.blindSpotAt).find(Boolean);
  });
}

const projects = new WeakMap<readonly Source[], Project>();

export function projectOf(sources: Sources): Project {
  const known = projects.get(sources.all());
  const project = known?.sources === sources ? known : new Project(sources);
  projects.set(sources.all(), project);
  return project;
}
