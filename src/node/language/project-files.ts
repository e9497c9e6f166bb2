import { addTo } from "../../model/collections.ts";
import { attempt } from "../../model/diagnostic.ts";
import type { Workspace } from "../files/workspace.ts";
import type { Configuration } from "./configuration.ts";
import { type FileFacts, FileGraph, readFacts } from "./file-graph.ts";

/** The lists of files at one moment. */
interface Lists {
  readonly checked: readonly string[];
  readonly library: readonly string[];
  readonly graph: FileGraph;
  /** By identity, the paths by which each file is reached. */
  readonly spellings: ReadonlyMap<string, readonly string[]>;
}

/** Which tree files a project has, and what is known of each. */
export class ProjectFiles {
  private readonly workspace: Workspace;
  private readonly treePaths: readonly string[];
  private readonly facts = new Map<string, FileFacts>();
  private lists: Lists | undefined;
  private lastGraph: FileGraph | undefined;

  constructor({ workspace, treePaths }: Configuration) {
    this.workspace = workspace;
    this.treePaths = treePaths;
  }

  /** Another object after every change. */
  get graph(): FileGraph {
    return this.listed().graph;
  }

  /** The project's own, in the order in which `check` takes them. */
  checked(): readonly string[] {
    return this.listed().checked;
  }

  /** Those, the files of its models and libraries, and all that any of them includes. Each is here once. */
  all(): string[] {
    return [...this.listed().spellings.values()].map(([path]) => path);
  }

  identityOf(path: string): string {
    return this.workspace.texts.identityOf(path);
  }

  spellingsOf(path: string): readonly string[] {
    return this.listed().spellings.get(this.identityOf(path)) ?? [path];
  }

  factsOf(path: string): FileFacts {
    const facts = this.facts.get(path) ?? readFacts(path, this.workspace);
    this.facts.set(path, facts);
    return facts;
  }

  forget(isAffected: (path: string) => boolean): void {
    for (const path of this.facts.keys()) if (isAffected(path)) this.facts.delete(path);
    this.lists = undefined;
  }

  private listed(): Lists {
    if (this.lists !== undefined) return this.lists;
    const { workspace } = this;
    const filesAt = (paths: readonly string[]) => [
      ...new Set(paths.flatMap((path) => attempt([], () => workspace.treeFilesAt(path)) ?? [])),
    ];
    const checked = filesAt(this.treePaths);
    const library = filesAt(workspace.libraryPaths);
    const graph = new FileGraph(library, workspace, (path) => this.factsOf(path), this.lastGraph);
    const spellings = new Map<string, string[]>();
    for (const path of new Set([...checked, ...library, ...library.flatMap((each) => graph.includedBy(each))])) {
      addTo(spellings, this.identityOf(path), path);
    }
    this.lastGraph = graph;
    this.lists = { checked, library, graph, spellings };
    return this.lists;
  }
}
