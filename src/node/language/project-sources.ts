import type { Catalog } from "../../language/assist/catalog.ts";
import { TypeTable } from "../../language/assist/node-types.ts";
import type { NodeType } from "../../language/language.ts";
import type { Source } from "../../language/sources.ts";
import { oncePer } from "../../model/collections.ts";
import type { Description, NodeModel } from "../../model/description.ts";
import { attempt } from "../../model/diagnostic.ts";
import { releaseFor } from "../../model/release.ts";
import { SourceFile } from "../../model/source.ts";
import { nodeModelsOf } from "../../stand-ins/undefined-nodes.ts";
import { detectFormat } from "../../xml/detect-format.ts";
import { attributeOf, childrenNamed, parseLoosely, type XmlElement } from "../../xml/parse.ts";
import { readModels } from "../../xml/read-models.ts";
import type { TreeFile } from "../../xml/tree-file.ts";
import type { Configuration } from "./configuration.ts";
import type { ProjectFiles } from "./project-files.ts";

/** What one file sees of the project. */
interface Scope {
  readonly description: Description;
  readonly models: ReadonlyMap<string, NodeModel>;
  readonly treeModels: ReadonlyMap<string, NodeModel>;
}

/** A file's trees by ID. Of two, the first counts. */
const treesIn = oncePer(({ root }: Source): ReadonlyMap<string, XmlElement> => {
  const trees = new Map<string, XmlElement>();
  for (const tree of childrenNamed(root, "BehaviorTree")) {
    const id = attributeOf(tree, "ID");
    if (id && !trees.has(id)) trees.set(id, tree);
  }
  return trees;
});

/** The models and the includes of a file that cannot be loaded. */
export function salvage({ root, format }: Source): TreeFile {
  const { file } = root;
  const includes = childrenNamed(root, "include").flatMap((element) => {
    const path = attributeOf(element, "path");
    return path ? { path, rosPackage: attributeOf(element, "ros_pkg"), file, offset: element.offset } : [];
  });
  return {
    source: file,
    root,
    format,
    main: undefined,
    trees: [],
    models: readModels(root),
    includes,
    diagnostics: [],
  };
}

/** A project's files as they are written, and what the names in them mean. */
export class ProjectSources implements Catalog {
  readonly given: readonly string[];
  readonly enums: readonly string[];
  private readonly configuration: Configuration;
  private readonly files: ProjectFiles;
  private readonly openPaths: () => readonly string[];
  private readonly types: TypeTable;
  /** By identity. */
  private readonly parsed = new Map<string, Source | undefined>();
  private readonly doubted = new Set<string>();
  private readonly scopes = new Map<string, Scope>();
  private listed: readonly Source[] | undefined;

  /** `openPaths` gives the tree files that are being edited, which need not be the project's. */
  constructor(configuration: Configuration, files: ProjectFiles, openPaths: () => readonly string[]) {
    const { checking, project } = configuration;
    const { nodes = [], likelyNodes = [], likelyLeaves = [], target = "tickwood" } = checking;
    const { verify = [], declare } = project?.fields ?? {};
    const given = [checking.given, declare?.fixed, ...verify.flatMap((entry) => [entry.given, entry.fixed])];
    this.given = [...new Set(given.flatMap((keys) => keys ?? []))];
    this.enums = Object.keys(checking.enums ?? {});
    this.configuration = configuration;
    this.files = files;
    this.openPaths = openPaths;
    this.types = new TypeTable({ target, defined: nodes, nav2: [...likelyNodes, ...likelyLeaves] });
  }

  all(): readonly Source[] {
    this.listed ??= [...new Set([...this.files.all(), ...this.openPaths()].flatMap((path) => this.at(path) ?? []))];
    return this.listed;
  }

  at(path: string): Source | undefined {
    const identity = this.files.identityOf(path);
    if (this.doubted.delete(identity) || !this.parsed.has(identity))
      this.parsed.set(identity, this.read(this.files.spellingsOf(path)[0], this.parsed.get(identity)));
    return this.parsed.get(identity);
  }

  findTree(id: string, from: Source): { readonly source: Source; readonly tree: XmlElement } | undefined {
    const within = (source: Source | undefined) => {
      const tree = source && treesIn(source).get(id);
      return tree && { source: source as Source, tree };
    };
    const loaded = () => {
      const path = this.scopeOf(from).description.trees.get(id)?.file?.name;
      return path === undefined ? undefined : this.at(path);
    };
    return within(from) ?? within(loaded()) ?? within(this.broken().find((source) => treesIn(source).has(id)));
  }

  findType(id: string, from: Source): NodeType | undefined {
    return this.types.find(id, from.format, this.scopeOf(from).models);
  }

  findModel(id: string, from: Source, isTree: boolean): NodeModel | undefined {
    return this.scopeOf(from)[isTree ? "treeModels" : "models"].get(id);
  }

  describedTypes(from: Source): NodeType[] {
    return this.types.all(from.format, this.scopeOf(from).models);
  }

  treeIds(from: Source): string[] {
    const written = [from, ...this.broken()].flatMap((source) => [...treesIn(source).keys()]);
    return [...new Set([...written, ...this.scopeOf(from).description.trees.keys()])];
  }

  forget(isAffected: (path: string) => boolean): void {
    for (const identity of this.parsed.keys()) if (isAffected(identity)) this.doubted.add(identity);
    this.scopes.clear();
    this.listed = undefined;
  }

  /** The files that cannot be loaded. Other files may still name their trees. */
  private broken(): Source[] {
    return this.files.all().flatMap((path) => (this.files.factsOf(path).file ? [] : (this.at(path) ?? [])));
  }

  private read(path: string, before: Source | undefined): Source | undefined {
    const { workspace, checking } = this.configuration;
    const text = attempt([], () => workspace.texts.read(path));
    if (text === undefined) return undefined;
    const file = new SourceFile(path, text);
    if (before?.path === path && before.root.file.text === file.text) return before;
    const { root, problem } = parseLoosely(file);
    const detect = () => (root.children.length > 0 || root.attributes.length > 0 ? detectFormat(root).format : 4);
    const format = releaseFor(checking.target)?.format ?? attempt([], detect) ?? 4;
    return { path, root, isWellFormed: problem === undefined, format };
  }

  private scopeOf(source: Source): Scope {
    const known = this.scopes.get(source.path);
    if (known !== undefined) return known;
    const description = this.configuration.workspace.surround(this.files.factsOf(source.path).file ?? salvage(source));
    const ofTrees = description.models.filter(({ category }) => category === "SubTree");
    const treeModels = new Map(ofTrees.map((model) => [model.id, model]));
    const scope = { description, models: nodeModelsOf(description), treeModels };
    this.scopes.set(source.path, scope);
    return scope;
  }
}
