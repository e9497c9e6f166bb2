import { basename, extname, resolve } from "node:path";
import { nodeTypes } from "../../language/assist/catalog.ts";
import { completions } from "../../language/assist/completions.ts";
import { attributeAt, spanOfFinding } from "../../language/assist/finding-spans.ts";
import { fixesFor } from "../../language/assist/fixes.ts";
import { hover } from "../../language/assist/hover.ts";
import { outline } from "../../language/assist/outline.ts";
import { wordAt } from "../../language/assist/spans.ts";
import type {
  Completions,
  Finding,
  Fix,
  Hover,
  Language,
  Mention,
  NodeType,
  OutlineEntry,
  Place,
  Reference,
} from "../../language/language.ts";
import { extract, inline, rename } from "../../language/refactor/index.ts";
import type { Sources } from "../../language/sources.ts";
import { mentionAt, mentionsIn, references } from "../../language/symbols/index.ts";
import { type Diagnostic, formatDiagnostic } from "../../model/diagnostic.ts";
import type { Target } from "../../model/target.ts";
import type { FileEdit, Span } from "../../model/text-edit.ts";
import { isCppFile, isFolder, isYamlFile } from "../files/folders.ts";
import type { Workspace } from "../files/workspace.ts";
import { PROJECT_FILE } from "../project/paths.ts";
import type { Project } from "../project/project.ts";
import type { Setup } from "../setup/reading-options.ts";
import { type Configuration, configure, type OpenOptions } from "./configuration.ts";
import { definitions } from "./definitions.ts";
import { editorMessage } from "./editor-message.ts";
import { KeptChecks } from "./kept-checks.ts";
import { ProjectFiles } from "./project-files.ts";
import { ProjectSources } from "./project-sources.ts";

export type { OpenOptions };

/** The files that are read for the models of C++ nodes. */
const isCodeFile = (path: string): boolean => isCppFile(path) || isYamlFile(path);

/** A configuration, and all that is worked out under it. */
interface State extends Configuration {
  readonly files: ProjectFiles;
  readonly sources: ProjectSources;
  readonly checks: KeptChecks;
}

/** A project that is being edited: the one service behind `tickwood edit` and `tickwood lsp`. Its paths are absolute. */
export class OpenProject implements Language {
  private readonly opened: string;
  private readonly options: OpenOptions;
  private readonly unsaved = new Map<string, string>();
  private state: State;
  private refreshing: Promise<unknown> = Promise.resolve();

  private constructor(opened: string, options: OpenOptions, configuration: Configuration) {
    this.opened = opened;
    this.options = options;
    this.state = this.stateUnder(configuration);
  }

  /** Finds `tickwood.json` as `check` does. Without one, the folder's tree files are the project. */
  static async open(folder: string, options: OpenOptions = {}): Promise<OpenProject> {
    return new OpenProject(resolve(folder), options, await configure(resolve(folder), options));
  }

  get target(): Target {
    return this.state.setup.target ?? "tickwood";
  }

  /** Where the paths in its messages start. */
  get folder(): string {
    return this.state.folder;
  }

  /** This getter and the next three give new objects after `refresh` has read the settings or the code again. */
  get sources(): Sources {
    return this.state.sources;
  }

  /** It reads the unsaved texts. */
  get workspace(): Workspace {
    return this.state.workspace;
  }

  /** The `tickwood.json`, if there is one. */
  get project(): Project | undefined {
    return this.state.project;
  }

  /** The project's settings under the options, as `check` and `verify` take them. */
  get setup(): Setup {
    return this.state.setup;
  }

  /** The files and folders in which a change is worth a `refresh`. */
  watchedPaths(): string[] {
    const { projectPath, workspace, codePaths, files } = this.state;
    const tops = [projectPath, ...workspace.libraryPaths, ...codePaths.cpp, ...codePaths.modules];
    const isCovered = workspace.texts.within(tops);
    return [...new Set([...tops, ...files.all().filter((path) => !isCovered(path))])];
  }

  treeFiles(): string[] {
    return this.state.files.all();
  }

  /** Lets unsaved text stand in for the disk's. `undefined` drops it. */
  setText(path: string, text: string | undefined): void {
    if (this.unsaved.get(path) === text) return;
    if (text === undefined) this.unsaved.delete(path);
    else this.unsaved.set(path, text);
    this.workspace.setText(path, text);
    this.forget([path]);
  }

  /** Takes in that these files or folders changed on disk, came or went. Tree files count at once. */
  refresh(paths: readonly string[]): Promise<void> {
    this.forgetOnDisk(paths);
    const done = this.refreshing.then(() => this.reconfigure(paths));
    this.refreshing = done.catch(() => {});
    return done;
  }

