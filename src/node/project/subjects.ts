import { realpathSync } from "node:fs";
import type { Description, TreeDescription } from "../../model/description.ts";
import { attempt, type Diagnostic } from "../../model/diagnostic.ts";
import { ownTrees, subtreesOf } from "../../model/walk.ts";
import { isWithin } from "../files/folders.ts";
import type { Workspace } from "../files/workspace.ts";
import type { Project } from "./project.ts";
import { type Statement, statementsOf } from "./statements.ts";

/** A tree that is to be verified. */
export interface Subject {
  readonly file: string;
  /** Absent where the file cannot be read, or has no main tree. */
  readonly tree: string | undefined;
  /** What its entry in the project says, if it has one. */
  readonly entry?: readonly Statement[];
}

const idOf = (file: string, tree: string | undefined): string => `${realpathSync.native(file)}\0${tree}`;

/** Which trees a project wants verified, and what it says of each. */
export class Subjects {
  /** What is wrong with the project's entries. */
  readonly problems: Diagnostic[] = [];
  private readonly workspace: Workspace;
  private readonly listed = new Map<string, Subject>();

  constructor(project: Project | undefined, workspace: Workspace) {
    this.workspace = workspace;
    if (project === undefined) return;
    for (const [index, entry] of (project.fields.verify ?? []).entries()) {
      const at = ["verify", index];
      const missing = project.missing(entry.file, [...at, "file"]);
      if (missing !== undefined) {
        this.problems.push(missing);
        continue;
      }
      const file = project.resolve(entry.file);
      const tree = entry.tree ?? this.describe(file)?.main;
      if (this.listed.has(idOf(file, tree)))
        this.problems.push(project.problem(at, "An earlier entry is for the same tree. Join the two."));
      else this.listed.set(idOf(file, tree), { file, tree, entry: statementsOf(entry, at) });
    }
  }

  /** One tree of a file that exists. */
  of(file: string, tree: string | undefined): Subject {
    return { file, tree, entry: this.listed.get(idOf(file, tree))?.entry };
  }

  /**
   * The trees that have an entry, or only those `below` a folder, and then the others at `paths`. A tree that another
   * runs is explored there, with the keys that it is given, so it needs an entry to be explored alone.
   */
  all(paths: readonly string[], below?: string): Subject[] {
    const listed = [...this.listed].filter(([, { file }]) => below === undefined || isWithin(file, below));
    const others = new Map<string, Subject>();
    const called = new Set<string>();
    const idOfTree = ({ file, id }: TreeDescription) => file && idOf(file.name, id);
    for (const file of paths.flatMap((path) => this.workspace.treeFilesAt(path))) {
      const description = this.describe(file);
      const trees = description ? ownTrees(description) : [undefined];
      for (const tree of trees) {
        others.set(idOf(file, tree?.id), { file, tree: tree?.id });
        const inner = (tree ? subtreesOf(tree) : []).flatMap((id) => description?.trees.get(id) ?? []);
        for (const each of inner) if (each !== tree) called.add(idOfTree(each) as string);
      }
    }
    const unlisted = [...others].filter(([id]) => !called.has(id) && !this.listed.has(id));
    return [...listed, ...unlisted].map(([, subject]) => subject);
  }

  /** Why a file cannot be read is told when it is loaded. */
  private describe(file: string): Description | undefined {
    return attempt([], () => this.workspace.describe(file));
  }
}
