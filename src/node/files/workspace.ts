import { dirname } from "node:path";
import type { Definition } from "../../define/definition.ts";
import type { Description, Located, NodeModel } from "../../model/description.ts";
import { attempt, type Diagnostic, demote } from "../../model/diagnostic.ts";
import { releaseFor } from "../../model/release.ts";
import { SourceFile } from "../../model/source.ts";
import type { Target } from "../../model/target.ts";
import { combine, type Stock, stockOf } from "../../xml/combine.ts";
import type { Format } from "../../xml/detect-format.ts";
import { FROM_CODE, withRank } from "../../xml/model-rank.ts";
import { readTreeFile, type TreeFile } from "../../xml/tree-file.ts";
import { FileTexts } from "./file-texts.ts";
import { byNearness, isFolder } from "./folders.ts";
import { followIncludes, type IncludeReader } from "./includes.ts";

/** Where to look for what a file does not hold itself. */
export interface SearchOptions {
  /** Files and folders of further trees and node models. */
  readonly with?: readonly string[];
  /** Folders that hold the ROS packages of `<include ros_pkg>`. They come before `AMENT_PREFIX_PATH`. */
  readonly packagePaths?: readonly string[];
  /** The models that were read from a program's C++. They outrank those of any file. */
  readonly models?: readonly NodeModel[];
  /** Whether a file in a folder is to be passed over. One that is named or included never is. */
  readonly isExcluded?: (path: string) => boolean;
}

export interface WorkspaceOptions extends SearchOptions {
  /** Format 3 names an output's entry without braces, and definitions tell which ports are outputs. */
  readonly nodes?: readonly Definition[];
  /** A release of BehaviorTree.CPP reads every file in its own format, and in any encoding that keeps ASCII. */
  readonly target?: Target;
}

interface Library {
  /** By real path, since a workspace that was built with links holds each file twice. */
  readonly files: Map<string, TreeFile>;
  readonly problems: Diagnostic[];
}

/** Reads tree files along with what they draw in. The library is read once, however many files are described. */
export class Workspace implements IncludeReader {
  readonly packagePaths: readonly string[];
  /** The paths of `with`. */
  readonly libraryPaths: readonly string[];
  /** Change them through `setText` and `forget`. */
  readonly texts: FileTexts;
  private readonly nodes: WorkspaceOptions["nodes"];
  private readonly models: readonly NodeModel[];
  private readonly engineFormat: Format | undefined;
  /** By path, and then by the format that was presumed. */
  private readonly cache = new Map<string, Map<Format | undefined, TreeFile>>();
  /** The library as it looks from each folder. */
  private readonly stocks = new Map<string, Stock>();
  private library: Library | undefined;

  constructor(options: WorkspaceOptions) {
    this.libraryPaths = options.with ?? [];
    this.packagePaths = [...(options.packagePaths ?? []), ...this.libraryPaths.filter(isFolder)];
    this.nodes = options.nodes;
    this.engineFormat = releaseFor(options.target)?.format;
    this.texts = new FileTexts(options.isExcluded, this.engineFormat !== undefined);
    this.models = withRank(options.models ?? [], FROM_CODE);
  }

  /** The tree files and projects in and below a folder. */
  treeFilesIn(folder: string): string[] {
    return this.texts.treeFilesIn(folder);
  }

  /** The file at a path, or the tree files of the folder there. */
  treeFilesAt(path: string): string[] {
    return isFolder(path) ? this.treeFilesIn(path) : [path];
  }

  /** A file's trees and all that they may use. With `text`, that stands in for what the file holds. */
  describe(path: string, text?: string, presumed?: Format): Description {
    this.library ??= this.readLibrary();
    return this.surround(text === undefined ? this.glance(path, presumed) : this.parse(path, text, presumed));
  }

  /** The same for a file that has been read. */
  surround(entry: TreeFile): Description {
    this.library ??= this.readLibrary();
    const problems = [...this.library.problems];
    const included = followIncludes(entry, this, problems);
    const home = dirname(entry.source.name);
    const stock = this.stocks.get(home) ?? stockOf(byNearness(home, [...this.library.files.values()]));
    this.stocks.set(home, stock);
    return combine(entry, byNearness(home, included), stock, problems, this.models);
  }

  read(path: string, at?: Located, includer?: TreeFile): TreeFile {
    const readings = this.cache.get(path) ?? new Map<Format | undefined, TreeFile>();
    // To presume the format that a file turned out to have changes nothing.
    const alone = readings.get(undefined);
    if (alone !== undefined && alone.format === includer?.format) return alone;
    const file = readings.get(includer?.format) ?? this.parse(path, this.texts.read(path, at), includer?.format);
    this.cache.set(path, readings.set(includer?.format, file));
    return file;
  }

  realPath(path: string, at?: Located): string {
    return this.texts.realPath(path, at);
  }

  /** Lets a text stand in for a file, which need not exist, wherever that is read. `undefined` ends this. */
  setText(path: string, text: string | undefined): void {
    this.texts.set(path, text);
    this.dropReadings([path]);
  }

  /** Takes in that these files or folders changed on disk, came or went. */
  forget(paths: readonly string[]): void {
    this.dropReadings(paths);
    this.texts.forget(paths);
  }

  /** Makes it read the included files again, because one may have been rewritten. */
  forgetIncluded(): void {
    this.cache.clear();
  }

  parse(path: string, text: string, presumed?: Format): TreeFile {
    const { nodes, models, engineFormat } = this;
    return readTreeFile(new SourceFile(path, text), { presumed, nodes, models, engineFormat });
  }

  /** A file by itself. It is not kept, so that checking many files takes the memory of one. */
  glance(path: string, presumed?: Format): TreeFile {
    return this.cache.get(path)?.get(undefined) ?? this.parse(path, this.texts.read(path), presumed);
  }

  private dropReadings(paths: readonly string[]): void {
    const isAffected = this.texts.within(paths);
    for (const path of this.cache.keys()) if (isAffected(path)) this.cache.delete(path);
    this.library = undefined;
    this.stocks.clear();
  }

  private readLibrary(): Library {
    const files = new Map<string, TreeFile>();
    const problems: Diagnostic[] = [];
    const passedOver: Diagnostic[] = [];
    const add = (file: TreeFile) => files.set(this.realPath(file.source.name), file);
    for (const path of this.libraryPaths) {
      attempt(problems, () => {
        if (isFolder(path)) {
          for (const found of this.treeFilesIn(path)) attempt(passedOver, () => add(this.read(found)));
        } else {
          const file = this.read(path);
          [file, ...followIncludes(file, this, problems)].forEach(add);
        }
      });
    }
    // One broken file in a folder does not keep the others from loading.
    return { files, problems: [...problems, ...passedOver.map(demote)] };
  }
}