  findings(path: string): Finding[] {
    const { problems, setup, checks, sources } = this.state;
    const standsHere = ({ file }: Diagnostic) => file !== undefined && resolve(file) === path;
    if (basename(path) === PROJECT_FILE || isCodeFile(path)) {
      const here = [...problems, ...(setup.code?.diagnostics ?? [])].filter(standsHere);
      return here.map((found) => this.findingOf(found, wordAt(found.source?.text ?? "", offsetOf(found))));
    }
    const spanOf = (found: Diagnostic, offset?: number): Span => {
      const source = sources.at(path);
      return source ? spanOfFinding(sources, source, offset ?? source.root.offset, found) : { start: 0, end: 0 };
    };

    return [
      ...problems.map((found) => this.findingOf({ ...found, message: formatDiagnostic(found) }, spanOf(found))),
      ...checks
        .diagnosticsIn(path)
        .map((found) => this.findingOf(found, spanOf(found, found.source && offsetOf(found)))),
    ];
  }

  format(path: string): 3 | 4 {
    return this.sources.at(path)?.format ?? 4;
  }

  nodeTypes(path: string): NodeType[] {
    const { sources } = this.state;
    const source = sources.at(path);
    return source ? nodeTypes(sources, source) : [];
  }

  fixes(path: string, finding: Finding): Fix[] {
    const source = this.sources.at(path);
    // A fix goes by the attribute, of which a finding may span one word.
    const start = (source && attributeAt(source.root, finding.start)?.offset) ?? finding.start;
    return fixesFor(this.sources, this.nodeTypes(path), path, {
      ...finding,
      start: source?.isWellFormed ? start : finding.start,
    });
  }

  completions(path: string, offset: number): Completions | undefined {
    return completions(this.state.sources, path, offset);
  }

  hover(path: string, offset: number): Hover | undefined {
    return hover(this.state.sources, path, offset);
  }

  outline(path: string): OutlineEntry[] {
    return outline(this.sources, path);
  }

  mentionAt(path: string, offset: number): Mention | undefined {
    return mentionAt(this.sources, path, offset);
  }

  mentionsIn(path: string, start: number, end: number): Mention[] {
    return mentionsIn(this.sources, path, start, end);
  }

  definitions(path: string, offset: number): Place[] {
    return definitions(this.state, this.state.sources, path, offset);
  }

  references(path: string, offset: number): Reference[] {
    return references(this.sources, path, offset);
  }

  rename(path: string, offset: number, name: string): FileEdit[] {
    return rename(this.sources, path, offset, name);
  }

  extract(path: string, offset: number, id: string): FileEdit[] {
    return extract(this.sources, path, offset, id);
  }

  inline(path: string, offset: number): FileEdit[] {
    return inline(this.sources, path, offset);
  }

  private findingOf({ severity, code, message }: Diagnostic, span: Span): Finding {
    return { severity, code, message: editorMessage(message, this.folder), ...span };
  }

  private stateUnder(configuration: Configuration): State {
    for (const [path, text] of this.unsaved) configuration.workspace.setText(path, text);
    const files = new ProjectFiles(configuration);
    const openPaths = () => [...this.unsaved.keys()].filter((path) => configuration.workspace.texts.holdsTrees(path));
    const sources = new ProjectSources(configuration, files, openPaths);
    return { ...configuration, files, sources, checks: new KeptChecks(configuration, files) };
  }

  private forget(paths: readonly string[]): void {
    const isAffected = this.workspace.texts.within(paths);
    this.state.files.forget(isAffected);
    this.state.sources.forget(isAffected);
  }

  private forgetOnDisk(paths: readonly string[]): void {
    this.forget(paths);
    this.workspace.forget(paths);
  }

  private async reconfigure(paths: readonly string[]): Promise<void> {
    // The settings may have been read again since the call, from the disk as it was before.
    this.forgetOnDisk(paths);
    const { projectPath, codePaths, problems, workspace } = this.state;
    const touches = (tops: readonly string[], isOfKind: (path: string) => boolean) =>
      tops.some(workspace.texts.within(paths)) || paths.filter(workspace.texts.within(tops)).some(isOfKind);
    // A folder that went is known only by its name.
    const hasCpp = touches(codePaths.cpp, (path) => isCodeFile(path) || isFolder(path) || extname(path) === "");
    const hasSettings = paths.some((path) => path === projectPath || basename(path) === PROJECT_FILE);
    const mayBeMended = problems.some(({ severity }) => severity === "error");
    if (hasCpp || hasSettings || mayBeMended || touches(codePaths.modules, () => true))
      this.state = this.stateUnder(await configure(this.opened, this.options, this.state, !hasCpp));
  }
}

function offsetOf({ source, line = 1, column = 1 }: Diagnostic): number {
  return source?.offset(line, column) ?? 0;
}
