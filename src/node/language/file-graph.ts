import { treesNeededBy } from "../../check/unused-trees.ts";
import { addTo } from "../../model/collections.ts";
import { attempt, type Diagnostic } from "../../model/diagnostic.ts";
import { descend, subtreesOf } from "../../model/walk.ts";
import type { TreeFile } from "../../xml/tree-file.ts";
import { followIncludes } from "../files/includes.ts";
import type { Workspace } from "../files/workspace.ts";

/** What one text offers to other files, and wants of them. Another text has another of these. */
export interface FileFacts {
  /** Absent if it cannot be read. */
  readonly file: TreeFile | undefined;
  /** Changes with all that may matter even to a file that uses none of its trees. */
  readonly outline: string;
  /** The IDs of the trees that it holds or has a model of. */
  readonly offers: ReadonlySet<string>;
  /** The IDs of its nodes, any of which may mean a tree, and of its main tree. */
  readonly mentions: ReadonlySet<string>;
  /** The trees that it runs, and those of them that it lacks. */
  readonly runs: ReadonlySet<string>;
  readonly needs: readonly string[];
}

const withoutPlaces = (key: string, value: unknown) => (key === "file" || key === "offset" ? undefined : value);

export function readFacts(path: string, workspace: Workspace): FileFacts {
  const problems: Diagnostic[] = [];
  const file = attempt(problems, () => workspace.read(path));
  const { trees = [], models = [], includes = [], main } = file ?? {};
  const ids = trees.map(({ id }) => id);
  // A problem that has no place is told in every file.
  const unplaced = problems.filter((problem) => problem.file === undefined);
  const mentions = new Set(main === undefined ? [] : [main]);
  for (const { root } of trees) for (const { id } of descend(root)) mentions.add(id);
  return {
    file,
    outline: JSON.stringify([path, file?.format, ids, models, includes, unplaced], withoutPlaces),
    offers: new Set([...ids, ...models.flatMap(({ id, category }) => (category === "SubTree" ? id : []))]),
    mentions,
    runs: new Set(trees.flatMap(subtreesOf)),
    needs: treesNeededBy(trees, main),
  };
}

/** Which files use which, at one moment. In doubt, a file counts as used. */
export class FileGraph {
  /** The `outline` of every file. */
  readonly outline: string;
  readonly needed: ReadonlySet<string>;
  private readonly factsOf: (path: string) => FileFacts;
  private readonly workspace: Workspace;
  private readonly providers = new Map<string, string[]>();
  private readonly callers = new Map<string, string[]>();
  private readonly reaches = new Map<string, ReadonlySet<string>>();
  private readonly includes: Map<string, readonly string[]>;

  constructor(
    library: readonly string[],
    workspace: Workspace,
    factsOf: (path: string) => FileFacts,
    before?: FileGraph,
  ) {
    this.factsOf = factsOf;
    this.workspace = workspace;
    const outline = library.map((path) => factsOf(path).outline).join();
    // The old string is kept, because comparing a string with itself costs nothing.
    this.outline = before?.outline === outline ? before.outline : outline;
    this.includes = new Map();
    this.needed = new Set(library.flatMap((path) => factsOf(path).needs));
    for (const path of library) {
      const { offers, runs, needs } = factsOf(path);
      for (const id of offers) addTo(this.providers, id, path);
      for (const id of new Set([...runs, ...needs])) addTo(this.callers, id, path);
    }
  }

  /** The files that a file includes, however indirectly. One that cannot be read is among them. */
  includedBy(path: string): readonly string[] {
    const known = this.includes.get(path);
    if (known !== undefined) return known;
    const { workspace } = this;
    const { file } = this.factsOf(path);
    const found: string[] = [];
    const read: Workspace["read"] = (included, ...rest) => {
      found.push(included);
      return workspace.read(included, ...rest);
    };
    const { packagePaths } = workspace;
    if (file) followIncludes(file, { packagePaths, read, realPath: (...at) => workspace.realPath(...at) }, []);
    this.includes.set(path, found);
    return found;
  }

  /** A file, and all whose text its check may look at. */
  reachOf(path: string): ReadonlySet<string> {
    const known = this.reaches.get(path);
    if (known !== undefined) return known;
    const reach = new Set([path, ...this.includedBy(path)]);
    const settled = new Set(this.factsOf(path).file?.trees.map(({ id }) => id));
    // The loop also visits what is added to the set.
    for (const each of reach) {
      for (const id of this.factsOf(each).mentions) {
        const providers = this.providers.get(id);
        if (providers === undefined || settled.has(id)) continue;
        settled.add(id);
        for (const provider of providers) reach.add(provider);
      }
    }
    this.reaches.set(path, reach);
    return reach;
  }

  /** Changes when the files that run a file's trees do. */
  callersOf(path: string): string {
    return JSON.stringify([...this.factsOf(path).offers].map((id) => this.callers.get(id)));
  }
}
