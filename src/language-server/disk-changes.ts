import { basename, relative, sep } from "node:path";
import { isFile, isPassedOver, isWithin, isXmlFile, realPathOf } from "../node/files/folders.ts";
import type { OpenProject } from "../node/language/open-project.ts";
import { PROJECT_FILE } from "../node/project/paths.ts";
import { FolderWatch } from "./folder-watch.ts";
import type { Projects } from "./projects.ts";

/** A checkout or a build changes many files, which are then taken in together. */
const GATHER_MS = 50;

interface Listener {
  /** Whether the client tells of the changes within its folders. */
  readonly watchesFolders: boolean;
  onChange(): void;
  onTrouble(error: Error): void;
}

/** Makes a test for the paths that are worth a refresh, after which the project lists its folders again. */
function concernOf(project: OpenProject): (path: string) => boolean {
  const tops = project.watchedPaths().flatMap((top) => [top, realPathOf(top)]);
  const code = project.setup.cpp ?? [];
  return (path) => {
    const below = tops.filter((top) => isWithin(path, top));
    if (below.every((top) => relative(top, path).split(sep).some(isPassedOver)))
      return tops.some((top) => isWithin(top, path));
    const isNamed = tops.includes(path) || code.some((top) => isWithin(path, top));
    return isNamed || isXmlFile(path) || basename(path) === PROJECT_FILE || !isFile(path);
  };
}

/** Brings what changes on disk to the projects. */
export class DiskChanges {
  private readonly projects: Projects;
  private readonly listener: Listener;
  private readonly watch: FolderWatch;
  private readonly pending = new Set<string>();
  private timer: NodeJS.Timeout | undefined;
  private taken: Promise<void> = Promise.resolve();

  constructor(projects: Projects, listener: Listener) {
    this.projects = projects;
    this.listener = listener;
    this.watch = new FolderWatch((path) => this.note(path), listener.onTrouble);
  }

  note(path: string): void {
    this.pending.add(path);
    this.timer ??= setTimeout(() => this.takeIn(), GATHER_MS);
  }

  /** Resolves when the projects know of all that was noted. */
  takeIn(): Promise<void> {
    if (this.pending.size === 0) return this.taken;
    const paths = [...this.pending];
    this.pending.clear();
    clearTimeout(this.timer);
    this.timer = undefined;
    this.taken = this.taken.then(() => this.refresh(paths)).catch(this.listener.onTrouble);
    return this.taken;
  }

  /** Watches what the projects read by now, as far as the client does not. */
  async follow(): Promise<void> {
    const projects = await this.projects.all();
    const paths = projects.flatMap((project) => {
      const { texts } = project.workspace;
      const tops = project.watchedPaths();
      const real = tops.map((top) => texts.identityOf(top));
      const files = project.treeFiles().map((file) => texts.identityOf(file));
      // A link may lead out of the folder.
      return [...tops, ...files.filter((file) => !real.some((top) => isWithin(file, top)))];
    });
    const own = paths.filter((path) => !(this.listener.watchesFolders && this.projects.isInWorkspace(path)));
    // A file may have changed after it was read, and before its watch began.
    if (this.watch.follow(own)) for (const path of projects.flatMap((project) => project.treeFiles())) this.note(path);
  }

  private async refresh(paths: readonly string[]): Promise<void> {
    this.watch.catchUp();
    for (const project of await this.projects.all()) {
      const isConcern = concernOf(project);
      const own = paths.filter((path) => isConcern(path) || isXmlFile(path));
      if (own.length > 0) await project.refresh(own);
    }
    this.listener.onChange();
  }
}
