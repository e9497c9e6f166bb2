import { isFolder } from "../files/folders.ts";
import { Workspace, type WorkspaceOptions } from "../files/workspace.ts";
import type { Exclusion } from "./exclusion.ts";

/** A workspace that passes over the files that a project excludes, unless one is named or included. */
export class ProjectWorkspace extends Workspace {
  /** The paths of `with`. */
  readonly further: readonly string[];
  private readonly isExcluded: Exclusion | undefined;

  constructor(options: WorkspaceOptions & { readonly isExcluded?: Exclusion }) {
    super(options);
    this.further = options.with ?? [];
    this.isExcluded = options.isExcluded;
  }

  override treeFilesIn(folder: string): string[] {
    return super.treeFilesIn(folder).filter((file) => !this.isExcluded?.(file));
  }

  /** The file at a path, or the tree files of the folder there. */
  treeFilesAt(path: string): string[] {
    return isFolder(path) ? this.treeFilesIn(path) : [path];
  }
}
