import { homedir, tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { isFolder, isWithin, realPathOf } from "../node/files/folders.ts";
import { OpenProject } from "../node/language/open-project.ts";
import { folderHolding, PROJECT_FILE } from "../node/project/paths.ts";
import { type Documents, pathOf } from "./documents.ts";

/** A tree file that the client has open, in a project that has all unsaved texts. */
export interface TreeDocument {
  readonly document: TextDocument;
  readonly path: string;
  readonly project: OpenProject;
  /** The open texts that the project reads, by their paths. */
  readonly open: ReadonlyMap<string, TextDocument>;
}

/** Where a document belongs. `top` is a folder, or the file itself if that stands alone. */
interface Home {
  readonly path: string;
  readonly top: string;
  readonly hasSettings: boolean;
}

interface Opened {
  readonly top: string;
  readonly project: Promise<OpenProject>;
  open: ReadonlyMap<string, TextDocument>;
}

const holds = (folder: string, path: string) =>
  isWithin(path, folder) || isWithin(realPathOf(path), realPathOf(folder));
/** The root and the home folder hold all of a user's files, so they are never a project. */
const isTooWide = (folder: string) => dirname(folder) === folder || holds(folder, homedir());
const keyOf = ({ top, hasSettings }: Home) => `${hasSettings} ${top}`;

/** Finds the project of each tree file. None is read before one of its tree files is open. */
export class Projects {
  private readonly documents: Documents;
  private readonly isTrusted: boolean;
  private readonly opened = new Map<string, Opened>();
  /** Where each document belonged when it was last asked about. */
  private readonly homes = new WeakMap<TextDocument, Home>();
  /** The deepest first. */
  private folders: readonly string[] = [];

  constructor(documents: Documents, isTrusted: boolean) {
    this.documents = documents;
    this.isTrusted = isTrusted;
  }

  changeFolders(added: readonly string[], removed: readonly string[] = []): void {
    const pathsOf = (uris: readonly string[]) => uris.flatMap((uri) => pathOf(uri) ?? []).map((path) => resolve(path));
    const kept = this.folders.filter((folder) => !pathsOf(removed).includes(folder));
    this.folders = [...kept, ...pathsOf(added)].sort((a, b) => b.length - a.length);
    // What may be trusted has changed.
    this.opened.clear();
  }

  isInWorkspace(path: string): boolean {
    return this.folders.some((folder) => isWithin(path, folder));
  }

  /** Gives nothing if the document is not a tree file. */
  async find(uri: string): Promise<TreeDocument | undefined> {
    const document = this.documents.get(uri);
    if (document === undefined || !this.documents.isTree(document)) return undefined;
    const home = this.locate(document);
    const opened = this.opened.get(keyOf(home)) ?? { top: home.top, project: this.open(home), open: new Map() };
    this.opened.set(keyOf(home), opened);
    const project = await opened.project;
    if (this.documents.get(uri) !== document) return this.find(uri);
    this.shareTexts(project, opened, home, document);
    return { document, path: home.path, project, open: opened.open };
  }

  async all(): Promise<OpenProject[]> {
    const results = await Promise.allSettled([...this.opened.values()].map(({ project }) => project));
    return results.flatMap((result) => (result.status === "fulfilled" ? result.value : []));
  }

  /** A workspace's projects stay, since reading C++ takes time. */
  closeUnused(): void {
    const used = new Set(this.documents.all().map((document) => keyOf(this.locate(document))));
    for (const [key, { top }] of this.opened) {
      if (!used.has(key) && !(isFolder(top) && this.isInWorkspace(top))) this.opened.delete(key);
    }
  }

  private locate(document: TextDocument): Home {
    const { uri } = document;
    const folders = this.folders.filter((folder) => !isTooWide(folder));
    // A text with no file gets a hidden name. So it sees the project, but the project's files do not see it.
    const path = pathOf(uri) ?? join(folders.at(-1) ?? tmpdir(), `.${encodeURIComponent(uri)}.untitled`);
    const settled = folderHolding(PROJECT_FILE, dirname(path));
    const top = settled ?? folders.find((folder) => holds(folder, path)) ?? path;
    const home = { path, top, hasSettings: settled !== undefined };
    this.homes.set(document, home);
    return home;
  }

  private open({ top, hasSettings }: Home): Promise<OpenProject> {
    // The client trusts its own folders, and not each file that the user opens.
    const isTrusted = this.isTrusted && this.folders.some((folder) => isWithin(realPathOf(top), realPathOf(folder)));
    return OpenProject.open(top, { project: hasSettings ? join(top, PROJECT_FILE) : false, isTrusted });
  }

  /** A project reads its own open files, and those of other projects that it lists or includes. */
  private shareTexts(project: OpenProject, opened: Opened, home: Home, asked: TextDocument): void {
    const { texts } = project.workspace;
    const open = new Map<string, TextDocument>();
    let listed: Set<string> | undefined;
    project.setText(home.path, asked.getText());
    for (const document of this.documents.all()) {
      const its = this.homes.get(document) ?? this.locate(document);
      if (document !== asked && texts.identityOf(its.path) === texts.identityOf(home.path)) continue;
      if (keyOf(its) !== keyOf(home) || !this.documents.isTree(document)) {
        listed ??= new Set(project.treeFiles().map((file) => texts.identityOf(file)));
        if (!listed.has(texts.identityOf(its.path)) && !opened.open.has(its.path)) continue;
      }
      open.set(its.path, document);
    }
    // All are set again if one goes, since a file that is open under two names has only one text in the project.
    const before = [...opened.open.keys()];
    if (before.some((path) => !open.has(path))) for (const path of before) project.setText(path, undefined);
    for (const [path, document] of open) project.setText(path, document.getText());
    opened.open = open;
  }
}
