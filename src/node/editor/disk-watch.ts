import { attempt, type Diagnostic } from "../../model/diagnostic.ts";
import { isFolder, xmlFilesIn } from "../files/folders.ts";
import type { OpenProject } from "../language/open-project.ts";
import type { Documents } from "./documents.ts";
import type { Scope } from "./scope.ts";
import { Stamps } from "./stamps.ts";

/** Walking folders takes at most about this share of the time, however large they are. */
const WALKING_SHARE = 0.02;

/** Looks for changes on disk. It polls, which works on every file system, and however a program saves. */
export class DiskWatch {
  /** Why the folder cannot be listed, if it cannot. */
  trouble: string | undefined;
  private readonly scope: Scope;
  private readonly documents: Documents;
  private readonly project: OpenProject;
  private readonly stamps = new Stamps();
  private readonly others = new Set<string>();
  private nextWalk = 0;

  constructor(scope: Scope, documents: Documents, project: OpenProject) {
    this.scope = scope;
    this.documents = documents;
    this.project = project;
  }

  /** Brings the documents up to date. Gives the project's other files that have changed, come or gone. */
  poll(isThorough = false): string[] {
    const start = performance.now();
    if (!isThorough && start < this.nextWalk) {
      this.documents.poll();
      return [];
    }
    for (const file of this.otherFiles()) this.others.add(file);
    const [own, changed] = [
      this.ownFiles(),
      [...this.others].filter((file) => this.stamps.compare(file) === "changed"),
    ];
    this.nextWalk = start + (performance.now() - start) / WALKING_SHARE;
    this.documents.poll(own);
    return changed.filter((file) => !this.isDocument(file));
  }

  private isDocument(file: string): boolean {
    return this.documents.textAt(this.scope.folder.pathOf(file)) !== undefined;
  }

  private ownFiles(): string[] {
    const { folder, wanted } = this.scope;
    const problems: Diagnostic[] = [];
    const files = attempt(problems, () => xmlFilesIn(folder.root)) ?? [];
    const paths = files.filter((file) => !this.project.setup.isExcluded?.(file)).map((file) => folder.pathOf(file));
    this.trouble = problems[0] && `Not all files are listed. ${problems[0].message}`;
    return wanted === undefined ? paths : [...paths, wanted];
  }

  /** Of the C++, those that declare a node or a port. */
  private otherFiles(): string[] {
    const { code, cpp } = this.project.setup;
    const declaring = (code?.models ?? []).flatMap((model) => [model, ...model.ports]);
    const filesAt = (path: string) =>
      !isFolder(path) ? [path] : cpp?.includes(path) ? [] : (attempt([], () => xmlFilesIn(path)) ?? []);
    return [...this.project.watchedPaths().flatMap(filesAt), ...declaring.flatMap(({ file }) => file?.name ?? [])];
  }
}
